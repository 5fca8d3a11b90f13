"""Projects whose findings a release has recorded in a baseline. Add to them, but edit none."""

GYM = "import gymnasium as gym\n"
VEC = "from stable_baselines3.common.env_util import make_vec_env\n"
PPO = "from stable_baselines3 import PPO\n"
STEP = "    obs, reward, done, info = env.step(action)\n"
HELPER = "def play(env, action):\n    env.reset()\n" + STEP
ANNOTATED = GYM + HELPER.replace("env,", "env: gym.Env,")
CALL = 'play(gym.make("CartPole-v1"), 0)\n'
CALLER = GYM + "from helper import play\n" + CALL
RIGHT_CALLER = VEC + 'from helper import play\nplay(make_vec_env("CartPole-v1"), [0])\n'
ESCAPING_CALLER = (
    GYM + 'import lab\nfrom helper import play\nenv = gym.make("CartPole-v1")\n'
    "lab.patch(env)\nplay(env, 0)\n"
)
ENV_CLASS = f"""{GYM}
class Grid(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(2)

    def reset(self):
        return 0

    def step(self, action):
        return 0, 0.0, False, {{}}
"""
TRAINS = PPO + 'from helper import Grid\nPPO("MlpPolicy", Grid()).learn(10)\n'
CALLBACK = """from stable_baselines3.common.callbacks import BaseCallback

class Peek(BaseCallback):
    def _on_step(self):
        print(self.training_env.envs[0])
        return True
"""
USES_CALLBACK = f"""{PPO}{VEC}from stable_baselines3.common.vec_env import SubprocVecEnv
from helper import Peek

if __name__ == "__main__":
    env = make_vec_env("CartPole-v1", 2, vec_env_cls=SubprocVecEnv)
    PPO("MlpPolicy", env).learn(10, callback=Peek())
"""
MIDDLE = "from helper import play as inner\ndef play(env, action):\n    inner(env, action)\n"
TRAINER = 'from stable_baselines3 import DQN\ndef play(env, action):\n    DQN("MlpPolicy", env)\n'
TRAINS_PENDULUM = CALLER.replace("CartPole", "Pendulum")
# With more options for one value than the release followed.
ARM = "if sys.argv[1] == '{0}':\n    env = gym.make('CartPole-v1', max_episode_steps={0})\nel"
UNSEEN_CALL = (
    f"import sys\n{''.join(map(ARM.format, range(5, 19)))}"
    "se:\n    env = gym.make('Pendulum-v1')\nplay(env, 0)\n"
)

PROJECTS = {
    "one_caller": {"helper.py": HELPER, "main.py": CALLER},
    "two_callers": {"helper.py": HELPER, "main.py": CALLER, "other.py": CALLER},
    "two_calls": {"helper.py": HELPER, "main.py": CALLER + CALL},
    "two_mistakes": {"helper.py": HELPER + STEP.replace("obs", "after"), "main.py": CALLER},
    "two_files_down": {
        "helper.py": HELPER,
        "middle.py": MIDDLE,
        "main.py": CALLER.replace("helper", "middle"),
    },
    "wrong_in_the_middle": {
        "helper.py": HELPER,
        "middle.py": CALLER.replace(CALL, f"def start():\n    {CALL}"),
        "main.py": "from middle import start\nstart()\n",
    },
    "right_for_another": {"helper.py": HELPER, "main.py": CALLER, "vec.py": RIGHT_CALLER},
    "annotated": {"helper.py": ANNOTATED, "main.py": CALLER},
    "annotated_and_right_for_another": {
        "helper.py": ANNOTATED,
        "main.py": CALLER,
        "vec.py": RIGHT_CALLER,
    },
    "own_call_too": {"helper.py": GYM + HELPER + CALL, "main.py": CALLER},
    "own_call_and_right_for_another": {
        "helper.py": GYM + HELPER + CALL,
        "main.py": CALLER,
        "vec.py": RIGHT_CALLER,
    },
    "unsure": {"main.py": ESCAPING_CALLER.replace("from helper import play\n", HELPER)},
    "unsure_caller": {"helper.py": HELPER, "main.py": ESCAPING_CALLER},
    "sure_and_unsure_callers": {"helper.py": HELPER, "main.py": CALLER, "b.py": ESCAPING_CALLER},
    "unsure_in_the_helper": {
        "helper.py": ESCAPING_CALLER.replace("from helper import play\n", HELPER),
        "main.py": CALLER,
    },
    "unsure_in_the_helper_and_right_for_another": {
        "helper.py": ESCAPING_CALLER.replace("from helper import play\n", HELPER),
        "main.py": CALLER,
        "vec.py": RIGHT_CALLER,
    },
    "unsure_in_the_middle": {
        "helper.py": HELPER,
        "middle.py": ESCAPING_CALLER + "def again(env):\n    play(env, 0)\nagain(env)\n",
        "main.py": GYM + 'from middle import again\nagain(gym.make("CartPole-v1"))\n',
    },
    "called_from_a_test": {
        "helper.py": HELPER,
        "main.py": CALLER,
        "test_it.py": "import pytest\n" + CALLER.replace(CALL, f"def test_it():\n    {CALL}"),
    },
    # The release did not follow the helper's own call, so it recorded the other one.
    "own_call_seen_later": {"helper.py": GYM + TRAINER + UNSEEN_CALL, "main.py": TRAINS_PENDULUM},
    "middle_call_seen_later": {
        "helper.py": TRAINER,
        "middle.py": GYM + MIDDLE + UNSEEN_CALL,
        "main.py": TRAINS_PENDULUM.replace("helper", "middle"),
    },
    "env_class": {"helper.py": ENV_CLASS, "main.py": TRAINS},
    "callback": {"helper.py": CALLBACK, "main.py": USES_CALLBACK},
}


def lay_out(folder):
    for project, files in PROJECTS.items():
        (folder / project).mkdir()
        for name, text in {**files, "pyproject.toml": ""}.items():
            (folder / project / name).write_text(text)
    return folder
