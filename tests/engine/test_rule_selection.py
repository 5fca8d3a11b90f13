import pytest

from sb3lint import Settings, UsageError
from sb3lint.engine.selection import DEFAULT_CODES, apply

SAMPLE = {"SB001", "SB002", "SB101", "SB102", "SB201", "SB901"}


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ([], "SB001 SB101 SB102 SB201"),
        ([{"select": ["SB"]}], "SB001 SB101 SB102 SB201"),
        ([{"select": ["ALL"]}], "SB001 SB002 SB101 SB102 SB201 SB901"),
        ([{"select": ["gym-step-unpack", "sb9"]}], "SB001 SB101 SB901"),
        ([{"select": ["SB1"], "ignore": ["SB101", "SB001"]}], "SB102"),
        ([{"select": ["SB101"], "ignore": ["SB1"]}], "SB001 SB101"),
        ([{"select": ["SB101"], "ignore": ["SB101"]}], "SB001"),
        ([{"ignore": ["SB101"]}, {"select": ["SB1"]}], "SB001 SB101 SB102"),
        ([{"ignore": ["SB1"]}, {"extend_select": ["SB102"]}], "SB001 SB102 SB201"),
        ([{"select": ["SB101", "SB2"]}, {"ignore": ["SB1"]}], "SB001 SB201"),
    ],
)
def test_layers_of_selectors(layers, expected):
    codes = DEFAULT_CODES
    for layer in layers:
        codes = apply(codes, Settings(**layer))
    assert codes & SAMPLE == set(expected.split())


@pytest.mark.parametrize("selector", ["", "S", "SB99", "SB1010", "E501"])
def test_a_selector_that_matches_nothing_is_an_error(selector):
    with pytest.raises(UsageError, match="unknown rule"):
        apply(DEFAULT_CODES, Settings(ignore=[selector]))
