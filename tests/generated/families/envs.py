"""An env is made, wrapped and passed around, and then used as a single env or as a VecEnv.

The use is drawn without regard to what the env is, so only running it tells if it is right.
"""

from tests.generated.composing import Composer, fill
from tests.generated.harness import Program

IMPORTS = {
    "unseen": "import unseen",
    "PPO": "from stable_baselines3 import PPO",
    "SAC": "from stable_baselines3 import SAC",
    "Monitor": "from stable_baselines3.common.monitor import Monitor",
    "make_vec_env": "from stable_baselines3.common.env_util import make_vec_env",
    **{
        name: f"from stable_baselines3.common.vec_env import {name}"
        for name in ("DummyVecEnv", "VecEnvWrapper", "VecFrameStack", "VecMonitor", "VecNormalize")
    },
}
OWN_ENV = """\
class $name(gym.Env):
    def __init__(self, length=5):
        self.observation_space = gym.spaces.Box(-9, 9, (4,), np.float32)
        self.action_space = gym.spaces.Discrete(2)
        self.length = length
        self.ticks = 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.ticks = 0
        return np.zeros(4, np.float32), {}

    def step(self, action):
        self.ticks += 1
        return np.ones(4, np.float32), 1.0, self.ticks > 8, False, {"ticks": self.ticks}"""
OWN, BASE = (OWN_ENV.replace("$name", name) for name in ("$f", "$b"))
# Each is a definition, statements and an expression. Every env has `length` and two actions.
SINGLE = {
    "make": ("", "", "gym.make('CartPole-v1')"),
    "make by a constant": ("", "$a = 'CartPole-v1'", "gym.make($a, max_episode_steps=50)"),
    "unwrapped": ("", "", "gym.make('CartPole-v1').unwrapped"),
    "factory": ("def $f(name='CartPole-v1'):\n    return gym.make(name)", "", "$f()"),
    "own class": (OWN, "", "$f()"),
    "registered": (OWN, "gym.register('Own-$a-v0', entry_point=$f)", "gym.make('Own-$a-v0')"),
    "subclass": (BASE + "\n\nclass $f($b):\n    pass", "", "$f(length=3)"),
    "subclass with its own step": (
        BASE + "\n\nclass $f($b):\n    def step(self, action):\n"
        "        obs, reward, *rest = super().step(action)\n        return obs, -reward, *rest",
        "",
        "$f()",
    ),
    "subclass with a seed method": (
        BASE + "\n\nclass $f($b):\n    def seed(self, seed=None):\n        return [seed]",
        "",
        "$f()",
    ),
    "taken from a VecEnv": ("", "", "make_vec_env('CartPole-v1').envs[0]"),
}
WRAPPERS = {
    "Monitor": ("", "", "Monitor($it)"),
    "TimeLimit": ("", "", "gym.wrappers.TimeLimit($it, 50)"),
    "FlattenObservation": ("", "", "gym.wrappers.FlattenObservation($it)"),
    "own": ("class $f(gym.Wrapper):\n    pass", "", "$f($it)"),
    "own reward": (
        "class $f(gym.RewardWrapper):\n    def reward(self, reward):\n        return reward / 2",
        "",
        "$f($it)",
    ),
    "forwarding": (
        "class $f(gym.Wrapper):\n    def __getattr__(self, name):\n"
        "        return getattr(self.unwrapped, name)",
        "",
        "$f($it)",
    ),
}
VECTORISERS = {
    "DummyVecEnv": ("", "$a = $it", "DummyVecEnv([lambda: $a])"),
    "make_vec_env": ("", "$a = $it", "make_vec_env(lambda: $a)"),
    "helper": ("def $f(env):\n    return DummyVecEnv([lambda: env])", "", "$f($it)"),
    "get_env": ("", "", "PPO('MlpPolicy', $it).get_env()"),
}
VECTORISED = {
    "make_vec_env": ("", "", "make_vec_env('CartPole-v1', n_envs=2)"),
    "own class": (OWN, "", "make_vec_env($f, 2)"),
    "comprehension": ("", "", "DummyVecEnv([lambda: gym.make('CartPole-v1') for _ in range(3)])"),
    "thunks": (
        "def $f(rank):\n    def make():\n        return Monitor(gym.make('CartPole-v1'))\n"
        "    return make",
        "",
        "DummyVecEnv([$f(rank) for rank in range(2)])",
    ),
}
VEC_WRAPPERS = {
    "VecNormalize": ("", "", "VecNormalize($it)"),
    "VecMonitor": ("", "", "VecMonitor($it)"),
    "VecFrameStack": ("", "", "VecFrameStack($it, 2)"),
    "own": (
        "class $f(VecEnvWrapper):\n    def reset(self):\n        return self.venv.reset()\n\n"
        "    def step_wait(self):\n        return self.venv.step_wait()",
        "",
        "$f($it)",
    ),
}
# These give a single env the old protocol: four values from step(), and one from reset().
OLD_METHODS = """\
    def reset(self, **kwargs):
        return self.env.reset(**kwargs)[0]

    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info"""
