"""What a dotted name of gym, SB2 or an older SB3 is called today."""

from __future__ import annotations

from dataclasses import dataclass

from sb3lint.knowledge import symbols
from sb3lint.knowledge.history import REMOVED_NAMES
from sb3lint.knowledge.sb2 import SB2_NAMES

LIBRARIES = ("gym", "gymnasium", "stable_baselines", "stable_baselines3")

_NO_LAYER_NORM = "SB3's policies have no layer normalization, so the plain policy takes its place"
_NEAREST = {
    "gymnasium.GoalEnv": ("gymnasium.Env", ""),
    "gymnasium.core.GoalEnv": ("gymnasium.Env", ""),
    **{
        name: (SB2_NAMES[name.replace("Ln", "")], _NO_LAYER_NORM)
        for name in SB2_NAMES
        if "Ln" in name
    },
}
_REGISTRY = {
    f"{registry}.{old}": registry + new
    for registry in ("gymnasium.envs.registry", "gymnasium.envs.registration.registry")
    for old, new in (("env_specs", ""), ("all", ".values"))
}
_DRAW_YOURSELF = "Draw with pygame, as Gymnasium's own envs do"
_ONLY_IN_OLD_GYM = {
    "gymnasium.envs.classic_control.rendering": _DRAW_YOURSELF,
    "gymnasium.envs.toy_text.discrete": "Subclass `gymnasium.Env`",
    "gymnasium.envs.robotics": "Those envs are in `gymnasium_robotics`",
    "gymnasium.envs.atari": "The Atari envs are in `ale_py`",
    "gymnasium.utils.seeding.hash_seed": "Use the seed as it is",
    "gymnasium.utils.seeding.create_seed": "Use the seed as it is",
    "gymnasium.spaces.prng": "Call the space's `seed`",
}
_ADVICE = {
    **dict.fromkeys(("ACER", "ACKTR"), "PPO is the nearest"),
    **dict.fromkeys(
        ("GAIL", "ExpertDataset", "generate_expert_traj"), "See the `imitation` package"
    ),
    **dict.fromkeys(
        ("results_plotter", "load_results", "plot_results"),
        "It needs pandas, which only `stable-baselines3[extra]` installs",
    ),
    "HER": "Give `replay_buffer_class=HerReplayBuffer` to an off-policy algorithm",
    **dict.fromkeys(("FeedForwardPolicy", "LstmPolicy"), "Describe the network in `policy_kwargs`"),
}


@dataclass(frozen=True)
class Successor:
    name: str | None
    """None if nothing takes its place."""
    advice: str = ""


def successor(name: str) -> Successor:
    root, dot, rest = name.partition(".")
    if root == "stable_baselines":
        return _of_sb2(name)
    new = f"gymnasium{dot}{rest}" if root == "gym" else name
    if new in _NEAREST:
        return Successor(*_NEAREST[new])
    for prefix, tail in _splits(new):
        if prefix in _REGISTRY:
            return Successor(_REGISTRY[prefix] + tail)
        if prefix in _ONLY_IN_OLD_GYM:
            return Successor(None, _ONLY_IN_OLD_GYM[prefix])
        if removal := REMOVED_NAMES.get(prefix):
            return Successor(removal.successor and removal.successor + tail, removal.advice)
    module = new if root == "gym" and name in symbols.MODULES else new.rpartition(".")[0]
    lost = root == "gym" and "gym" + module.removeprefix("gymnasium") in symbols.MODULES
    return Successor(None) if lost and module and module not in symbols.MODULES else Successor(new)


def _of_sb2(name: str) -> Successor:
    symbol = symbols.lookup(name)
    if name not in SB2_NAMES and symbol is not None:
        name = f"{symbol.module}.{symbol.name}"
    if name in _NEAREST:
        return Successor(*_NEAREST[name])
    for prefix, tail in _splits(name):
        if prefix in SB2_NAMES:
            new = None if tail and prefix in symbols.MODULES else SB2_NAMES[prefix]
            advice = _ADVICE.get(prefix.rpartition(".")[2], "")
            return Successor(new and new + tail, advice)
    return Successor(None)


def _splits(name: str) -> list[tuple[str, str]]:
    """Each start of a dotted name with what follows it, the longest first."""
    ends = [len(name), *(index for index in reversed(range(len(name))) if name[index] == ".")]
    return [(name[:end], name[end:]) for end in ends]
