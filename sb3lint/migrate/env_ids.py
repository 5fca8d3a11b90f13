"""Env ids that Gymnasium has dropped, wherever they are written.

Every string in the code changes together: an option's default, its choices, the comparisons with
it and the keys of tables. Settings files may be records of old runs, so they are only reported.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.findings import Finding
from sb3lint.knowledge.history import REMOVED_IDS
from sb3lint.migrate.draft import Note
from sb3lint.migrate.successors import LIBRARIES
from sb3lint.migrate.survey import View, literal, nodes, packages
from sb3lint.sources.document import Document
from sb3lint.sources.noqa import suppress as without_noqa
from sb3lint.sources.search import Search

NEWEST_VERSION = "This was replaced by its newest version, which may behave differently"
_SETTINGS = (".yaml", ".yml", ".json", ".toml", ".ini", ".cfg", ".conf", ".gin", ".env", ".sh")
_MAX_SETTINGS_BYTES = 1_000_000
_ID = re.compile(r"(?<![\w/-])[A-Z]\w*-v\d+(?![\w/-]|\.\w)")


def port(
    view: View,
    registered: Collection[str | None],
    folders: Collection[Path],
    is_excluded: Callable[[str], bool],
) -> None:
    draft = view.draft
    imported = set().union(*map(packages, draft.documents.values()))
    if imported.isdisjoint(LIBRARIES):
        return
    kept = set(registered)
    if "gymnasium_robotics" in imported:
        # It registers the old MuJoCo ids again.
        kept |= {name for name, gone in REMOVED_IDS.items() if "gymnasium_robotics" in gone.advice}
    successors = {name: _newest(name) for name in REMOVED_IDS if name not in kept}
    for document in draft.documents.values():
        is_concerned = not successors.keys().isdisjoint(_ID.findall(document.code))
        for text in nodes(document, cst.SimpleString) if is_concerned else ():
            old = literal(text) or ""
            finding = Finding(str(document.path), document.span(text), "SB702", "", "")
            if old not in successors or not without_noqa(document, [finding]):
                continue
            if _stands_beside(document, text, successors[old]):
                draft.tell(document, text, _gone(old, successors[old]))
                continue
            with draft.change(document, text, "env ids and wrappers") as editor:
                editor.replace(text, text.value.replace(old, successors[old]))
                draft.tell(document, text, NEWEST_VERSION)
    for path, line, old in _in_settings(view, folders, is_excluded):
        if old in successors:
            draft.add(Note(path, 0, line, _gone(old, successors[old]), blocking=True))


def _newest(name: str) -> str:
    while (gone := REMOVED_IDS.get(name)) and gone.successor:
        name = gone.successor
    return name


def _gone(old: str, new: str) -> str:
    return f'Gymnasium has no "{old}". Its newest version is "{new}"'


def _stands_beside(document: Document, text: cst.SimpleString, successor: str) -> bool:
    """A table or a list that has both would end up with one of them twice."""
    _, item, table, *_ = syntax.ancestors(document, text)
    if not isinstance(item, cst.Element | cst.DictElement) or _head(item) is not text:
        return False
    return any(literal(_head(each)) == successor for each in getattr(table, "elements", ()))


def _head(item: cst.Element | cst.DictElement) -> cst.BaseExpression:
    return item.key if isinstance(item, cst.DictElement) else item.value


def _in_settings(
    view: View, folders: Collection[Path], is_excluded: Callable[[str], bool]
) -> Iterator[tuple[Path, int, str]]:
    """The first line of each settings file on which each id stands."""
    search = Search(is_excluded, suffixes=_SETTINGS)
    for path in {Path(path) for folder in folders for path in search.files(str(folder))}:
        is_small = path.stat().st_size <= _MAX_SETTINGS_BYTES
        data = view.workspace.disk.read(str(path)) if is_small else None
        first: dict[str, int] = {}
        for number, line in enumerate((data or b"").decode("latin-1").split("\n"), 1):
            for name in _ID.findall(re.split(r"(?:^|\s)#", line)[0]) if "-v" in line else ():
                first.setdefault(name, number)
        yield from ((path, number, name) for name, number in first.items())
