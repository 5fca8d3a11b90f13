"""Which training run a loaded model came from, by the paths given to `save` and `load`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from sb3lint.analysis.events import Learn, Load, ModelUse, Save
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    HOLE,
    Callback,
    Const,
    Model,
    Normalization,
    Value,
    is_absent,
    pattern,
)

_SHORTEST_NAME = 3
_DEFAULT_NAMES = ("best_model", "rl_model")


def training_runs(
    analysis: Analysis, model: Model, *hints: str, by_default: bool = False
) -> list[ModelUse]:
    """The `save` and `learn` calls that may have written the model's file.

    Other files are read only if one of them mentions all the `hints`. With `by_default`, the runs
    are those of each file under its default settings, where it has any.
    """
    loaded = _components(model.path or HOLE)
    words = re.findall(r"[A-Za-z]\w*", loaded[-1]) if loaded else []
    if not words:
        return []
    matching = _matching_by_default if by_default else _matching
    found = matching(analysis, loaded)
    if found or not analysis.project.files_mentioning(*hints):
        return found
    name = re.sub(r"_\d*(_steps)?$", "", max(words, key=len))
    named, hinted = analysis.elsewhere(name, ".learn("), analysis.elsewhere(*hints, ".learn(")
    if named is None:
        folder = [part for part in loaded[:-1] if HOLE not in part][-1:]
        named = analysis.elsewhere(name, *folder, ".learn(") or []
    others = dict.fromkeys([*named, *(hinted or ())])
    return [run for other in others for run in matching(other, loaded)]


def _matching(analysis: Analysis, loaded: Sequence[str]) -> list[ModelUse]:
    return [run for path, run in written(analysis) if _same_file(_components(path), loaded)]


def _matching_by_default(analysis: Analysis, loaded: Sequence[str]) -> list[ModelUse]:
    applied = analysis.configured
    runs = _matching(applied, loaded)
    usual = [run for run in runs if not applied.configuration.circumstances(run).departures]
    return usual or runs or _matching(analysis, loaded)


def loads_of_checkpoints(analysis: Analysis, callback: Callback) -> Iterator[Load]:
    """Where the project loads one of the files that this callback writes."""
    path = path_of(callback) or ""
    for other in (analysis, *(analysis.elsewhere("_steps", ".load(") or ())) if path else ():
        for load in other.events(Load):
            loaded = _components(load.model.path or HOLE)
            if loaded and loaded[-1].endswith("_steps") and is_same_file(path, "/".join(loaded)):
                yield load


def written(analysis: Analysis) -> Iterator[tuple[str, ModelUse]]:
    """The paths that models are saved to, by `save` or by a callback during `learn`."""
    for save in analysis.events(Save):
        yield save.path, save
    for learn in analysis.events(Learn):
        for callback in (*learn.callbacks, *learn.nested):
            if path := path_of(callback):
                yield path, learn


def path_of(callback: Value) -> str | None:
    """Where a library's callback saves the model."""
    given = callback.arguments if isinstance(callback, Callback) else None
    if given and not is_absent(folder := given.get("best_model_save_path")):
        return f"{pattern(folder)}/best_model"
    if given and not is_absent(folder := given.get("save_path")):
        prefix = pattern(given.get("name_prefix") or Const("rl_model"))
        return f"{pattern(folder)}/{prefix}_{HOLE}_steps"
    return None


def is_same_file(saved: str, loaded: str) -> bool:
    if saved == loaded:
        return True
    return bool(_components(loaded)) and _same_file(_components(saved), _components(loaded))


def may_be_same(one: str, other: str) -> bool:
    """Whether the last parts of two paths can agree, and so can their folders."""
    pairs = zip(reversed(_components(one)), reversed(_components(other)), strict=False)
    for first, second in pairs:
        if not _alike(first, second) and not (HOLE in first and HOLE in second):
            return False
        if HOLE in first + second:
            break
    return True


def normalization_of(run: ModelUse) -> Normalization | None:
    return run.normalization if isinstance(run, Learn) else run.trained_under


def _components(path: str) -> list[str]:
    return [part for part in path.removesuffix(".zip").split("/") if part not in ("", ".", "..")]


def _alike(one: str, other: str) -> bool:
    def fits(template: str, text: str) -> bool:
        return re.fullmatch(".*".join(map(re.escape, template.split(HOLE))), text) is not None

    return fits(one, other) or fits(other, one)


def _same_file(saved: Sequence[str], loaded: Sequence[str]) -> bool:
    """Their names agree, and so do their folders as far as both are known."""
    if (
        not saved
        or min(len(path[-1].replace(HOLE, "")) for path in (saved, loaded)) < _SHORTEST_NAME
    ):
        return False
    matched = 0
    for one, other in zip(reversed(saved), reversed(loaded), strict=False):
        if HOLE in (one, other):
            break
        if not _alike(one, other):
            return False
        matched += 1
    is_default = loaded[-1].startswith(_DEFAULT_NAMES)
    return matched > 1 or not is_default or list(saved) == list(loaded)
