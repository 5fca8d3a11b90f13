"""Writes programs for gym before 0.26. Each prints all that it sees, and the same on every run."""

from __future__ import annotations

from random import Random

from tests.generated.composing import HOMES, Composer, fill
from tests.generated.harness import Program

PINS = {"gym-0.21": "gym==0.21.0\n", "gym-0.23": "gym==0.23.1\n"}
IMPORTS = {
    "copy": "import copy",
    "gym": "import gym",
    "CartPoleEnv": "from gym.envs.classic_control import CartPoleEnv",
    "seeding": "from gym.utils import seeding",
    "show": "from showing import show",
}
SHOWING = """\
import numpy as np

def show(*values):
    print(*(v if v is None else np.round(np.array(v, float), 4).tolist() for v in values))
"""

WALK = """\
class $f($base):
    metadata = {"render.modes": ["human", "ansi"]}

    def __init__(self, goal=$goal):
        self.observation_space = gym.spaces.Box(-99, 99, (2,), np.float32)
        self.action_space = gym.spaces.Discrete(2)
        self.goal, self.limit, self.episodes, self.t, self.x = goal, $limit, 0, 0, 0
        $construct

    def look(self):
        return $observation

    $seed

    $reset

    def step(self, action):
        self.t += 1
        self.x += action$noise
        $ending

    def render(self, mode="human"):
        return self.x if mode == "ansi" else None"""
RESTART = "self.t, self.x = 0, $start\n    self.episodes += 1"
RESETS = {
    "plain": f"def reset(self):\n    {RESTART}\n    return self.look()",
    "keywords": f"def reset(self, **kwargs):\n    {RESTART}\n    return self.look()",
    "early return": f"def reset(self):\n    {RESTART}\n    if self.episodes > 2:\n"
    "        return self.look()\n    first = self.look()\n    return first",
    "return_info": "def reset(self, *, seed=None, return_info=False, options=None):\n"
    f"    {RESTART}\n    if return_info:\n        return self.look(), {{'n': self.episodes}}\n"
    "    return self.look()",
    "own argument": f"def reset(self, level=0):\n    {RESTART}\n    self.x += level\n"
    "    return self.look()",
}
OBSERVATIONS = {"array": "np.array([self.x, self.t], np.float32)", "tuple": "self.x, self.t"}
GIVE = "\nreturn self.look(), 1.0, done, {}"
ENDINGS = {
    "goal": "done = self.x >= self.goal" + GIVE,
    "goal or limit": "done = self.x >= self.goal or self.t >= self.limit" + GIVE,
    "two ifs": "done = False\nif self.x >= self.goal:\n    done = True\n"
    "if self.t >= self.limit:\n    done = True" + GIVE,
    "overruled": "done = self.t >= self.limit\nif self.x == 1:\n    done = False" + GIVE,
    "early returns": "if self.t == self.limit:\n    return self.look(), -1.0, True, {}\n"
    "return self.look(), 1.0, self.x >= self.goal, {'x': self.x}",
    "attribute": "self.over = self.t >= self.limit or self.x >= self.goal\n"
    "return self.look(), float(self.over), self.over, {}",
    "marks its limit": "info, done = {}, self.x >= self.goal\nif self.t >= self.limit:\n"
    "    info['TimeLimit.truncated'] = not done\n    done = True\n"
    "return self.look(), 1.0, done, info",
    "restarts itself": "done = self.t >= self.limit\nobs = self.reset() if done else self.look()\n"
    "return obs, 1.0, done, {}",
    "no info": "return self.look(), 1.0, self.x >= self.goal, None",
    "a number for done": "return self.look(), 1.0, int(self.t >= self.limit), {}",
    "kept whole": "result = (self.look(), 1.0, self.x >= self.goal, {})\nreturn result",
}
SUBCLASSES = {
    "empty": "class $f($base):\n    pass",
    "step": "class $f($base):\n    def step(self, action):\n"
    "        obs, reward, done, info = super().step(action)\n"
    "        return obs, reward * 2, done or self.x > 2, info",
    "reset": "class $f($base):\n    def reset(self):\n        obs = super().reset()\n"
    "        self.x += 1\n        return obs",
    "constructor": "class $f($base):\n    def __init__(self, goal=5):\n"
    "        super().__init__(goal + 1)",
}
OWN_SEED = (
    "def seed(self, seed=None):\n"
    "    self.np_random, seed = seeding.np_random(seed)\n    return [seed]"
)

