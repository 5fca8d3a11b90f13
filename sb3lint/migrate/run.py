"""The stages of a migration. Nothing here writes to disk."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sb3lint.knowledge.history import NEWEST
from sb3lint.migrate import (
    callers,
    env_ids,
    evaluation,
    imports,
    leftovers,
    outsiders,
    resets,
    rule_fixes,
    seeds,
    steps,
)
from sb3lint.migrate.attributes import Attributes
from sb3lint.migrate.draft import Draft, Note
from sb3lint.migrate.envs import Envs
from sb3lint.migrate.era import Era
from sb3lint.migrate.rendering import Rendering, port_metadata_reads
from sb3lint.migrate.requirements import Requirements, review
from sb3lint.migrate.sb2 import Models
from sb3lint.migrate.survey import Survey, View
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document
from sb3lint.sources.stack import run_deep

_MAX_PASSES = 8
_MAY_MATTER = re.compile(r"gym|baselines|\.step\(|\.reset\(")


@dataclass(frozen=True)
class Rewrite:
    before: Document
    after: Document
    changes: Counter[str]
    is_code: bool = True


@dataclass(frozen=True)
class Migration:
    rewrites: Sequence[Rewrite]
    notes: Sequence[Note]
    requirements: Requirements


def migrate(
    documents: Sequence[Document],
    settings: Callable[[Document], Settings],
    folders: Sequence[Path] = (),
    is_excluded: Callable[[str], bool] = lambda _: False,
    *,
    update_pins: bool = False,
) -> Migration:
    """Port these files together. Each of `folders` is a project's root, unless it lies in one."""
    return run_deep(_migrate, documents, settings, folders, is_excluded, update_pins)


def _migrate(
    documents: Sequence[Document],
    settings: Callable[[Document], Settings],
    folders: Sequence[Path],
    is_excluded: Callable[[str], bool],
    update_pins: bool,
) -> Migration:
    draft = Draft(documents)
    markers = _root_markers(folders)
    for document in documents:
        if _MAY_MATTER.search(document.code) or not document.code:
            for span, problem in document.problems:
                draft.decide(document, span, f"Not migrated: {problem}")

    view = View(draft, markers)
    era = Era(view, settings)
    envs = Envs(Survey(view, era.settings), era)
    registered = outsiders.registered_ids(envs.survey)
    _port_protocols(envs)
    draft.commit()
    env_ids.port(View(draft, markers), registered, folders, is_excluded)
    if era.uses_old_library:
        port_metadata_reads(draft, era)
    leftovers.drop(draft)
    draft.commit()
    imports.port(View(draft, markers))
    seeds.port_generators(draft, is_old=era.uses_old_library)
    draft.commit()

    def newest(document: Document) -> Settings:
        sb3, gymnasium = (".".join(map(str, NEWEST[name])) for name in ("sb3", "gymnasium"))
        return replace(settings(document), sb3_version=sb3, gymnasium_version=gymnasium)

    survey = Survey(View(draft, markers), newest)
    attributes = Attributes(survey, era)
    attributes.report_early_reads()
    for _ in range(_MAX_PASSES):
        rule_fixes.propose(survey)
        attributes.port()
        if not draft.commit(will_retry=True):
            break
        survey = Survey(View(draft, markers), newest)
        attributes = Attributes(survey, era)
    rule_fixes.report_remaining(survey)
    attributes.report_remaining()
    outsiders.report_left_out(survey.view, envs)

    requirements = review(survey.view, update=update_pins)
    return Migration(_rewrites(draft, requirements), draft.notes(), requirements)


def _rewrites(draft: Draft, requirements: Requirements) -> list[Rewrite]:
    found = {
        path: Rewrite(draft.originals[path], document, draft.made[path])
        for path, document in draft.documents.items()
        if document.data != draft.originals[path].data
    }
    for path, (before, after) in requirements.files.items():
        original = draft.originals.get(path) or Document(path, before)
        changes = draft.made[path] + Counter(["requirements"])
        found[path] = Rewrite(original, Document(path, after), changes, path in draft.originals)
    return list(found.values())


def _port_protocols(envs: Envs) -> None:
    """All that must be read from the project as it ran, before its imports change."""
    survey = envs.survey
    # Where two edits meet, the one that is proposed first lies inside the other.
    passed_on = resets.passed_on(envs)
    callers.port_resets(envs, passed_on)
    resets.port(envs)
    ported = steps.port(envs)
    callers.port_steps(envs, ported.unpackings, ported.ending)
    callers.report_indirect_calls(envs)
    seeds.port_calls(envs)
    Rendering(envs).port()
    evaluation.port(survey)
    Models(survey).port()
    outsiders.report(envs)


def _root_markers(folders: Sequence[Path]) -> Mapping[Path, bytes]:
    """Many old projects have no file that marks their root, which absolute imports start from."""
    roots = Workspace().roots
    unmarked = (each for each in folders if not roots.is_marked(roots.of(os.fspath(each))))
    return {folder / "setup.cfg": b"" for folder in unmarked}
