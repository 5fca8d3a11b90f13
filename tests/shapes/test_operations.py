"""Every modelled operation, on random operands in every form of call, against the real library."""

import os
from random import Random

import numpy as np
import pytest

from sb3lint.analysis.libraries.shapes import deriving, dtypes, making
from tests.shapes.deriving import contradiction, derived, is_numeric, really

pytestmark = pytest.mark.proof

SEED = os.environ.get("SHAPES_SEED", "0")
TYPES = ("bool", "uint8", "int8", "int32", "int64", "float16", "float32", "float64")
CALLS = (
    *("", "{a}", "{a}, {b}", "{a}, {a}", "{a}, {x}", "{x}", "{x}, {x}", "{n}", "{n}, {n}"),
    *("{a}, {axis}", "{a}, axis={axis}", "{a}, dim={axis}", "{a}, axis={axis}, keepdims=True"),
    *("{a}, {shape}", "{a}, -1", "{a}, (-1, {n})", "{a}, {n}, -1", "{a}, {order}", "{a}, 0, 1"),
    *(
        "{a}, {type}",
        "{a}, dtype={type}",
        "{a}, {x}, {x}",
        "{a}, {a}, {b}",
        "{a}, {b}, axis={axis}",
    ),
    *("[{a}, {a}]", "({a}, {b})", "[{a}, {b}], {axis}", "[{a}, {a}], axis={axis}", "[{a}] * {n}"),
    *("{shape}", "{shape}, {type}", "{shape}, {x}", "{shape}, {x}, dtype={type}", "size={shape}"),
    *("0, {n}, {shape}", "0, {n}, {n}", "0, {n}", "{a}, ndmin={n}", "{a}, ({n}, {n})"),
    *("{image}, ({n}, {n})", "{image}, cv2.COLOR_RGB2GRAY", "{image}, cv2.COLOR_BGR2RGB"),
    *("0.5", "[0, 1], [{x}, {x}]", "torch.ones({n}), 0", "np.ones({n})"),
    *("{a}, {n}", "{a}, {n}, axis={axis}", "{a}, 0, {b}", "{a}, 0, {x}", "{a}, {axis}, {axis}"),
    *("{a}, axis=None", "{a}, 0, axis={axis}", "{a}, np.transpose({a})", "np.eye({n})"),
    *("np.ones(3), [1, 2, {x}]", "{n}, size={shape}", "{a}, -1, 0", "{a}, 'F'", "{a}, order='C'"),
)
NOT_RUN = (".cuda", "numpy.float", "numpy.float_", "numpy.int", ".to_numpy")
"""They need a GPU, NumPy 1 or pandas."""
OPERATORS = {
    "Add": "+",
    "Subtract": "-",
    "Multiply": "*",
    "Divide": "/",
    "FloorDivide": "//",
    "Modulo": "%",
    "Power": "**",
    "BitAnd": "&",
    "BitOr": "|",
    "MatrixMultiply": "@",
}
KEYS = (
    *(
        "0",
        "-1",
        "{n}",
        ":",
        "1:",
        ":{n}",
        "-{n}:",
        ":-1",
        "1:{n}",
        "::2",
        "::-1",
        "None",
        "..., 0",
    ),
    *(":, 0", ":, None", "0, 1:", "..., None", "[0, 0, 0]", "hidden(0)", "hidden(0):hidden(2)"),
)
LISTS = (
    "x = []\nfor i in range({count}):\n    x.append({x})\nreturn np.array(x)",
    "x = [0.0]\nfor i in range({count}):\n    x.extend([i, 1])\n    x += [2]\nreturn np.array(x)",
    "x = []\nfor i in range({count}):\n    if i % 2:\n        x.append(i)\nreturn np.array(x)",
    "x = []\nfor i in range({count}):\n    x += [1] if hidden(i) else [2]\nreturn np.array(x)",
    "x = []\nfor i in range({count}):\n    x.append(i)\n    if i == 1:\n        break\nreturn x",
    "x = []\nfor i in range({count}):\n    if i == 0:\n        continue\n    x.append(i)\nreturn x",
    "x = []\nfor i in range({count}):\n    for j in range(i):\n        x.append(j)\nreturn x",
    "x = [1]\nfor i in range(hidden(3)):\n    x = x + x\nreturn x",
    "x = [1.0, 2.0]\nx += hidden(np.ones(2))\nreturn np.array(2 * x)",
    "x = [1]\nwhile len(x) < {count}:\n    x.append(0)\nreturn x",
    "x = [1] * {count}\nx.pop()\nx.insert(0, 2)\nx[hidden(0)] = 3\nreturn x",
    "x = [[] for _ in range(2)]\nx[hidden(0)].append(1)\nreturn [v for row in x for v in row]",
    "x = [[1], [2]] * 20\nfor row in x[:2]:\n    row.append(0)\nreturn x[0]",
    "x = hidden([1, 2])\nn = len(x)\nx.append(3)\nreturn np.zeros(len(x) - n)",
    "x = np.zeros(0)\nfor i in range({count}):\n    x = np.append(x, [i, 1])\nreturn x",
    "n = 1\nfor i in range({count}):\n    n += 2\nreturn np.zeros(n)",
    "n = 1\nfor i in range({count}):\n    n += i\nreturn np.zeros(n)",
    "n = {count}\nreturn np.zeros(((n + 2) * 3 - n, 2 * n // 2)).reshape(-1)",
    "return np.array([[i, j] for i in range({count}) for j in range({count})]).flatten()",
    "return np.concatenate([np.zeros(i + 1) for i in range({count})])",
    "return np.concatenate([np.ones(2) * i for i in range({count})])",
    "return np.array([*{a}, *range({count}), 1])",
    "return np.array(list({a}) + ({a}).tolist())",
    "return [a + b for a, b in zip([1, 2, 3], range({count}))]",
    "return np.concatenate([np.zeros(n) for i, n in enumerate([1, 2] * {count})])",
    "x = {a}\nx[...] = 7\nreturn x",
    "x = {a}\nreturn np.zeros((len(x), x.size, x.ndim, *x.shape, x.shape[0]), x.dtype)",
    "return {a} if hidden(True) else {b}",
)


