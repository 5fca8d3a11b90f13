"""The tables by release against the installed libraries. On failure: scripts/update_surface.py."""

import inspect
from importlib import metadata

import pytest
import torch
from stable_baselines3 import A2C
from stable_baselines3.common.callbacks import (
    CheckpointCallback,
    EvalCallback,
    StopTrainingOnRewardThreshold,
)
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.logger import configure
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize
from test_symbol_table import PACKAGES, defined, importable

from sb3lint.knowledge import arguments, surface


def installed(package):
    distribution = "gymnasium" if package == "gymnasium" else "stable-baselines3"
    return tuple(map(int, metadata.version(distribution).split(".")))


def present(names, package):
    return {name for name, releases in names.items() if installed(package) in releases}


def covered(package):
    return [each for each in importable(package) if not each.__name__.startswith("gymnasium.envs")]


@pytest.mark.parametrize("package", PACKAGES)
def test_every_name_of_every_module_is_listed(package):
    for module in covered(package):
        real = {name for name in vars(module) if not name.startswith("__")}
        assert real <= present(surface.names_in(module.__name__), package), module


@pytest.mark.parametrize("package", PACKAGES)
def test_methods_and_their_keywords(package):
    checked = 0
    for symbol, thing in defined(package):
        for name, method in vars(thing).items() if inspect.isclass(thing) else ():
            if not inspect.isfunction(method) or name.startswith("_"):
                continue
            if attributes := surface.attributes_of(symbol.key):
                assert name in present(attributes, package), (symbol.key, name)
            parameters = inspect.signature(method).parameters.values()
            listed = surface.keywords_of(symbol.key, name, installed(package))
            if listed is not None:
                named = {p.name for p in parameters if p.kind is not p.VAR_POSITIONAL}
                assert present(listed, package) == named - {"self"}, (symbol.key, name)
                checked += 1
    assert checked > 50


@pytest.mark.parametrize("package", PACKAGES)
def test_a_listed_class_inherits_nothing_that_is_not_listed(package):
    for symbol, thing in defined(package):
        if attributes := surface.attributes_of(symbol.key):
            public = {name for name in dir(thing) if not name.startswith("_")}
            assert public <= present(attributes, package), symbol.key


def test_names_have_their_releases():
    cmd_util = surface.names_in("stable_baselines3.common")["cmd_util"]
    assert (1, 5, 0) in cmd_util
    assert cmd_util.removed_by((2, 0, 0)) == (1, 6, 2)
    progress_bar = surface.keywords_of("stable_baselines3.PPO", "learn", (2, 0, 0))["progress_bar"]
    assert progress_bar.added_after((1, 5, 0)) == (1, 6, 2)
    assert surface.keywords_of("stable_baselines3.PPO", "load", (2, 0, 0)) is None


def cart():
    return make_vec_env("CartPole-v1")


def train(env=None, callback=None):
    A2C("MlpPolicy", env or cart()).learn(5, callback)


def evaluation(**keywords):
    return EvalCallback(cart(), **{"eval_freq": 5, "n_eval_episodes": 1, **keywords})


USES = {
    "make_vec_env": lambda **given: make_vec_env("CartPole-v1", **given).reset(),
    "VecFrameStack": lambda **given: VecFrameStack(cart(), **{"n_stack": 2, **given}).reset(),
    "set_random_seed": set_random_seed,
    "learn": lambda **given: A2C("MlpPolicy", cart()).learn(**{"total_timesteps": 10, **given}),
    "CheckpointCallback": lambda **given: train(None, CheckpointCallback(save_path=".", **given)),
    "EvalCallback": lambda **given: train(None, evaluation(**given)),
    "StopTrainingOnRewardThreshold": lambda **given: train(
        None, evaluation(callback_on_new_best=StopTrainingOnRewardThreshold(**given))
    ),
    "VecNormalize": lambda **given: train(VecNormalize(cart(), **given)),
    "evaluate_policy": lambda **given: evaluate_policy(A2C("MlpPolicy", cart()), cart(), **given),
}


@pytest.mark.parametrize("name", USES)
def test_kinds_of_arguments(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key = name if name == "learn" else f"stable_baselines3.{name}"
    whole, numbers = arguments.INTEGERS.get(key, ()), arguments.NUMBERS.get(key, ())
    assert whole or numbers
    for parameter in (*whole, *numbers):
        USES[name](**{parameter: 2 if parameter in whole else 2.0})
        for wrong in ("2", 2.0) if parameter in whole else ("2",):
            with pytest.raises(Exception, match=r"str|float|int|dtype|ufunc"):
                USES[name](**{parameter: wrong})


def test_device_types_are_those_of_torch():
    with pytest.raises(RuntimeError, match="Expected one of") as raised:
        torch.device("gpu")
    listed = str(raised.value).partition("one of ")[2].partition(" device type")[0]
    assert set(listed.split(", ")) == set(arguments.DEVICE_TYPES)


def test_log_formats(tmp_path):
    formats = arguments.WORDS["stable_baselines3.configure", "format_strings"]
    configure(str(tmp_path), [each for each in formats if each != "tensorboard"]).close()
    with pytest.raises(ValueError, match="Unknown format"):
        configure(str(tmp_path), ["wandb"])
