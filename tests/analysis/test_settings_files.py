"""Reading settings files: what they hold, their caps, and what the user is told."""

import json

import pytest
import yaml

from sb3lint import Settings, check_paths
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.runner import Runner
from sb3lint.project import data_files, disk
from sb3lint.project.disk import Disk
from sb3lint.project.inputs import Inputs
from tests.project.trees import write

TRAIN = """\
import yaml
from stable_baselines3 import PPO
PPO("MlpPolicy", "CartPole-v1", **yaml.safe_load(open("agent.yaml")))
"""


def read(tmp_path, text, form="pyyaml"):
    (tmp_path / "file").write_text(text)
    return data_files.read(str(tmp_path / "file"), form, Inputs(Disk({})))


def plain(datum):
    if isinstance(datum.value, dict):
        return {key: plain(each) for key, each in datum.value.items()}
    return [*map(plain, datum.value)] if isinstance(datum.value, list) else datum.value


def test_yaml_is_read_as_pyyaml_reads_it(tmp_path):
    text = """
    numbers: [3e-4, 3.0e-4, 1.0e5, 1.0e+5, 1_000, 0x10, !!float 3e-4, "1", ~, off, .inf]
    one: &one {a: 1, b: 1}
    two: &two {b: 2, c: 2}
    both: {c: 3, <<: [*one, *two]}
    """
    assert repr(plain(read(tmp_path, text))) == repr(yaml.safe_load(text))


def test_nothing_in_a_file_is_run(tmp_path):
    made = tmp_path / "made"
    found = read(tmp_path, f"a: !!python/object/apply:os.mkdir [{json.dumps(str(made))}]")
    assert found.value["a"].value is data_files.UNREAD
    assert not made.exists()


def nested_aliases(row):
    rows = (f"a{n}: &a{n} " + row.replace("@", f"*a{n - 1}") for n in range(1, 30))
    return "\n".join(["a0: &a0 {x: 1}", *rows])


@pytest.mark.parametrize(
    ("text", "form"),
    [
        pytest.param(nested_aliases("[@, @, @, @]"), "pyyaml", id="aliases"),
        pytest.param(nested_aliases("{<<: [@, @, @, @]}"), "omegaconf", id="merges"),
        pytest.param("a: 1\n#" + " " * data_files.MAX_BYTES, "pyyaml", id="size"),
        pytest.param("[" * 40 + "]" * 40, "pyyaml", id="depth"),
        pytest.param("[" * 50_000, "json", id="deep and malformed"),
        pytest.param("a: 1\n---\nb: 2", "pyyaml", id="two documents"),
        pytest.param("a: !!int x", "pyyaml", id="wrong tag"),
        pytest.param("a: {<<: 1}", "pyyaml", id="wrong merge"),
        pytest.param("a: \0", "pyyaml", id="binary"),
        pytest.param("{'a': 1}", "json", id="not json"),
        pytest.param("a = ", "toml", id="not toml"),
    ],
)
def test_a_file_that_is_malformed_or_past_a_cap_is_unknown(tmp_path, text, form):
    assert read(tmp_path, text, form) is None


def test_each_key_is_a_finding_that_names_its_line(tmp_path):
    write(tmp_path, {"setup.py": "", "a.py": TRAIN, "agent.yaml": "gamma: 1\nlr: 1\nsteps: 2\n"})
    findings = check_paths([tmp_path / "a.py"], Settings())
    assert [(each.span.line, each.related[0].span.line) for each in findings] == [(3, 2), (3, 3)]
    assert findings[0].message.endswith("(with `lr` in agent.yaml, line 2)")


def test_a_finding_names_the_options_that_cause_it(tmp_path):
    source = """\
import argparse
from stable_baselines3 import DQN, PPO
parser = argparse.ArgumentParser()
for name, default in [("--algo", "dqn"), ("--out", "runs"), ("--env", "Pendulum-v1")]:
    parser.add_argument(name, default=default)
args = parser.parse_args()
{"dqn": DQN, "ppo": PPO}[args.algo]("MlpPolicy", args.env).save(args.out)
"""
    write(tmp_path, {"setup.py": "", "a.py": source})
    (finding,) = check_paths([tmp_path / "a.py"], Settings())
    assert '`--algo` at its default, "dqn"' in finding.message
    assert '`--env` at its default, "Pendulum-v1"' in finding.message
    assert "--out" not in finding.message


@pytest.mark.parametrize("is_settled", [False, True])
def test_the_cache_notices_a_change(tmp_path, monkeypatch, is_settled):
    if is_settled:
        monkeypatch.setattr(disk, "_SETTLED_NS", -1)
    write(tmp_path, {"setup.py": "", "a.py": TRAIN})

    def codes():
        runner = Runner(Configuration(Settings(), tmp_path), cache_folder=str(tmp_path / ".cache"))
        return [each.code for each in runner.check([tmp_path / "a.py"]).findings]

    assert codes() == []
    write(tmp_path, {"agent.yaml": "learning_rate: 3e-4"})
    assert codes() == codes() == ["SB407"]
    write(tmp_path, {"agent.yaml": "learning_rate: 3.0e-4"})
    assert codes() == []