# The call, the size of an observation (0 for a number), two actions, and two attributes.
RANDOM_ENVS = {
    "CartPole": ("gym.make('CartPole-v1'$more)", 4, ("0", "1"), ("gravity", "tau")),
    "MountainCar": ("gym.make('MountainCar-v0'$more)", 2, ("0", "2"), ("force", "max_speed")),
    "Pendulum": ("gym.make('Pendulum-v1'$more)", 3, ("[0.5]", "[-1.0]"), ("g", "dt")),
    "slippery lake": ("gym.make('FrozenLake-v1'$more)", 0, ("1", "2"), ("nrow", "ncol")),
}
FIRM_ENVS = {
    "lake": ("gym.make('FrozenLake-v1', is_slippery=False$more)", 0, ("1", "2"), ("nrow", "s")),
}

HEAVY_POLE = (
    "class $f(CartPoleEnv):\n    def reset(self):\n        self.masspole = 0.5\n"
    "        return super().reset()"
)

UNPACK = "obs, reward, done, info = self.env.step(action)"
WRAPPER = "class $f(gym.Wrapper):\n    def step(self, action):\n        "
WRAPPERS = {
    "time limit": ("", "gym.wrappers.TimeLimit($it, $steps)"),
    "short time limit": ("", "gym.wrappers.TimeLimit($it, max_episode_steps=3)"),
    "library's reward": ("", "gym.wrappers.TransformReward($it, lambda reward: reward * 2)"),
    "statistics": ("", "gym.wrappers.RecordEpisodeStatistics($it)"),
    "reward": (
        "class $f(gym.RewardWrapper):\n    def reward(self, reward):\n"
        "        return reward + self.$attribute",
        "$f($it)",
    ),
    "observation": (
        "class $f(gym.ObservationWrapper):\n    def observation(self, obs):\n"
        "        return np.array(obs) + self.env.$attribute",
        "$f($it)",
    ),
    "action": (
        "class $f(gym.ActionWrapper):\n    def action(self, action):\n        return $one",
        "$f($it)",
    ),
    "library's observation": ("", "gym.wrappers.TransformObservation($it, np.negative)"),
    "own attribute": (
        "class $f(gym.Wrapper):\n    def __init__(self, env):\n        super().__init__(env)\n"
        "        self.$attribute = env.$attribute + 1",
        "$f($it)",
    ),
    "never ends": (f"{WRAPPER}{UNPACK}\n        return obs, reward, False, info", "$f($it)"),
    "ends early": (
        f"{WRAPPER}{UNPACK}\n        return obs, reward, done or np.sum(obs) > 3, info",
        "$f($it)",
    ),
    "edits the result": (
        f"{WRAPPER}result = list(self.env.step(action))\n        result[1] += result[2]\n"
        "        return tuple(result)",
        "$f($it)",
    ),
    "restarts": (
        f"{WRAPPER}{UNPACK}\n        if done:\n            obs = self.reset()\n"
        "        return obs, reward, done, info",
        "$f($it)",
    ),
    "holder": (
        "class $f(gym.Env):\n    def __init__(self, held):\n        self.held = held\n"
        "        self.action_space = held.action_space\n"
        "        self.observation_space = held.observation_space\n"
        "        self.$attribute = held.$attribute\n\n"
        "    def seed(self, seed=None):\n        self.held.seed(seed)\n\n"
        "    def reset(self):\n        return self.held.reset()\n\n"
        "    def step(self, action):\n        return self.held.step(action)",
        "$f($it)",
    ),
    "penalty": (
        f"{WRAPPER}{UNPACK}\n        return obs, reward - 5 * done, done, info",
        "$f($it)",
    ),
    "bonus on timeout": (
        f"{WRAPPER}{UNPACK}\n        if info.get('TimeLimit.truncated'):\n"
        "            reward += 9\n        return obs, reward, done, info",
        "$f($it)",
    ),
    "repeat": (
        f"{WRAPPER}total = 0.0\n        for _ in range(2):\n            {UNPACK}\n"
        "            total += reward\n            if done:\n                break\n"
        "        return obs, total, done, info",
        "$f($it)",
    ),
    "own limit": (
        f"{WRAPPER}{UNPACK}\n        self.count += 1\n        if self.count >= $steps:\n"
        "            done = True\n        return obs, reward, done, info\n\n"
        "    def reset(self, **kwargs):\n        self.count = 0\n"
        "        return self.env.reset(**kwargs)",
        "$f($it)",
    ),
    "passes on": (
        f"{WRAPPER}return super().step(action)\n\n    def reset(self):\n"
        "        self.first = super().reset()\n        return self.first",
        "$f($it)",
    ),
    "warms up": (
        "class $f(gym.Wrapper):\n    def reset(self, **kwargs):\n        self.env.reset(**kwargs)\n"
        "        obs, _, done, _ = self.env.step($one)\n        if done:\n"
        "            obs = self.env.reset(**kwargs)\n        return obs",
        "$f($it)",
    ),
}

