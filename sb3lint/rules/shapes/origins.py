"""Where a model came from: the code that made or saved it, or the file that holds it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis import archived, saved, syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Event, Learn, Load, Meeting, ModelUse, Save, Setup
from sb3lint.analysis.libraries import spaces, wrapped_spaces
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.syntax.nodes import targets_of
from sb3lint.analysis.values import HOLE, Entries, Entry, Model, Unknown, Value, VecEnv, is_absent
from sb3lint.doubts import Doubt, Doubts, doubt_if
from sb3lint.knowledge.loading import WRITERS
from sb3lint.rules.shapes.subjects import likeness
from sb3lint.rules.wording import place

_UNKNOWN = Unknown("is not known")


class Origin(NamedTuple):
    where: str
    """It follows "the model", as in "the model in ppo.zip"."""
    site: Site | None = None
    algorithm: str | None = None
    observation_space: Value = _UNKNOWN
    action_space: Value = _UNKNOWN
    env: Value | None = None


def of_model(analysis: Analysis, model: Model) -> list[Origin]:
    """Each that it may have. There are none if that is not known."""
    if model.path is None:
        return list(_set_ups(analysis, analysis, model, "made at", model.origin))
    load = next((each for each in analysis.events(Load) if each.model is model), None)
    entry = model.arguments.keywords.get("path") if model.arguments else None
    return of_file(analysis, load, model.path, entry) if load else []


def of_file(analysis: Analysis, load: Event, path: str, entry: Entry | None) -> list[Origin]:
    key = (of_file, load)
    if key not in analysis.notes:
        analysis.notes[key] = _of_file(analysis, load, path, entry)
    found: list[Origin] = analysis.notes[key]
    return found


def _of_file(analysis: Analysis, load: Event, path: str, entry: Entry | None) -> list[Origin]:
    earlier = {*analysis.before(load, Save), *analysis.before(load, Learn)}
    own = [(to, run) for to, run in saved.written(analysis) if saved.may_be_same(to, path)]
    if anew := [(to, run) for to, run in own if run in earlier]:
        is_sure = any(_is_same(to, path) or _is_same_argument(run, entry) for to, run in anew)
        return [each for _, run in anew if is_sure for each in _saved(analysis, analysis, run)]
    if found := archived.files(analysis, path):
        return [
            Origin(
                f"in {os.path.relpath(each.path, analysis.project.root).replace(os.sep, '/')}",
                None,
                archived.algorithm(each),
                *(archived.space(each, name) for name in spaces.NAMES),
            )
            for each in found
        ]
    words = re.findall(r"[A-Za-z]\w*", path.rpartition("/")[2].removesuffix(".zip"))
    if HOLE in path or not words:
        return []
    writers = [
        (other, to, run)
        for other in (analysis, *(analysis.elsewhere(max(words, key=len), ".save(") or ()))
        for to, run in saved.written(other)
        if saved.may_be_same(to, path) and not run.site.context.speculative
    ]
    is_sure = any(_is_same(to, path) for _, to, _ in writers)
    return [each for other, _, run in writers if is_sure for each in _saved(analysis, other, run)]


def _is_same(one: str, other: str) -> bool:
    paths = {os.path.normpath(each.removesuffix(".zip")) for each in (one, other)}
    return HOLE not in one and len(paths) == 1


def _is_same_argument(run: ModelUse, loaded: Entry | None) -> bool:
    """The same value; or the same expression, of variables that are assigned only once."""
    written = next(iter(run.arguments.positional), None) if isinstance(run, Save) else None
    if written is None or loaded is None or written.site.frame is not loaded.site.frame:
        return False
    one, other = (getattr(each.site.node, "value", None) for each in (written, loaded))
    if written.value is loaded.value:
        return True
    if not (isinstance(one, cst.CSTNode) and other and one.deep_equals(other)):
        return False
    document, function = written.site.document, written.site.frame.function
    nodes = syntax.nodes_of(document, function.node if function else None)
    assigned = [syntax.dotted(target) for node in nodes for target in targets_of(node)]
    used = syntax.names(document, one)
    is_pure = used.attributes <= {"getcwd", "join", "path"}
    return (
        is_pure
        and not written.site.context.passes
        and all(assigned.count(n) <= 1 for n in used.reads)
    )


def _saved(analysis: Analysis, writer: Analysis, run: ModelUse) -> list[Origin]:
    key = (_saved, run)
    if key not in analysis.notes:
        analysis.notes[key] = list(_set_ups(analysis, writer, run.model, "saved at", run.site))
    return analysis.notes[key] or [Origin("")]


def _set_ups(
    analysis: Analysis, maker: Analysis, model: Model, verb: str, site: Site
) -> Iterator[Origin]:
    where = f"{verb} {place(analysis, site)}"
    is_stock = model.cls is None and not model.presumed and is_sb3(model)
    name = model.class_name if is_stock and model.class_name in WRITERS else None
    is_plain = is_stock and not is_altered(model)
    events: list[Setup | Meeting] = [*maker.events(Setup), *maker.events(Meeting)]
    for event in events:
        if event.model is model and (isinstance(event, Setup) or event.how == "load"):
            if not (is_plain and is_uniform(event.env)):
                yield Origin(where, site, name)
                continue
            seen = wrapped_spaces.as_models_see(event.observation_space)
            yield Origin(where, site, name, seen, event.action_space, event.env)


def is_sb3(model: Model) -> bool:
    return model.symbol is not None and model.symbol.package in ("sb3_contrib", "stable_baselines3")


def is_altered(model: Model) -> bool:
    return model.has_unknown_past or not model.slots.keys().isdisjoint({"policy", *spaces.NAMES})


def doubts(analysis: Analysis, event: Event, model: Model) -> Doubts:
    """Where a setting chooses among ways to load one path, whoever changes it changes the path."""
    loads = [each.site for each in analysis.events(Load) if each.model.path == model.path]
    is_one_of_several = bool(model.origin.context.controls) and len({e.node for e in loads}) > 1
    is_off = Doubt.SWITCHED_OFF in event.site.context.doubts | model.origin.context.doubts
    return doubt_if(model.loaded and (is_off or is_one_of_several), Doubt.UNRELATED_TESTS)


def replaces(model: Model, name: str) -> bool:
    """Whether `load` may be told to take something else for this attribute than the file's."""
    given = model.arguments
    if given is None or not model.loaded:
        return False
    custom = given.get("custom_objects") or given.at(1)
    is_spared = isinstance(custom, Entries) and not custom.open and custom.get(name) is None
    return given.open or name in given.keywords or not (is_spared or is_absent(custom))


def is_uniform(env: Value | None) -> bool:
    """The spaces of a VecEnv are read off its first env, which must then stand for all."""
    return not isinstance(env, VecEnv) or len(set(map(likeness, env.core.members))) <= 1