PATCH = """\
def $f(env):
    step, reset = env.step, env.reset
    env.step = lambda action: step(action)[:3] + ({},)
    env.reset = lambda **kwargs: reset(**kwargs)[0]"""
ADAPTER = "class $f:\n    def __init__(self, env):\n        self.env = env\n\n"
ADAPTER += "    def close(self):\n        pass\n\n" + OLD_METHODS
AGEING = {
    "adapter": (ADAPTER, "", "$f($it)"),
    "patched": (PATCH, "$a = $it\n$f($a)", "$a"),
    "unseen adapter": ("", "", "unseen.Adapter($it)"),
    "unseen base": ("class $f(unseen.Adapter):\n    pass", "", "$f($it)"),
    "unseen mixin": ("class $f(unseen.Old, gym.Wrapper):\n    pass", "", "$f($it)"),
    "unseen decorator": ("@unseen.aged\nclass $f(gym.Wrapper):\n    pass", "", "$f($it)"),
    "unseen patch": ("", "$a = $it\nunseen.patch($a)", "$a"),
    "unseen patch in a list": ("", "$a = $it\nunseen.patch_all([$a])", "$a"),
    "unseen patch by a closure": ("", "$a = $it\nunseen.patch_result(lambda: $a)", "$a"),
    "unseen patch by a method": ("", "$a = $it\nunseen.patch_owner($a.close)", "$a"),
}
UNSEEN_VECTORISERS = {
    "result": ("", "", "unseen.vectorised($it)"),
    "item": ("", "$a = {'env': $it}\nunseen.vectorise_item($a)", "$a['env']"),
    "attribute": (
        "class $f:\n    def __init__(self, env):\n        self.env = env",
        "$a = $f($it)\nunseen.vectorise_attribute($a)",
        "$a.env",
    ),
    "base": (
        "class $f(unseen.Holder):\n    def __init__(self, env):\n        self.env = env\n"
        "        self.prepare()",
        "",
        "$f($it).env",
    ),
    "decorator": ("@unseen.vectorising\ndef $f(env):\n    return env", "", "$f($it)"),
}
UNSEEN = f"""\
from stable_baselines3.common.vec_env import DummyVecEnv

{fill(ADAPTER, {"f": "Adapter"})}

class Old:
{OLD_METHODS}

def aged(cls):
    cls.step, cls.reset = Old.step, Old.reset
    return cls

{fill(PATCH, {"f": "patch"})}

def patch_all(envs):
    patch(envs[0])

def patch_result(get):
    patch(get())

def patch_owner(method):
    patch(method.__self__)

def vectorised(env):
    return DummyVecEnv([lambda: env])

def vectorise_item(table):
    table["env"] = vectorised(table["env"])

def vectorise_attribute(holder):
    holder.env = vectorised(holder.env)

def vectorising(function):
    return lambda env: vectorised(function(env))

class Holder:
    prepare = vectorise_attribute
"""
# `$it` is a single env. With `--vec` on the command line, the result is a VecEnv.
BRANCHES = {
    "if": ("", "$a = $it\nif '--vec' in sys.argv:\n    $a = make_vec_env('CartPole-v1')", "$a"),
    "expression": ("", "", "(make_vec_env('CartPole-v1') if '--vec' in sys.argv else $it)"),
    "early return": (
        "def $f(env, many):\n    if not many:\n        return env\n"
        "    return DummyVecEnv([lambda: env])",
        "",
        "$f($it, '--vec' in sys.argv)",
    ),
}

