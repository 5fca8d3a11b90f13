"""Spaces: as the project builds them, as envs have them, and what their attributes are."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.layouts import Form, Layout, unknown_layout
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.domain.sizes import Dim, total
from sb3lint.analysis.libraries import wrapped_spaces
from sb3lint.analysis.libraries.shapes import dtypes, layout_of
from sb3lint.analysis.libraries.shapes.deriving import shape_in
from sb3lint.analysis.libraries.shapes.library import array_like, shape_tuple
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, recipes
from sb3lint.analysis.values import (
    Arguments,
    Array,
    Entries,
    Entry,
    Env,
    External,
    Items,
    Method,
    Mutable,
    Space,
    Unknown,
    Value,
    VecEnv,
    integer,
    is_absent,
    number,
)
from sb3lint.knowledge.envs import SIZE_KEYWORDS
from sb3lint.knowledge.schema import SpaceFacts, Symbol

NAMES = ("observation_space", "action_space")


def construct(symbol: Symbol, arguments: Arguments, site: Site) -> Space:
    """`arguments` are frozen, and by name."""
    kind = symbol.name
    first = arguments.get(symbol.parameters[0]) if symbol.parameters else None
    facts, layout, choices, children = SpaceFacts(kind), None, None, None
    if kind == "Box":
        low, high = _bound(arguments.get("low"), min), _bound(arguments.get("high"), max)
        facts = SpaceFacts(kind, low=low, high=high)
        layout = _box_shape(arguments)._replace(dtype=_dtype(arguments, "float32"))
    elif kind == "Discrete":
        start = 0 if arguments.lacks("start") else integer(arguments.get("start"))
        facts, choices = SpaceFacts(kind, start=start), recipes.size_of(first)
        layout = Layout((), dtype=_dtype(arguments, "int64"))
    elif kind == "MultiDiscrete":
        starts = _numbers(arguments.get("start")) or ()
        facts = SpaceFacts(kind, start=next((int(each) for each in starts if each), 0))
        layout = _shape_of(first)._replace(dtype=_dtype(arguments, "int64"))
        choices = _sum_of(first)
    elif kind == "MultiBinary":
        layout = (shape_in(first) if first else unknown_layout())._replace(dtype="int8")
    elif kind == "Dict":
        if isinstance(first, Entries) and not first.open:
            children = {str(key): entry.value for key, entry in first.entries.items()}
        elif first is None and not arguments.open:
            keywords = arguments.keywords.items()
            children = {key: e.value for key, e in keywords if key not in ("seed", "sort_keys")}
    return Space(facts, symbol.package, site, children, layout, choices)


def _dtype(arguments: Arguments, default: str) -> str | None:
    return default if arguments.lacks("dtype") else dtypes.named(arguments.get("dtype"))


def _shape_of(value: Value | None) -> Layout:
    found = layout_of(value) if value else unknown_layout()
    return Layout(found.dims, found.rest, length=found.length)


def _box_shape(arguments: Arguments) -> Layout:
    shape = arguments.get("shape")
    if shape is not None and not is_absent(shape):
        return shape_in(shape)
    if arguments.open:
        return unknown_layout()
    bounds = [_shape_of(arguments.get(name)) for name in ("low", "high")]
    arrays = [each for each in bounds if each.rank != 0]
    return max(arrays, key=lambda each: (bool(each.rank), len(each.dims)), default=Layout((1,)))


def _sum_of(counts: Value | None) -> Dim | None:
    if isinstance(counts, Array) and counts.recipe and counts.recipe.name == "numpy.array":
        counts = next(iter(counts.recipe.operands), None)
    if not isinstance(counts, Items) or any(layout_of(each).dims for each in counts.items):
        return None
    sizes = list(map(recipes.size_of, counts.items))
    if counts.exact:
        return total(sizes)
    is_repeated = len(set(sizes)) == 1 and isinstance(sizes[0], int)
    return counts.count * sizes[0] if is_repeated and counts.count is not None else None


def _numbers(value: Value | None) -> tuple[float | None, ...] | None:
    if isinstance(value, Array):
        return None if value.is_written else value.numbers
    if isinstance(value, Items):
        return tuple(map(number, value.items))
    return None if number(value) is None else (number(value),)


def _bound(value: Value | None, pick: Callable[[list[float]], float]) -> float | None:
    numbers = _numbers(value) or (None,)
    known = [each for each in numbers if each is not None]
    extreme = pick(known) if known else None
    return extreme if extreme is not None and (None not in numbers or math.isinf(extreme)) else None


def of(m: Machine, env: Value, name: str, site: Site) -> Value:
    """An env's `observation_space` or `action_space`."""
    unknown = Unknown("is a space that is not known")
    if not isinstance(env, Env | VecEnv):
        return unknown
    own = classes.member(m, env, name, site)
    if own is not None:
        return unknown if isinstance(own, Space) and not own.facts.kind else own
    cls = env.cls
    if cls is not None and (cls.is_dynamic or cls.declares(name) or cls.declares(f"_{name}")):
        return unknown
    if name == "action_space" and env.is_a("ClipAction") and _clips_anything(m, env):
        layout = getattr(of(m, env.inner or unknown, name, site), "layout", None)
        unbounded = SpaceFacts("Box", low=-math.inf, high=math.inf)
        return Space(unbounded, "gymnasium", env.origin, layout=layout)
    if env.inner is not None:
        inside = of(m, env.inner, name, site)
        return transform(inside, lambda each: wrapped_spaces.through(m, env, name, each) or unknown)
    if isinstance(env, VecEnv):
        return of(m, env.envs[0], name, site) if env.envs else unknown
    return stock(env, name) or unknown


