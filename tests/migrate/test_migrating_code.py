"""One kind of change at a time. The `migrate` fixture also checks that a second run is idle."""

import pytest

GAME = """
    import gym

    class Game(gym.Env):
        def reset(self):
            return 0

        def step(self, action):
            return 0, 0.0, False, {}
"""
MAKE = "import gym\nenv = gym.make('CartPole-v1')\n_, _, _, _ = env.step(0)\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import os, gym", "import os, gymnasium as gym"),
        ("import gym as g", "import gymnasium as g"),
        ("import gym.spaces as sp", "import gymnasium.spaces as sp"),
        ("import gym\nimport gym.spaces", "import gymnasium as gym\nimport gymnasium.spaces"),
        ("import gym.envs.toy_text", "import gymnasium as gym, gymnasium.envs.toy_text"),
        ("from gym.spaces import *", "from gymnasium.spaces import *"),
        (
            "from gym.wrappers.time_limit import TimeLimit",
            "from gymnasium.wrappers import TimeLimit",
        ),
        ("import gym\nclass A(gym.GoalEnv): ...", "import gymnasium as gym\nclass A(gym.Env): ..."),
        (
            "import gym\ngym.logger.set_level(40)",
            "import gymnasium as gym\ngym.logger.min_level = 40",
        ),
        (
            "from gym import envs\nenvs.registry.all()",
            "from gymnasium import envs\nenvs.registry.values()",
        ),
        (
            "import gym\ngym.wrappers.FrameStack(e, num_stack=4)",
            "import gymnasium as gym\ngym.wrappers.FrameStackObservation(e, stack_size=4)",
        ),
        ("import gym\ngym.make('Pendulum-v0')", "import gymnasium as gym\ngym.make('Pendulum-v1')"),
        (
            "import gym\ngym.make('PongNoFrameskip-v4')",
            "import gymnasium as gym\nimport ale_py\ngym.make('PongNoFrameskip-v4')",
        ),
        (
            "from stable_baselines3.common.cmd_util import make_vec_env",
            "from stable_baselines3.common.env_util import make_vec_env",
        ),
        (
            "from stable_baselines import TRPO, PPO1, logger",
            "from sb3_contrib import TRPO\nfrom stable_baselines3 import PPO\n"
            "from stable_baselines3.common import logger",
        ),
        (
            "import stable_baselines as sb\nsb.PPO2\nsb.bench.Monitor",
            "import stable_baselines3 as sb\nsb.PPO\nsb.common.monitor.Monitor",
        ),
        (
            "from stable_baselines import PPO2\nPPO = 1",
            "from stable_baselines3 import PPO as PPO2\nPPO = 1",
        ),
    ],
)
def test_imports_and_names(old, new, migrate):
    assert migrate(old + "\n")[0]["main"] == new + "\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x = f(env.reset())", "x = f(env.reset()[0])"),
        ("a, b, c, d = env.reset()", "a, b, c, d = env.reset()[0]"),
        ("done = env.step(0)[2]", "done = any(env.step(0)[2:4])"),
        ("info = env.step(0)[3]", "info = env.step(0)[4]"),
        ("r = env.step(0)\nf(r[0], r[2], r[3])", "r = env.step(0)\nf(r[0], any(r[2:4]), r[4])"),
        ("obs, *_ = env.step(0)", "obs, *_ = env.step(0)"),
        ("o, r, _, i = env.step(0)", "o, r, _, _, i = env.step(0)"),
        (
            "if x: o, r, d, i = env.step(0)",
            "if x: o, r, terminated, truncated, i = env.step(0); d = terminated or truncated",
        ),
        (
            "o, r, _, i = env.step(0)\nlate = 'TimeLimit.truncated' in i",
            "o, r, _, truncated, i = env.step(0)\nlate = truncated",
        ),
        ("env.seed(1)\nenv.reset()", "env.reset(seed=1)"),
        ("env.seed(1)  # fixed\nenv.reset()", "# fixed\nenv.reset(seed=1)"),
        ("env.action_space.seed(1)", "env.action_space.seed(1)"),
        ("print(env.gravity)", "print(env.unwrapped.gravity)"),
        ("bare = env.env\nobs = bare.reset()", "bare = env.env\nobs, _ = bare.reset()"),
    ],
)
def test_callers(old, new, migrate):
    assert migrate(f"{MAKE}{old}\n")[0]["main"].split("\n", 3)[3] == new + "\n"


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    import gymnasium as gym\nexcept ImportError:\n    import gym\n",
        "import gymnasium as gym\nenv = gym.make('CartPole-v1')\nobs, info = env.reset()\n",
        "from stable_baselines3.common.env_util import make_vec_env\n"
        "env = make_vec_env('CartPole-v1')\nobs = env.reset()\no, r, d, i = env.step([0])\n",
        "class Clock:\n    def reset(self):\n        return 0\n    def step(self, a):\n"
        "        return 1, 2, 3, 4\nenv = Clock()\nobs = env.reset()\na, b, c, d = env.step(0)\n",
    ],
)
def test_what_needs_no_migration_is_left_alone(source, migrate):
    after, report = migrate(source)
    assert (after["main"], report) == (source, "Nothing to migrate.\n")


