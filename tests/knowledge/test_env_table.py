"""The env tables against the installed libraries."""

import importlib

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from sb3_contrib.common.wrappers import TimeFeatureWrapper
from stable_baselines3.common import atari_wrappers, vec_env
from stable_baselines3.common.monitor import Monitor

from sb3lint.knowledge import envs
from sb3lint.knowledge.envs import ENV_CLASSES, ENV_IDS, FAILS_AT_RANDOM, WRAPPER_SPACES, is_atari
from sb3lint.knowledge.generated import tables
from sb3lint.knowledge.history import REMOVED_IDS
from sb3lint.knowledge.schema import SpaceFacts
from sb3lint.knowledge.symbols import by_key, lookup

pytestmark = pytest.mark.filterwarnings("ignore")

REGISTERED = {
    name: spec
    for name, spec in gymnasium.registry.items()
    if isinstance(spec.entry_point, str) and spec.entry_point.startswith("gymnasium.")
}
WITHOUT_EXTRAS = [
    name
    for name, spec in REGISTERED.items()
    if spec.entry_point.split(".")[2] in ("classic_control", "toy_text")
]


def describe(space):
    kind = type(space).__name__
    if kind in ("Dict", "Tuple"):
        parts = space.items() if kind == "Dict" else enumerate(space)
        return SpaceFacts(kind, children=tuple((str(name), describe(part)) for name, part in parts))
    bounds = (float(space.low.min()), float(space.high.max())) if kind == "Box" else (None, None)
    start = int(np.max(getattr(space, "start", 0)))
    counts = {"Discrete": "n", "MultiDiscrete": "nvec"}.get(kind)
    choices = int(np.sum(getattr(space, counts))) if counts else None
    return SpaceFacts(kind, space.shape, str(space.dtype), *bounds, start, choices=choices)


def check(env, facts):
    assert describe(env.observation_space) == facts.observation_space
    assert describe(env.action_space) == facts.action_space
    if not facts.terminates:
        env.reset(seed=0)
        assert not any(env.step(env.action_space.sample())[2] for _ in range(250))


@pytest.mark.parametrize("name", ["CartPole-v1", "FrozenLake-v1", "Blackjack-v1"])
def test_random_actions_soon_terminate(name):
    env = gymnasium.make(name).unwrapped
    assert type(env).__name__ in FAILS_AT_RANDOM
    env.action_space.seed(0)
    for seed in range(200):
        env.reset(seed=seed)
        assert any(env.step(env.action_space.sample())[2] for _ in range(200))


def test_ids_limits_and_classes_are_those_registered():
    assert set(ENV_IDS) == set(REGISTERED) | set(REMOVED_IDS)
    for name, spec in REGISTERED.items():
        assert ENV_IDS[name].time_limit == spec.max_episode_steps, name
        assert ENV_IDS[name].symbol == lookup(spec.entry_point.replace(":", ".")).key, name


@pytest.mark.parametrize("name", WITHOUT_EXTRAS)
def test_spaces_of_ids(name):
    check(gymnasium.make(name), ENV_IDS[name])


@pytest.mark.parametrize(("module", "folder"), [("Box2D", "box2d"), ("mujoco", "mujoco")])
def test_spaces_of_ids_that_need_an_extra(module, folder):
    pytest.importorskip(module)
    for name, spec in REGISTERED.items():
        if folder in spec.entry_point and ENV_IDS[name].action_space:
            check(gymnasium.make(name), ENV_IDS[name])


@pytest.mark.parametrize("key", [key for key in ENV_CLASSES if not key.startswith("gymnasium.")])
def test_spaces_of_sb3_classes(key):
    symbol = by_key(key)
    check(getattr(importlib.import_module(symbol.module), symbol.name)(), ENV_CLASSES[key])


def test_an_old_id_is_described_like_its_successor():
    assert ENV_IDS["CarRacing-v0"] == ENV_IDS["CarRacing-v3"]
    assert ENV_IDS["Ant-v2"].action_space == ENV_IDS["Ant-v5"].action_space
    assert ENV_IDS["Ant-v2"].observation_space.shape == (None,)


def test_is_atari():
    for name in ("ALE/Pong-v5", "PongNoFrameskip-v4", "Breakout-ram-v0", "ale_py:MsPacman-v4"):
        assert is_atari(name)
    for name in (*ENV_IDS, "MyPong-v0", "Pong-v1", "SuperMarioBrosNoFrameskip-v0", ""):
        assert not is_atari(name)


def test_wrapper_tables_name_real_wrappers_and_miss_none():
    def wrapper_names(*packages):
        symbols = (by_key(key) for package in packages for key in tables(package)["symbols"])
        return {symbol.name for symbol in symbols if symbol.role in ("wrapper", "vec_wrapper")}

    assert WRAPPER_SPACES.keys() <= wrapper_names(*tables("modules")["packages"])
    assert WRAPPER_SPACES.keys() >= envs.ENDS_EPISODES | envs.KEEPS_OBSERVATION_KIND
    assert WRAPPER_SPACES.keys() >= wrapper_names("stable_baselines3", "sb3_contrib", "gymnasium")


class Camera(gymnasium.Env):
    observation_space = spaces.Box(0, 255, (8, 8, 3), np.uint8)
    action_space = spaces.Box(-2, 2, (2,))


@pytest.mark.parametrize(
    ("wrapper", "arguments"),
    [
        (wrappers.TimeLimit, (5,)),
        (wrappers.RecordEpisodeStatistics, ()),
        (wrappers.NormalizeReward, ()),
        (wrappers.StickyAction, (0.5,)),
        (wrappers.DelayObservation, (1,)),
        (wrappers.MaxAndSkipObservation, ()),
        (wrappers.FlattenObservation, ()),
        (wrappers.GrayscaleObservation, ()),
        (wrappers.ResizeObservation, ((4, 4),)),
        (wrappers.ReshapeObservation, ((64, 3),)),
        (wrappers.ClipAction, ()),
        (wrappers.RescaleAction, (0, 1)),
        (atari_wrappers.WarpFrame, ()),
        (atari_wrappers.MaxAndSkipEnv, ()),
        (Monitor, ()),
        (vec_env.VecMonitor, ()),
        (vec_env.VecCheckNan, ()),
    ],
)
def test_wrapper_effects(wrapper, arguments):
    env = vec_env.DummyVecEnv([Camera]) if issubclass(wrapper, vec_env.VecEnv) else Camera()
    wrapped = wrapper(env, *arguments)
    effects = WRAPPER_SPACES[wrapper.__name__]
    for effect, name in zip(effects, ("observation_space", "action_space"), strict=True):
        space = getattr(wrapped, name)
        assert (space == getattr(env, name)) == (effect == "same")
        assert isinstance(space, spaces.Box)
        assert effect != "flat" or len(space.shape) == 1


def test_wrappers_that_keep_the_kind_of_observation():
    images = vec_env.DummyVecEnv([Camera])
    ranks = {
        vec_env.VecNormalize(images): 3,
        vec_env.VecFrameStack(images, 2): 3,
        vec_env.VecTransposeImage(images): 3,
        TimeFeatureWrapper(gymnasium.make("CartPole-v1")): 1,
    }
    assert {type(wrapped).__name__ for wrapped in ranks} == envs.KEEPS_OBSERVATION_KIND
    for wrapped, rank in ranks.items():
        assert len(wrapped.observation_space.shape) == rank