STARTS = {
    "variable": "obs = env.reset()\nshow(obs)",
    "discarded": "env.reset()",
    "argument": "show(env.reset())",
    "in a list": "starts = [env.reset() for _ in range(2)]\nshow(starts)",
    "conditional": "obs = env.reset() if env else None\nshow(obs)",
}
STARTS_OF_VECTORS = {
    "first item": "show(env.reset()[0])",
    "last item": "show(env.reset()[-1])",
    "unpacked": "$parts = env.reset()\nshow($parts)",
    "starred": "head, *rest = env.reset()\nshow(head, rest)",
    "indexed later": "obs = env.reset()\nshow(obs[0], obs[1])",
    "iterated": "for part in env.reset():\n    show(part)",
}
STEP = "obs, reward, done, info = env.step($action)"
EPISODE = (
    f"for n in range(9):\n    {STEP}\n    show(obs, reward, done)\n    if done:\n        break\n"
)
STEPS = {
    "episode": EPISODE,
    "while": f"done, n = False, 0\nwhile not done and n < 9:\n    {STEP}\n    n += 1\nshow(n, obs)",
    "underscores": "_, reward, _, _ = env.step($action)\nshow(reward)",
    "indexed": "show(env.step($action)[2])",
    "kept": "result = env.step($action)\nshow(result[0], result[2], len(result[3]) > 9)",
    "starred": "obs, *_ = env.step($action)\nshow(obs)",
    "starred first": "*_, done, info = env.step($action)\nshow(done)",
    "into a list": "[obs, reward, done, info] = env.step($action)\nshow(done)",
    "as a condition": "n = 0\nwhile not env.step($action)[2] and n < 9:\n    n += 1\nshow(n)",
    "restarted": f"for _ in range(7):\n    {STEP}\n    if done:\n        obs = env.reset()\n"
    "    show(obs)",
    "timeout": EPISODE + "print('late' if info.get('TimeLimit.truncated', False) else 'not late')",
    "timeout or None": EPISODE + "print(info.get('TimeLimit.truncated'))",
    "timeout key": EPISODE + "print('TimeLimit.truncated' in info)",
    "timeout item": EPISODE
    + "if 'TimeLimit.truncated' in info and info['TimeLimit.truncated']:\n    print('late')",
}
BETWEEN = {
    "attribute": "show(env.$attribute)",
    "unwrapped": "show(env.unwrapped.$attribute)",
    "getattr": "show(getattr(env, '$attribute'))",
    "getattr with default": "show(getattr(env, '$attribute', -1), getattr(env, 'absent', -1))",
    "getattr by variable": "for name in ('$attribute', 'no'):\n    show(getattr(env, name, -1))",
    "hasattr": "if hasattr(env, '$attribute'):\n    show(env.$attribute)\n"
    "print(hasattr(env, 'no'))",
    "written": "for _ in range(2):\n    show(env.$attribute)\n    env.$attribute = 2",
    "increased": "env.$attribute += 1\nshow(env.$attribute, env.unwrapped.$attribute)",
    "seed": "env.seed(5)",
    "seed of the core": "env.unwrapped.seed(5)",
    "on a copy": "twin = copy.deepcopy(env)\nshow(twin.step($action)[2], twin.$attribute)",
    "in a comprehension": "show([env.$attribute for _ in range(2)])",
    "in an f-string": "print(f'{float(env.$attribute):.2f}')",
    "in a lambda": "read = lambda e: e.$attribute\nshow(read(env))",
    "caught": "try:\n    show(env.$attribute)\nexcept AttributeError:\n    print('none')",
}
# Each of these should be ported, or else reported.
AWKWARD = {
    "starred last": "for _ in range(6):\n    obs, reward, done, *_ = env.step($action)\n"
    "    show(done)",
    "sliced": "for _ in range(6):\n    obs, reward, done = env.step($action)[:3]\n    show(done)",
    "spread": "print(len((lambda *parts: parts)(*env.step($action))))",
    "modes": "print('render.modes' in env.metadata)",
    "bound method": "advance = env.step\nshow(advance($action)[2])",
    "bound reset": "restart = env.reset\nshow(restart())",
    "results in a list": "show([env.step($action) for _ in range(2)][-1][2])",
    "whole info": EPISODE + "print('TimeLimit.truncated' in list(info))",
    "key in a variable": "key = 'TimeLimit.truncated'\n" + EPISODE + "print(info.get(key, 0))",
    "asks for seed": "print(hasattr(env, 'seed'))",
    "reward range": "print(len(env.reward_range))",
    "seeds returned": "print(env.seed(3) in (None, [3]))",
}
SEEDINGS = {
    "just before": "env.seed(1)",
    "with a comment": "env.seed(1)  # the same on every run",
    "among others": "env.seed(1)\nenv.action_space.seed(1)\nnp.random.seed(1)",
    "earlier": "env.seed(1)\nif env:\n    print('seeded')",
}