def test_a_helper_follows_its_callers_and_not_its_names(migrate):
    helpers = """
        def one(vec_env):
            return vec_env.reset()

        def many(env):
            return env.reset()

        def both(env):
            obs, reward, done, info = env.step(0)

        def never(env):
            obs, reward, done, info = env.step(0)
    """
    main = """
        from stable_baselines3.common.vec_env import DummyVecEnv
        from game import Game
        import helpers

        helpers.one(Game())
        helpers.many(DummyVecEnv([Game]))
        helpers.both(Game())
        helpers.both(DummyVecEnv([Game]))
    """
    after, report = migrate(main, game=GAME, helpers=helpers)
    assert "return vec_env.reset()[0]\n" in after["helpers"]
    assert "return env.reset()\n" in after["helpers"]
    assert after["helpers"].count("obs, reward, done, info = env.step(0)") == 2
    assert "helpers.py:8: `env` is a single env for some callers only" in report
    assert "helpers.py:11: Cannot tell what `env` is" in report


def test_a_reset_that_replaces_its_parents_does_not_run_it(migrate):
    child = """
        from game import Game

        class Child(Game):
            def reset(self, level=0):
                return level, 1
    """
    scope = {}
    after = migrate(child, game=GAME.replace("return 0\n", "raise NotImplementedError\n"))[0]
    exec(after["game"] + after["main"].replace("from game import Game", ""), scope)
    assert scope["Child"]().reset(2, seed=0) == ((2, 1), {})


def test_own_generators_draw_as_gymnasiums_do(migrate):
    game = GAME.replace(
        "return 0\n", "return self.np_random.randint(3), self.np_random.rand(2, 1)\n"
    )
    scope = {}
    exec(migrate(game)[0]["main"], scope)
    (number, array), _ = scope["Game"]().reset(seed=0)
    assert number in range(3) and array.shape == (2, 1)


def test_the_render_mode_moves_to_the_maker(migrate):
    after = migrate(MAKE + "frame = env.render(mode='rgb_array')\n")[0]["main"]
    assert "gym.make('CartPole-v1', render_mode=\"rgb_array\")" in after
    assert after.endswith("frame = env.render()\n")


def test_an_env_that_is_trained_on_draws_only_afterwards(migrate):
    main = (
        f"from stable_baselines3 import PPO\n{MAKE}PPO('MlpPolicy', env).learn(9)\nenv.render()\n"
    )
    after = migrate(main)[0]["main"]
    assert "gym.make('CartPole-v1')" in after
    assert after.endswith('env.unwrapped.render_mode = "human"\nenv.render()\n')


