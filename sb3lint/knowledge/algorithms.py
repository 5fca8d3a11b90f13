"""What each algorithm of SB3, sb3-contrib and SBX accepts."""

from __future__ import annotations

from collections.abc import Mapping

from sb3lint.knowledge.generated import tables, words
from sb3lint.knowledge.schema import AlgorithmFacts, Version

ALGORITHMS: Mapping[str, AlgorithmFacts] = {
    key: AlgorithmFacts(
        on_policy=row["on_policy"],
        action_spaces=words(row, "action_spaces"),
        policy_aliases=row["policy_aliases"],
        learn_parameters=words(row, "learn_parameters"),
        predict_parameters=words(row, "predict_parameters"),
        locals_keys=frozenset(words(row, "locals_keys")),
        deterministic=row["deterministic"],
    )
    for key, row in tables("algorithms")["algorithms"].items()
}

_KEYS = {key.partition(".")[2]: key for key in ALGORITHMS if not key.startswith("sbx.")}


def _each(names: str) -> list[str]:
    return [_KEYS[name] for name in names.split()]


OTHER_TRAINERS = ("ray", "tianshou", "skrl", "torchrl", "tf_agents", "d3rlpy", "rl_games")
"""Packages with algorithms of their own."""

_EXPLORATION = ("exploration_initial_eps", "exploration_final_eps", "exploration_fraction")

_BUFFER_SETTINGS = {
    True: ("gae_lambda", "rollout_buffer_class", "rollout_buffer_kwargs"),
    False: ("buffer_size", "n_steps", "replay_buffer_class", "replay_buffer_kwargs"),
}

SETUP_ONLY: Mapping[str, frozenset[str]] = {
    key: frozenset(
        (
            "learning_rate",
            "policy_kwargs",
            "seed",
            *(() if key in _each("ARS") else _BUFFER_SETTINGS[ALGORITHMS[key].on_policy]),
            *(("ent_coef",) if key in _each("SAC TQC CrossQ") else ()),
            *(_EXPLORATION if key in _each("DQN QRDQN") else ()),
        )
    )
    for key in _KEYS.values()
}
"""Attributes that a model reads only while it is set up.

`exploration_rate` is not one: `predict` reads it, although `learn` overwrites it at every step.
"""

ROLLOUT_STEPS: Mapping[str, int] = {
    key: steps
    for names, steps in (("PPO MaskablePPO TRPO", 2048), ("RecurrentPPO", 128), ("A2C", 5))
    for key in _each(names)
}
"""The default `n_steps` of the on-policy algorithms."""


def learning_starts(key: str, version: Version) -> int:
    """The default of an off-policy algorithm."""
    return 50_000 if key in _each("DQN QRDQN") and version < (2, 3) else 100


NUMERIC: Mapping[str, frozenset[str]] = {
    key: frozenset(keywords.split())
    for names, keywords in (
        ("PPO MaskablePPO RecurrentPPO", "n_steps batch_size n_epochs seed"),
        ("A2C", "n_steps seed"),
        ("TRPO", "n_steps batch_size n_critic_updates cg_max_steps line_search_max_iter seed"),
        (
            "DQN QRDQN SAC TD3 DDPG TQC CrossQ",
            "buffer_size batch_size gradient_steps train_freq seed",
        ),
        ("ARS", "n_delta seed"),
    )
    for key in _each(names)
}
"""Constructor keywords for which a float such as `1e6` fails, at once or in `learn`."""

POLICY_BASES: Mapping[str, tuple[str, ...]] = {
    key: bases
    for names, bases in (
        ("PPO A2C TRPO", ("stable_baselines3.ActorCriticPolicy",)),
        ("MaskablePPO", ("sb3_contrib.MaskableActorCriticPolicy",)),
        ("RecurrentPPO", ("sb3_contrib.RecurrentActorCriticPolicy",)),
        ("DQN", ("stable_baselines3.DQNPolicy",)),
        ("QRDQN", ("sb3_contrib.QRDQNPolicy",)),
        ("SAC", ("stable_baselines3.SACPolicy",)),
        ("TD3 DDPG", ("stable_baselines3.TD3Policy",)),
        ("TQC", ("sb3_contrib.TQCPolicy",)),
        ("CrossQ", ("sb3_contrib.CrossQPolicy",)),
        ("ARS", ("sb3_contrib.ARSPolicy",)),
    )
    for key in _each(names)
}
"""A library policy suits an algorithm if it derives from one of these.

The exception: a recurrent policy is an ActorCriticPolicy, yet only RecurrentPPO can drive it.
"""

POLICY_ARGUMENTS_PASSED: Mapping[str, frozenset[str]] = {
    key: frozenset(("observation_space", "action_space", *extra.split()))
    for names, extra in (
        ("PPO A2C TRPO RecurrentPPO", "lr_schedule use_sde"),
        ("MaskablePPO DQN QRDQN SAC TD3 DDPG TQC CrossQ", "lr_schedule"),
        ("ARS", ""),
    )
    for key in _each(names)
}
"""What the algorithm gives its policy itself: a TypeError if `policy_kwargs` has it too."""

_ANY_BUFFER = ("buffer_size", "observation_space", "action_space", "device", "n_envs")

BUFFER_ARGUMENTS_PASSED: Mapping[str, frozenset[str]] = {
    "replay_buffer_kwargs": frozenset((*_ANY_BUFFER, "optimize_memory_usage")),
    "rollout_buffer_kwargs": frozenset((*_ANY_BUFFER, "gamma", "gae_lambda")),
}
"""The same for the buffers."""

NET_ARCH_KEYS: Mapping[str, tuple[str, ...]] = {
    key: heads
    for names, heads in (
        ("PPO A2C TRPO MaskablePPO RecurrentPPO", ("pi", "vf")),
        ("SAC TD3 DDPG TQC CrossQ", ("pi", "qf")),
        ("DQN QRDQN ARS", ()),
    )
    for key in _each(names)
}
"""The keys of a `net_arch` dict; none where it cannot be a dict."""
