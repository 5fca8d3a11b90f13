"""An env, its wrappers and a features extractor, each built to fit the last, or off by a little.

Every part is written for a size that is given, and one of those sizes may be wrong. Whether that
matters is left to the run: a wrapper may mend it, and NumPy may not mind.
"""

import textwrap

from tests.generated.harness import Program

HEAD = """\
import sys
import gymnasium as gym
import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import A2C
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack
from torch import nn
"""
# Each leaves `self.n + {k}` values in `obs`.
OBSERVATIONS = {
    "zeros": "obs = np.zeros({k} + self.n)",
    "concatenate": "obs = np.concatenate([self.cells, np.ones({k})])",
    "hstack": "obs = np.hstack([self.cells, *[0.5] * {k}])",
    "append": "obs = np.append(self.cells, [self.ticks] * {k})",
    "lists added": "obs = np.array(list(self.cells) + [0.0] * {k})",
    "starred": "obs = np.array([*self.cells, *range({k})])",
    "comprehension": "obs = np.array([i / 99 for i in range(self.n + {k})])",
    "counted loop": "obs = [0.0] * {k}\nfor cell in self.cells:\n    obs.append(cell)\n"
    "obs = np.asarray(obs)",
    "both arms": "obs = [1.0] * {k}\nfor i in range(self.n):\n    if self.cells[i] > 0.5:\n"
    "        obs.append(1.0)\n    else:\n        obs += [0.0]\nobs = np.array(obs)",
    "grown array": "obs = np.zeros({k})\nfor _ in range(self.n):\n    obs = np.append(obs, 0.5)",
    "filled in": "obs = np.empty(self.n + {k})\nobs[:] = 0\nobs[: self.n] = self.cells",
    "slice": "obs = np.zeros(self.n + {k} + 2)[2:]",
    "flattened": "obs = np.ones((self.n + {k}, 1)).flatten()",
    "scaled": "obs = np.clip((np.concatenate((np.ones({k}), self.cells)) - 0.5) / 2, -1, 1)",
    "drawn": "obs = self.np_random.uniform(-1, 1, size=self.n + {k})",
    "filtered and padded": "obs = [cell for cell in self.cells if cell > 0.5]\n"
    "while len(obs) < self.n + {k}:\n    obs.append(0.0)\nobs = np.array(obs)",
    "mended by length": "obs = np.zeros(self.n + {k})\n"
    "if len(obs) != self.observation_space.shape[0]:\n"
    "    obs = np.resize(obs, self.observation_space.shape)",
    "held by an object": "obs = np.concatenate([self.world.state(), np.zeros({k})])",
    "filled by other code": "obs = [0.0] * {k}\nsys.modules['operator'].iadd(obs, [*self.cells])\n"
    "obs = np.array(obs)",
}
ENDINGS = {
    "float32": "obs.astype(np.float32)",
    "as it is": "obs",
    "list": "obs.tolist()",
    "row": "obs[None].astype(np.float32)",
    "column": "obs.reshape(-1, 1)",
}
SPACES = {
    "shape": "spaces.Box(-99, 99, (n + {k},), np.float32)",
    "bounds": "spaces.Box(-99 * np.ones(n + {k}), 99 * np.ones({k} + n), dtype=np.float32)",
    "length": "spaces.Box(-99, 99, shape=(len(self.cells) + {k},))",
    "lists": "spaces.Box(np.array([-99] * n + [-99] * {k}), 99, dtype=np.float64)",
}
ACTIONS = {
    "unpacked": ("spaces.Box(-1, 1, ({k},))", "first, second = action"),
    "indexed": ("spaces.MultiDiscrete([2] * {k})", "self.last = action[1]"),
    "tested": ("spaces.MultiBinary({k})", "self.last = action[1] if len(action) > 1 else 0"),
    "whole": ("spaces.Discrete({k})", "self.last = int(action)"),
}
ENV = """
class World:
    def __init__(self, n):
        self.places = np.linspace(0, 1, n)

    def state(self):
        return self.places.copy()

class Toy(gym.Env):
    def __init__(self, n):
        self.n, self.ticks, self.world = n, 0, World(n)
        self.cells = np.linspace(0, 1, n)
        self.observation_space = {space}
        self.action_space = {actions}

    def observe(self):
{observe}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.ticks = 0
        return self.observe(), {{}}

    def step(self, action):
        {act}
        self.ticks += 1
        return self.observe(), 1.0, False, self.ticks >= 3, {{}}
"""
OWN_WRAPPER = """
class Changed(gym.ObservationWrapper):
    def __init__(self, env):
        super().__init__(env)
        width = env.observation_space.shape[0]
        self.observation_space = spaces.Box(-99, 99, (width + {k},), np.float32)

    def observation(self, obs):
        return {result}.astype(np.float32)
"""
# What each returns, and how much that adds.
OWN_WRAPPERS = {
    "appending": ("np.append(obs, [0.0, 1.0])", 2),
    "cutting": ("np.ravel(obs)[1:]", -1),
    "resizing": ("np.resize(obs, self.observation_space.shape)", 1),
}
NETWORKS = {
    "sequential": (
        "self.net = nn.Sequential(nn.Linear({inputs}, 6), nn.ReLU(), nn.Linear({hidden}, 8))",
        "self.net(x)",
    ),
    "plain forward": (
        "self.one, self.two = nn.Linear({inputs}, 6), nn.Linear({hidden}, 8)",
        "self.two(torch.tanh(self.one(x)))",
    ),
    "convolution": (
        "self.see = nn.Sequential(nn.Conv1d(1, 6, {inputs}), nn.Flatten())\n"
        "self.net = nn.Linear({hidden}, 8)",
        "self.net(self.see(x.unsqueeze(1)))",
    ),
    "joined": (
        "self.one, self.two = nn.Linear({inputs}, 3), nn.Linear({hidden}, 8)",
        "self.two(torch.cat([self.one(x), self.one(x)], dim=-1))",
    ),
    "built in a loop": (
        "layers, last = [], {inputs}\nfor width in (4, 6):\n"
        "    layers += [nn.Linear(last, width), nn.Tanh()]\n    last = width\n"
        "self.net = nn.Sequential(*layers, nn.Linear({hidden}, 8))",
        "self.net(x)",
    ),
}
EXTRACTOR = """
class Reader(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, {features})
{layers}

    def forward(self, x):
        return {result}
"""
SIZES = ("space", "actions", "wrapper", "inputs", "hidden", "features", "stack", "second env")


