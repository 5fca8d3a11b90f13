"""Where the names of Stable Baselines 2 went in SB3."""

from __future__ import annotations

from collections.abc import Mapping

from sb3lint.knowledge.schema import Removal

_SB3 = "stable_baselines3"
_COMMON = "stable_baselines3.common"

_VEC_ENV_MODULES = {
    "base_vec_env": "VecEnv VecEnvWrapper CloudpickleWrapper",
    "dummy_vec_env": "DummyVecEnv",
    "subproc_vec_env": "SubprocVecEnv",
    "vec_check_nan": "VecCheckNan",
    "vec_frame_stack": "VecFrameStack",
    "vec_normalize": "VecNormalize",
    "vec_video_recorder": "VecVideoRecorder",
}
_NOISE = "NormalActionNoise OrnsteinUhlenbeckActionNoise"
_POLICIES = "MlpPolicy CnnPolicy"
_LAYER_NORM = "LnMlpPolicy LnCnnPolicy"
_OFF_POLICY = {"ddpg": "ddpg", "deepq": "dqn", "sac": "sac", "td3": "td3"}

_MODULES: Mapping[str, tuple[str | None, str, str]] = {
    "a2c": (f"{_SB3}.a2c", "A2C", ""),
    "a2c.a2c": (f"{_SB3}.a2c", "A2C", ""),
    "acer": (None, "", "ACER"),
    "acktr": (None, "", "ACKTR"),
    "gail": (None, "", "GAIL ExpertDataset DataLoader generate_expert_traj"),
    "her": (f"{_SB3}.her", "GoalSelectionStrategy", "HER HERGoalEnvWrapper"),
    "her.her": (None, "", "HER"),
    "her.utils": (None, "", "HERGoalEnvWrapper"),
    "ppo1": (f"{_SB3}.ppo", "", ""),
    "ppo1.pposgd_simple": (f"{_SB3}.ppo", "", ""),
    "ppo2": (f"{_SB3}.ppo", "", ""),
    "ppo2.ppo2": (f"{_SB3}.ppo", "", "Runner"),
    "trpo_mpi": ("sb3_contrib.trpo", "TRPO", ""),
    "trpo_mpi.trpo_mpi": ("sb3_contrib.trpo", "TRPO", ""),
    **{
        old: (f"{_SB3}.{new}", f"{new.upper()} {_POLICIES}", _LAYER_NORM)
        for old, new in _OFF_POLICY.items()
    },
    **{f"{old}.{new}": (f"{_SB3}.{new}", new.upper(), "") for old, new in _OFF_POLICY.items()},
    **{
        f"{old}.policies": (f"{_SB3}.{new}.policies", _POLICIES, f"{_LAYER_NORM} FeedForwardPolicy")
        for old, new in _OFF_POLICY.items()
    },
    "ddpg.noise": (f"{_COMMON}.noise", _NOISE, "AdaptiveParamNoiseSpec"),
    "bench": (f"{_COMMON}.monitor", "Monitor load_results", ""),
    "bench.monitor": (
        f"{_COMMON}.monitor",
        "Monitor load_results get_monitor_files LoadMonitorResultsError",
        "",
    ),
    "logger": (
        f"{_COMMON}.logger",
        "configure Logger KVWriter SeqWriter HumanOutputFormat JSONOutputFormat CSVOutputFormat "
        "TensorBoardOutputFormat make_output_format DEBUG INFO WARN ERROR DISABLED",
        "logkv logkv_mean logkvs dumpkvs getkvs record_tabular dump_tabular log debug info warn "
        "error set_level get_level get_dir reset ScopedConfigure read_json read_csv read_tb",
    ),
    "results_plotter": (
        f"{_COMMON}.results_plotter",
        "load_results ts2xy plot_curves plot_results rolling_window window_func "
        "X_TIMESTEPS X_EPISODES X_WALLTIME",
        "",
    ),
    "common": (_COMMON, "", "SetVerbosity TensorboardWriter Dataset boolean_flag zipsame"),
    "common.atari_wrappers": (
        f"{_COMMON}.atari_wrappers",
        "NoopResetEnv FireResetEnv EpisodicLifeEnv MaxAndSkipEnv ClipRewardEnv WarpFrame",
        "FrameStack ScaledFloatFrame LazyFrames make_atari wrap_deepmind",
    ),
    "common.base_class": (f"{_COMMON}.base_class", "", "SetVerbosity TensorboardWriter"),
    "common.bit_flipping_env": (f"{_COMMON}.envs", "BitFlippingEnv", ""),
    "common.buffers": (f"{_COMMON}.buffers", "ReplayBuffer", "PrioritizedReplayBuffer"),
    "common.callbacks": (
        f"{_COMMON}.callbacks",
        "BaseCallback EventCallback CallbackList CheckpointCallback ConvertCallback EvalCallback "
        "StopTrainingOnRewardThreshold EveryNTimesteps",
        "",
    ),
    "common.cmd_util": (
        f"{_COMMON}.env_util",
        "make_vec_env make_atari_env",
        "make_mujoco_env make_robotics_env arg_parser atari_arg_parser mujoco_arg_parser "
        "robotics_arg_parser",
    ),
    "common.env_checker": (f"{_COMMON}.env_checker", "check_env", ""),
    "common.evaluation": (f"{_COMMON}.evaluation", "evaluate_policy", ""),
    "common.identity_env": (
        f"{_COMMON}.envs",
        "IdentityEnv IdentityEnvBox IdentityEnvMultiDiscrete IdentityEnvMultiBinary",
        "",
    ),
    "common.math_util": (
        f"{_COMMON}.utils",
        "safe_mean explained_variance",
        "discount explained_variance_2d scale_action unscale_action",
    ),
    "common.misc_util": (f"{_COMMON}.utils", "", "zipsame boolean_flag mpi_rank_or_zero"),
    "common.noise": (f"{_COMMON}.noise", f"ActionNoise {_NOISE}", "AdaptiveParamNoiseSpec"),
    "common.policies": (
        f"{_COMMON}.policies",
        "BasePolicy ActorCriticPolicy",
        "FeedForwardPolicy LstmPolicy MlpLnLstmPolicy CnnLnLstmPolicy nature_cnn mlp_extractor "
        "register_policy get_policy_from_name",
    ),
    "common.running_mean_std": (f"{_COMMON}.running_mean_std", "RunningMeanStd", ""),
    "common.save_util": (
        f"{_COMMON}.save_util",
        "data_to_json json_to_data is_json_serializable",
        "params_to_bytes bytes_to_params",
    ),
    "common.schedules": (
        None,
        "",
        "Schedule ConstantSchedule LinearSchedule PiecewiseSchedule Scheduler",
    ),
    "common.tile_images": (f"{_COMMON}.vec_env.base_vec_env", "tile_images", ""),
    "common.vec_env": (
        f"{_COMMON}.vec_env",
        " ".join((*_VEC_ENV_MODULES.values(), "unwrap_vec_normalize sync_envs_normalization")),
        "AlreadySteppingError NotSteppingError",
    ),
    **{
        f"common.vec_env.{module}": (f"{_COMMON}.vec_env.{module}", names, "")
        for module, names in _VEC_ENV_MODULES.items()
    },
    "common.vec_env.util": (
        f"{_COMMON}.vec_env.util",
        "dict_to_obs obs_space_info",
        "copy_obs_dict",
    ),
    **{
        f"common.{module}": (None, "", "")
        for module in (
            *("cg", "console_util", "dataset", "distributions", "input", "runners"),
            *("mpi_adam", "mpi_moments", "mpi_running_mean_std", "segment_tree"),
            *("tf_layers", "tf_util"),
        )
    },
}
"""A module to its successor, the names that moved with it, and the names that are gone."""

