"""`--unchecked` lists what was not understood, and its advice does settle that."""

import json

import pytest

from tests.project.trees import notebook

HEAD = "import gymnasium\nimport sim\nfrom stable_baselines3 import PPO\n"
FACTORY = '[tool.sb3lint.factories]\n"{}" = "env"\n'
OPAQUE = (
    "class Sim(gymnasium.Env):\n    def step(self, action):\n        return sim.tick(action)\n"
    "def run():\n    Sim().step(0)\n"
)
# The cause, the program, the line of the call, and the files once the advice has been taken.
CASES = [
    (
        "parameter",
        "def play(env):\n    env.step(0)\n",
        5,
        {"main.py": f"{HEAD}def play(env: gymnasium.Env):\n    env.step(0)\n"},
    ),
    (
        "parameter",
        "def train(model):\n    model.learn(9)\n",
        5,
        {"main.py": f"{HEAD}def train(model: PPO):\n    model.learn(9)\n"},
    ),
    ("outside", "sim.connect().reset()\n", 4, {"pyproject.toml": FACTORY.format("sim.connect")}),
    (
        "outside",
        "sim.agent.predict(0)\n",
        4,
        {"main.py": f"{HEAD}agent: PPO = sim.agent\nagent.predict(0)\n"},
    ),
    (
        "unknown",
        "env = globals()[input()]\nenv.step(0)\n",
        5,
        {"main.py": f"{HEAD}env: gymnasium.Env = globals()[input()]\nenv.step(0)\n"},
    ),
    ("protocol", OPAQUE, 8, {"pyproject.toml": FACTORY.format("main.Sim")}),
    (
        "unreached",
        "def play(env: gymnasium.Env):\n    return\n    env.step(0)\n",
        6,
        {"main.py": f"{HEAD}def play(env: gymnasium.Env):\n    env.step(0)\n"},
    ),
    ("unreadable", "env.step(0))\n", 4, {"main.py": HEAD}),
]


@pytest.fixture
def listed(command):
    def run(*arguments, **stdin):
        done = command("--unchecked", "--output-format=json", *arguments, **stdin)
        assert done.status == 0, done.err
        return [(row["path"], row["line"], row["cause"]) for row in json.loads(done.out)]

    return run


@pytest.mark.parametrize(("cause", "program", "line", "settled"), CASES)
def test_a_call_is_listed_until_it_is_settled(cause, program, line, settled, project, listed):
    project({"main.py": HEAD + program})
    assert listed() == [("main.py", line, cause)]
    project(settled)
    assert listed() == []


def test_an_assumed_gym_is_listed_until_it_is_named(project, listed):
    project(
        {
            "main.py": 'import gym\ngym.make("CartPole-v1").step(0)\n',
            "requirements.txt": "gym>=0.20,<0.26.2",
        }
    )
    assert listed() == [("main.py", 2, "version")]
    assert listed("--gym-version=0.21") == []


def test_causes_are_grouped_with_their_advice(project, command):
    program = HEAD + "sim.connect().reset()\nPPO.load('a').learn(1)\n"
    project(
        {
            "a.py": program,
            "b.ipynb": notebook(HEAD, "def f(env):\n    env.step(0)"),
            "c.py": program,
        }
    )
    parameters, outside, summary = command("--unchecked").out.split("\n\n")
    assert "  b.ipynb:cell 3:2: `env.step`" in parameters
    assert "annotation" in parameters
    assert "  a.py:4: " in outside
    assert "  c.py:4: " in outside
    assert outside.count('"sim.connect" = "env"') == 1
    assert summary == "Understood 2 of 5 step/reset/predict/learn calls.\n"


def test_a_helper_is_understood_through_its_callers(project, listed, command):
    helper = "def play(env):\n    env.step(0)\ndef spare(env):\n    env.reset()\n"
    caller = f"{HEAD}import helper\nhelper.play(gymnasium.make('CartPole-v1'))\n"
    project({"helper.py": helper, "main.py": caller})
    assert listed() == listed("helper.py") == [("helper.py", 4, "parameter")]
    assert "1 of them through callers" in command("--unchecked").out


def test_code_that_has_nothing_to_do_with_rl_is_listed_only_if_named(project, listed):
    project(
        {
            "timer.py": "def stop(timer):\n    timer.reset()\n",
            "main.py": f"{HEAD}import torch\nsim.x.step()\ntorch.optim.SGD().step(f)\n",
        }
    )
    assert listed() == []
    assert listed("timer.py") == [("timer.py", 2, "parameter")]


def test_bounds_are_listed(project, listed):
    chain = "".join(f"def f{n}(env):\n    f{n + 1}(env)\n" for n in range(40))
    project({"main.py": f"{HEAD}{chain}f0(gymnasium.make('CartPole-v1'))\n"})
    assert {cause for _, _, cause in listed()} == {"bound"}


def test_a_factory_settles_a_value_with_too_many_options(project, listed):
    arms = "".join(f"    if input():\n        return gymnasium.make('E{n}')\n" for n in range(20))
    project({"main.py": f"{HEAD}def make():\n{arms}env = make()\nenv.reset()\n"})
    assert listed() == [("main.py", 46, "bound")]
    project({"pyproject.toml": FACTORY.format("main.make")})
    assert listed() == []


def test_a_paste_is_read_from_standard_input(listed):
    page = b"Hello\n```\nenv.step(0)\n```\n"
    assert listed("--stdin-filename=q.md", stdin=page) == [("q.md", 3, "unknown")]


@pytest.mark.parametrize("more", ["--fix", "--output-format=sarif", "missing.py"])
def test_wrong_usage(more, command):
    done = command("--unchecked", more)
    assert (done.status, done.out) == (2, "")
    assert more.partition("=")[0] in done.err
