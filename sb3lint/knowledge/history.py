"""What was released when, and what each release took away."""

from __future__ import annotations

from collections.abc import Mapping

from sb3lint.knowledge.sb2 import SB2_KEYWORDS as SB2_KEYWORDS
from sb3lint.knowledge.sb2 import SB2_NAMES as SB2_NAMES
from sb3lint.knowledge.schema import Removal, Version


def _versions(text: str) -> tuple[Version, ...]:
    return tuple(tuple(map(int, word.split("."))) for word in text.split())


RELEASES: Mapping[str, tuple[Version, ...]] = {
    "sb3": _versions("""
        0.6.0 0.7.0 0.8.0 0.9.0 0.10.0 0.11.0 0.11.1 1.0.0 1.1.0 1.2.0 1.3.0 1.4.0 1.5.0 1.6.0 1.6.1
        1.6.2 1.7.0 1.8.0 2.0.0 2.1.0 2.2.1 2.3.0 2.3.1 2.3.2 2.4.0 2.4.1 2.5.0 2.6.0 2.7.0 2.7.1
        2.8.0 2.9.0 2.9.2
    """),
    "gym": _versions("""
        0.0.2 0.0.3 0.0.4 0.0.5 0.0.6 0.0.7 0.1.0 0.1.1 0.1.2 0.1.3 0.1.4 0.1.5 0.1.6 0.1.7 0.2.0
        0.2.1 0.2.2 0.2.3 0.2.4 0.2.5 0.2.6 0.2.7 0.2.8 0.2.9 0.2.10 0.2.11 0.2.12 0.3.0 0.4.0 0.4.1
        0.4.2 0.4.3 0.4.4 0.4.5 0.4.6 0.4.8 0.4.9 0.4.10 0.5.0 0.5.1 0.5.2 0.5.3 0.5.4 0.5.5 0.5.6
        0.5.7 0.6.0 0.7.0 0.7.1 0.7.2 0.7.3 0.7.4 0.8.0 0.8.1 0.8.2 0.9.0 0.9.1 0.9.2 0.9.3 0.9.4
        0.9.5 0.9.6 0.9.7 0.10.0 0.10.1 0.10.2 0.10.3 0.10.4 0.10.5 0.10.8 0.10.9 0.10.11 0.11.0
        0.12.0 0.12.1 0.12.4 0.12.5 0.12.6 0.13.0 0.13.1 0.14.0 0.15.3 0.15.4 0.15.6 0.15.7 0.16.0
        0.17.0 0.17.1 0.17.2 0.17.3 0.18.0 0.18.3 0.19.0 0.20.0 0.21.0 0.22.0 0.23.0 0.23.1 0.24.0
        0.24.1 0.25.0 0.25.1 0.25.2 0.26.0 0.26.1 0.26.2
    """),
    "gymnasium": _versions("""
        0.26.1 0.26.2 0.26.3 0.27.0 0.27.1 0.28.0 0.28.1 0.29.0 0.29.1 1.0.0 1.1.0 1.1.1 1.2.0 1.2.1
        1.2.2 1.2.3 1.3.0 1.4.0
    """),
    "sb2": _versions("""
        1.0.0 1.0.1 1.0.2 1.0.3 1.0.4 1.0.5 1.0.6 1.0.7 2.0.0 2.1.0 2.1.1 2.1.2 2.2.0 2.2.1 2.3.0
        2.4.0 2.4.1 2.5.0 2.5.1 2.6.0 2.7.0 2.8.0 2.9.0 2.10.0 2.10.1 2.10.2
    """),
}
"""Oldest first, always three parts."""

NEWEST: Mapping[str, Version] = {library: versions[-1] for library, versions in RELEASES.items()}

GYMNASIUM_FOR_SB3: Mapping[Version, str] = {
    (2, 0): "==0.28.1",
    (2, 1): ">=0.28.1,<0.30",
    (2, 2): ">=0.28.1,<0.30",
    (2, 3): ">=0.28.1,<0.30",
    (2, 4): ">=0.29.1,<1.1",
    (2, 5): ">=0.29.1,<1.1",
    (2, 6): ">=0.29.1,<1.2",
    (2, 7): ">=0.29.1,<1.3",
    (2, 8): ">=0.29.1,<1.3",
    (2, 9): ">=0.29.1,<2",
}
"""SB3's major and minor version to the specifier that it requires. SB3 1.x uses old gym."""

