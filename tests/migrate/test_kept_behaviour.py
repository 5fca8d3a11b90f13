"""A migrated program prints what it printed, or the report says where it may not.

With `--stack gym-0.23`, the outputs written here are checked on that gym. With that stack or
gym-0.21, generated programs are compared too.
"""

import subprocess
from collections import Counter
from textwrap import dedent

import pytest

from tests.generated.harness import Program, listing, stage
from tests.migrate.comparing import comparisons, launch
from tests.migrate.old_programs import PINS, generate

GENERATED = 300
WALK = """\
import gym

class Walk(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(9)
    limit = 5
    metadata = {"render.modes": []}

    def reset(self):
        self.t = self.x = 0
        return 0

    def step(self, action):
        self.t += 1
        self.x += action
        done = self.x >= 3 or self.t >= self.limit
        return self.x, 1.0, done, {}
"""
HEAD = "import gym\nfrom walk import Walk\n"
EPISODE = """
    env.reset()
    done = False
    while not done:
        obs, reward, done, info = env.step(action)
"""
KEPT = {
    "an observation that is unpacked": (
        """
        env = gym.make("MountainCar-v0")
        position, velocity = env.reset()
        print(velocity, env.reset()[0].shape)
        """,
        "0.0 ()",
    ),
    "a seed in the middle of an episode": (
        """
        env = gym.make("CartPole-v1")
        env.reset()
        env.unwrapped.state = (0.0, 0.0, 0.1, 0.0)
        env.seed(3)
        print(round(float(env.step(1)[0][2]), 3), round(float(env.reset()[1]), 3))
        """,
        "0.1 -0.026",
    ),
    "the goal on the last step": (
        f"""
for steps, action in ((3, 1), (3, 0), (4, 1)):
    env = gym.wrappers.TimeLimit(Walk(), steps){EPISODE}
    print(info.get("TimeLimit.truncated"), "TimeLimit.truncated" in info, end=" ")
""",
        "False True True True None False",
    ),
    "an env's own limit, which was never a timeout": (
        f"""
for action in (0,):
    env = gym.wrappers.TimeLimit(Walk(), 9){EPISODE}
    print(info.get("TimeLimit.truncated", False))
""",
        "False",
    ),
    "getattr and hasattr": (
        """
        for env in (gym.make("CartPole-v1"), gym.make("CartPole-v1").env):
            print(getattr(env, "gravity", None), hasattr(env, "tau"), hasattr(env, "no"), end=" ")
            print(*(getattr(env, name, 0) for name in ("length", "no")), end=" ")
        """,
        "9.8 True False 0.5 0 9.8 True False 0.5 0",
    ),
    "a write that hid the inner attribute": (
        """
        env = gym.wrappers.TimeLimit(gym.make("CartPole-v1").env, 5)
        env.gravity += 1
        print(env.gravity, env.unwrapped.gravity)
        """,
        "10.8 9.8",
    ),
    "a write past all the wrappers of make": (
        """
        env = gym.make("CartPole-v1")
        env.env.env.gravity = 1
        print(env.unwrapped.gravity)
        """,
        "1",
    ),
    "an env that an object holds": (
        """
        class Agent:
            env = gym.make("CartPole-v1")

        agent = Agent()
        print(agent.env.env.gravity, agent.env.env.env.tau)
        """,
        "9.8 0.02",
    ),
    "a wrapper that reads the inner env through self": (
        """
        class Bonus(gym.RewardWrapper):
            def reward(self, reward):
                return reward + self.limit

        env = Bonus(Walk())
        env.reset()
        print(env.step(0)[1])
        """,
        "6.0",
    ),
    "done beside a star": (
        """
        env = gym.wrappers.TimeLimit(Walk(), 1)
        env.reset()
        *_, first, info = env.step(0)
        obs, reward, second, *_ = env.step(0)
        print(first, second, env.metadata["render.modes"])
        """,
        "True True []",
    ),
    "return_info": (
        """
        class Told(Walk):
            def reset(self, return_info=False):
                obs = super().reset()
                return (obs, {"level": 1}) if return_info else obs

        print(Told().reset(), Told().reset(return_info=True))
        """,
        "0 (0, {'level': 1})",
    ),
}
REPORTED = {
    "class A(gym.Env):\n def step(self, a): return 0, 0, False, {}\n"
    "gym.register('A-v0', entry_point=A)\ngym.make('A-v0')": "`make` now insists on",
    "class A:\n action_space = observation_space = None\n def reset(self): return 0\n"
    " def step(self, a): return 0, 0, False, {}\n"
    "gym.wrappers.TimeLimit(A(), 3)": "Wrappers take only subclasses",
    "obs, *rest = Walk().step(0); print(rest)": "`step` returns 5 values now",
    "def f(rng): return rng.randint(2)\nf(Walk().np_random)": "If this is an env's `np_random`",
    "advance = Walk().step": "`step` returns 5 values now",
    "print(hasattr(Walk(), 'seed'))": "This env has no `seed`",
    "print(gym.make('FrozenLake-v1').nS)": "This env has no `nS`",
    "gym.make('CartPole-v1').reset(level=1)": "Wrappers no longer pass `level` on",
    "def f(env): env.reset(); return env.step(0)[2]": "Cannot tell what `env` is",
    "def f(env): env.seed(1); env.reset()": "Cannot tell what `env` is",
    "o, r, d, i = gym.wrappers.TimeLimit(gym.make('CartPole-v1'), 500).step(0); "
    "i['TimeLimit.truncated']": "This may now answer otherwise, if a second `TimeLimit`",
}


