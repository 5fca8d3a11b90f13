"""The libraries' names in code that was pasted without its imports."""

from __future__ import annotations

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.sites import Site
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import External, Value
from sb3lint.doubts import Doubt
from sb3lint.knowledge import symbols

_OTHER_TRAINERS = ("ray", "tianshou", "skrl", "torchrl", "tf_agents", "d3rlpy", "rl_games")
"""They have classes named `PPO` or `Monitor` of their own."""


_PASTED_MODULES = {"gym": "gymnasium", "gymnasium": "gymnasium", "np": "numpy"}


def library_name(m: Machine, name: str, site: Site) -> Value | None:
    module = site.frame.module
    symbol = symbols.bare_name(name)
    if symbol is None and name not in _PASTED_MODULES:
        return None
    used = syntax.names(module.source, None)
    imported = {dotted.partition(".")[0] for _, dotted in used.imports}
    if module.stars or name in used.bound or not imported.isdisjoint(_OTHER_TRAINERS):
        return None
    if name != "np":
        m.doubts |= {Doubt.UNIMPORTED}
    if symbol is not None:
        return External(f"{symbol.module}.{symbol.name}", symbol)
    old_gym = name == "gym" and m.versions.sb3.version < (2,)
    return External("gym" if old_gym else _PASTED_MODULES[name], None)