def operands(random, is_torch):
    def shape():
        return tuple(random.choice((1, 2, 2, 3, 4)) for _ in range(random.choice((1, 1, 2, 2, 3))))

    def array(dims):
        kind, values = random.choice(TYPES), np.arange(1, 1 + np.prod(dims)).reshape(dims).tolist()
        if is_torch:
            return random.choice((f"torch.ones({dims})", f"torch.ones(hidden({dims}))"))
        forms = (
            f"np.ones({dims}, np.{kind})",
            f"np.array({values}, np.{kind})",
            f"np.full({dims}, 0.5)",
            f"hidden(np.ones({dims}, np.{kind}))",
            f"np.array([hidden(np.ones({dims[1:]}))] * {dims[0]})",
            f"np.ones((hidden({dims[0]}), *{dims[1:]}), np.{kind})",
            str(values),
        )
        return random.choice(forms)

    dims = shape()
    numbers = ("2", "0.5", "True", "np.float32(2)", "np.float64(2)", "np.int64(2)", "hidden(2)")
    return {
        "a": array(dims),
        "b": array(random.choice((dims, dims, dims[-1:], shape()))),
        "x": random.choice(numbers),
        "n": random.choice(("1", "2", "3", "hidden(2)")),
        "count": random.choice(("1", "2", "3", "6", "40", "hidden(1)", "hidden(5)")),
        "axis": random.choice((0, 0, 1, -1)),
        "shape": random.choice((dims[::-1], shape(), dims[0], f"hidden({dims})")),
        "order": tuple(random.sample(range(len(dims)), len(dims))),
        "type": f"np.{random.choice(TYPES)}",
        "image": f"np.ones((4, 5, {random.choice((1, 3, 3))}), np.uint8)",
    }


