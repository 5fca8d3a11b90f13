"""Saying in words what the analysis believes about the values on a line."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import beliefs, syntax
from sb3lint.analysis.libraries import spaces
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    RUNNING,
    TERMINATED,
    TRUNCATED,
    Action,
    Class,
    Const,
    Env,
    Flags,
    Function,
    Info,
    Instance,
    Items,
    Memory,
    Model,
    Observation,
    Prediction,
    ResetPair,
    Space,
    StepResult,
    Unknown,
    Value,
    VecEnv,
    VectorEnv,
    Workers,
    options,
)
from sb3lint.findings import Span
from sb3lint.project.workspace import Project
from sb3lint.rules.shapes import sizes, subjects, tried_networks
from sb3lint.rules.wording import algorithm, kind_of, listed, place
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

_OUTCOME_NAMES = {RUNNING: "running", TERMINATED: "terminated", TRUNCATED: "truncated"}


def line(document: Document, project: Project, cell: int | None, number: int) -> list[str]:
    return list(dict.fromkeys(_described(document, project, cell, number).values()))


def at(document: Document, project: Project, point: Span) -> tuple[Span, str] | None:
    """The innermost expression there. The name of a method stands for its receiver."""
    described = _described(document, project, point.cell, point.line)
    around = [
        (document.span(node), text)
        for node, text in described.items()
        for parent in [document.parent(node)]
        for span in [document.span(parent if parent and _is_driving(parent) else node)]
        if span.start <= point.start <= span.end
    ]
    return min(around, key=lambda each: len(document.text(each[0])), default=None)


def _described(
    document: Document, project: Project, cell: int | None, number: int
) -> dict[cst.CSTNode, str]:
    nodes = _expressions_on(document, cell, number)
    if not nodes:
        return {}
    analysis = Analysis(document, project, watched=nodes)
    found = {node: list(values) for node, values in analysis.values.items()}
    _add_callers(analysis, found)
    _add_shapes(analysis, found)
    driven = {syntax.receiver(node) for node in nodes if _is_driving(node)}
    described = {}
    for node, values in found.items():
        text = " ".join(document.text(document.span(node)).split())
        alternatives = [option for value in values for option in options(value)]
        if node in driven and not alternatives:
            described[node] = f"`{text}`: not reached, as no path that can run leads here"
        elif node in driven or _is_argument_of_interest(node, alternatives):
            meanings = dict.fromkeys(describe(analysis, each) for each in alternatives)
            described[node] = f"`{text}`: " + "; or ".join(meanings)
    return described


def _is_driving(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Attribute) and node.attr.value in (
        *beliefs.DRIVING,
        "envs",
        "learn",
    )


def _is_argument_of_interest(node: cst.CSTNode, values: Sequence[Value]) -> bool:
    return any(
        value.tracked
        or isinstance(value, Space)
        or _has_shape(value)
        or (isinstance(node, cst.Call) and _is_opaque(value))
        for value in values
    )


def _has_shape(value: Value) -> bool:
    return isinstance(value, Unknown) and bool(layout_of(value).dims)


def _is_opaque(value: Value) -> bool:
    return isinstance(value, Unknown) and value.maker is not None


def _expressions_on(document: Document, cell: int | None, number: int) -> list[cst.CSTNode]:
    trees = [each.tree for each in document.cells if each.number == cell and each.tree]
    return [
        node
        for tree in trees
        for node in walk(tree)
        if isinstance(node, cst.Name | cst.Attribute | cst.Call | cst.Subscript)
        and document.span(node).line == number
    ]


def _add_callers(analysis: Analysis, found: dict[cst.CSTNode, list[Value]]) -> None:
    """Where a receiver is a parameter, the files that call the function know more."""
    for node in filter(_is_driving, list(found)):
        owner = syntax.receiver(node)
        visits = analysis.seen.get(node)
        if owner not in found or not visits or any(map(beliefs.is_known, analysis.values_at(node))):
            continue
        callers = analysis.outside_callers(visits[0][0]) or ()
        given = [value for caller in callers for value in caller.values_at(node)]
        if any(map(beliefs.is_known, given)):
            found[owner] = given


def _add_shapes(analysis: Analysis, found: dict[cst.CSTNode, list[Value]]) -> None:
    """Inside an env or a network, a trial run knows more."""
    known = {node: len(values) for node, values in analysis.values.items()}
    subjects.subjects(analysis)
    tried_networks.trials(analysis)
    for node, values in analysis.values.items():
        tried = [each for value in values[known[node] :] for each in options(value)]
        if shaped := [each for each in tried if _has_shape(each) or isinstance(each, Space)]:
            found[node] = shaped


def describe(analysis: Analysis, value: Value) -> str:
    where = f" ({place(analysis, value.origin)})" if value.origin else ""
    if _has_shape(value):
        layout = layout_of(value)
        noun = "a tensor" if layout.form == "tensor" else "an array"
        return f"{noun} of shape {sizes.shape(layout)}" + f", {layout.dtype}" * bool(layout.dtype)
    if isinstance(value, Unknown):
        return f"unknown: {value.why or 'is computed at run time'}{where}"
    if isinstance(value, Instance):
        how = "presumed from" if value.presumed else "made at"
        what = _instance(analysis, value) + _spaces(analysis, value)
        return f"{what}; {how} {place(analysis, value.origin)}"
    return _result(value) + where


def _instance(analysis: Analysis, value: Instance) -> str:
    if isinstance(value, Env):
        size, pair = value.known_protocol
        resets = {True: "(obs, info)", False: "the observation", None: "something unknown"}[pair]
        is_gyms = value.package == "gym" and not any(layer.cls for layer in value.layers)
        assumed = (
            ", assuming gym 0.26" if size and is_gyms and analysis.versions.gym.assumed else ""
        )
        returns = f"step() returns {size or 'an unknown number of'} values, reset() {resets}"
        return f"{kind_of(value)}{_layers(value.layers)}: {returns}{assumed}"
    if isinstance(value, VecEnv):
        count = {None: "an unknown number of envs", 1: "1 env"}.get(
            value.size, f"{value.size} envs"
        )
        return f"a VecEnv{_layers(value.layers)} of {count}"
    if isinstance(value, Model):
        return f"a {'loaded ' * value.loaded}model of {algorithm(value)}"
    if isinstance(value, VectorEnv):
        return kind_of(value)
    return f"an instance of {value.class_name or 'an unknown class'}"


def _spaces(analysis: Analysis, value: Instance) -> str:
    found = (spaces.of(analysis.machine, value, name, value.origin) for name in spaces.NAMES)
    return "".join(
        f"; {title} {sizes.space(space)}"
        for title, space in zip(("observations", "actions"), found, strict=True)
        if isinstance(space, Space)
    )


def _layers(layers: Sequence[Env | VecEnv]) -> str:
    names = [
        f"make({layer.env_id or '?'})"
        if isinstance(layer, Env) and layer.made
        else layer.class_name
        for layer in layers
    ]
    return f" [{' > '.join(filter(None, names))}]" if any(names) else ""


def _result(value: Value) -> str:
    if isinstance(value, StepResult):
        return f"the {value.size} values of step()"
    if isinstance(value, Flags):
        when = listed([_OUTCOME_NAMES[outcome] for outcome in sorted(value.true_when)])
        return f"{'an array of flags' if value.batched else 'a flag'}, true when {when or 'never'}"
    if isinstance(value, Observation):
        return "a batch of observations" if value.axes else "an observation"
    if isinstance(value, Info):
        return "a list of info dicts" if value.batched else "an info dict"
    if isinstance(value, Action):
        return "a batch of actions" if value.batched else "an action"
    if isinstance(value, Space):
        dtype = value.facts.dtype if value.facts.kind == "Box" else None
        name = f"a {sizes.space(value)} space" if value.facts.kind else "a kind of space"
        return name + f" of {dtype}" * bool(dtype)
    if isinstance(value, Const):
        return repr(value.value)
    plain = {
        ResetPair: "the (obs, info) pair of reset()",
        Prediction: "the (action, state) pair of predict()",
        Memory: "a recurrent state",
        Workers: "the envs of a VecEnv",
        Items: "a container",
        Function: "a function",
        Class: "a class",
    }
    return plain.get(type(value), "neither an env nor a model")
