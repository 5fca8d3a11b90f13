"""The algorithm tables against real training runs."""

import ast
import importlib
import inspect
import textwrap

import gymnasium
import numpy as np
import pytest
import sb3_contrib
import stable_baselines3
from gymnasium import spaces
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm

from sb3lint.knowledge import algorithms, arguments
from sb3lint.knowledge.algorithms import ALGORITHMS
from sb3lint.knowledge.symbols import by_key, lookup

pytestmark = pytest.mark.filterwarnings("ignore")

CLASSES = {
    f"{package.__name__}.{name}": cls
    for package in (stable_baselines3, sb3_contrib)
    for name, cls in vars(package).items()
    if inspect.isclass(cls) and issubclass(cls, BaseAlgorithm)
}
ACTIONS = {
    "Box": spaces.Box(-1, 1, (2,)),
    "Discrete": spaces.Discrete(2),
    "MultiDiscrete": spaces.MultiDiscrete([2, 2]),
    "MultiBinary": spaces.MultiBinary(2),
}
SMALL = {
    "n_steps": 4,
    "batch_size": 4,
    "n_epochs": 1,
    "buffer_size": 20,
    "learning_starts": 4,
    "n_delta": 2,
}
FAILURES = (TypeError, ValueError, AttributeError, AssertionError, RuntimeError, LookupError)

each_algorithm = pytest.mark.parametrize("key", sorted(CLASSES))


class Tiny(gymnasium.Env):
    observation_space = spaces.Box(-1, 1, (3,))

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        self.steps = 0
        return self.observation_space.sample(), {}

    def step(self, action):
        self.steps += 1
        return self.observation_space.sample(), float(np.sum(action)), False, self.steps == 3, {}

    def action_masks(self):
        return np.ones(2, dtype=bool)


def build(key, policy=None, actions=None, **keywords):
    facts = ALGORITHMS[key]
    small = {name: value for name, value in SMALL.items() if name in by_key(key).parameters}
    if not facts.on_policy:
        small.pop("n_steps", None)
    small["policy_kwargs"] = {"net_arch": [4]}
    env = Tiny(ACTIONS[actions or facts.action_spaces[0]])
    return CLASSES[key](policy or next(iter(facts.policy_aliases)), env, **small | keywords)


def trains(key, **keywords):
    try:
        build(key, **keywords).learn(8)
    except FAILURES:
        return False
    return True


def test_every_algorithm_has_its_rows():
    assert {key for key in ALGORITHMS if not key.startswith("sbx.")} == set(CLASSES)
    for table in ("SETUP_ONLY", "NUMERIC", "POLICY_BASES", "NET_ARCH_KEYS"):
        assert set(getattr(algorithms, table)) == set(CLASSES), table


@each_algorithm
def test_defaults(key):
    parameters = inspect.signature(CLASSES[key]).parameters
    if "learning_starts" in parameters:
        assert parameters["learning_starts"].default == algorithms.learning_starts(key, (2, 9))
    elif "n_steps" in parameters:
        assert parameters["n_steps"].default == algorithms.ROLLOUT_STEPS[key]


@each_algorithm
def test_aliases_and_parameters(key):
    cls, facts = CLASSES[key], ALGORITHMS[key]
    assert facts.policy_aliases == {
        alias: lookup(f"{policy.__module__}.{policy.__name__}").key
        for alias, policy in cls.policy_aliases.items()
    }
    assert facts.learn_parameters == tuple(inspect.signature(cls.learn).parameters)[1:]
    assert facts.predict_parameters == tuple(inspect.signature(cls.predict).parameters)[1:]
    assert facts.on_policy != issubclass(cls, OffPolicyAlgorithm)


@each_algorithm
def test_action_spaces(key):
    for kind in ACTIONS:
        if kind in ALGORITHMS[key].action_spaces:
            build(key, actions=kind)
        else:
            with pytest.raises(AssertionError, match="only supports"):
                build(key, actions=kind)


@each_algorithm
def test_locals_keys_and_determinism(key):
    seen = set()

    class Spy(BaseCallback):
        def _on_step(self):
            seen.update(self.locals)
            return True

        _on_rollout_end = _on_training_end = _on_step

    model = build(key).learn(8, callback=Spy())
    assert "total_timesteps" in seen
    assert seen <= ALGORITHMS[key].locals_keys
    if hasattr(model, "exploration_rate"):
        model.exploration_rate = 1.0
    actions = {model.predict(np.ones(3))[0].tobytes() for _ in range(60)}
    assert (len(actions) == 1) == ALGORITHMS[key].deterministic


@each_algorithm
def test_floats_fail_where_ints_are_needed(key):
    assert trains(key)
    values = {name: float(SMALL.get(name, 2)) for name in algorithms.NUMERIC[key]}
    assert not [name for name, value in values.items() if trains(key, **{name: value})]


@each_algorithm
def test_strings_fail_where_numbers_are_needed(key):
    taken = arguments.NUMBERS.get(key, frozenset()) & set(by_key(key).parameters)
    extra = {"target_update_interval": 1} if "target_update_interval" in taken else {}
    assert not [name for name in taken if trains(key, **{**extra, name: "1"})]


@each_algorithm
def test_policy_bases(key):
    policies = {next(iter(ALGORITHMS[other].policy_aliases.values())) for other in CLASSES}
    working, expected = set(), set()
    for symbol in map(by_key, policies):
        if trains(key, policy=getattr(importlib.import_module(symbol.module), symbol.name)):
            working.add(symbol.key)
        misplaced_lstm = "Recurrent" in symbol.key and "Recurrent" not in key
        if symbol.is_a(*algorithms.POLICY_BASES[key]) and not misplaced_lstm:
            expected.add(symbol.key)
    assert working == expected


@each_algorithm
def test_arguments_that_the_algorithm_passes_itself(key):
    passed = {
        "policy_kwargs": algorithms.POLICY_ARGUMENTS_PASSED[key],
        **algorithms.BUFFER_ARGUMENTS_PASSED,
    }
    for keyword in passed.keys() & by_key(key).parameters:
        for name in passed[keyword]:
            with pytest.raises(TypeError, match="multiple values"):
                build(key, **{keyword: {name: None}})


@each_algorithm
def test_net_arch_keys(key):
    heads = algorithms.NET_ARCH_KEYS[key]
    if not heads:
        assert not trains(key, policy_kwargs={"net_arch": {"pi": [5], "vf": [7], "qf": [7]}})
        return
    policy = build(key, policy_kwargs={"net_arch": {heads[0]: [5], heads[1]: [7]}}).policy
    assert {5, 7} <= {len(weights) for weights in policy.parameters()}


@each_algorithm
def test_setup_only_attributes_are_read_nowhere_else(key):
    read = set()
    for cls in CLASSES[key].__mro__:
        for name, method in vars(cls).items():
            setup = name in ("__init__", "_setup_model", "_setup_lr_schedule")
            if inspect.isfunction(method) and not setup:
                for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(method)))):
                    if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
                        read.add(node.attr)
    assert "policy" in read
    assert not algorithms.SETUP_ONLY[key] & read