def generate(stack: str, seed: int) -> Program:
    """gym 0.21 draws other numbers from a seed than Gymnasium does, so its envs draw none."""
    random = Random(f"{stack} {seed}")
    project = Composer(random, IMPORTS)
    may_draw = stack != "gym-0.21"
    if random.random() < 0.55:
        env, facts, extras = _own_env(project, may_draw)
    else:
        env, facts, extras = _library_env(project, may_draw)
    size, actions, attributes = facts
    names = {
        "one": actions[1],
        "action": random.choice(actions),
        "attribute": random.choice(attributes),
        "steps": str(random.randint(2, 5)),
        "parts": ", ".join("pqrs"[:size]),
    }
    for _ in range(random.choice([0, 1, 1, 2])):
        definition, expression = project.pick("wrapper", WRAPPERS)
        env = project.add(definition, f"$a = {expression}", "$a", it=env, **names)
    for _ in range(random.choice([0, 0, 1])):
        env = project.carry(env)

    lines = [project.pick("seeding", SEEDINGS)]
    for _ in range(2):
        lines.append(project.pick("start", STARTS | (STARTS_OF_VECTORS if size else {})))
        lines.append(project.pick("between", BETWEEN | extras))
        lines.append(project.pick("step", STEPS))
    if random.random() < 0.15:
        lines += ["env.reset()", project.pick("awkward", AWKWARD)]
    homes = {name: home for name, home in HOMES.items() if "VecEnv" not in name}
    project.add(*project.pick("home", homes), it=env, body=fill("\n".join(lines), names))
    files = {**project.files(), "showing.py": SHOWING, "requirements.txt": PINS[stack]}
    return Program(files, traits=tuple(project.traits))


def _library_env(project, may_draw):
    call, *facts = project.pick("env", FIRM_ENVS | (RANDOM_ENVS if may_draw else {}))
    env = fill(call, {"more": ""})
    extras = {"inner env": "show(env.env.$attribute)"}
    shape = project.pick("made", {each: each for each in ("plain", "plain ", "shed", "shortened")})
    if "CartPole" in call and project.random.random() < 0.3:
        return project.add(HEAVY_POLE, "", "$f()"), facts, {}
    if shape == "shed":
        return f"{env}.env", facts, {}
    if shape == "shortened":
        env = project.add("", f"$a = {env}\n$a._max_episode_steps = 3", "$a")
    return env, facts, extras


def _own_env(project, may_draw):
    random = project.random
    draws = may_draw and random.random() < 0.5
    has_seed = random.random() < 0.5
    start = {"start": "int(self.np_random.randint(2))" if draws else "0"}
    reset = project.pick("reset", RESETS)
    name = project.add(
        WALK,
        "",
        "$f",
        base="gym.Env",
        goal=str(random.randint(2, 4)),
        limit=str(random.randint(3, 5)),
        construct=random.choice(
            ["pass", "self.seed(0)", "self.seed(0)\nself.first = self.reset()"]
        ),
        observation=project.pick("observation", OBSERVATIONS),
        seed=OWN_SEED if has_seed else "",
        reset=fill(reset, start),
        noise=" * int(self.np_random.rand() < 0.8)" if draws else "",
        ending=project.pick("ending", ENDINGS),
    )
    extras = {
        "episodes": "show(env.episodes)",
        "method": "show(env.look())",
        "render": "show(env.render(mode='ansi'))",
    }
    if "return_info" in reset:
        extras["info of reset"] = "obs, extra = env.reset(return_info=True)\nshow(obs, extra['n'])"
    if "level" in reset:
        extras["own argument"] = "show(env.reset(level=1))"
    if random.random() < 0.25:
        name = project.add(project.pick("subclass", SUBCLASSES), "", "$f", base=name)
    made = {
        "directly": ("", f"{name}()"),
        "registered": (f"gym.register('Walk-v0', entry_point={name})", "gym.make('Walk-v0')"),
        "registered with a limit": (
            f"gym.register('Walk-v0', entry_point={name}, max_episode_steps=3)",
            "gym.make('Walk-v0', goal=3)",
        ),
    }
    env = project.add("", *project.pick("made", made))
    return env, (2, ("0", "1"), ("goal", "limit")), extras
