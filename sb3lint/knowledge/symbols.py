"""The classes and functions of the RL libraries, under every name that imports them.

The rows describe the newest releases, plus the wrappers that older gym and Gymnasium had.
`history` says whether a project's own version has a name.
"""

from __future__ import annotations

from functools import cache

from sb3lint.knowledge.generated import tables, words
from sb3lint.knowledge.schema import Symbol

_PACKAGES = tables("modules")["packages"]

LIBRARIES = frozenset(
    {"gym", "gymnasium", "sb3_contrib", "sbx", "stable_baselines", "stable_baselines3"}
)

MODULES: frozenset[str] = frozenset(" ".join(_PACKAGES.values()).split())

_DISTINCTIVE_FUNCTIONS = frozenset(
    (
        *("make_vec_env", "make_atari_env", "evaluate_policy", "check_env", "set_random_seed"),
        *("unwrap_vec_normalize", "unwrap_vec_wrapper", "sync_envs_normalization"),
        *("is_vecenv_wrapped", "get_action_masks"),
    )
)
_DISTINCTIVE_CLASSES = frozenset(("NormalActionNoise", "OrnsteinUhlenbeckActionNoise"))
_SB2_POLICIES = {
    **dict.fromkeys(
        ("MlpLstmPolicy", "MlpLnLstmPolicy", "CnnLstmPolicy", "CnnLnLstmPolicy"), "common"
    ),
    **dict.fromkeys(("LnMlpPolicy", "LnCnnPolicy"), "deepq"),
}
# Hand-written agents define these as often as SB3 users import them.
_COMMONPLACE = frozenset(
    ("Actor", "Critic", "QNetwork", "BasePolicy", "BaseBuffer", "ReplayBuffer", "RolloutBuffer")
)


def lookup(dotted: str) -> Symbol | None:
    module, _, name = dotted.rpartition(".")
    if module not in MODULES:
        return None
    key = tables(module.partition(".")[0])["exports"].get(module, {}).get(name)
    return by_key(key) if key else None


@cache
def by_key(key: str) -> Symbol | None:
    package = key.partition(".")[0]
    row = tables(package)["symbols"].get(key) if package in _PACKAGES else None
    if row is None:
        return None
    bases = words(row, "bases")
    inherited = (base.attributes for base in map(by_key, bases) if base)
    return Symbol(
        key=key,
        role=row["role"],
        module=row["module"],
        bases=bases,
        parameters=words(row, "parameters"),
        keyword_only=words(row, "keyword_only"),
        required=words(row, "required"),
        open_keywords=row.get("open_keywords", False),
        attributes=frozenset(words(row, "attributes")).union(*inherited),
    )


def bare_name(name: str) -> Symbol | None:
    """What a fragment pasted without its imports means by `name`."""
    if name in _SB2_POLICIES:
        return lookup(f"stable_baselines.{_SB2_POLICIES[name]}.policies.{name}")
    symbol = by_key(f"stable_baselines3.{name}") or by_key(f"sb3_contrib.{name}")
    if symbol is None or name in _COMMONPLACE:
        return None
    if symbol.role == "function":
        return symbol if name in _DISTINCTIVE_FUNCTIONS else None
    return symbol if symbol.role != "class" or name in _DISTINCTIVE_CLASSES else None
