"""`--fix` does no harm to the programs in traps.txt. To offer no safe fix is always allowed."""

from pathlib import Path

import pytest

from tests.generated.harness import judge, listing
from tests.generated.traps import read_traps

pytestmark = pytest.mark.proof


def test_no_safe_fix_does_harm(server, tmp_path):
    verdicts = judge(server, read_traps(Path(__file__).with_name("traps.txt")), tmp_path)
    harmed = [
        f"{each.name}: {each.harms}\n{listing(each.program)}" for each in verdicts if each.harms
    ]
    assert not harmed, "\n".join(harmed)
    assert any(each.fixed for each in verdicts)
