"""An old torch holds an unpinned SB3 back."""

import pytest

from sb3lint import check_paths

CALLBACK = """\
from stable_baselines3.common.callbacks import BaseCallback

class Log(BaseCallback):
    def _on_step(self):
        print(self.n_calls)
"""


@pytest.mark.parametrize(
    ("requirements", "codes"),
    [
        ("stable-baselines3\ntorch==1.11.0+cu113\n", []),
        ("stable-baselines3\ntorch==2.1.0\n", ["SB505"]),
        ("stable-baselines3\ntorch>=1.11\n", ["SB505"]),
        ("stable-baselines3==2.3.2\ntorch==1.11.0\n", ["SB505"]),
    ],
)
def test_a_rule_for_newer_sb3_follows_the_torch_pin(tmp_path, requirements, codes):
    (tmp_path / "requirements.txt").write_text(requirements)
    (tmp_path / "log.py").write_text(CALLBACK)
    assert [finding.code for finding in check_paths([tmp_path])] == codes
