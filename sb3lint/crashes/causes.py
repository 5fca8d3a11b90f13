"""What explains a crash: a finding in the files that ran, or else the rules with such errors."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sb3lint.crashes import known, symptoms
from sb3lint.crashes.known import Likeness
from sb3lint.crashes.places import Place, locate
from sb3lint.crashes.symptoms import Symptom
from sb3lint.crashes.tracebacks import Crash
from sb3lint.engine import callers
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.tasks import Task, analyse
from sb3lint.findings import Finding
from sb3lint.project.imports import imported_names
from sb3lint.project.workspace import Workspace
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document

_MAX_CAUSES = 3
_MAX_FILES = 40
# A rule that fits this much worse than the best is not worth naming.
_MARGIN = 3.5


@dataclass(frozen=True)
class Cause:
    code: str
    finding: Finding | None = None


@dataclass(frozen=True)
class Explanation:
    crash: Crash
    causes: list[Cause]
    """The likeliest first; none if the error is not known."""
    checked: list[str]
    """The traceback's files that are here."""


class Explainer:
    """`files` lists where to look for a traceback's files, if they are not where it says."""

    def __init__(
        self,
        configuration: Configuration,
        workspace: Workspace,
        files: Callable[[], Sequence[Path]],
    ) -> None:
        self._configuration = configuration
        self._workspace = workspace
        self._files = cache(files)
        self._findings: dict[str, list[Finding]] = {}

    def first_known(self, crashes: Sequence[Crash]) -> Explanation:
        """Of the first error that is known; else of the first."""
        explained = [self._explain(crash) for crash in crashes]
        return next((each for each in explained if each.causes), explained[0])

    def _explain(self, crash: Crash) -> Explanation:
        symptom = symptoms.of(crash)
        alike = known.rules_like(symptom)
        own = [frame for frame in reversed(crash.frames) if frame.module is None]
        located = {f: locate(f, self._workspace, self._files) for f in dict.fromkeys(own)}
        places = [located[frame] for frame in own]
        paths = list(dict.fromkeys(place.path for place in places if place))
        found = [each for path in self._with_imports(paths) for each in self._check(path)]
        if causes := _explaining(found, places, symptom, alike):
            return Explanation(crash, [Cause(each.code, _at_fault(each)) for each in causes], paths)

        telling = {code: each.score for code, each in alike.items() if each.is_telling}
        codes = [code for code in telling if telling[code] >= max(telling.values()) - _MARGIN]
        exact = [code for code in codes if _has_message(code, symptom)]
        codes = exact if exact[:1] == codes[:1] else codes
        if own and places[0] is None:
            # The failing line is a program too, if a short one.
            line = Place(os.path.abspath(os.sep + "<line>"), None, 1)
            found = self._check_alone(Document(Path(line.path), _completed(own[0].code).encode()))
            codes[:0] = [each.code for each in _explaining(found, [line], symptom, alike)]
        codes = [code for code in dict.fromkeys(codes) if RULES[code].default] or codes
        return Explanation(crash, [Cause(code) for code in codes[:_MAX_CAUSES]], paths)

    def _check(self, path: str) -> list[Finding]:
        """With every rule, and whatever `noqa` and the baseline say: it did crash."""
        if path not in self._findings:
            document = self._workspace.document(path)
            task = Task(path, self._configuration.for_file(path).settings, _crashing())
            self._findings[path] = (
                analyse(task, document, self._workspace).findings if document else []
            )
        return self._findings[path]

    def _check_alone(self, document: Document) -> list[Finding]:
        task = Task(str(document.path), self._configuration.overrides, _crashing())
        return analyse(task, document, Workspace(isolated=True)).findings

    def _with_imports(self, paths: list[str]) -> Iterator[str]:
        """An env class that breaks the library's contract has returned by the time that shows."""
        queue = list(paths)
        for path in queue:
            yield path
            if document := self._workspace.document(path):
                project = self._workspace.project(
                    document, self._configuration.for_file(path).settings
                )
                for dotted in sorted(imported_names(document.code)):
                    name, level = dotted.lstrip("."), len(dotted) - len(dotted.lstrip("."))
                    for module in (name, name.rpartition(".")[0]):
                        found = project.find_module(module, document.path, level)
                        is_new = found and found.suffix == ".py" and str(found) not in queue
                        queue += [str(found)] if is_new and len(queue) < _MAX_FILES else []


def _crashing() -> frozenset[str]:
    return frozenset(code for code in RULES if known.symptoms_of(code))


def _completed(code: str) -> str:
    """The first line of a statement, made whole."""
    unclosed = code.count("(") - code.count(")")
    return f"{code} pass" if code.endswith(":") else code + "\n" + ")" * unclosed


def _explaining(
    findings: Sequence[Finding],
    places: Sequence[Place | None],
    symptom: Symptom,
    alike: dict[str, Likeness],
) -> list[Finding]:
    """The best finding of each rule, the best first. `places` begin with the innermost frame."""
    ranked = []
    for finding in findings:
        spots = [(finding.path, finding.span), *((r.path, r.span) for r in finding.related)]
        depths = [n for n, at in enumerate(places) if at and any(at.is_in(*spot) for spot in spots)]
        is_on_line = bool(places and places[0] and places[0].is_in(*spots[0]))
        likeness = alike.get(finding.code)
        if likeness is None:
            fits = 0 in depths and _fails_so(finding.code, symptom)
        elif likeness.is_telling and symptom.raised_in:
            fits = True  # a library may fail long after the mistake was made
        else:
            fits = bool(depths) and (depths[0] == 0 or likeness.is_telling)
        if fits:
            rank = (
                likeness is not None,
                -min(depths, default=len(places)),
                RULES[finding.code].default,
                is_on_line,
                likeness or Likeness(False, 0),
                not finding.doubts,
            )
            ranked.append((rank, finding))
    ranked.sort(key=lambda each: each[0], reverse=True)
    best: dict[str, Finding] = {}
    for rank, finding in ranked:
        if rank[:3] == ranked[0][0][:3]:
            best.setdefault(finding.code, finding)
    return list(best.values())[:_MAX_CAUSES]


def _has_message(code: str, symptom: Symptom) -> bool:
    return any(each.message == symptom.message for each in known.symptoms_of(code))


def _fails_so(code: str, symptom: Symptom) -> bool:
    """The words are new, but the rule's mistake ends in this class of error, in such a place."""
    return any(
        each.error == symptom.error and bool(each.raised_in) == bool(symptom.raised_in)
        for each in known.symptoms_of(code)
    )


def _at_fault(finding: Finding) -> Finding:
    """On the line to change, which may be a helper's."""
    moved = [each for found in callers.caused([finding]).values() for each in found]
    return replace(moved[0] if moved else finding, _twins=())
