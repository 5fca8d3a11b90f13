"""The symbol table against the installed libraries. On failure: scripts/update_knowledge.py."""

import importlib
import inspect
import pkgutil
import sys
from functools import cache

import gymnasium
import pytest
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecMonitor, VecNormalize

from sb3lint.knowledge.generated import tables
from sb3lint.knowledge.history import REMOVED_NAMES
from sb3lint.knowledge.symbols import MODULES, bare_name, by_key, lookup

PACKAGES = ("stable_baselines3", "sb3_contrib", "gymnasium")
OPTIONAL = ("jax", "flax", "mujoco", "imageio", "array_api_compat", "pandas", "matplotlib")


def module_names(package):
    def walk(name, folders):
        yield name
        for info in pkgutil.iter_modules(folders):
            inner = [f"{info.module_finder.path}/{info.name}"] if info.ispkg else []
            if info.name != "assets":
                yield from walk(f"{name}.{info.name}", inner)

    return list(walk(package, importlib.import_module(package).__path__))


@cache
def importable(package):
    modules = []
    for name in module_names(package):
        try:
            modules.append(importlib.import_module(name))
        except gymnasium.error.DependencyNotInstalled:
            pass
        except ImportError as error:
            if not any(word in str(error) for word in OPTIONAL):
                raise
    return modules


@cache
def exported(package):
    """Each dotted name that imports a public class or function of the three libraries."""
    return {
        f"{module.__name__}.{name}": thing
        for module in importable(package)
        for name, thing in vars(module).items()
        if inspect.isclass(thing) or inspect.isfunction(thing)
        if thing.__module__.partition(".")[0] in PACKAGES
        if not thing.__name__.startswith("_") and thing.__name__ == thing.__qualname__
    }


def defined(package):
    for dotted, thing in exported(package).items():
        if dotted == f"{thing.__module__}.{thing.__name__}":
            yield lookup(dotted), thing


def symbol_of(cls):
    return lookup(f"{cls.__module__}.{cls.__name__}")


def is_removed(dotted):
    return any(f"{dotted}.".startswith(f"{removed}.") for removed in REMOVED_NAMES)


@pytest.mark.parametrize("package", PACKAGES)
def test_modules_are_those_installed(package):
    listed = {name for name in MODULES if name.partition(".")[0] == package}
    assert {name for name in listed if not is_removed(name)} == set(module_names(package))


@pytest.mark.parametrize("package", PACKAGES)
def test_every_spelling_finds_the_one_symbol(package):
    wrong = [
        dotted
        for dotted, thing in exported(package).items()
        if lookup(dotted) is None
        or lookup(dotted) is not symbol_of(thing)
        or lookup(dotted).name != thing.__name__
    ]
    assert not wrong


@pytest.mark.parametrize("package", PACKAGES)
def test_every_symbol_is_where_the_table_says_or_known_to_be_removed(package):
    modules = {module.__name__ for module in importable(package)}
    missing = [
        symbol.key
        for symbol in map(by_key, tables(package)["symbols"])
        if symbol.module in modules and not is_removed(f"{symbol.module}.{symbol.name}")
        if symbol.name not in vars(sys.modules[symbol.module])
        if symbol.name not in getattr(sys.modules[symbol.module], "__all__", ())
    ]
    assert not missing


@pytest.mark.parametrize("package", PACKAGES)
def test_signatures(package):
    for symbol, thing in defined(package):
        is_class = inspect.isclass(thing)
        function = inspect.unwrap(thing.__init__ if is_class else thing)
        if not inspect.isfunction(function) or package not in function.__code__.co_filename:
            continue  # Made by a dataclass, or inherited from elsewhere.
        parameters = list(inspect.signature(function).parameters.values())[is_class:]
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        assert (symbol.parameters, symbol.keyword_only, symbol.required, symbol.open_keywords) == (
            tuple(p.name for p in named if p.kind is not p.KEYWORD_ONLY),
            tuple(p.name for p in named if p.kind is p.KEYWORD_ONLY),
            tuple(p.name for p in named if p.default is p.empty),
            any(p.kind is p.VAR_KEYWORD for p in parameters),
        ), symbol.key


