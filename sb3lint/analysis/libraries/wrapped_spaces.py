"""What the libraries' wrappers make of the space inside them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from sb3lint.analysis.domain.layouts import Layout, unknown_layout
from sb3lint.analysis.domain.sizes import Dim, some_length, total
from sb3lint.analysis.libraries.shapes.deriving import shape_in
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import recipes
from sb3lint.analysis.values import (
    Arguments,
    Env,
    Instance,
    Space,
    Unknown,
    Value,
    is_absent,
    string,
)
from sb3lint.knowledge.envs import KEEPS_OBSERVATION_KIND, WRAPPER_SPACES
from sb3lint.knowledge.schema import SpaceFacts

_ATARI_SIDE = 84
_BYTES = SpaceFacts("Box", low=0, high=255)


def through(m: Machine, wrapper: Instance, name: str, space: Value) -> Value | None:
    """For a wrapper that does not assign the space itself."""
    symbol = wrapper.symbol
    abstract = wrapper.cls is not None and symbol is not None and symbol.name.endswith("Wrapper")
    if abstract and wrapper.is_a("VecEnvWrapper") and (given := wrapper.arguments):
        passed = given.get(name)
        return (None if given.open else space) if is_absent(passed) else passed
    is_added = isinstance(wrapper, Env) and (wrapper.made or wrapper.is_shim)
    if is_added or (abstract and not wrapper.is_a("AtariWrapper")):
        return space
    if symbol is None or symbol.name not in WRAPPER_SPACES:
        return None
    effect = WRAPPER_SPACES[symbol.name][name == "action_space"]
    if effect == "same":
        return space
    rule = _RULES.get(symbol.name) if name == "observation_space" else None
    given = m.freeze(wrapper.arguments or Arguments(open=True))
    inside = space if isinstance(space, Space) else Space(SpaceFacts(""), None, None)
    if rule is not None and (exact := rule(inside, given)) is not None:
        if isinstance(exact, Space) and exact is not inside and exact.origin is inside.origin:
            exact.origin = wrapper.origin
        return exact if exact is not inside else space
    if effect != "unknown":
        shape = Layout((some_length(),)) if effect == "flat" else None
        return Space(SpaceFacts("Box"), None, None, layout=shape)
    return _blurred(space) if symbol.name in KEEPS_OBSERVATION_KIND else None


def _blurred(space: Value) -> Value:
    """Of the same kind and rank."""
    if not isinstance(space, Space):
        return Unknown("is a space that is not known")
    rank = space.layout.rank if space.layout else None
    layout = None if rank is None else Layout(tuple(some_length() for _ in range(rank)))
    children = space.children and {key: _blurred(each) for key, each in space.children.items()}
    return Space(SpaceFacts(space.facts.kind), space.package, space.origin, children, layout)


def is_image(space: Space) -> bool | None:
    """As SB3 tells one: three axes of bytes from 0 to 255."""
    facts = space.facts
    if not facts.kind:
        return None
    rank = space.layout.rank if space.layout else None
    pairs = (
        (facts.kind, "Box"),
        (rank, 3),
        (facts.dtype, "uint8"),
        (facts.low, 0),
        (facts.high, 255),
    )
    if any(found not in (None, wanted) for found, wanted in pairs):
        return False
    return True if all(found is not None for found, _ in pairs) else None


def has_channels_first(space: Space) -> bool | None:
    """SB3 takes an image's shortest axis for its channels."""
    sides = [each for each in space.facts.shape or () if each is not None]
    return sides[0] == min(sides) if len(sides) == 3 else None


def as_models_see(space: Value) -> Value:
    """An algorithm puts the channels of images first, if any image has them last."""
    if not isinstance(space, Space):
        return space
    parts = list(space.children.values()) if space.children else [space]
    last = [_has_channels_last(each) for each in parts]
    if True in last:
        return _each_part(space, _transposed) or _blurred(space)
    return _blurred(space) if None in last else space


def _has_channels_last(space: Value) -> bool | None:
    if not isinstance(space, Space) or (image := is_image(space)) is False:
        return False
    first = has_channels_first(space)
    return False if first else True if image and first is False else None


def _reshaped(space: Space, *dims: Dim) -> Space:
    facts = replace(space.facts, shape=None)
    return Space(facts, space.package, space.origin, layout=Layout(dims, dtype=facts.dtype))


def _image(*dims: Dim) -> Space:
    return Space(_BYTES, None, None, layout=Layout(dims, dtype="uint8"))


def _box_dims(space: Space) -> tuple[Dim, ...] | None:
    is_known = space.facts.kind == "Box" and space.layout and space.layout.rank is not None
    return space.layout.dims if is_known and space.layout else None


def _each_part(space: Space, change: Callable[[Space], Space | None]) -> Space | None:
    if space.facts.kind != "Dict":
        return change(space)
    if space.children is None:
        return None
    children = {
        key: (isinstance(each, Space) and change(each)) or _blurred(each)
        for key, each in space.children.items()
    }
    return Space(space.facts, space.package, space.origin, children)