_BASE = f"{_COMMON}.base_class.BaseAlgorithm"
_ON_POLICY_BASE = f"{_COMMON}.on_policy_algorithm.OnPolicyAlgorithm"
_OFF_POLICY_BASE = f"{_COMMON}.off_policy_algorithm.OffPolicyAlgorithm"

_MOVED_ALONE: Mapping[str, str | None] = {
    **{name: f"{_SB3}.{name}" for name in ("A2C", "DDPG", "DQN", "SAC", "TD3")},
    **dict.fromkeys(("PPO1", "ppo1.PPO1", "ppo1.pposgd_simple.PPO1"), f"{_SB3}.PPO"),
    **dict.fromkeys(("PPO2", "ppo2.PPO2", "ppo2.ppo2.PPO2"), f"{_SB3}.PPO"),
    **dict.fromkeys(("ACER", "ACKTR", "GAIL", "HER", "ddpg.AdaptiveParamNoiseSpec")),
    "TRPO": "sb3_contrib.TRPO",
    **{
        f"{module}.{name}": f"{_COMMON}.noise.{name}"
        for module in ("ddpg", "td3")
        for name in _NOISE.split()
    },
    "deepq.ReplayBuffer": f"{_COMMON}.buffers.ReplayBuffer",
    "deepq.PrioritizedReplayBuffer": None,
    "deepq.policies.DQNPolicy": f"{_SB3}.dqn.policies.DQNPolicy",
    "sac.policies.SACPolicy": f"{_SB3}.sac.policies.SACPolicy",
    "td3.policies.TD3Policy": f"{_SB3}.td3.policies.TD3Policy",
    "ddpg.policies.DDPGPolicy": f"{_SB3}.td3.policies.TD3Policy",
    "common.make_vec_env": f"{_COMMON}.env_util.make_vec_env",
    "common.explained_variance": f"{_COMMON}.utils.explained_variance",
    "common.set_global_seeds": f"{_COMMON}.utils.set_random_seed",
    "common.misc_util.set_global_seeds": f"{_COMMON}.utils.set_random_seed",
    "common.schedules.get_schedule_fn": f"{_COMMON}.utils.get_schedule_fn",
    "common.BaseRLModel": _BASE,
    "common.base_class.BaseRLModel": _BASE,
    "common.ActorCriticRLModel": _ON_POLICY_BASE,
    "common.base_class.ActorCriticRLModel": _ON_POLICY_BASE,
    "common.OffPolicyRLModel": _OFF_POLICY_BASE,
    "common.base_class.OffPolicyRLModel": _OFF_POLICY_BASE,
    "common.policies.MlpPolicy": f"{_SB3}.ppo.MlpPolicy",
    "common.policies.CnnPolicy": f"{_SB3}.ppo.CnnPolicy",
    "common.policies.MlpLstmPolicy": "sb3_contrib.ppo_recurrent.MlpLstmPolicy",
    "common.policies.CnnLstmPolicy": "sb3_contrib.ppo_recurrent.CnnLstmPolicy",
    "common.policies.RecurrentActorCriticPolicy": (
        "sb3_contrib.common.recurrent.policies.RecurrentActorCriticPolicy"
    ),
}