def project(source, folder, pins=PINS["gym-0.23"], **files):
    files = {"main.py": HEAD + dedent(source), "walk.py": WALK, "requirements.txt": pins, **files}
    return stage(Program(files), folder)


def pytest_generate_tests(metafunc):
    stack = metafunc.config.getoption("stack")
    if "old_case" in metafunc.fixturenames:
        metafunc.parametrize("old_case", KEPT if stack == "gym-0.23" else [])
    if "old_gym" in metafunc.fixturenames:
        metafunc.parametrize("old_gym", [stack] if stack in PINS else [])


@pytest.mark.proof
def test_the_written_output_is_that_of_old_gym(old_case, run, tmp_path):
    source, output = KEPT[old_case]
    assert launch(run, project(source, tmp_path)).output.strip() == output


@pytest.mark.proof
@pytest.mark.parametrize("case", KEPT)
def test_the_migrated_program_prints_the_same(case, command, run_on_gymnasium, tmp_path):
    source, output = KEPT[case]
    folder = project(source, tmp_path)
    done = command("--migrate", folder)
    assert launch(run_on_gymnasium, folder).output.strip() == output, done.out
    assert done.status == 0, done.out
    assert command("--migrate", "--diff", folder).out == ""


@pytest.mark.proof
def test_generated_programs_have_no_unreported_difference(old_gym, run, run_on_gymnasium, tmp_path):
    compared = list(comparisons(old_gym, run, run_on_gymnasium, tmp_path, GENERATED))
    different = [each for each in compared if each.after != each.before]
    silent = [each for each in different if not each.is_reported]
    assert not silent, "".join(f"seed {e.seed}\n{listing(e.program)}{e.after}" for e in silent)
    assert len(compared) == GENERATED
    # Reporting everything would keep the promise too, and help nobody.
    assert len(different) < GENERATED // 5
    print(Counter((each.after == each.before, each.is_reported) for each in compared))


def test_a_seed_gives_one_program():
    assert generate("gym-0.23", 7) == generate("gym-0.23", 7) != generate("gym-0.23", 8)


@pytest.mark.parametrize("line", REPORTED)
def test_what_cannot_be_kept_is_left_to_decide(line, command, tmp_path):
    done = command("--migrate", project(line + "\n", tmp_path))
    assert done.status == 1
    assert f"main.py:3: {REPORTED[line]}" in done.out.partition("To decide:")[2]


def test_a_pair_is_not_taken_for_an_observation(command, tmp_path):
    source = (
        "obs, info = gym.make('CartPole-v1').reset()\nx, y = gym.make('MountainCar-v0').reset()\n"
    )
    folder = stage(Program({"main.py": "import gym\n" + source, "requirements.txt": ""}), tmp_path)
    done = command("--migrate", folder)
    assert (folder / "main.py").read_text().endswith(source)
    assert "main.py:3: If this was written for gym before 0.26" in done.out
    assert "main.py:2" not in done.out


@pytest.mark.proof
def test_a_caller_that_git_ignores_is_reported_and_can_follow(command, run_on_gymnasium, tmp_path):
    source = (
        "env = Walk()\nfirst = env.reset()\nobs, r, done, info = env.step(1)\nprint(first, obs)\n"
    )
    folder = project(source, tmp_path, **{".gitignore": "main.py\n"})
    subprocess.run(["git", "init", "-q", folder], check=True)
    done = command("--migrate", folder)
    assert done.status == 1 and "main.py:2: This file uses `Walk`, which was migrated" in done.out
    assert (folder / "main.py").read_text() == HEAD + source
    assert command("--migrate", folder, folder / "main.py").status == 0
    assert launch(run_on_gymnasium, folder).output == "0 1\n"


def test_a_removed_id_changes_everywhere_in_the_code(migrate):
    source = """
        import argparse, gym
        parser = argparse.ArgumentParser()
        parser.add_argument("--env", default="Pendulum-v0", choices=["Pendulum-v0", "CartPole-v0"])
        name = parser.parse_args().env
        steps = {"Pendulum-v0": 200, "LunarLander-v2": 1, "LunarLander-v3": 2}[name]
        gym.make(name).reset()
    """
    after, report = migrate(source)
    assert after["main"].count('"Pendulum-v1"') == 3 and "Pendulum-v0" not in after["main"]
    assert '"LunarLander-v2": 1, "LunarLander-v3": 2' in after["main"]
    assert 'main.py:5: Gymnasium has no "LunarLander-v2"' in report


def test_an_id_that_the_project_registers_stays(migrate):
    source = "import gym\ngym.register('Pendulum-v0', entry_point='a:B')\nname = 'Pendulum-v0'\n"
    assert migrate(source)[0]["main"].count("Pendulum-v0") == 2


def test_a_removed_id_in_a_settings_file_is_reported(command, tmp_path):
    files = {
        "conf/run.yaml": "# was Taxi-v2\nenv: LunarLander-v2\nlog: runs/Pendulum-v0\n",
        "run.json": '{\n"env": "Pendulum-v0", "other": "CartPole-v1"}',
    }
    done = command("--migrate", project("", tmp_path, **files))
    assert done.status == 1
    assert done.out.partition("To decide:\n")[2].partition("\n\n")[0].splitlines() == [
        '  project/conf/run.yaml:2: Gymnasium has no "LunarLander-v2". '
        'Its newest version is "LunarLander-v3"',
        '  project/run.json:2: Gymnasium has no "Pendulum-v0". Its newest version is "Pendulum-v1"',
    ]
