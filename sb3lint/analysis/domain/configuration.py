"""What a program takes from outside its code: options, environment variables, settings files.

A file is first run with all of these unknown. If it has any, it is run again with their values.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis.domain.core import Unknown
from sb3lint.analysis.domain.events import Event
from sb3lint.analysis.domain.program import Condition, Site
from sb3lint.analysis.domain.store import Store
from sb3lint.findings import Span


@dataclass(eq=False)
class Setting:
    key: object
    """The same in every run of the file."""
    words: str
    """For a message, after "with"."""
    site: Site
    """Where it is declared, or where its file is loaded."""
    place: tuple[str, Span] | None = None
    """Its line in a settings file."""
    selector: Condition | None = None
    """If several values are tried, this says which. A default comes first."""
    alternatives: Sequence[str] = ()
    """`words` for each of those."""
    has_default: bool = True
    is_switch: bool = False
    """It is a constant in the code, so whoever flips it may well edit other lines too."""

    def words_for(self, index: int) -> str:
        return self.alternatives[index] if index < len(self.alternatives) else self.words


class SettingSite(Site):
    """The origin of a setting's value."""

    __slots__ = ("index", "setting")

    def __init__(self, site: Site, setting: Setting, index: int = 0) -> None:
        super().__init__(site.node, site.context)
        self.setting = setting
        self.index = index
        """Which of the setting's values."""


def place_in_file(site: Site | None) -> tuple[str, Span] | None:
    return site.setting.place if isinstance(site, SettingSite) else None


class Circumstances(NamedTuple):
    """How the path to an event differs from a run with the defaults."""

    departures: tuple[tuple[Setting, int], ...]
    """The settings that must be given, each with a value that leads there."""
    has_unread_tests: bool


@dataclass(eq=False)
class Configuration:
    """Of one run."""

    first: Configuration | None = None
    """That of the run in which every setting is unknown; None in that run itself."""
    left_open: frozenset[object] = frozenset()
    """The keys of the settings that stay unknown all the same."""
    mends_slips: bool = True
    """A library's name that a whole program never binds is taken for the library's."""
    settings: dict[object, Setting] = field(default_factory=dict)
    stand_ins: dict[object, list[Unknown]] = field(default_factory=dict)
    """In the first run: what stood for each setting. They remember how they were tested."""
    entry_points: set[cst.CSTNode] = field(default_factory=set)
    """The functions and classes that were run without a caller."""
    facts: dict[Event, dict[object, object]] = field(default_factory=dict)
    """Where settings are applied: the store's, at each event."""

    @property
    def is_applied(self) -> bool:
        return self.first is not None

    def again(self) -> Configuration:
        """For another run of the same kind."""
        return Configuration(self.first, self.left_open, self.mends_slips)

    def gives(self, key: object) -> bool:
        return self.first is not None and key not in self.left_open

    def circumstances(self, event: Event) -> Circumstances:
        then = Store()
        then.facts.update(self.facts.get(event, {}))
        departures = []
        for setting in self.settings.values():
            if (selector := setting.selector) is not None:
                indices = range(len(setting.alternatives))
                left = [i for i in indices if then.possible(frozenset({(selector, i)}))]
                if left and (left[0] > 0 if setting.has_default else len(left) < len(indices)):
                    departures.append((setting, left[0]))
        is_unread = any(type(fact) is Condition and fact.subjects for fact in then.facts)
        return Circumstances(tuple(departures), is_unread)

    def may_start_at(self, node: cst.CSTNode) -> bool:
        """Code whose caller the settings switch off is not taken for an entry point."""
        self.entry_points.add(node)
        return self.first is None or node in self.first.entry_points