def templates(name):
    """The ways in which the operation may be written. Most will not run."""
    bare = name.removeprefix("InPlace")
    pairs = (("{a}", "{b}"), ("{a}", "{x}"), ("{x}", "{a}"), ("{x}", "{x}"), ("{x}", "2.0"))
    if bare in OPERATORS:
        sign = OPERATORS[bare]
        form = f"return L {sign} R" if bare == name else f"x = L\nx {sign}= R\nreturn x"
        # `+=` on a list extends it, whatever is added.
        pairs = [(a if bare == name or a != "{a}" else "np.asarray({a})", b) for a, b in pairs]
        pairs += [("np.int64(3)", "2"), ("np.transpose({a})", "{a}")]
        return [form.replace("L", left).replace("R", right) for left, right in pairs] * 6
    if name in ("Minus", "Plus", "BitInvert"):
        sign = {"Minus": "-", "Plus": "+", "BitInvert": "~"}[name]
        return [f"return {sign}{operand}" for operand in ("{a}", "{x}")] * 8
    if name == "comparison":
        return [f"return {a} {sign} {b}" for a, b in pairs for sign in ("<", ">=", "==", "!=")] * 2
    if name == "[]":
        return [f"return {{a}}[{key}]" for key in KEYS] * 8
    if name in ("either", "repeated"):
        return list(LISTS) * 4
    if name in (".T", ".real", ".imag"):
        return [f"return {{a}}{name}"] * 12
    if name.startswith("."):
        rests = [each[3:].lstrip(", ") for each in CALLS if each.startswith("{a}")]
        return [f"return ({{a}}){name}({rest})" for rest in (*rests, "", "", "'cpu'", "{type}")]
    callee = name.replace(making.GENERATOR, "np.random.default_rng().").replace("numpy.", "np.")
    return [f"return {callee.removeprefix('builtins.')}({arguments})" for arguments in CALLS]


def samples(name):
    random = Random(f"{name} {SEED}")
    libraries = (False, True) if name[0] in ".[" else (name.startswith("torch."),)
    for is_torch in libraries:
        for template in templates(name):
            body = template.format(**operands(random, is_torch))
            if is_numeric(value := really(body)):
                yield body, value


