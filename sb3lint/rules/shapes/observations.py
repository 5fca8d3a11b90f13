"""Each observation that a tried env may return, beside the space that it has to fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from sb3lint.analysis.domain.choices import contradict, guarded
from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.domain.sizes import differ
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.python.recipes import IN_PLACE
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.branches import variants
from sb3lint.analysis.trials.envs import Return
from sb3lint.analysis.values import Entries, Guards, Space, Unknown, Value, boolean
from sb3lint.doubts import Doubts
from sb3lint.rules.base import Evidence
from sb3lint.rules.shapes.subjects import Subject, subjects
from sb3lint.rules.wording import place

_Fault = TypeVar("_Fault")


class Pairing(NamedTuple):
    returned: Return
    key: str | None
    """Within a Dict."""
    value: Value
    space: Space
    guards: Guards
    is_partial: bool = False
    """Other paths through the method give something else."""

    @property
    def layout(self) -> Layout:
        return layout_of(self.value)

    @property
    def source(self) -> Site | None:
        return source_of(self.value)

    @property
    def may_be_last(self) -> bool:
        """Only at the end of an episode, where a VecEnv stores the next `reset`'s in its place."""
        flags = [
            {boolean(flag) for flag, own in guarded(each) if not contradict(own, self.guards)}
            for each in self.returned.parts[2:4]
        ]
        if self.is_partial or not self.returned.is_first:
            return any(each != {False} for each in flags)
        return {True} in flags

    def opening(self) -> str:
        under = "" if self.key is None else f", under {self.key!r},"
        return f"`{self.returned.method}` returns{under}"

    def named(self, subject: Subject) -> str:
        """The space, with its place."""
        origin = self.space.origin
        name = "`observation_space`" if self.key is None else "its space"
        return f"{name} ({place(subject.analysis, origin)})" if origin else name

    @property
    def evidence(self) -> list[Evidence]:
        return [
            (self.space.origin, "the space is declared here"),
            (self.source, "the observation is made here"),
            (self.returned.site, f"`{self.returned.method}` returns it here"),
        ]


def source_of(value: Value) -> Site | None:
    recipe = value.recipe if isinstance(value, Unknown) else None
    if recipe is None:
        return value.origin
    if recipe.name.startswith(IN_PLACE) and layout_of(recipe.operands[0]).form == "array":
        # It keeps its shape, so `obs += noise` is not a second mistake.
        return source_of(recipe.operands[0]) or recipe.site
    return recipe.site or next(filter(None, map(source_of, recipe.operands[:2])), None)


def faults(
    subject: Subject, judge: Callable[[Pairing], _Fault | None]
) -> Iterator[tuple[Pairing, _Fault, Doubts]]:
    """What `judge` finds against every space that the env may have."""
    trial = subject.trial
    declared = list(guarded(trial.spaces["observation_space"]))
    if subject.was_driven or subject.is_alone:
        # SB3 may then read the space only after a `reset` has replaced it.
        declared += guarded(trial.later_space)
    for call in (("reset", True), ("step", True), ("step", False)):
        forms = [
            (returned, value, guards)
            for returned in trial.returns
            if (returned.method, returned.is_first) == call
            for value, guards in variants(returned.parts[0], returned.guards)
        ]
        verdicts = []
        for returned, value, guards in forms:
            spaces = [space for space, own in declared if not contradict(own, guards)]
            found = [list(_judged(returned, None, value, each, guards, judge)) for each in spaces]
            verdicts.append(found[0] if found and all(found) else [])
        for pairing, fault in (each for verdict in verdicts for each in verdict):
            pairing = pairing._replace(is_partial=pairing.is_partial or not all(verdicts))
            own = pairing.guards if pairing.is_partial else ()
            yield pairing, fault, subject.doubts_under(condition for condition, _ in own)


def _judged(
    returned: Return,
    key: str | None,
    value: Value,
    space: Value,
    guards: Guards,
    judge: Callable[[Pairing], _Fault | None],
) -> Iterator[tuple[Pairing, _Fault]]:
    if not isinstance(space, Space):
        return
    pairing = Pairing(returned, key, value, space, guards)
    if (fault := judge(pairing)) is not None:
        yield pairing, fault
    elif isinstance(value, Entries) and space.facts.kind == "Dict" and key is None:
        for name, child in (space.children or {}).items():
            forms = variants(value.get(name) or Unknown(), guards)
            for part, own in forms:
                for inner, fault in _judged(returned, name, part, child, own, judge):
                    yield inner._replace(is_partial=len(forms) > 1), fault


def is_seen_to_fit(wrong: Pairing, user: Analysis) -> bool:
    """In this file, what the same `return` gives has the very shape of its space."""

    def fits(pairing: Pairing) -> bool | None:
        is_same = (pairing.returned.site.node, pairing.key) == (wrong.returned.site.node, wrong.key)
        wanted, children = pairing.space.layout, pairing.space.children
        if isinstance(pairing.value, Entries):
            return (is_same and pairing.value.entries.keys() == (children or {}).keys()) or None
        return (is_same and wanted is not None and wanted[:2] == pairing.layout[:2]) or None

    return any(next(faults(subject, fits), None) for subject in subjects(user))


def cannot_hold(space: Layout, given: Layout) -> bool:
    """NumPy refuses to store it there, or repeats it to fill the space."""
    if differ(given.size, space.size):
        return True
    dims = list(given.dims)
    while dims and dims[0] == 1 and (given.rank is None or len(dims) > len(space.dims)):
        if given.rank is None or space.rank is None:
            return False
        del dims[0]
    if space.rank is not None and len(dims) > space.rank:
        return differ(dims[0], 1)
    if given.rank is not None and len(dims) < len(space.dims):
        is_padding = all(each == 1 for each in space.dims[: len(space.dims) - len(dims)])
        return not is_padding and all(isinstance(each, int) for each in space.dims)
    return any(map(differ, dims, space.dims))


def has_other_rank(space: Layout, given: Layout) -> bool:
    return None not in (space.rank, given.rank) and space.rank != given.rank