SB2_NAMES: Mapping[str, str | None] = {
    "stable_baselines": _SB3,
    **{f"stable_baselines.{old}": new for old, (new, _, _) in _MODULES.items()},
    **{
        f"stable_baselines.{old}.{name}": f"{new}.{name}"
        for old, (new, moved, _) in _MODULES.items()
        for name in moved.split()
    },
    **{
        f"stable_baselines.{old}.{name}": None
        for old, (_, _, gone) in _MODULES.items()
        for name in gone.split()
    },
    **{f"stable_baselines.{old}": new for old, new in _MOVED_ALONE.items()},
}
"""None: SB3 has nothing to take its place. A module's row says nothing about the names in it."""


def _renamed(successor: str) -> Removal:
    return Removal((0, 0, 0), successor)


def _gone(advice: str, *keywords: str) -> dict[str, Removal]:
    return dict.fromkeys(keywords, Removal((0, 0, 0), None, advice))


SB2_KEYWORDS: Mapping[str, Removal] = {
    # Every algorithm
    **_gone("Delete it", "n_cpu_tf_sess", "full_tensorboard_log"),
    # PPO2, PPO1 and TRPO
    "cliprange": _renamed("clip_range"),
    "cliprange_vf": _renamed("clip_range_vf"),
    "lam": _renamed("gae_lambda"),
    "noptepochs": _renamed("n_epochs"),
    **_gone("Write `batch_size=n_steps * n_envs // nminibatches`", "nminibatches"),
    "timesteps_per_actorbatch": _renamed("n_steps"),
    "clip_param": _renamed("clip_range"),
    "entcoeff": _renamed("ent_coef"),
    "optim_epochs": _renamed("n_epochs"),
    "optim_stepsize": _renamed("learning_rate"),
    "optim_batchsize": _renamed("batch_size"),
    **_gone("Put `eps` in the policy's `optimizer_kwargs`", "adam_epsilon"),
    **_gone("Give a function as `learning_rate`", "schedule", "lr_schedule"),
    "timesteps_per_batch": _renamed("n_steps"),
    "max_kl": _renamed("target_kl"),
    "cg_iters": _renamed("cg_max_steps"),
    "vf_stepsize": _renamed("learning_rate"),
    "vf_iters": _renamed("n_critic_updates"),
    # A2C
    "epsilon": _renamed("rms_prop_eps"),
    **_gone("Put it in the policy's `optimizer_kwargs`", "alpha", "momentum"),
    # DQN
    "target_network_update_freq": _renamed("target_update_interval"),
    **_gone("SB3's DQN has no double Q-learning", "double_q"),
    **_gone(
        "SB3 has no prioritized replay",
        "prioritized_replay",
        "prioritized_replay_alpha",
        "prioritized_replay_beta0",
        "prioritized_replay_beta_iters",
        "prioritized_replay_eps",
    ),
    **_gone("SB3 has no parameter noise", "param_noise", "param_noise_adaption_interval"),
    # DDPG, SAC and TD3
    "memory_limit": _renamed("buffer_size"),
    "nb_train_steps": _renamed("gradient_steps"),
    "nb_rollout_steps": _renamed("train_freq"),
    **_gone("Explore with `action_noise` and `learning_starts`", "random_exploration"),
    **_gone("Actor and critic share one `learning_rate`", "actor_lr", "critic_lr"),
    **_gone("Give `learn` an `EvalCallback`", "eval_env", "nb_eval_steps", "render_eval"),
    **_gone(
        "Wrap the env in `VecNormalize`",
        "normalize_observations",
        "normalize_returns",
        "observation_range",
        "return_range",
    ),
    **_gone("Put `weight_decay` in the policy's `optimizer_kwargs`", "critic_l2_reg"),
    **_gone("Scale the reward in a wrapper", "reward_scale"),
    **_gone("Give the env a `render_mode`", "render"),
    **_gone("Delete it", "memory_policy", "enable_popart", "clip_norm"),
    # ACER and ACKTR
    **_gone(
        "SB3 has no ACER",
        *("num_procs", "q_coef", "rprop_alpha", "rprop_epsilon", "replay_ratio", "replay_start"),
        *("correction_term", "trust_region", "delta"),
    ),
    **_gone(
        "SB3 has no ACKTR",
        *("nprocs", "vf_fisher_coef", "kfac_clip", "kfac_update", "async_eigen_decomp"),
    ),
    # learn
    **_gone("Give the algorithm a `replay_buffer_class`", "replay_wrapper"),
}
"""Keywords of the algorithms. A successor holds only for an algorithm that takes it."""

SB2_POLICY_KEYWORDS: Mapping[str, Removal] = {
    "layers": _renamed("net_arch"),
    "n_lstm": _renamed("lstm_hidden_size"),
    **_gone("Give a `torch.nn` class as `activation_fn`", "act_fun"),
    **_gone("Give a `features_extractor_class`", "cnn_extractor", "feature_extraction"),
    **_gone("SB3's policies have no layer normalization", "layer_norm"),
    **_gone("SB3's DQN has no dueling network", "dueling"),
}
"""Keys of `policy_kwargs`."""

SB2_METHODS: Mapping[str, Removal] = {
    "load_parameters": _renamed("set_parameters"),
    **_gone("Use `get_parameters`", "get_parameter_list"),
    **_gone("Use `model.policy.get_distribution`", "action_probability"),
    **_gone("Behaviour cloning is in the `imitation` package", "pretrain"),
}
"""Methods of a model."""
