"""In a trial, calling a torch module runs it: a library's layer by its rule, else its `forward`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from sb3lint.analysis.domain.core import Recipe
from sb3lint.analysis.domain.layouts import unknown_layout
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries.shapes import layers, layout_of
from sb3lint.analysis.libraries.shapes.library import array_like
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import functions
from sb3lint.analysis.values import (
    Arguments,
    Class,
    Condition,
    Entries,
    External,
    Instance,
    Items,
    Method,
    Mutable,
    Unknown,
    Value,
)

_MODULE = ("torch.nn.Module", "torch.nn.modules.Module", "torch.nn.modules.module.Module")
_KEEPING = ("cpu", "cuda", "eval", "float", "to", "train")
"""Methods that return the module itself."""
_RECURRENT = ("GRU", "LSTM", "RNN")


class Clash(NamedTuple):
    layer: Recipe
    misfit: layers.Misfit
    given: Value
    call: Site
    conditions: tuple[Condition, ...]


def is_plain_module(cls: Class) -> bool:
    """It derives from `nn.Module`, and from nothing else outside the project."""
    foreign = list(_foreign_bases(cls))
    is_module = all(isinstance(each, External) and each.name in _MODULE for each in foreign)
    return bool(foreign) and is_module and not any(each.outline.dynamic for each in cls.mro)


def _foreign_bases(cls: Class) -> Iterator[Value]:
    return (base for each in cls.mro for base in each.bases if not isinstance(base, Class))


def _is_module(value: Value) -> bool:
    cls = value.cls if isinstance(value, Instance) else None
    if cls is None or cls.method("forward") is None:
        return False
    return is_plain_module(cls) or (cls.symbol is not None and cls.symbol.role == "extractor")


def _layer(value: Value) -> Recipe | None:
    recipe = value.recipe if isinstance(value, Unknown) else None
    if recipe and recipe.name.removeprefix(".") in _KEEPING and recipe.operands:
        return _layer(recipe.operands[0])
    return recipe if recipe and layers.name_of(recipe) and recipe.name.count(".") == 2 else None


class Modules(Library):
    def __init__(self, m: Machine, clashes: list[Clash]) -> None:
        self._m, self._clashes = m, clashes

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        is_inherited = isinstance(owner, Instance) and owner.cls and not owner.cls.declares(name)
        return (
            Method(owner, name) if name in _KEEPING and is_inherited and _is_module(owner) else None
        )

    def on_store_item(self, owner: Value, key: Value, value: Value, site: Site) -> None:
        if isinstance(owner, Unknown) and _layer(owner):
            owner.forget_recipe()
        if isinstance(owner, Unknown) and owner.whole and _layer(owner.whole):
            owner.whole.forget_recipe()

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        m = self._m
        if isinstance(callee, External) and callee.name in (
            "torch.nn.ModuleDict",
            "torch.nn.ModuleList",
        ):
            empty = Entries({}) if callee.name.endswith("Dict") else Items("list", (), 0)
            content = m.content(arguments.first() or empty)
            is_alike = isinstance(content, Entries | Items) and type(content) is type(empty)
            return Mutable(content) if is_alike and isinstance(content, Entries | Items) else None
        if isinstance(callee, Method) and callee.function is None and callee.name in _KEEPING:
            return callee.receiver if _is_module(callee.receiver) else None
        if isinstance(callee, Instance) and callee.cls and _is_module(callee):
            forward = None if callee.cls.find("__call__") else callee.cls.method("forward")
            return forward and functions.call(m, forward, arguments, site, callee)
        if isinstance(callee, Unknown) and callee.member == "forward" and callee.whole:
            callee = callee.whole
        layer, given = _layer(callee), arguments.at(0)
        return self._apply(layer, given, site) if layer and given else None

    def _apply(self, layer: Recipe, given: Value, site: Site) -> Value:
        m, name = self._m, layers.name_of(layer)
        if name == "Sequential":
            inside = layer.operands
            if len(inside) == 1 and isinstance(named := inside[0], Entries) and not named.open:
                inside = tuple(entry.value for entry in named.entries.values())
            for each in inside:
                given = m.call(each, Arguments.of(site, given), site)
            return given
        try:
            layout = layers.applied(layer, layout_of(given))
        except layers.Misfit as misfit:
            known = tuple(each for each in m.store.facts if isinstance(each, Condition))
            self._clashes.append(Clash(layer, misfit, given, site, known))
            layout = unknown_layout("tensor")
        output = array_like(layout, layer.site, f"comes from `nn.{name}`")
        return Items("tuple", (output, Unknown()), 2) if name in _RECURRENT else output