def _size(given: Arguments, name: str, default: int | None = None) -> Dim:
    value = given.get(name)
    return default if default is not None and given.lacks(name) else recipes.size_of(value)


def flat_size(space: Value) -> Dim:
    """Gymnasium's and SB3's: a choice among `n` takes `n` places."""
    if not isinstance(space, Space):
        return some_length()
    if space.children is not None:
        return total(map(flat_size, space.children.values()))
    if space.facts.kind in ("Box", "MultiBinary") and space.layout:
        return space.layout.size
    return some_length() if space.choices is None else space.choices


def _flattened(space: Space, given: Arguments) -> Space:
    is_box = space.facts.kind == "Box"
    return _reshaped(space if is_box else Space(SpaceFacts("Box"), None, None), flat_size(space))


def _stacked(space: Space, given: Arguments) -> Space | None:
    dims = _box_dims(space)
    count = _size(given, "stack_size" if given.get("stack_size") else "num_stack")
    return None if dims is None else _reshaped(space, count, *dims)


def _grey(space: Space, given: Arguments) -> Space | None:
    dims, keeps = _box_dims(space), given.truth("keep_dim", False)
    return _image(*dims[:2], *[1] * keeps) if dims and keeps is not None else None


def _resized(space: Space, given: Arguments) -> Space | None:
    dims, shape = _box_dims(space), shape_in(given.get("shape") or Unknown())
    if dims is None or shape.rank not in (1, 2):
        return None
    return _image(shape.dims[0], shape.dims[-1], *dims[2:])


def _in_shape(space: Space, given: Arguments) -> Space | None:
    shape = shape_in(given.get("shape") or Unknown())
    is_known = space.facts.kind == "Box" and shape.rank is not None and -1 not in shape.dims
    return _reshaped(space, *shape.dims) if is_known else None


def _warped(space: Space, given: Arguments) -> Space:
    return _image(_size(given, "height", _ATARI_SIDE), _size(given, "width", _ATARI_SIDE), 1)


def _atari(space: Space, given: Arguments) -> Space:
    side = _size(given, "screen_size", _ATARI_SIDE)
    return _image(side, side, 1)


def _rescaled(space: Space, given: Arguments) -> Space | None:
    if space.facts.kind != "Box":
        return None
    layout = (space.layout or unknown_layout())._replace(dtype=None)
    return Space(SpaceFacts("Box"), space.package, space.origin, layout=layout)


def _transformed(space: Space, given: Arguments) -> Value | None:
    new = given.get("observation_space")
    return (None if given.open else space) if is_absent(new) else new


def _with_time(space: Space, given: Arguments) -> Space | None:
    dims = _box_dims(space)
    if dims is None or len(dims) != 1:
        return None
    layout = Layout((dims[0] + 1,), dtype="float32")
    return Space(SpaceFacts("Box"), space.package, space.origin, layout=layout)


def _frames(space: Space, given: Arguments) -> Space | None:
    def stack(one: Space) -> Space | None:
        dims, order = _box_dims(one), string(given.get("channels_order"))
        if not dims or (order is None and not is_absent(given.get("channels_order"))):
            return None
        is_first = order == "first" if order else is_image(one) and has_channels_first(one)
        if is_first is None and len(dims) > 1:
            return None
        count = _size(given, "n_stack")
        if is_first:
            return _reshaped(one, dims[0] * count, *dims[1:])
        return _reshaped(one, *dims[:-1], dims[-1] * count)

    return None if given.open else _each_part(space, stack)


def _transposed(space: Space) -> Space | None:
    dims, image = _box_dims(space), is_image(space)
    if image is False:
        return space
    return _reshaped(space, dims[2], dims[0], dims[1]) if image and dims else None


def _channels_first(space: Space, given: Arguments) -> Space | None:
    skips = given.truth("skip", False)
    return space if skips else None if skips is None else _each_part(space, _transposed)


def _normalized(space: Space, given: Arguments) -> Space | None:
    """Only the space of an image changes, with its bounds and its type."""
    return _each_part(space, lambda one: one if is_image(one) is False else _rescaled(one, given))


def _extracted(space: Space, given: Arguments) -> Value | None:
    return (space.children or {}).get(string(given.get("key")) or "")


_RULES: Mapping[str, Callable[[Space, Arguments], Value | None]] = {
    "AtariWrapper": _atari,
    "FlattenObservation": _flattened,
    "FrameStack": _stacked,
    "FrameStackObservation": _stacked,
    "GrayScaleObservation": _grey,
    "GrayscaleObservation": _grey,
    "NormalizeObservation": _rescaled,
    "RescaleObservation": _rescaled,
    "ReshapeObservation": _in_shape,
    "ResizeObservation": _resized,
    "TimeFeatureWrapper": _with_time,
    "TransformObservation": _transformed,
    "VecExtractDictObs": _extracted,
    "VecFrameStack": _frames,
    "VecNormalize": _normalized,
    "VecTransposeImage": _channels_first,
    "WarpFrame": _warped,
}
