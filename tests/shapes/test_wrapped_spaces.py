"""The spaces that the analysis gives to wrapped envs, against the real wrappers."""

from pathlib import Path

import pytest

from sb3lint.analysis.events import Setup
from sb3lint.analysis.libraries import wrapped_spaces
from sb3lint.analysis.run import Analysis
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Workspace

pytestmark = [pytest.mark.proof, pytest.mark.filterwarnings("ignore")]

HEAD = """\
import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete
from gymnasium.wrappers import FlattenObservation, FrameStackObservation, GrayscaleObservation
from gymnasium.wrappers import NormalizeObservation, RescaleObservation, ReshapeObservation
from gymnasium.wrappers import ResizeObservation, TransformObservation
from sb3_contrib.common.wrappers import TimeFeatureWrapper
from stable_baselines3 import A2C
from stable_baselines3.common.atari_wrappers import AtariWrapper, WarpFrame
from stable_baselines3.common.vec_env import *

class Plain(gym.Env):
    action_space = Discrete(2)
    def __init__(self, space):
        self.observation_space = space
    def get_action_meanings(self):
        return ["NOOP", "UP"]

def vec(space):
    return DummyVecEnv([lambda: Plain(space)])

image, planes = Box(0, 255, (8, 10, 3), np.uint8), Box(0, 255, (2, 8, 10), np.uint8)
row, table = Box(-np.ones(4), np.ones(4)), Box(0, 1, (2, 3), np.float64)
both = Dict(image=image, row=row)
"""
ENVS = (
    *(
        f"Plain({each})"
        for each in ("image", "planes", "row", "table", "both", "MultiBinary([2, 3])")
    ),
    "Plain(Box(np.array([0, 1]), 5, dtype=int))",
    "Plain(Box(0, 1))",
    "FlattenObservation(Plain(table))",
    "FlattenObservation(Plain(Dict(a=Discrete(3), b=MultiDiscrete([2, 4]), c=row)))",
    "FrameStackObservation(Plain(row), 3)",
    "GrayscaleObservation(Plain(image))",
    "GrayscaleObservation(Plain(image), keep_dim=True)",
    "ResizeObservation(Plain(image), (5, 6))",
    "ReshapeObservation(Plain(table), (3, 2))",
    "NormalizeObservation(Plain(table))",
    "RescaleObservation(Plain(row), 0, 1)",
    "TransformObservation(Plain(row), abs, None)",
    "TransformObservation(Plain(row), abs, table)",
    "TimeFeatureWrapper(Plain(row))",
    "WarpFrame(Plain(image), width=6)",
    "AtariWrapper(Plain(image), screen_size=12)",
    *(f"VecFrameStack(vec({each}), 4)" for each in ("image", "planes", "row", "table", "both")),
    "VecFrameStack(vec(table), 2, channels_order='first')",
    "VecTransposeImage(vec(both))",
    "VecNormalize(vec(row))",
    "VecNormalize(vec(image))",
    "VecExtractDictObs(vec(both), 'row')",
)


def agrees(space, real):
    if space.children is not None:
        same_keys = space.children.keys() == real.keys()
        return same_keys and all(agrees(part, real[key]) for key, part in space.children.items())
    facts = space.facts
    return (
        (facts.kind, facts.shape) == (type(real).__name__, real.shape)
        and facts.dtype in (None, real.dtype.name)
        and (facts.low is None or facts.low == real.low.min())
        and (facts.high is None or facts.high == real.high.max())
    )


@pytest.mark.parametrize("env", ENVS)
def test_space_of_env_and_of_model(env):
    from stable_baselines3.common.base_class import BaseAlgorithm

    names = {}
    exec(f"{HEAD}env = {env}", names)
    path = Path("/project/main.py").absolute()
    workspace = Workspace({path: f"{HEAD}A2C(policy, {env})".encode()}, isolated=True)
    document = workspace.document(str(path))
    (setup,) = Analysis(document, workspace.project(document, Settings())).events(Setup)
    assert agrees(setup.observation_space, names["env"].observation_space)
    if env != "VecNormalize(vec(image))":
        seen = BaseAlgorithm._wrap_env(names["env"]).observation_space
        assert agrees(wrapped_spaces.as_models_see(setup.observation_space), seen)
