"""The parts of SB3 that are only watched: plain objects, scores, episode records, seeds."""

from __future__ import annotations

from abc import ABCMeta

from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.sites import Site
from sb3lint.analysis.events import Lack, MenuCall, RecordRead, Seeding
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    Arguments,
    External,
    Info,
    Instance,
    Items,
    Menu,
    Method,
    Scores,
    Space,
    Unknown,
    Value,
    options,
    string,
    unknown_about,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.schema import Symbol

_SEEDING = frozenset({"numpy.random.seed", "random.seed", "torch.manual_seed"})
_AVERAGES = frozenset(
    {
        *("numpy.average", "numpy.mean", "numpy.median", "numpy.nanmean", "numpy.std"),
        *("statistics.mean", "builtins.abs", "builtins.round"),
    }
)


def _class_of(value: Value) -> Symbol | None:
    if isinstance(value, Space):
        return symbols.by_key(f"gymnasium.{value.facts.kind}")
    if isinstance(value, Instance):
        return None if value.tracked or value.cls else value.symbol
    symbol = value.symbol if type(value) is External else None
    # An env class often stands in for an env, as a parameter's default.
    return symbol if symbol and symbol.role not in ("function", "env") else None


class Surface(Library):
    def __init__(self, m: Machine) -> None:
        self._m = m
        self._records: dict[Value, Info] = {}
        self._tested: set[Value] = set()
        """Plain objects whose class the code has asked about, and so allows for others."""

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        symbol = _class_of(owner)
        known = symbol.attributes if symbol and owner not in self._tested else ()
        if symbol and known and name not in known and not hasattr(ABCMeta, name):
            self._m.emit(Lack(site, owner, symbol, name))
        return None

    def is_instance(self, value: Value, cls: External) -> bool | None:
        if isinstance(value, Instance):
            self._tested.add(value)
        return None

    def has_attribute(self, value: Value, name: str) -> bool | None:
        symbol = _class_of(value) if isinstance(value, Space) else None
        return name in symbol.attributes if symbol and not name.startswith("_") else None

    def item(self, owner: Value, key: Value, site: Site) -> Value | None:
        if isinstance(owner, Info) and not owner.batched and string(key) == "episode":
            self._m.use(owner, "mapping", site, key)
            return self._record(owner)
        self._note_read(owner, key, site, must_exist=True)
        return None

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        m, first = self._m, arguments.first()
        if isinstance(callee, Menu):
            m.emit(MenuCall(site, callee.members, m.freeze(arguments)))
        elif isinstance(callee, External):
            if callee.name in _SEEDING:
                m.emit(Seeding(site, callee.name))
            elif callee.name in _AVERAGES and first and arguments.lacks("axis"):
                self._note_averaged(first, site, has_axis=arguments.at(1) is not None)
        elif isinstance(callee, Unknown):
            if callee.member == "get" and callee.whole and first:
                self._note_read(callee.whole, first, site, must_exist=False)
        elif isinstance(callee, Method) and isinstance(info := callee.receiver, Info):
            return (
                self._record(info) if (callee.name, string(first)) == ("get", "episode") else None
            )
        return None

    def _record(self, info: Info) -> Value:
        record = unknown_about(info, "comes from an info dict")
        self._records[record] = info
        return record

    def _note_read(self, owner: Value, key: Value, site: Site, *, must_exist: bool) -> None:
        if owner in self._records and (name := string(key)) is not None:
            self._m.emit(RecordRead(site, self._records[owner], name, must_exist))

    def _note_averaged(self, given: Value, site: Site, *, has_axis: bool) -> None:
        for option in options(self._m.content(given)):
            for each in option.items if isinstance(option, Items) and not has_axis else (option,):
                if isinstance(each, Scores):
                    self._m.use(each, "number", site)