@pytest.mark.proof
@pytest.mark.parametrize("callback", ["", "callback=saver, ", "callback=[saver], ", "saver, "])
def test_eval_env_becomes_a_callback(callback, migrate, run, tmp_path, pytestconfig):
    if pytestconfig.getoption("stack"):
        pytest.skip("runs the migrated program")
    migrate(f"""
        import gym
        from stable_baselines3 import A2C
        from stable_baselines3.common.callbacks import CheckpointCallback

        saver = CheckpointCallback(5, "saved")
        A2C("MlpPolicy", "CartPole-v1").learn(
            10, {callback}eval_env=gym.make("CartPole-v1"),
            eval_freq=5,  # often
            n_eval_episodes=1,
            eval_log_path="logs",
        )
    """)
    outcome = run(tmp_path / "main.py")
    assert outcome.succeeded, outcome.output
    assert (tmp_path / "logs" / "evaluations.npz").exists()
    assert (tmp_path / "saved").exists() == bool(callback)
    assert "# often" in (tmp_path / "main.py").read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "PPO2('MlpPolicy', env, nminibatches=8)",
            "PPO('MlpPolicy', env, n_steps=128, batch_size=128 // 8)",
        ),
        ("PPO2('MlpPolicy', env, 0.9, 64)", "PPO('MlpPolicy', env, gamma=0.9, n_steps=64)"),
        ("PPO2('MlpPolicy', env, cliprange_vf=-1)", "PPO('MlpPolicy', env)"),
        (
            "A2C('MlpPolicy', env, epsilon=0.1, alpha=0.9)",
            "A2C('MlpPolicy', env, rms_prop_eps=0.1)",
        ),
        ("A2C('MlpLnLstmPolicy', env)", "RecurrentPPO('MlpLstmPolicy', env)"),
        ("DQN('MlpPolicy', env, buffer_size=1e4)", "DQN('MlpPolicy', env, buffer_size=int(1e4))"),
        ("DQN('MlpPolicy', env).load_parameters(p)", "DQN('MlpPolicy', env).set_parameters(p)"),
    ],
)
def test_sb2_models(old, new, migrate):
    after = migrate(f"from stable_baselines import A2C, DQN, PPO2\n{MAKE}{old}\n")[0]["main"]
    assert after.splitlines()[-1] == new


def test_the_report_names_what_a_person_must_decide(migrate):
    after, report = migrate("""
        import gym
        import gym_super_mario_bros
        from stable_baselines import PPO2, ACKTR

        env = gym.make("SuperMarioBros-v0")
        ACKTR("MlpPolicy", env)
        PPO2.load("from_2019")
    """)
    lines = after["main"].splitlines()
    decisions = report.partition("To decide:")[2].partition("\n\n")[0]
    for code, message in {
        "import gym_super_mario_bros": "`gym_super_mario_bros` is written for old gym",
        "from stable_baselines import ACKTR": "`stable_baselines.ACKTR` has no successor",
        'env = gym.make("SuperMarioBros-v0")': '"SuperMarioBros-v0" is a third party\'s env',
        'PPO.load("from_2019")': "SB3 cannot load a model that SB2 saved",
    }.items():
        assert f"main.py:{lines.index(code) + 1}: {message}" in decisions


def test_an_env_that_holds_another_passes_on_its_seed_and_its_mode(migrate, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    after, _ = migrate("""
        import gym

        class Holder(gym.Env):
            def __init__(self):
                self.held = gym.make("CartPole-v1")
            def seed(self, seed=None):
                return self.held.seed(seed)
            def reset(self):
                return self.held.reset()
            def step(self, action):
                obs, reward, done, info = self.held.step(action)
                return obs, reward, done, info
            def render(self, mode="human"):
                return self.held.render(mode)

        env, starts = Holder(), []
        for _ in range(2):
            env.seed(7)
            starts.append(env.reset().tolist())
        frame = env.render("rgb_array")
    """)
    scope = {}
    exec(after["main"], scope)
    assert scope["starts"][0] == scope["starts"][1]
    assert scope["frame"].ndim == 3


def test_tensorflow_goes_with_sb2_unless_it_is_used(migrate):
    head = "import tensorflow as tf\nfrom stable_baselines import A2C\n"
    after, report = migrate(head, used=head + "tf.constant(1)\n")
    assert "tensorflow" not in after["main"]
    assert "used.py:1: SB3 runs on PyTorch" in report


def test_a_time_limit_read_far_from_its_step_is_reported(migrate):
    main = MAKE + "from far import cut\nobs, reward, done, info = env.step(0)\ncut(info)\n"
    _, report = migrate(main, far="def cut(d):\n    return d.get('TimeLimit.truncated')\n")
    assert "far.py:2: A single env's info has no `TimeLimit.truncated`" in report


def test_an_attribute_of_an_env_that_is_only_sometimes_wrapped(migrate):
    main = """
        import sys, gym
        from game import Game

        env = Game()
        if sys.argv[1:]:
            env = gym.wrappers.TimeLimit(env, 5)
        print(env.lives)
    """
    after, _ = migrate(main, game=GAME + "\n        lives = 3\n")
    assert after["main"].endswith("print(env.unwrapped.lives)\n")