LAST_SB3_BEFORE_TORCH: Mapping[Version, Version] = {
    (1, 8, 1): (1, 1, 0),
    (1, 11): (1, 5, 0),
    (1, 13): (2, 0, 0),
    (2, 3): (2, 4, 1),
    (2, 8): (2, 8, 0),
}
"""A version of torch to the last SB3 that does not require it, oldest first."""

LAST_SB3_FOR_PACKAGE: Mapping[str, Version] = {"imitation": (2, 2, 1)}
"""The packages whose newest release holds SB3 back, by the name that imports them."""

GYM_FOR_SB3: Mapping[Version, Version] = {(1, 3): (0, 19, 0), (1, 4): (0, 19, 0)}
"""The SB3 1.x releases that do not accept gym 0.21, and the last gym that they do accept."""

LAST_BEFORE_PYTHON: Mapping[str, Mapping[Version, Version]] = {
    "sb3": {(3, 7): (1, 3, 0), (3, 8): (2, 0, 0), (3, 9): (2, 4, 1), (3, 10): (2, 7, 1)},
    "gymnasium": {(3, 8): (0, 28, 1), (3, 10): (1, 1, 1)},
}
"""A version of Python to the last release that does not require it, oldest first."""

PYTHONS: tuple[Version, ...] = tuple((3, minor, 20) for minor in range(6, 16))

CHECKED_SINCE: Mapping[str, Version] = {
    "finite actions": (1, 6, 0),
    "optimize_memory_usage": (1, 6, 0),
    "action_noise": (1, 8, 0),
    "set_env": (1, 6, 1),
    "wrapped spaces": (1, 4, 0),
    "normalized images": (1, 7, 0),
    "squash_output": (2, 2, 1),
}
"""The first SB3 that rejects each of these."""

SCALAR_ARRAYS_SINCE: Version = (1, 6, 1)
"""The first SB3 whose `predict` squeezes the batch axis away. Before, it took the first item."""

_COMMON = "stable_baselines3.common"
_WRAPPERS = "gymnasium.wrappers"
_ONE = (1, 0, 0)
_CLEAN_WHEELS = (1, 6, 2)
"""SB3's earlier wheels still hold modules that its source had dropped."""

_WRAPPER_MODULES = {
    "autoreset": (),
    "clip_action": ("ClipAction",),
    "env_checker": ("PassiveEnvChecker",),
    "filter_observation": ("FilterObservation",),
    "flatten_observation": ("FlattenObservation",),
    "frame_stack": (),
    "gray_scale_observation": (),
    "human_rendering": ("HumanRendering",),
    "normalize": ("NormalizeObservation", "NormalizeReward"),
    "order_enforcing": ("OrderEnforcing",),
    "pixel_observation": (),
    "record_episode_statistics": ("RecordEpisodeStatistics",),
    "record_video": ("RecordVideo",),
    "render_collection": ("RenderCollection",),
    "rescale_action": ("RescaleAction",),
    "resize_observation": ("ResizeObservation",),
    "time_aware_observation": ("TimeAwareObservation",),
    "time_limit": ("TimeLimit",),
    "vector_list_info": (),
}
"""Submodules that Gymnasium 1.0 dissolved, with the wrappers that kept their name."""

_SHIMMY = "Adapt an old-gym env with `shimmy.GymV21CompatibilityV0`"
_MULTI_INPUT = 'Dict observations need no wrapper: use "MultiInputPolicy"'
_RECORD_VIDEO = "Use `gymnasium.wrappers.RecordVideo`"

_LOST_WRAPPER_NAMES = {
    "autoreset.AutoResetWrapper": Removal(
        _ONE, f"{_WRAPPERS}.Autoreset", "It resets on the step after the episode ends"
    ),
    "frame_stack.FrameStack": Removal(
        _ONE, f"{_WRAPPERS}.FrameStackObservation", "", ("num_stack", "lz4_compress")
    ),
    "gray_scale_observation.GrayScaleObservation": Removal(
        _ONE, f"{_WRAPPERS}.GrayscaleObservation"
    ),
    "pixel_observation.PixelObservationWrapper": Removal(
        _ONE,
        f"{_WRAPPERS}.AddRenderObservation",
        "It gives the frame itself, not a dict",
        ("pixels_only", "render_kwargs", "pixel_keys"),
    ),
    "vector_list_info.VectorListInfo": Removal(_ONE, f"{_WRAPPERS}.vector.DictInfoToList"),
    "record_video.capped_cubic_video_schedule": Removal(
        _ONE, "gymnasium.utils.save_video.capped_cubic_video_schedule"
    ),
    "frame_stack.LazyFrames": Removal(_ONE, None, "Stacked frames are plain arrays now"),
    "compatibility.EnvCompatibility": Removal(_ONE, None, _SHIMMY),
    "step_api_compatibility.StepAPICompatibility": Removal(_ONE, None, _SHIMMY),
}
"""Importable from both their submodule and `gymnasium.wrappers` until Gymnasium 1.0."""

