"""From a value's recipe to its layout, through a table of what each operation does."""

from __future__ import annotations

from collections.abc import Callable

from sb3lint.analysis.domain.core import Measure, Recipe
from sb3lint.analysis.domain.layouts import Layout, unknown_layout
from sb3lint.analysis.domain.sizes import Dim, some_length, symbol
from sb3lint.analysis.libraries.shapes import algebra, dtypes
from sb3lint.analysis.libraries.shapes.algebra import NotKnown, require
from sb3lint.analysis.python import containers, recipes
from sb3lint.analysis.values import (
    Choice,
    Const,
    Count,
    Entries,
    Items,
    Unknown,
    Value,
    boolean,
    integer,
    is_absent,
    options,
)

_PYTHON_TYPES = {bool: "bool", int: "int64", float: "float64"}
_MAX_DEPTH = 150


class Given:
    """The operands of a recipe, each by its position or by one of its names."""

    def __init__(self, recipe: Recipe, depth: int) -> None:
        self.name = recipe.name.rpartition(".")[2]
        self.is_method = recipe.name.startswith(".")
        self.is_torch = recipe.name.startswith("torch.")
        self.operands, self.keywords = recipe.operands, recipe.keywords
        self._depth, self._is_numpy = depth, recipe.name.startswith("numpy.")

    def value(self, index: int | None, *names: str) -> Value | None:
        """None if it is left out, or is None."""
        by_position = self.operands[index:][:1] if index is not None else ()
        found = next(filter(None, (*by_position, *map(self.keywords.get, names))), None)
        return None if is_absent(found) else found

    def of(self, value: Value | None) -> Layout:
        if value is None:
            raise NotKnown
        found = layout_of(value, self._depth + 1)
        # NumPy hands some tensors back as they are, and converts others.
        require(found.form != "tensor" or not self._is_numpy or self.name in ("array", "asarray"))
        return found

    @property
    def subject(self) -> Layout:
        return self.of(self.value(0, "a", "x", "object", "input", "data"))

    def whole(self, index: int | None, *names: str, default: int | None = None) -> int:
        value = self.value(index, *names)
        found = default if value is None else integer(value)
        if found is None:
            raise NotKnown
        return found

    def flag(self, *names: str) -> bool:
        found = boolean(self.value(None, *names), False)
        if found is None:
            raise NotKnown
        return found

    def wholes(self, index: int, *names: str) -> list[int]:
        """One number, a tuple of them, or for a method all that follow."""
        dims = self.shape(index, *names)
        found = [each for each in dims.dims if isinstance(each, int)]
        require(len(found) == dims.rank)
        return found

    def dtype(self, index: int | None, default: str | None) -> str | None:
        value = self.value(index, "dtype")
        return default if value is None else dtypes.named(value)

    def shape(self, index: int, *names: str, spread: bool = False) -> Layout:
        """With `spread`, the lengths may also be given one by one."""
        if spread and len(self.operands) > index + 1:
            return Layout(tuple(map(recipes.size_of, self.operands[index:])))
        value = self.value(index, *names)
        if value is None:
            raise NotKnown
        return shape_in(value)


Rule = Callable[[Given], Layout]
RULES: dict[str, Rule] = {}


def models(prefixes: str, names: str) -> Callable[[Rule], Rule]:
    """The prefix of a method is a bare dot."""

    def register(rule: Rule) -> Rule:
        for prefix in prefixes.split() or [""]:
            RULES.update((prefix + name, rule) for name in names.split())
        return rule

    return register


def shape_in(value: Value) -> Layout:
    """What a `shape` argument asks for."""
    if isinstance(value, Items):
        return Layout(tuple(map(recipes.size_of, value.items))) if value.exact else unknown_layout()
    if isinstance(value, Unknown) and value.member == "shape" and value.whole is not None:
        whole = layout_of(value.whole)
        return Layout(whole.dims, whole.rest, length=whole.length)
    size: Dim = recipes.size_of(value)
    if size != symbol(value) and not isinstance(value, Choice):
        return Layout((size,))
    # It is a length or a tuple of them, and then its symbol stands for their product.
    return Layout((size,)) if layout_of(value).rank == 0 else Layout((), size, length=size)


def layout_of(value: Value, depth: int = 0) -> Layout:
    if depth > _MAX_DEPTH:
        return unknown_layout()
    if isinstance(value, Unknown):
        if value.layout is None:
            value.layout = _derived(value, depth)
        return value.layout.computed(value.layout.dtype) if value.is_written else value.layout
    if isinstance(value, Choice):
        found = [layout_of(each, depth + 1) for each in options(value)]
        # A comparison that is not followed gives both truth values, though it may be an array.
        is_test = all(each.dtype == "bool" and each.form == "number" for each in found)
        return unknown_layout() if is_test else algebra.any_of(found)
    if isinstance(value, Items) and value.form in ("list", "tuple", "range"):
        return _of_items(value, depth)
    if isinstance(value, Items) and value.form == containers.DEQUE:
        return _of_items(value, depth)._replace(form=None)
    if isinstance(value, Const) and not value.doubts and type(value.value) in _PYTHON_TYPES:
        dtype = _PYTHON_TYPES[type(value.value)]
        return Layout((), None, dtype, "number", constants=frozenset({value.value}))
    return unknown_layout()


def _derived(value: Unknown, depth: int) -> Layout:
    is_index = isinstance(value, Count) and value.recipe is None and value.at_least > float("-inf")
    if isinstance(value, Measure) or is_index:
        return Layout((), None, "int64" if isinstance(value, Measure) else None, "number")
    rule = RULES.get(value.recipe.name) if value.recipe else None
    if value.recipe and rule and "out" not in value.recipe.keywords:
        try:
            return rule(Given(value.recipe, depth))
        except NotKnown:
            pass
    return unknown_layout()._replace(length=recipes.length_of(value))


def _of_items(items: Items, depth: int) -> Layout:
    if any(isinstance(each, Entries) for each in items.items):
        # Such as `(obs, info)`, whose items have no shape in common.
        return unknown_layout()._replace(length=items.count)
    count = some_length() if items.count is None else items.count
    parts = [layout_of(each, depth + 1) for each in items.items]
    if not parts:
        return (
            Layout((0,), None, "float64", "list") if count == 0 else Layout((count,), some_length())
        )
    try:
        inner = algebra.clearest(parts)
    except NotKnown:
        return Layout((count,), some_length(), form="list")
    found = algebra.blend(Layout((count, *inner.dims), inner.rest), parts, "list")
    if items.exact:
        return found
    return found.computed(None if items.count is None else found.dtype)
