"""Which algorithm wrote a saved model, and which others can use it."""

from __future__ import annotations

from collections.abc import Mapping

POLICY_MODULES: Mapping[str, str] = {
    "sb3_contrib.ars.policies": "ARS",
    "sb3_contrib.common.maskable.policies": "MaskablePPO",
    "sb3_contrib.common.recurrent.policies": "RecurrentPPO",
    "sb3_contrib.crossq.policies": "CrossQ",
    "sb3_contrib.qrdqn.policies": "QRDQN",
    "sb3_contrib.tqc.policies": "TQC",
    "stable_baselines3.common.policies": "A2C",
    "stable_baselines3.dqn.policies": "DQN",
    "stable_baselines3.sac.policies": "SAC",
    "stable_baselines3.td3.policies": "TD3",
}
"""By the module of the saved policy's class."""

MARKS: Mapping[str, str] = {"cg_max_steps": "TRPO", "clip_range": "PPO"}
"""The saved attributes that tell apart the algorithms which share A2C's policies."""

_ALSO_USED_BY = {"A2C": "PPO TRPO", "DDPG": "TD3", "PPO": "A2C", "TD3": "DDPG", "TRPO": "A2C PPO"}
_ONLY_PREDICTED_BY = {
    "PPO": "TRPO",
    "RecurrentPPO": "A2C PPO TRPO",
    "SAC": "CrossQ TQC",
    "TQC": "CrossQ SAC",
}
WRITERS = frozenset({*POLICY_MODULES.values(), *_ALSO_USED_BY})


def fails_in(writer: str, loader: str) -> str | None:
    """The method that fails: "load", "learn", or None."""
    if loader == writer or loader in _ALSO_USED_BY.get(writer, "").split():
        return None
    return "learn" if loader in _ONLY_PREDICTED_BY.get(writer, "").split() else "load"