_VECTOR_UTILS = {
    "numpy_utils": ("concatenate", "create_empty_array"),
    "spaces": ("batch_space", "iterate"),
}

REMOVED_NAMES: Mapping[str, Removal] = {
    f"{_COMMON}.make_vec_env": Removal((0, 9, 0), f"{_COMMON}.env_util.make_vec_env"),
    f"{_COMMON}.make_atari_env": Removal((0, 9, 0), f"{_COMMON}.env_util.make_atari_env"),
    f"{_COMMON}.set_random_seed": Removal((0, 9, 0), f"{_COMMON}.utils.set_random_seed"),
    f"{_COMMON}.vec_env.is_wrapped": Removal((0, 11, 0), f"{_COMMON}.vec_env.is_vecenv_wrapped"),
    f"{_COMMON}.cmd_util": Removal(_CLEAN_WHEELS, f"{_COMMON}.env_util"),
    f"{_COMMON}.bit_flipping_env": Removal(_CLEAN_WHEELS, f"{_COMMON}.envs"),
    f"{_COMMON}.identity_env": Removal(_CLEAN_WHEELS, f"{_COMMON}.envs"),
    **dict.fromkeys(
        ("stable_baselines3.HER", "stable_baselines3.her.HER", "stable_baselines3.her.her"),
        Removal(
            (1, 1, 0), None, "Give `replay_buffer_class=HerReplayBuffer` to an off-policy algorithm"
        ),
    ),
    f"{_COMMON}.vec_env.obs_dict_wrapper": Removal(_CLEAN_WHEELS, None, _MULTI_INPUT),
    "stable_baselines3.her.ObsDictWrapper": Removal((1, 1, 0), None, _MULTI_INPUT),
    **{
        f"{_COMMON}.logger.{name}": Removal(
            (1, 1, 0), None, f"Call `{name}` on the model's `logger`"
        )
        for name in (
            *("record", "record_mean", "dump", "log", "debug", "info", "warn", "error"),
            *("set_level", "get_dir"),
        )
    },
    **{
        f"{_COMMON}.logger.{name}": Removal((1, 1, 0), None, "Use the model's own `logger`")
        for name in ("record_dict", "get_log_dict", "get_level", "reset", "ScopedConfigure")
    },
    f"{_COMMON}.policies.create_sde_features_extractor": Removal(
        (1, 3, 0), None, "gSDE shares the policy's network now"
    ),
    f"{_COMMON}.policies.register_policy": Removal(
        (1, 6, 0), None, "Give the algorithm the policy class itself"
    ),
    f"{_COMMON}.policies.get_policy_from_name": Removal(
        (1, 6, 0), None, "Read the algorithm's `policy_aliases`"
    ),
    **dict.fromkeys(
        (
            f"{_COMMON}.vec_env.StackedDictObservations",
            f"{_COMMON}.vec_env.stacked_observations.StackedDictObservations",
        ),
        Removal((1, 8, 0), f"{_COMMON}.vec_env.StackedObservations"),
    ),
    "stable_baselines3.her.her_replay_buffer.get_time_limit": Removal(
        (1, 8, 0), None, "HER no longer needs the episode length"
    ),
    f"{_COMMON}.vec_env.util.copy_obs_dict": Removal((2, 4, 0), None, "Use `copy.deepcopy`"),
    f"{_COMMON}.logger.read_csv": Removal((2, 9, 0), None, "Use `pandas.read_csv`"),
    f"{_COMMON}.logger.read_json": Removal(
        (2, 9, 0), None, "Use `pandas.read_json` with `lines=True`"
    ),
    # Old gym had dropped these before Gymnasium's first release.
    "gymnasium.GoalEnv": Removal((0, 26, 0), None, "Subclass `gymnasium.Env`"),
    "gymnasium.core.GoalEnv": Removal((0, 26, 0), None, "Subclass `gymnasium.Env`"),
    f"{_WRAPPERS}.Monitor": Removal((0, 26, 0), None, _RECORD_VIDEO),
    f"{_WRAPPERS}.monitor": Removal((0, 26, 0), None, _RECORD_VIDEO),
    **{f"{_WRAPPERS}.{module}": Removal(_ONE, _WRAPPERS) for module in _WRAPPER_MODULES},
    **{
        f"{_WRAPPERS}.{module}.{name}": Removal(_ONE, f"{_WRAPPERS}.{name}", portable=True)
        for module, names in _WRAPPER_MODULES.items()
        for name in names
    },
    f"{_WRAPPERS}.resize_observation.ResizeObservation": Removal(
        _ONE, f"{_WRAPPERS}.ResizeObservation", "Its `shape` must be a tuple"
    ),
    f"{_WRAPPERS}.record_episode_statistics.RecordEpisodeStatistics": Removal(
        _ONE, f"{_WRAPPERS}.RecordEpisodeStatistics", "", ("deque_size",), portable=True
    ),
    **{f"{_WRAPPERS}.{name}": removal for name, removal in _LOST_WRAPPER_NAMES.items()},
    **{
        f"{_WRAPPERS}.{name.partition('.')[2]}": removal
        for name, removal in _LOST_WRAPPER_NAMES.items()
    },
    f"{_WRAPPERS}.normalize.RunningMeanStd": Removal(_ONE, f"{_WRAPPERS}.utils.RunningMeanStd"),
    f"{_WRAPPERS}.compatibility": Removal(_ONE, None, _SHIMMY),
    f"{_WRAPPERS}.step_api_compatibility": Removal(_ONE, None, _SHIMMY),
    f"{_WRAPPERS}.monitoring": Removal(_ONE, None, _RECORD_VIDEO),
    "gymnasium.vector.make": Removal(
        _ONE, None, 'Use `gymnasium.make_vec` with `vectorization_mode="async"` or `"sync"`'
    ),
    "gymnasium.vector.VectorEnvWrapper": Removal(_ONE, "gymnasium.vector.VectorWrapper"),
    "gymnasium.vector.vector_env.VectorEnvWrapper": Removal(_ONE, "gymnasium.vector.VectorWrapper"),
    **{
        f"gymnasium.vector.utils.{module}": Removal(_ONE, "gymnasium.vector.utils")
        for module in _VECTOR_UTILS
    },
    **{
        f"gymnasium.vector.utils.{module}.{name}": Removal(_ONE, f"gymnasium.vector.utils.{name}")
        for module, names in _VECTOR_UTILS.items()
        for name in names
    },
    "gymnasium.experimental.wrappers": Removal(_ONE, None, "Use `gymnasium.wrappers`"),
    "gymnasium.experimental.vector": Removal(_ONE, None, "Use `gymnasium.vector`"),
    "gymnasium.logger.set_level": Removal(_ONE, None, "Assign `gymnasium.logger.min_level`"),
    "gymnasium.logger.info": Removal(_ONE, None, "Use the `logging` module"),
    "gymnasium.logger.debug": Removal(_ONE, None, "Use the `logging` module"),
}
"""A module's row covers every name inside it that has no row of its own.

`stable_baselines3.HER` can still be imported: it is calling it that raises.
"""

