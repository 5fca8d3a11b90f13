"""Third-party functions and classes that yield an env."""

from __future__ import annotations

from collections.abc import Mapping

from sb3lint.knowledge.schema import Maker

_ENV = (Maker("env"),)
_VEC_ENV = (Maker("vec_env"),)
_VECTOR_ENV = (Maker("vector_env"),)
_DUMMY_UNLESS_MULTIPROCESSING = (
    Maker("vec_env", ("multiprocessing", False), by_default=True, subproc=False, position=2),
    Maker("vec_env", ("multiprocessing", True), subproc=True, position=2),
    Maker("vec_env"),
)
_SUPERSUIT = "supersuit supersuit.vector.vector_constructors"

_ROWS: tuple[tuple[str, str, tuple[Maker, ...]], ...] = (
    (
        _SUPERSUIT,
        "concat_vec_envs_v1",
        (
            Maker("vec_env", ("base_class", "stable_baselines3"), position=3, custom=True),
            Maker("vec_env", ("base_class", "stable_baselines"), position=3, custom=True),
            Maker("vector_env", ("base_class", "gymnasium"), by_default=True, position=3),
        ),
    ),
    (_SUPERSUIT, "pettingzoo_env_to_vec_env_v1 gym_vec_env_v0", _VECTOR_ENV),
    (
        _SUPERSUIT,
        "stable_baselines3_vec_env_v0 stable_baselines_vec_env_v0",
        _DUMMY_UNLESS_MULTIPROCESSING,
    ),
    ("supersuit.vector.sb3_vector_wrapper", "SB3VecEnvWrapper", (Maker("vec_env", custom=True),)),
    ("rl_zoo3 rl_zoo3.utils", "create_test_env", _VEC_ENV),
    ("rl_zoo3.exp_manager", "ExperimentManager.create_envs", _VEC_ENV),
    (
        "imitation.util.util",
        "make_vec_env",
        (
            Maker("vec_env", ("parallel", False), by_default=True, subproc=False),
            Maker("vec_env", ("parallel", True), subproc=True),
            Maker("vec_env"),
        ),
    ),
    # With several agents it returns four dicts, which is no protocol known here.
    (
        "sumo_rl sumo_rl.environment.env",
        "SumoEnvironment",
        (Maker("env", ("single_agent", True)),),
    ),
    (
        "shimmy shimmy.openai_gym_compatibility",
        "GymV21CompatibilityV0 GymV26CompatibilityV0",
        _ENV,
    ),
    ("shimmy shimmy.dm_control_compatibility", "DmControlCompatibilityV0", _ENV),
    ("mo_gymnasium mo_gymnasium.utils", "make", _ENV),
    # Not `retro`: gym-retro, whose `step` returns four values, is imported by that name too.
    ("stable_retro", "make RetroEnv", _ENV),
)
"""Modules, the names that each of them exports, and what those yield."""

_MAKERS: Mapping[str, tuple[Maker, ...]] = {
    f"{module}.{name}": makers
    for modules, names, makers in _ROWS
    for module in modules.split()
    for name in names.split()
}

PACKAGES = frozenset(name.partition(".")[0] for name in _MAKERS)


def maker(dotted: str) -> tuple[Maker, ...]:
    """The first row whose condition holds decides; if none does, the result is unknown."""
    return _MAKERS.get(dotted, ())
