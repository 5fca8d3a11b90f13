"""The values that SB3's parameters take. Each entry is known to fail with any other."""

from __future__ import annotations

from collections.abc import Mapping

from sb3lint.knowledge.algorithms import ALGORITHMS, NUMERIC

_OF_ALL = "gamma verbose"
_ON_POLICY = "gae_lambda ent_coef vf_coef clip_range_vf target_kl cg_damping"
_OFF_POLICY = """
    learning_starts tau n_steps target_update_interval exploration_fraction exploration_final_eps
    policy_delay target_policy_noise target_noise_clip
"""
_SB3 = "stable_baselines3"
_EVALUATION = "eval_freq n_eval_episodes"


def _table(rows: Mapping[str, str]) -> dict[str, frozenset[str]]:
    return {key: frozenset(names.split()) for key, names in rows.items()}


INTEGERS: Mapping[str, frozenset[str]] = {
    **NUMERIC,
    **_table(
        {
            f"{_SB3}.make_vec_env": "n_envs seed",
            f"{_SB3}.VecFrameStack": "n_stack",
            f"{_SB3}.set_random_seed": "seed",
        }
    ),
}
"""By a symbol's key: the parameters that take neither a float nor a string."""

NUMBERS: Mapping[str, frozenset[str]] = _table(
    {
        **{
            key: f"{_OF_ALL} {_ON_POLICY if ALGORITHMS[key].on_policy else _OFF_POLICY}"
            for key in NUMERIC
            if not key.endswith(".ARS")
        },
        "learn": "total_timesteps log_interval",
        f"{_SB3}.CheckpointCallback": "save_freq",
        f"{_SB3}.EvalCallback": _EVALUATION,
        f"{_SB3}.StopTrainingOnRewardThreshold": "reward_threshold",
        f"{_SB3}.VecNormalize": "clip_obs clip_reward gamma",
        f"{_SB3}.evaluate_policy": "n_eval_episodes",
        "sb3_contrib.MaskableEvalCallback": _EVALUATION,
        "sb3_contrib.evaluate_policy": "n_eval_episodes",
    }
)
"""Those that take a float too, but no string."""

COUNTS: Mapping[str, str] = {
    f"{_SB3}.make_vec_env": "n_envs",
    f"{_SB3}.VectorizedActionNoise": "n_envs",
}
"""Those that must be positive."""

_LOG_FORMATS = ("stdout", "log", "json", "csv", "tensorboard")

WORDS: Mapping[tuple[str, str], tuple[str, ...]] = {
    (f"{_SB3}.SubprocVecEnv", "start_method"): ("fork", "forkserver", "spawn"),
    (f"{_SB3}.VecFrameStack", "channels_order"): ("first", "last"),
    (f"{_SB3}.configure", "format_strings"): _LOG_FORMATS,
    (f"{_SB3}.make_output_format", "_format"): _LOG_FORMATS,
}
"""The strings that a parameter, or each item of it, may be."""

DEVICE_TYPES = (
    *("cpu", "cuda", "fpga", "hip", "hpu", "ideep", "ipu", "lazy", "maia", "meta", "mkldnn", "mps"),
    *("mtia", "opencl", "opengl", "privateuseone", "ve", "vulkan", "xla", "xpu"),
)
PLUGGED_IN_DEVICE_TYPES = ("mlu", "musa", "npu")
"""Vendors' packages add these to torch."""