@pytest.mark.parametrize("name", sorted(deriving.RULES))
def test_operation_agrees_with_the_library(name):
    real = dict(samples(name))
    assert real or name in NOT_RUN
    found = [layout for layout, _ in derived(list(real))]
    wrong = [
        f"{claim}: {body!r} gives {np.shape(value)}, {type(value).__name__}, not {layout}"
        for (body, value), layout in zip(real.items(), found, strict=True)
        if (claim := contradiction(layout, value))
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("body", "dims", "dtype"),
    [
        ("return np.concatenate([np.zeros(3), [1.0], np.ones(2, np.float32)])", (6,), "float64"),
        ("return np.hstack([1.0, np.zeros(2)]).astype(np.float32) * 0.5", (3,), "float32"),
        ("return np.stack([np.zeros((4, 5), np.uint8)] * 3, axis=-1) / 255", (4, 5, 3), "float64"),
        ("return np.zeros((6, 4))[1:-1, ::2].T.reshape(-1, 1)", (8, 1), "float64"),
        ("x = []\nfor i in range(50):\n    x += [i, 0.5]\nreturn np.array(x)", (100,), "float64"),
        ("n = hidden(3)\nreturn np.zeros((n + 2) - (1 + n))", (1,), "float64"),
        ("z = np.ones((2, 3)) + 1j * np.ones(3)\nreturn np.imag(z @ z.conj().T)", (2, 2), None),
        ("return np.diag(np.eye(4, dtype=complex)).real", (4,), None),
        ("return np.cross(np.dot(np.eye(3), [1, 2, 3]), np.ones(3))", (3,), "float64"),
        ("return np.outer(np.ones(2), np.ones(5)) * np.trace(np.eye(2))", (2, 5), "float64"),
        ("return np.moveaxis(np.ones((4, 5, 1)).repeat(3, axis=2), -1, 0)", (3, 4, 5), "float64"),
        ("return np.insert(np.delete(np.zeros(5), -1), 0, [1, 2])", (6,), "float64"),
        ("x = np.diff(np.zeros(5))\nreturn x[np.argsort(x)[::-1]].cumsum()", (4,), None),
        ("return np.atleast_2d(np.sort(np.random.choice(9, size=3)))", (1, 3), None),
        ("return np.dstack([np.ones((4, 5)), np.ones((4, 5, 2))]).flatten('F')", (60,), "float64"),
        ("return np.column_stack([np.ones(4), np.ones((4, 2))])", (4, 3), "float64"),
        ("x = deque(maxlen=30)\nfor i in range(40):\n    x.append(1)\nreturn [*x]", (30,), "int64"),
        (
            "x = deque([[1, 2, 3.0]] * 4, 4)\nx.rotate()\nreturn np.stack(x)",
            (4, 3),
            "float64",
        ),
        ("x = deque([1], 9)\nx.clear()\nx.extend([1, 2])\nreturn np.array(x)", (2,), "int64"),
        ("return torch.cat([torch.ones(2, 3), torch.ones(2, 4)], dim=1).flatten()", (14,), None),
    ],
)
def test_common_forms_are_known_exactly(body, dims, dtype):
    ((layout, _),) = derived([body])
    assert (layout.dims, layout.rest, layout.dtype) == (dims, None, dtype)
    assert not contradiction(layout, really(body))


DEQUE_STEPS = (
    *("x.append({item})", "x.appendleft({item})", "x.extend([{item}] * {n})", "x += [{item}]"),
    *("x.pop()", "x.popleft()", "x.clear()", "x.rotate(1)", "x[0] = {item}", "x = x.copy()"),
    *("x = x * 2", "x = x + x", "x.extendleft([{item}])", "x = deque(x, {n})"),
    "for i in range({n}):\n    x.append({item})",
    "for i in range({n}):\n    x.append({item})\n    x.popleft()",
    "for i in range({n}):\n    if i % 2:\n        x.append({item})",
    "for i in range({n}):\n    x.clear()\n    x.append({item})",
    "while len(x) < 2:\n    x.append({item})",
)


def test_a_deque_agrees_with_python():
    random = Random(f"deque {SEED}")

    def filled(template):
        n = random.choice(("2", "3", "5", "40", "hidden(3)", "n"))
        return template.format(n=n, item=random.choice(("np.ones(2)",) * 3 + ("np.ones(4)",)))

    starts = ("x = deque(maxlen={n})", "x = deque([{item}] * 3, {n})")
    ends = ("np.array(x)", "np.concatenate(x)", "np.stack(list(x))", "np.zeros(len(x))", "x[0]")
    real = {}
    for _ in range(1500):
        steps = (random.choice(starts), *random.choices(DEQUE_STEPS, k=random.randint(1, 3)))
        body = "\n".join(("n = hidden(4)", *map(filled, steps), f"return {random.choice(ends)}"))
        if is_numeric(value := really(body)):
            real[body] = value
    found = [layout for layout, _ in derived(list(real))]
    pairs = zip(real.items(), found, strict=True)
    assert not [body for (body, value), layout in pairs if contradiction(layout, value)]
    assert sum(isinstance(layout.size, int) for layout in found) > len(found) / 5


def test_promotion_and_casting_are_numpys():
    names = sorted({dtypes.canonical(name) for name in dtypes.NAMES})
    for one in names:
        for other in names:
            assert dtypes.promoted(one, other) == np.promote_types(one, other).name
            assert dtypes.can_cast(one, other) == np.can_cast(one, other)
