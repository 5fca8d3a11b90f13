"""The interpreter that a trial runs on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import libcst as cst

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Context, Frame, Site
from sb3lint.analysis.interpreter import Interpreter
from sb3lint.analysis.libraries.catalogue import equip
from sb3lint.analysis.libraries.relevance import RlFocus
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    Arguments,
    Entries,
    Entry,
    Function,
    Items,
    Module,
    Mutable,
    Value,
)

FUEL = 1000
"""The statements that one method may take, with all that it calls."""
_BELOW_ENTRY_POINTS = 2


class _Everything(RlFocus):
    """But for the top level of a module, which is run as always."""

    def reads(self, module: Module) -> bool:
        return True

    def follows(
        self, function: Function, arguments: Arguments, receiver: Value | None, site: Site
    ) -> bool:
        return self._m.thorough or super().follows(function, arguments, receiver, site)

    def runs(self, statement: cst.CSTNode) -> bool:
        return not self._m.out_of_fuel if self._m.thorough else super().runs(statement)


@contextmanager
def bench(finished: Machine, site: Site, *first: Callable[[Machine], Library]) -> Iterator[Machine]:
    """It stands at `site`. The libraries that are given are asked before the others."""
    m = Interpreter(finished.main.source, finished.project)
    m.main, m.modules, m.aliases = finished.main, finished.modules, finished.aliases
    m.module_name, m.is_main, m.importing = finished.module_name, finished.is_main, False
    m.registry, m.visited = dict(finished.registry), set(finished.visited)
    m.watched = finished.watched
    m.thorough = m.store.is_coarse = True
    equip(m, *(library(m) for library in first))
    m.focus = _Everything(m)
    module, mark = site.frame.module, m.store.mark()
    m.context = Context(Frame(module, mark, depth=_BELOW_ENTRY_POINTS), module.scope)
    # A function that nothing calls may set a global or a class attribute before it makes the env.
    *_, start = site.stack()
    for (owner, key), value in finished.undone.get(start.frame, {}).items():
        m.store.set(owner, key, value)
    refuel(m)
    yield m
    m.store.undo(mark, keep_new_objects=True)


def refuel(m: Machine) -> None:
    m.alive, m.work, m.fuel = True, 0, FUEL
    m.calls.clear()
    m.idle_runs.clear()


def thawed(arguments: Arguments, change: Callable[[Value], Value] = lambda each: each) -> Arguments:
    """With new lists and dicts in place of the frozen ones, and `change` applied to the rest."""

    def thaw(value: Value) -> Value:
        if isinstance(value, Entries):
            entries = {key: thaw_entry(entry) for key, entry in value.entries.items()}
            return Mutable(Entries(entries, value.open, value.origin))
        if not isinstance(value, Items):
            return change(value)
        inside = tuple(transform(each, thaw) for each in value.items)
        items = Items(value.form, inside, value.length, value.origin).counting(value.extent)
        return Mutable(items) if value.form in ("list", "set") else items

    def thaw_entry(entry: Entry) -> Entry:
        return Entry(transform(entry.value, thaw), entry.site)

    keywords = {name: thaw_entry(entry) for name, entry in arguments.keywords.items()}
    return Arguments(list(map(thaw_entry, arguments.positional)), keywords, arguments.open)