def stock(env: Env, name: str) -> Space | None:
    """The space that a library's own env has, unless its arguments may change it."""
    facts = getattr(env.facts, name, None)
    given = env.arguments or Arguments(open=True)
    if facts is None or env.facts is None:
        return None
    changed = {key for key in env.facts.space_keywords if not given.lacks(key)}
    if not changed <= SIZE_KEYWORDS:
        return None
    return Space.described(SpaceFacts(facts.kind) if changed else facts, env.package)


def _clips_anything(m: Machine, wrapper: Env | VecEnv) -> bool:
    """Gymnasium's `ClipAction` has dropped the bounds of its space since 1.0."""
    is_gymnasiums = isinstance(wrapper, Env) and wrapper.package == "gymnasium"
    return is_gymnasiums and m.versions.gymnasium.version >= (1,)


def read_as(space: Value, name: str) -> Value:
    """Even where nothing else is known of an action space, its samples are single actions."""
    if name != "action_space":
        return space
    found = copy.copy(space) if isinstance(space, Space) else Space(SpaceFacts(""), None, None)
    found.is_for_actions, found.original = True, space if isinstance(space, Space) else None
    return found


def attribute(m: Machine, space: Space, name: str, site: Site) -> Value:
    layout, kind = space.layout, space.facts.kind
    if name == "shape" and layout is not None:
        return shape_tuple(layout, site) or array_like(layout, site).part("shape")
    if name == "n" and kind == "Discrete" and space.choices is not None:
        return recipes.as_value(space.choices, site)
    if name in ("low", "high") and layout is not None:
        return array_like(layout._replace(form="array"), site)
    if name == "dtype" and layout is not None and layout.dtype is not None:
        return External(f"numpy.{layout.dtype}", None)
    if name == "spaces":
        # It can be changed in place, so its keys are no longer known.
        if space.children is not None and m.thorough:
            space.parts = _as_dict(space, site, lambda child: child)
        space.children = None
        return space.parts or Unknown()
    if name in ("items", "keys", "values") and space.children is not None and m.thorough:
        return Method(_as_dict(space, site, lambda child: child), name)
    return Method(space, name) if name == "sample" else Unknown()


def _as_dict(space: Space, site: Site, convert: Callable[[Value], Value]) -> Mutable:
    entries = {key: Entry(convert(child), site) for key, child in (space.children or {}).items()}
    return Mutable(Entries(entries, False, site))


def sample(space: Value, site: Site) -> Value:
    """Something that lies in the space."""
    if isinstance(space, Space) and space.children is not None and space.facts.kind == "Dict":
        return _as_dict(space, site, lambda child: sample(child, site))
    if not isinstance(space, Space) or space.layout is None:
        return Unknown("comes from a space that is not known", site)
    form: Form = "scalar" if space.facts.kind == "Discrete" else "array"
    return array_like(space.layout._replace(form=form), site, "comes from a space")
