"""SB403 for the wrappers that take only some observation spaces."""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Wrap
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, Items, Space, is_absent, options
from sb3lint.knowledge.history import CHECKED_SINCE
from sb3lint.rules.base import Report
from sb3lint.rules.versions import offered


def reports(analysis: Analysis) -> Iterator[Report]:
    is_checked = analysis.versions.sb3.version >= CHECKED_SINCE["wrapped spaces"]
    for wrap in analysis.events(Wrap) if is_checked else ():
        judge = _JUDGES[wrap.symbol.name]
        spaces = options(wrap.observation_space)
        problems = [
            judge(each, wrap.arguments) if isinstance(each, Space) and each.facts.kind else None
            for each in spaces
        ]
        if all(problems):
            yield Report(
                wrap.site,
                wrap,
                f"{wrap.symbol.name} {problems[0]}",
                raises="ValueError" if judge is _of_normalizing else "AssertionError",
                evidence=[(spaces[0].origin, "the observation space comes from here")],
                doubts=offered.fork_doubts(analysis, wrap.symbol.key),
            )


def _other_than_box(space: Space) -> str | None:
    parts = (space.children or {}).items()
    kinds = ((key, part.facts.kind) for key, part in parts if isinstance(part, Space))
    return next((f'"{key}" is {kind}' for key, kind in kinds if kind not in ("Box", "")), None)


def _of_normalizing(space: Space, given: Arguments) -> str | None:
    kind, keys = space.facts.kind, given.get("norm_obs_keys")
    if not given.truth("norm_obs", True):
        return None
    if kind == "Box":
        is_given = isinstance(keys, Items)
        return "takes `norm_obs_keys` only for Dict observations" if is_given else None
    if kind != "Dict":
        return f"cannot normalize {kind} observations. Pass `norm_obs=False`"
    part = _other_than_box(space) if is_absent(keys) and not given.open else None
    return part and f"normalizes only Box spaces, and {part}. List the others in `norm_obs_keys`"


def _of_stacking(space: Space, given: Arguments) -> str | None:
    kind = space.facts.kind
    return None if kind in ("Box", "Dict") else f"cannot stack {kind} observations"


def _of_timing(space: Space, given: Arguments) -> str | None:
    inner = (space.children or {}).get("observation") if space.facts.kind == "Dict" else space
    if not isinstance(inner, Space) or not inner.facts.kind:
        return None
    fits = inner.facts.kind == "Box" and (inner.facts.shape is None or len(inner.facts.shape) == 1)
    return None if fits else "needs observations in a Box of one dimension"


_JUDGES = {
    "VecNormalize": _of_normalizing,
    "VecFrameStack": _of_stacking,
    "TimeFeatureWrapper": _of_timing,
}