@pytest.mark.parametrize("package", PACKAGES)
def test_bases_and_class_attributes(package):
    for symbol, thing in defined(package):
        if inspect.isclass(thing):
            ours = [cls for cls in thing.__mro__ if cls.__module__.partition(".")[0] in PACKAGES]
            assert symbol.bases == tuple(symbol_of(cls).key for cls in ours[1:]), symbol.key
            if symbol.role != "class":
                # Private names depend on the version of Python, as do those of foreign bases.
                public = {name for cls in ours for name in vars(cls) if not name.startswith("_")}
                assert public <= symbol.attributes, symbol.key


def test_attributes_of_live_objects():
    vec = VecNormalize(VecFrameStack(VecMonitor(make_vec_env("CartPole-v1")), 2))
    objects = [vec, vec.venv, vec.venv.venv, vec.unwrapped]
    env = vec.envs[0]
    while env is not env.unwrapped:
        objects += [env, env.env]
        env = env.env
    objects += [
        PPO("MlpPolicy", vec, n_steps=8, batch_size=8).learn(8),
        DQN("MlpPolicy", vec, buffer_size=20, learning_starts=2).learn(8),
        SAC("MlpPolicy", "Pendulum-v1", buffer_size=20, learning_starts=6).learn(8),
        RecurrentPPO("MlpLstmPolicy", vec, n_steps=8, batch_size=8),
        MaskablePPO("MlpPolicy", vec, n_steps=8, batch_size=8),
    ]
    for instance in objects:
        assert set(vars(instance)) <= symbol_of(type(instance)).attributes, instance


@pytest.mark.parametrize(
    ("dotted", "key", "role"),
    [
        ("stable_baselines3.ppo.MlpPolicy", "stable_baselines3.ActorCriticPolicy", "policy"),
        ("stable_baselines3.sac.CnnPolicy", "stable_baselines3.sac.CnnPolicy", "policy"),
        ("gymnasium.wrappers.ClipAction", "gymnasium.ClipAction", "wrapper"),
        ("gymnasium.wrappers.vector.ClipAction", "gymnasium.vector.ClipAction", "vector_env"),
        ("gymnasium.wrappers.time_limit.TimeLimit", "gymnasium.TimeLimit", "wrapper"),
        ("gymnasium.wrappers.FrameStack", "gymnasium.FrameStack", "wrapper"),
        ("gymnasium.envs.registration.make", "gymnasium.make", "function"),
        ("gym.core.Wrapper", "gym.Wrapper", "wrapper"),
        ("gym.GoalEnv", "gym.GoalEnv", "env"),
        ("gym.vector.SyncVectorEnv", "gym.SyncVectorEnv", "vector_env"),
        ("gym.spaces.box.Box", "gym.Box", "space"),
        ("sbx.PPO", "sbx.PPO", "algorithm"),
        ("stable_baselines.PPO2", "stable_baselines.PPO2", "algorithm"),
        ("stable_baselines.common.vec_env.DummyVecEnv", "stable_baselines.DummyVecEnv", "vec_env"),
        ("imitation.data.wrappers.BufferingWrapper", "imitation.BufferingWrapper", "vec_wrapper"),
        ("rl_zoo3.callbacks.TrialEvalCallback", "rl_zoo3.TrialEvalCallback", "callback"),
    ],
)
def test_keys_and_roles(dotted, key, role):
    assert (lookup(dotted).key, lookup(dotted).role) == (key, role)


@pytest.mark.parametrize("name", ["", "PPO", "gym", "numpy.array", "gym.Nope", "modules.packages"])
def test_unknown_names(name):
    assert lookup(name) is None
    assert by_key(name) is None


def test_bare_names_are_distinctive_and_prefer_sb3():
    assert bare_name("evaluate_policy").key == "stable_baselines3.evaluate_policy"
    assert bare_name("MaskablePPO").key == "sb3_contrib.MaskablePPO"
    for name in ("configure", "Logger", "Actor", "ReplayBuffer", "MlpPolicy", "Box", "make"):
        assert bare_name(name) is None
