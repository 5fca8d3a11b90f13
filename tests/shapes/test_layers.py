"""Random stacks of `torch.nn` layers, against real torch."""

from random import Random

import pytest

from sb3lint.analysis.libraries.shapes import layers
from tests.shapes.deriving import contradiction, derived, really

pytestmark = pytest.mark.proof

WINDOWS = ("{k}", "{k}, {s}", "{k}, stride={s}, padding=1", "kernel_size=({k},) * {axes}")
ARGUMENTS = {
    "Conv": [
        f"{{c}}, {{n}}, {each}" for each in (*WINDOWS, "{k}, padding='same'", "2, dilation=2")
    ],
    "AdaptiveAvgPool": ["{n}", "({n},) * {axes}"],
    "AdaptiveMaxPool": ["{n}"],
    "AvgPool": WINDOWS,
    "MaxPool": [*WINDOWS, "{k}, ceil_mode=True"],
    "BatchNorm": ["{c}"],
    "Linear": ["{last}, {n}"],
    "LazyLinear": ["{n}"],
    "LayerNorm": ["{last}"],
    "Embedding": ["9, {n}"],
    "Flatten": ["", "0", "1, 2", "start_dim=2"],
    **{name: ["{last}, {n}", "{last}, {n}, bidirectional=True"] for name in ("GRU", "LSTM", "RNN")},
}


def body(random, name):
    axes = int(name[-2]) if name[-2].isdigit() else random.choice((0, 1, 2))
    dims = (2, random.choice((2, 3)), *(random.choice((2, 5, 8)) for _ in range(axes)))
    sizes = {key: random.choice((1, 2, 3)) for key in "kns"}
    c, last = (random.choice((each, each, each + 1)) for each in (dims[1], dims[-1]))
    forms = ARGUMENTS.get(name.rstrip("123d") if name[-2].isdigit() else name, [""])
    layer = f"nn.{name}({random.choice(forms).format(c=c, last=last, axes=axes, **sizes)})"
    given = f"torch.ones({random.choice((dims, dims, f'hidden({dims})'))})"
    if name in ("GRU", "LSTM", "RNN"):
        return f"return {layer}({given})[0]"
    return f"return nn.Sequential({layer}, nn.ReLU())({given}{'.long()' * (name == 'Embedding')})"


@pytest.mark.parametrize("name", sorted(layers.RULES))
def test_layer_agrees_with_torch(name):
    random = Random(name)
    bodies = list(dict.fromkeys(body(random, name) for _ in range(30)))
    is_ever_known = False
    for each, (layout, is_refused) in zip(bodies, derived(bodies), strict=True):
        value = really(each)
        if not isinstance(value, Exception):
            assert not is_refused, each
            assert not contradiction(layout, value), f"{each} gives {value.shape}, not {layout}"
            is_ever_known |= layout.dims == tuple(value.shape)
    assert is_ever_known
