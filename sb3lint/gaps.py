"""The calls of a file that the analysis did not understand, and the cause of each."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis import beliefs
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Array,
    Env,
    External,
    Policy,
    Unknown,
    Value,
    VecEnv,
    VectorEnv,
    options,
)
from sb3lint.findings import Span
from sb3lint.knowledge.bystanders import is_bystander
from sb3lint.project.workspace import Project
from sb3lint.rules.wording import kind_of, place
from sb3lint.sources.document import Document
from sb3lint.sources.stack import collector_paused, run_deep
from sb3lint.sources.walk import walk

METHODS = (*beliefs.DRIVING, "learn")


class Cause(Enum):
    PARAMETER = auto()
    OUTSIDE = auto()
    UNKNOWN = auto()
    PROTOCOL = auto()
    VERSION = auto()
    UNREACHED = auto()
    UNREADABLE = auto()
    BOUND = auto()


class Gap(NamedTuple):
    path: str
    span: Span
    cause: Cause
    detail: str
    maker: str | None = None
    """The outside function that returned the receiver: a `factories` setting can name it."""


class Survey(NamedTuple):
    gaps: list[Gap]
    understood: int
    by_callers: int
    """Of the calls that are understood, those whose receiver only other files know."""


def survey(document: Document, project: Project) -> Survey:
    with collector_paused():
        return run_deep(_survey, document, project)


def _survey(document: Document, project: Project) -> Survey:
    path, calls = str(document.path), dict(_calls(document))
    analysis = Analysis(document, project, watched=list(calls.values()))
    gaps = [Gap(path, span, Cause.UNREADABLE, why) for span, why in document.problems]
    gaps += [Gap(path, document.span(at.node), Cause.BOUND, what) for at, what in analysis.bounds]
    understood = by_callers = 0
    for call, receiver in calls.items():
        values = [each for value in analysis.values[receiver] for each in options(value)]
        knowing = [analysis] if any(map(_is_known, values)) else _callers_knowing(analysis, call)
        gap = (
            _in_result(analysis, knowing, call) if knowing else _in_receiver(analysis, call, values)
        )
        if gap is None:
            understood += 1
            by_callers += knowing[0] is not analysis
        else:
            code = f"`{' '.join(document.text(document.span(call.func)).split())}`"
            detail = f"{code}: {gap.detail}" if gap.detail else code
            gaps.append(Gap(path, document.span(call), gap.cause, detail, gap.maker))
    return Survey(sorted(gaps, key=lambda gap: gap.span.start), understood, by_callers)


class _Why(NamedTuple):
    cause: Cause
    detail: str = ""
    maker: str | None = None


def _calls(document: Document) -> Iterator[tuple[cst.Call, cst.CSTNode]]:
    """Each with its receiver."""
    for tree in filter(None, (cell.tree for cell in document.cells)):
        for node in walk(tree):
            if (
                isinstance(node, cst.Call)
                and isinstance(node.func, cst.Attribute)
                and node.func.attr.value in METHODS
                and beliefs.could_drive(node)
            ):
                yield node, node.func.value


def _drives_an_env(call: cst.Call) -> bool:
    return isinstance(call.func, cst.Attribute) and call.func.attr.value in ("step", "reset")


def _callers_knowing(analysis: Analysis, call: cst.Call) -> list[Analysis]:
    users = analysis.users(analysis.document)
    return [each for each in users if any(map(_is_known, each.values_at(call.func)))]


def _is_known(value: Value) -> bool:
    if isinstance(value, External) and value.symbol is None:
        return is_bystander(value.name)
    return isinstance(value, Array | Policy) or beliefs.is_known(value)


def _in_receiver(analysis: Analysis, call: cst.Call, receivers: list[Value]) -> _Why:
    for value in receivers:
        if isinstance(value, External):
            return _Why(Cause.OUTSIDE, f"`{value.name}` is outside the project")
        if isinstance(value, Unknown):
            why, origin = value.why or "is computed at run time", value.origin
            detail = f"{why} ({place(analysis, origin)})" if origin else why
            if value.maker is not None:
                # A factory is declared only for envs, and `pickle.load` returns anything.
                is_factory = _drives_an_env(call) and not is_bystander(value.maker)
                return _Why(Cause.OUTSIDE, detail, value.maker if is_factory else None)
            is_given = origin and isinstance(origin.document.parent(origin.node), cst.Param)
            return _Why(Cause.PARAMETER if is_given else Cause.UNKNOWN, detail)
    return (
        _Why(Cause.UNKNOWN, "is only ever seen as `None`") if receivers else _Why(Cause.UNREACHED)
    )


def _in_result(analysis: Analysis, knowing: list[Analysis], call: cst.Call) -> _Why | None:
    """The receiver is an env, but what this method of it returns is not known, or assumed."""
    envs = [value for each in knowing for value in each.values_at(call.func)]
    if not all(isinstance(each, Env | VecEnv | VectorEnv | Unknown) for each in envs):
        return None
    env = next((each for each in envs if not isinstance(each, Unknown)), None)
    if env is None or env.origin is None or not _drives_an_env(call):
        return None
    detail = f"{kind_of(env)} ({place(analysis, env.origin)})"
    results = [value for each in knowing for value in each.values_at(call)]
    if results and all(isinstance(each, Unknown) for each in results):
        return _Why(Cause.PROTOCOL, detail)
    is_gyms = isinstance(env, Env) and env.package == "gym" and not any(e.cls for e in env.layers)
    gym = analysis.versions.gym
    if is_gyms and gym.oldest is not None and gym.oldest < (0, 26) <= gym.version:
        return _Why(Cause.VERSION, detail)
    return None
