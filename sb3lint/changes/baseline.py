"""A file of accepted findings, so that only new ones fail a run."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from sb3lint.changes import matching
from sb3lint.errors import UsageError
from sb3lint.findings import Finding
from sb3lint.reports.identity import Identity, identify
from sb3lint.reports.text import visible
from sb3lint.sources.document import Document
from sb3lint.sources.writing import WriteError, replace_file

_VERSION = 1
_TEXT_FIELDS = ("path", "code", "scope", "source")
_MAX_COUNT = 100_000


@dataclass(frozen=True, order=True)
class _Entry:
    path: str  # from the baseline's folder, with forward slashes
    identity: Identity

    @property
    def key(self) -> matching.Key:
        identity = self.identity
        return matching.key(self.path, identity.code, identity.tokens, identity.scope)

    def describe(self) -> str:
        scope = f" in {self.identity.scope}" if self.identity.scope else ""
        source = f": {self.identity.source}" if self.identity.source else ""
        return visible(f"{self.path}: {self.identity.code}{scope}{source}")


@dataclass(frozen=True)
class Baseline:
    folder: Path
    entries: tuple[_Entry, ...]

    def partition(
        self,
        findings: Sequence[Finding],
        document: Callable[[str], Document | None],
        checked: Collection[Path],
        selected: Callable[[Path], frozenset[str]],
    ) -> tuple[list[Finding], list[str]]:
        """The findings that are not in the baseline, and a line for each obsolete entry.

        An entry is obsolete if its file is gone, or was checked for its rule without finding it.
        """
        new, gone = self.unmatched(findings, document)
        files = {_name(self.folder, path): path for path in checked}
        obsolete = [
            entry.describe()
            for entry in (self.entries[index] for index in gone)
            if (
                entry.identity.code in selected(files[entry.path])
                if entry.path in files
                else not os.path.exists(self.folder / entry.path)
            )
        ]
        return [findings[index] for index in new], obsolete

    def unmatched(
        self, findings: Sequence[Finding], document: Callable[[str], Document | None]
    ) -> tuple[list[int], list[int]]:
        """The indexes of the findings, and of the entries, that are left once pairs are made."""
        return matching.unmatched_findings(
            findings,
            lambda finding: _entry(self.folder, finding, document).key,
            [entry.key for entry in self.entries],
        )

    def relocated(
        self, findings: Sequence[Finding], document: Callable[[str], Document | None]
    ) -> Baseline:
        """With an entry at its own place for each of the findings that it knows by another."""
        keys = [_entry(self.folder, finding, document).key for finding in findings]
        absent, _ = matching.unmatched(keys, [entry.key for entry in self.entries])
        moved = sorted(set(absent).difference(self.unmatched(findings, document)[0]))
        added = (_entry(self.folder, findings[index], document) for index in moved)
        return Baseline(self.folder, (*self.entries, *added))


def load(path: Path) -> Baseline:
    data = _read(path)
    if data is None:
        raise UsageError(f"baseline {path} does not exist: create it with --write-baseline")
    return Baseline(path.parent.resolve(), _parse(path, data))


def write(
    path: Path,
    findings: Sequence[Finding],
    document: Callable[[str], Document | None],
    checked: Collection[Path],
    unsure: Sequence[Finding] = (),
) -> int:
    """Record the findings, and return how many the file now holds.

    It keeps the entries of files that were not checked, and those that match an `unsure` finding.
    """
    folder, old = path.parent.resolve(), _read(path)
    files = {_name(folder, file) for file in checked}
    before = Baseline(folder, _parse(path, old) if old else ())
    everything = [*findings, *unsure]
    new = set(before.unmatched(everything, document)[0])
    kept = [each for n, each in enumerate(everything) if n < len(findings) or n not in new]
    entries = Counter(_entry(folder, finding, document) for finding in kept)
    entries.update(
        entry
        for entry in before.entries
        if entry.path not in files and os.path.exists(folder / entry.path)
    )
    rows = [
        {"path": entry.path, **vars(entry.identity), "count": count}
        for entry, count in sorted(entries.items())
    ]
    data = (json.dumps({"version": _VERSION, "findings": rows}, indent=2) + "\n").encode()
    try:
        if old is None:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        elif data != old:
            replace_file(path, old, data)
    except OSError as error:
        raise UsageError(f"cannot write baseline {path}: {error.strerror}") from error
    except WriteError as error:
        raise UsageError(f"cannot write the baseline: {error}") from error
    return entries.total()


def _entry(folder: Path, finding: Finding, document: Callable[[str], Document | None]) -> _Entry:
    return _Entry(_name(folder, Path(finding.path)), identify(finding, document))


def _name(folder: Path, file: Path) -> str:
    real = file.parent.resolve() / file.name
    try:
        return Path(os.path.relpath(real, folder)).as_posix()
    except ValueError:  # on another Windows drive
        return real.as_posix()


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(f"cannot read baseline {path}: {error.strerror}") from error


def _parse(path: Path, data: bytes) -> tuple[_Entry, ...]:
    def damaged(cause: str) -> UsageError:
        advice = "restore it, or delete it and run --write-baseline"
        return UsageError(f"baseline {path} is damaged ({cause}): {advice}")

    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        conflict = b"\n<<<<<<< " in b"\n" + data
        raise damaged("unresolved merge conflict" if conflict else f"not JSON: {error}") from error
    if not isinstance(content, dict) or type(content.get("version")) is not int:
        raise damaged('it has no "version" number')
    if content["version"] != _VERSION:
        raise UsageError(
            f"baseline {path} has format version {content['version']}, and this sb3lint reads "
            f"version {_VERSION}: upgrade sb3lint, or delete the file and run --write-baseline"
        )
    if not isinstance(content.get("findings"), list):
        raise damaged('it has no "findings" list')
    entries: list[_Entry] = []
    for number, row in enumerate(content["findings"], 1):
        for field in _TEXT_FIELDS:
            if not isinstance(row, dict) or not isinstance(row.get(field), str):
                raise damaged(f'entry {number} has no "{field}" string')
        if type(row.get("count")) is not int or not 0 < row["count"] <= _MAX_COUNT:
            raise damaged(f'entry {number} has no valid "count"')
        identity = Identity(row["code"], row["scope"], row["source"])
        entries += [_Entry(row["path"], identity)] * row["count"]
    return tuple(entries)