def generate(random):
    traits = []
    wrong = random.choice((None, None, "space", "space", *SIZES))
    error = random.choice((1, -1))

    def pick(table):
        traits.append(random.choice(sorted(table)))
        return table[traits[-1]]

    def size(name, right):
        return right + error * (name == wrong)

    n, k = random.randint(3, 6), random.randint(2, 4)
    ending = pick(ENDINGS) if wrong is None else ENDINGS["float32"]
    actions, act = pick(ACTIONS)
    observe = textwrap.indent(f"{pick(OBSERVATIONS).format(k=k)}\nreturn {ending}", " " * 8)
    parts = ENV.format(
        space=pick(SPACES).format(k=size("space", k)),
        actions=actions.format(k=size("actions", 2)),
        observe=observe,
        act=act,
    )
    env, width = "Toy(n)", n + k
    if wrong == "wrapper" or random.random() < 0.3:
        result, added = pick(OWN_WRAPPERS)
        parts += OWN_WRAPPER.format(k=size("wrapper", added), result=result)
        env, width = f"Changed({env})", width + added
    if random.random() < 0.3:
        env = pick({"flattened outside": f"gym.wrappers.FlattenObservation({env})"})
    main = f"n = {pick({'constant': n, 'unknown size': f'len(sys.argv[:1]) * {n}'})}\n"
    if wrong is None and random.random() < 0.6:
        main += f"check_env({env}, warn=False)\n"
    frames = 2 if wrong == "stack" or random.random() < 0.2 else 1

    def stacked(count):
        vec = f"DummyVecEnv([lambda: {env}])"
        return vec if count == 1 else f"VecFrameStack({vec}, {count})"

    extra = ""
    if wrong in ("inputs", "hidden", "features") or random.random() < 0.3:
        layers, result = pick(NETWORKS)
        inputs = size("inputs", width * frames) if wrong == "inputs" else "space.shape[0]"
        layers = textwrap.indent(layers.format(inputs=inputs, hidden=size("hidden", 6)), " " * 8)
        parts += EXTRACTOR.format(features=size("features", 8), layers=layers, result=result)
        extra = ", features_extractor_class=Reader"
    main += f"model = A2C('MlpPolicy', {stacked(frames)}, policy_kwargs=dict(net_arch=[]{extra}))\n"
    main += "model.learn(5)\n" + f"n += {error}\n" * (wrong == "second env")
    other = stacked(size("stack", frames))
    uses = {
        "predict": f"model.predict({other}.reset())\n",
        "set_env": f"model.set_env({other})\n",
        "load": f"model.save('toy')\nA2C.load('toy', {other})\n",
    }
    main += pick(uses)
    if random.random() < 0.5:
        files = {"main.py": HEAD + parts + "\n" + main}
    else:
        files = {"parts.py": HEAD + parts, "main.py": f"{HEAD}from parts import *\n\n{main}"}
    # The VecEnv or the next layer raises, after the method that is at fault has returned.
    delayed = frozenset({"SB801", "SB802", "SB809"})
    return Program(files, delayed=delayed, traits=(*traits, f"wrong: {wrong}"))