STEP_4 = "obs, reward, done, info = env.step($action)\nprint(np.shape(obs), done)"
STEP_5 = "obs, reward, terminated, truncated, info = env.step($action)\nprint(np.shape(obs))"
# Each has one line whose rightness depends on the kind of env.
DRIVING = {
    "four from step": "env.reset()\n" + STEP_4,
    "five from step": "env.reset()\n" + STEP_5,
    "four from a kept step": "env.reset()\nresult = env.step($action)\no, r, d, i = result",
    "five from step, flags read": (
        "env.reset()\no, r, term, trunc, i = env.step($action)\nprint(np.any(term | trunc))"
    ),
    "starred step": "env.reset()\nobs, *rest = env.step($action)\nprint(len(rest))",
    "step by length": (
        "env.reset()\nresult = env.step($action)\nif len(result) == 5:\n"
        "    o, r, d, t, i = result\nelse:\n    o, r, d, i = result\nprint(d)"
    ),
    "step with a fallback": (
        "env.reset()\nresult = env.step($action)\ntry:\n    o, r, d, i = result\n"
        "except ValueError:\n    o, r, d, t, i = result\nprint(d)"
    ),
    "reset as an array": "obs = env.reset()\nprint(obs.shape)",
    "reset by type": (
        "obs = env.reset()\nif isinstance(obs, tuple):\n    obs = obs[0]\nprint(obs.shape)"
    ),
    "pair from reset": "obs, info = env.reset()\nprint(np.shape(obs), len(info.keys()) < 9)",
    "seeded reset": "env.reset(seed=1)\nprint('reset')",
}
USES = DRIVING | {
    "step by class": (
        f"env.reset()\nif isinstance(env, VecEnv):\n    {STEP_4.replace(chr(10), '; ')}\n"
        f"else:\n    {STEP_5.replace(chr(10), '; ')}"
    ),
    "seed": "env.seed(1)\nprint('seeded')",
    "seed if it has one": "if hasattr(env, 'seed'):\n    env.seed(1)\nprint('seeded')",
    "render with a mode": "env.reset()\nenv.render(mode='rgb_array')",
    "own attribute": "print(env.length)",
    "info as a dict": "env.reset()\ninfo = env.step($action)[-1]\nprint(info.get('ticks'))",
    "vec wrapper": "print(VecNormalize(env).num_envs)",
    "single wrapper": "print(type(gym.wrappers.TimeLimit(env, 9)).__name__)",
    "continuous algorithm": "print(type(SAC('MlpPolicy', env, buffer_size=9)).__name__)",
    "dict policy": "PPO('MultiInputPolicy', env)\nprint('built')",
    "reset to predict": (
        "model = PPO('MlpPolicy', env, seed=0)\nobs = env.reset()\n"
        "print(model.predict(obs, deterministic=True)[0].shape)"
    ),
}


def generate(random):
    project = Composer(random, IMPORTS)

    def apply(what, table, expression=""):
        return project.add(*project.pick(what, table), it=expression)

    def carried(expression):
        return project.carry(expression) if random.random() < 0.6 else expression

    kind = random.choices(["single", "vec", "old", "unseen vec", "either"], [8, 7, 3, 1, 2])[0]
    if kind == "vec" and random.random() < 0.5:
        env = apply("vec env", VECTORISED)
    else:
        env = apply("env", SINGLE)
        while random.random() < 0.35:
            env = apply("wrapper", WRAPPERS, env)
        changes = {"vec": VECTORISERS, "old": AGEING, "unseen vec": UNSEEN_VECTORISERS}
        if table := (changes | {"either": BRANCHES}).get(kind):
            env = apply(kind, table, carried(env))
    if kind == "vec" and random.random() < 0.4:
        env = apply("vec wrapper", VEC_WRAPPERS, env)
    action = {
        "single": "0",
        "old": "0",
        "either": "[0] if '--vec' in sys.argv else 0",
    }.get(kind, "[0] * env.num_envs")
    env = carried(carried(env))
    body = fill(project.pick("use", DRIVING if kind == "old" else USES), {"action": action})
    is_hidden = any("unseen" in trait for trait in project.traits)
    # Where nothing else tells what a value is, sb3lint believes an annotation.
    project.use(env, body, annotated=not is_hidden)
    files = project.files()
    return Program(
        files,
        outside={"unseen.py": UNSEEN} if is_hidden else {},
        inputs=((), ("--vec",)) if kind == "either" else ((),),
        # With two envs, unpacking reset() runs, and the next line fails.
        delayed=frozenset({"SB204"}),
        traits=(f"kind: {kind}", *project.traits),
    )
