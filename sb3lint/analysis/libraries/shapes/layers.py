"""What the common layers of `torch.nn` need of their input, and what they make of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sb3lint.analysis.domain.core import Recipe
from sb3lint.analysis.domain.layouts import Layout, unknown_layout
from sb3lint.analysis.domain.sizes import Dim, differ, floor_quotient, some_length
from sb3lint.analysis.libraries.shapes import algebra, rearranging
from sb3lint.analysis.libraries.shapes.algebra import NotKnown, require
from sb3lint.analysis.libraries.shapes.deriving import Given
from sb3lint.analysis.python import recipes
from sb3lint.analysis.values import Items, integer, string

_Rule = Callable[[Given, Layout], Layout]
RULES: dict[str, _Rule] = {}


class Misfit(Exception):
    """The layer raises an error on this input."""

    def __init__(self, unit: str, wanted: Dim, found: Dim, *, is_least: bool = False) -> None:
        self.unit, self.wanted, self.found, self.is_least = unit, wanted, found, is_least


def name_of(layer: Recipe) -> str | None:
    return layer.name.rpartition(".")[2] if layer.name.startswith("torch.nn.") else None


def applied(layer: Recipe, given: Layout) -> Layout:
    """The layer's output. Raises `Misfit`."""
    rule = RULES.get(name_of(layer) or "")
    try:
        found = rule(Given(layer, 0), given) if rule else unknown_layout()
    except NotKnown:
        found = unknown_layout()
    return found.computed(None)._replace(form="tensor")


def _layers(names: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        RULES.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


def last_length(layout: Layout) -> Dim | None:
    return layout.dims[-1] if layout.rank else layout.last


def _size(layer: Given, index: int, name: str) -> Dim:
    value = layer.value(index, name)
    require(value is not None)
    return recipes.size_of(value)


def _expect(unit: str, wanted: Dim, found: Dim | None) -> None:
    if found is not None and differ(wanted, found):
        raise Misfit(unit, wanted, found)


def _with_last(layout: Layout, length: Dim) -> Layout:
    if layout.rank:
        return layout.shaped(*layout.dims[:-1], length)
    return Layout((), length * some_length(), last=length)


@_layers("AlphaDropout CELU Dropout Dropout1d Dropout2d ELU GELU Hardswish Hardtanh Identity")
@_layers("LeakyReLU LogSoftmax Mish ReLU ReLU6 SELU Sigmoid SiLU Softmax Softplus Softsign Tanh")
def _same(layer: Given, given: Layout) -> Layout:
    return given


@_layers("Linear")
def _linear(layer: Given, given: Layout) -> Layout:
    _expect("features", _size(layer, 0, "in_features"), last_length(given))
    return _with_last(given, _size(layer, 1, "out_features"))


@_layers("LazyLinear")
def _lazy_linear(layer: Given, given: Layout) -> Layout:
    return _with_last(given, _size(layer, 0, "out_features"))


@_layers("GRU LSTM RNN")
def _recurrent(layer: Given, given: Layout) -> Layout:
    """The first of the two things that it returns."""
    _expect("features", _size(layer, 0, "input_size"), last_length(given))
    require(len(layer.operands) <= 3 and "proj_size" not in layer.keywords)
    return _with_last(given, _size(layer, 1, "hidden_size") * (1 + layer.flag("bidirectional")))


@_layers("Embedding")
def _embedding(layer: Given, given: Layout) -> Layout:
    length = _size(layer, 1, "embedding_dim")
    return _with_last(given.shaped(*given.dims, 1) if given.rank is not None else given, length)


@_layers("LayerNorm")
def _layer_norm(layer: Given, given: Layout) -> Layout:
    shape = layer.shape(0, "normalized_shape")
    if shape.rank:
        _expect("features", shape.dims[-1], last_length(given))
    return given


@_layers("BatchNorm1d BatchNorm2d")
def _batch_norm(layer: Given, given: Layout) -> Layout:
    if len(given.dims) > 1 and layer.keywords.keys() <= {"num_features", "eps", "momentum"}:
        _expect("channels", _size(layer, 0, "num_features"), given.dims[1])
    return given


@_layers("Flatten")
def _flatten(layer: Given, given: Layout) -> Layout:
    ends = layer.whole(0, "start_dim", default=1), layer.whole(1, "end_dim", default=-1)
    if ends == (1, -1) and len(given.dims) == 1 and given.rest is not None:
        return given.shaped(given.dims[0], given.rest)
    return rearranging.flattened_between(given, *ends)


def _batched(layer: Given, given: Layout) -> Layout:
    """A batch of signals or images, as the digit in the layer's name says."""
    return algebra.with_rank(given, int(layer.name[-2]) + 2)


def _per_axis(layer: Given, index: int, name: str, default: Sequence[Dim] = ()) -> Sequence[Dim]:
    value, count = layer.value(index, name), int(layer.name[-2])
    if value is None:
        require(default)
        return list(default) * (count // len(default))
    if isinstance(value, Items):
        require(value.exact and value.length == count)
        return list(map(recipes.size_of, value.items))
    if integer(value) is None:
        return [some_length() for _ in range(count)]
    return [recipes.size_of(value)] * count


def _slid(sides: Sequence[Dim], *settings: Sequence[Dim]) -> list[Dim]:
    """The settings are the kernel, the stride, the padding and the dilation."""
    found = []
    for side, kernel, stride, padding, dilation in zip(sides, *settings, strict=True):
        span = dilation * (kernel - 1) + 1
        room = side + 2 * padding - span
        if isinstance(room, int) and room < 0:
            raise Misfit("places a side", span - 2 * padding, side, is_least=True)
        is_plain = all(isinstance(each, int) for each in (span, stride, padding))
        found.append(floor_quotient(room, stride) + 1 if is_plain else some_length())
    return found


@_layers("Conv1d Conv2d Conv3d")
def _convolution(layer: Given, given: Layout) -> Layout:
    batch, channels, *sides = _batched(layer, given).dims
    _expect("channels", _size(layer, 0, "in_channels"), channels)
    padding = string(layer.value(4, "padding"))
    if padding != "same":
        sides = _slid(
            sides,
            _per_axis(layer, 2, "kernel_size"),
            _per_axis(layer, 3, "stride", [1]),
            [0] * len(sides) if padding else _per_axis(layer, 4, "padding", [0]),
            _per_axis(layer, 5, "dilation", [1]),
        )
    return Layout((batch, _size(layer, 1, "out_channels"), *sides))


@_layers("AvgPool1d AvgPool2d MaxPool1d MaxPool2d MaxPool3d")
def _pooling(layer: Given, given: Layout) -> Layout:
    require(len(layer.operands) <= 3 and not layer.flag("ceil_mode", "return_indices"))
    batch, channels, *sides = _batched(layer, given).dims
    kernel = _per_axis(layer, 0, "kernel_size")
    stride, padding = _per_axis(layer, 1, "stride", kernel), _per_axis(layer, 2, "padding", [0])
    dilation = _per_axis(layer, 3, "dilation", [1])
    return Layout((batch, channels, *_slid(sides, kernel, stride, padding, dilation)))


@_layers("AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveMaxPool1d AdaptiveMaxPool2d")
def _adaptive_pooling(layer: Given, given: Layout) -> Layout:
    require(len(layer.operands) + len(layer.keywords) == 1)
    return Layout((*_batched(layer, given).dims[:2], *_per_axis(layer, 0, "output_size")))