_RECORDER = "stable_baselines3.VecVideoRecorder"

REMOVED_ATTRIBUTES: Mapping[tuple[str, str], Removal] = {
    ("stable_baselines3.VecNormalize", "ret"): Removal((1, 7, 0), "returns"),
    ("stable_baselines3.VecNormalize", "save_running_average"): Removal(
        (0, 7, 0), None, "Use `save`"
    ),
    ("stable_baselines3.VecNormalize", "load_running_average"): Removal(
        (0, 7, 0), None, "Use `VecNormalize.load`"
    ),
    ("stable_baselines3.RolloutBuffer", "dones"): Removal((1, 1, 0), None, "Use `episode_starts`"),
    ("stable_baselines3.StackedObservations", "stack_observation_space"): Removal(
        (2, 0, 0), None, "Read `stacked_observation_space`"
    ),
    (_RECORDER, "start_video_recorder"): Removal(
        (2, 4, 0), None, "Recording starts when `record_video_trigger` says so"
    ),
    (_RECORDER, "close_video_recorder"): Removal((2, 4, 0), None, "Call `close`"),
    (_RECORDER, "video_recorder"): Removal((2, 4, 0), None, "The file is at `video_path`"),
    ("gymnasium.RecordVideo", "start_video_recorder"): Removal(
        _ONE, None, "Call `start_recording` with a name for the video"
    ),
    ("gymnasium.RecordVideo", "close_video_recorder"): Removal(_ONE, None, "Call `stop_recording`"),
    ("gymnasium.RecordVideo", "video_recorder"): Removal(_ONE, None, "Use the wrapper itself"),
}
"""The successor is an attribute's name."""

