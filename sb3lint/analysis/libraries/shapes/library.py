"""What the interpreter learns from shapes as it goes: lengths, and the lists that arrays become."""

from __future__ import annotations

from sb3lint.analysis.domain.core import ARRAY, Measure, Recipe
from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.domain.sizes import Dim, product, total
from sb3lint.analysis.libraries.shapes import bullet, deriving, layout_of, making
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import containers, recipes
from sb3lint.analysis.values import (
    Arguments,
    Array,
    Const,
    External,
    Generator,
    Items,
    Mutable,
    Unknown,
    Value,
    integer,
)

_ATTRIBUTES = frozenset({"T", "dtype", "imag", "ndim", "real", "shape", "size", "values"})
_FOLDS = {"builtins.sum": total, "math.prod": product, "numpy.prod": product, "numpy.sum": total}
_WRITING = frozenset({"copyto", "fill_diagonal", "place", "put", "putmask", "shuffle"})


def shape_tuple(layout: Layout, site: Site) -> Value | None:
    if layout.rank is None:
        return None
    lengths = tuple(recipes.as_value(each, site) for each in layout.dims)
    return Items("tuple", lengths, layout.rank, site)


def array_like(layout: Layout, site: Site | None, why: str = "is computed at run time") -> Unknown:
    found = Array(why, site)
    found.layout = layout
    return found


def _as_numpy(size: Dim, site: Site) -> Value:
    found = Measure(size, site)
    found.layout = Layout((), None, "int64", "scalar")
    return found


def _is_derived(value: Value | None) -> bool:
    return isinstance(value, Unknown) and (value.recipe is not None or value.layout is not None)


class Shapes(Library):
    def __init__(self, m: Machine) -> None:
        self._m = m

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        if name not in _ATTRIBUTES or not _is_derived(owner):
            return None
        layout = layout_of(owner)
        if name == "shape":
            return shape_tuple(layout, site)
        if name == "T" or (name in ("imag", "real") and layout.form == "array"):
            return recipes.note(self._m, Unknown(), f".{name}", site, owner)
        if name == "values" and layout.form is None and isinstance(owner, Unknown):
            # Of a table of pandas. It may as well be a dict's method, which is then called.
            return recipes.note(self._m, owner.part(name), ".to_numpy", site, owner)
        if name == "ndim" and layout.rank is not None:
            return Const(layout.rank, site)
        if name == "dtype" and layout.dtype is not None and layout.form == "array":
            return External(f"numpy.{layout.dtype}", None)
        is_size = name == "size" and layout.form == "array"
        return recipes.as_value(layout.size, site) if is_size else None

    def item(self, owner: Value, key: Value, site: Site) -> Value | None:
        if not (isinstance(owner, Unknown) and owner.member == "shape" and owner.whole):
            return None
        if not self._m.thorough or (index := integer(key)) is None:
            return None
        layout = layout_of(owner.whole)
        if index == 0 and owner.whole.recipe is None:
            return recipes.as_value(layout.first, site)
        return recipes.as_value(layout.dims[index], site) if 0 <= index < len(layout.dims) else None

    def length(self, value: Value, site: Site) -> Value | None:
        if not _is_derived(value) or not (layout := layout_of(value)).dims:
            return None
        return recipes.as_value(layout.dims[0], site)

    def is_instance(self, value: Value, cls: External) -> bool | None:
        form = layout_of(value).form if self._m.thorough and _is_derived(value) else None
        if form not in ("array", "tensor") or cls.symbol is not None:
            return None
        return form == "array" and cls.name == ARRAY

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        if self._m.thorough and (found := bullet.call(self._m, callee, arguments, site)):
            return found
        if isinstance(callee, External):
            return self._function(callee.name, arguments, site)
        if isinstance(callee, Unknown) and callee.whole and isinstance(callee.member, str):
            return self._method(callee.whole, callee.member, arguments, site)
        return None

    def _function(self, name: str, arguments: Arguments, site: Site) -> Value | None:
        m, first = self._m, arguments.at(0)
        if name == "builtins.int" and isinstance(first, Measure):
            return recipes.as_value(recipes.size_of(first), site)
        if name == "collections.deque" and m.thorough:
            return containers.deque(m, arguments, site)
        if name in _FOLDS and first and len(arguments.positional) == 1 and not arguments.keywords:
            given = m.content(first)
            if isinstance(given, Items) and given.exact and given.form in ("list", "tuple"):
                is_whole = (isinstance(e, Measure) or integer(e) is not None for e in given.items)
                if given.items and all(is_whole):
                    size = _FOLDS[name](map(recipes.size_of, given.items))
                    return (
                        _as_numpy(size, site) if "numpy" in name else recipes.as_value(size, site)
                    )
        if name.startswith("numpy."):
            written = first if name.rpartition(".")[2] in _WRITING else arguments.get("out")
            if isinstance(written, Unknown):
                recipes.note_change(m, written, resizes=False)
        return None

    def _method(self, owner: Unknown, name: str, arguments: Arguments, site: Site) -> Value | None:
        m = self._m
        if name in ("fill", "itemset", "put"):
            recipes.note_change(m, owner, resizes=False)
        if not m.thorough or arguments.open:
            return None
        if isinstance(owner, Generator) and making.GENERATOR + name in deriving.RULES:
            drawn, given = Unknown("is random", site), m.freeze(arguments)
            keywords = {key: entry.value for key, entry in given.keywords.items()}
            operands = tuple(entry.value for entry in given.positional)
            drawn.recipe = Recipe(making.GENERATOR + name, operands, keywords, site)
            return drawn
        if name == "tolist" and layout_of(owner).rank != 0:
            inside = containers.elements(m, owner, site)
            samples = [recipes.note(m, Unknown(), ".tolist", site, each) for each in inside.items]
            return Mutable(Items("list", tuple(samples), None, site).counting(inside.count))
        if name in ("size", "dim") and (layout := layout_of(owner)).form == "tensor":
            shape, axis = shape_tuple(layout, site), arguments.first()
            if name == "dim" or shape is None:
                return None if layout.rank is None else Const(layout.rank, site)
            return containers.item(m, shape, axis, site) if axis else shape
        return None
