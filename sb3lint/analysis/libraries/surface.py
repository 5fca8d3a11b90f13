"""The parts of SB3 that are only watched: plain objects, scores, episode records, seeds."""

from __future__ import annotations

import re
from abc import ABCMeta

from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Lack, MenuCall, Objective, RecordRead, Seeding
from sb3lint.analysis.libraries import driving
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    Arguments,
    External,
    Function,
    Info,
    Instance,
    Items,
    Menu,
    Method,
    Model,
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

_NUMBER_FIRST = re.compile(r"[^{]*\{0?:[^}]")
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
        self._records: dict[Value, Value] = {}
        """Each with the env that it is of."""
        self._buffers: dict[Site | None, Value] = {}
        """By their origin, which their items share."""
        self._studies: set[Site] = set()
        self._tested: set[Value] = set()
        """Plain objects whose class the code has asked about, and so allows for others."""

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        if name == "ep_info_buffer" and isinstance(owner, Model):
            self._buffers[site] = driving.env_of(self._m, owner)
            return Unknown("holds the records of the last episodes", site)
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

    def binary(self, operator: str, left: Value, right: Value, site: Site) -> Value | None:
        if isinstance(right, Scores) and (string(left) or "").replace("%%", "").count("%") == 1:
            self._m.use(right, "number", site)
        return None

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        m, first = self._m, arguments.first()
        if isinstance(callee, Menu):
            m.emit(MenuCall(site, callee.members, m.freeze(arguments)))
        elif isinstance(callee, External):
            if callee.name in _SEEDING:
                m.emit(Seeding(site, callee.name))
            elif callee.name == "optuna.create_study" and arguments.lacks("directions"):
                self._studies.add(site)
            elif callee.name in _AVERAGES and first and arguments.lacks("axis"):
                self._note_averaged(first, site, has_axis=arguments.at(1) is not None)
        elif isinstance(callee, Unknown):
            if callee.member == "get" and callee.whole and first:
                self._note_read(callee.whole, first, site, must_exist=False)
            is_study = callee.whole is not None and callee.whole.origin in self._studies
            if is_study and callee.member == "optimize" and isinstance(first, Function):
                m.emit(Objective(site, first))
        elif isinstance(callee, Method) and isinstance(first, Scores):
            if callee.name == "format" and _NUMBER_FIRST.match(string(callee.receiver) or ""):
                m.use(first, "number", site)
        elif isinstance(callee, Method) and isinstance(info := callee.receiver, Info):
            return (
                self._record(info) if (callee.name, string(first)) == ("get", "episode") else None
            )
        return None

    def _record(self, info: Info) -> Value:
        record = unknown_about(info, "comes from an info dict")
        self._records[record] = info.turn.env
        return record

    def _note_read(self, owner: Value, key: Value, site: Site, *, must_exist: bool) -> None:
        env = self._records.get(owner) or self._buffers.get(owner.origin)
        if env and isinstance(owner, Unknown) and (name := string(key)) is not None:
            is_entry = isinstance(owner.member, tuple) and str in owner.member
            if not is_entry:
                self._m.emit(RecordRead(site, env, name, must_exist))

    def _note_averaged(self, given: Value, site: Site, *, has_axis: bool) -> None:
        for option in options(self._m.content(given)):
            for each in option.items if isinstance(option, Items) and not has_axis else (option,):
                if isinstance(each, Scores):
                    self._m.use(each, "number", site)