_EVAL_CALLBACK = Removal((1, 7, 0), None, "Give `learn` an `EvalCallback`")

REMOVED_KEYWORDS: Mapping[tuple[str, str], Removal] = {
    ("constructor", "n_episodes_rollout"): Removal(
        (0, 11, 0), None, 'Write `train_freq=(n, "episode")`'
    ),
    ("constructor", "create_eval_env"): _EVAL_CALLBACK,
    ("learn", "eval_env"): _EVAL_CALLBACK,
    ("learn", "eval_freq"): _EVAL_CALLBACK,
    ("learn", "n_eval_episodes"): _EVAL_CALLBACK,
    ("learn", "eval_log_path"): _EVAL_CALLBACK,
    ("predict", "mask"): Removal((1, 4, 0), "episode_start"),
    ("policy", "device"): Removal((0, 9, 0), None, "Give `device` to the algorithm"),
    ("policy", "sde_net_arch"): Removal((1, 7, 0), None, "Delete it"),
    ("buffer", "max_episode_length"): Removal((1, 8, 0), None, "Delete it"),
    ("buffer", "online_sampling"): Removal((2, 0, 0), None, "Delete it"),
    ("make", "apply_api_compatibility"): Removal(_ONE, None, _SHIMMY),
    ("make", "autoreset"): Removal(_ONE, None, "Wrap the env in `gymnasium.wrappers.Autoreset`"),
}
"""`since` is a Gymnasium version for "make", and an SB3 version otherwise."""

_MUJOCO_PY_IDS = {
    "Reacher": (2,),
    "Pusher": (2,),
    "InvertedPendulum": (2,),
    "InvertedDoublePendulum": (2,),
    "HumanoidStandup": (2,),
    "HalfCheetah": (2, 3),
    "Hopper": (2, 3),
    "Swimmer": (2, 3),
    "Walker2d": (2, 3),
    "Ant": (2, 3),
    "Humanoid": (2, 3),
}

REMOVED_IDS: Mapping[str, Removal] = {
    # Old gym had dropped these before Gymnasium's first release.
    "Pendulum-v0": Removal((0, 26, 0), "Pendulum-v1"),
    "FrozenLake-v0": Removal((0, 26, 0), "FrozenLake-v1"),
    "FrozenLake8x8-v0": Removal((0, 26, 0), "FrozenLake8x8-v1"),
    "Blackjack-v0": Removal((0, 26, 0), "Blackjack-v1"),
    "BipedalWalker-v2": Removal((0, 26, 0), "BipedalWalker-v3"),
    "BipedalWalkerHardcore-v2": Removal((0, 26, 0), "BipedalWalkerHardcore-v3"),
    "Taxi-v2": Removal((0, 26, 0), "Taxi-v3"),
    "CarRacing-v0": Removal((0, 26, 0), "CarRacing-v2"),
    "CarRacing-v1": Removal((0, 26, 0), "CarRacing-v2"),
    "LunarLander-v2": Removal(_ONE, "LunarLander-v3"),
    "LunarLanderContinuous-v2": Removal(_ONE, "LunarLanderContinuous-v3"),
    "CarRacing-v2": Removal(_ONE, "CarRacing-v3"),
    "CliffWalking-v0": Removal((1, 2, 0), "CliffWalking-v1"),
    **{
        f"{name}-v{number}": Removal(
            (1, 2, 0), f"{name}-v5", "The mujoco-py envs moved to `gymnasium_robotics`"
        )
        for name, numbers in _MUJOCO_PY_IDS.items()
        for number in numbers
    },
    "Taxi-v3": Removal((1, 3, 0), "Taxi-v4"),
}
"""`since` is a Gymnasium version. A successor may have been removed in its turn."""
