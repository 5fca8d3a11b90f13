"""What the analysis says about every file at once, so that a helper is known by its callers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Event
from sb3lint.analysis.run import Analysis, analysis_of
from sb3lint.analysis.values import Value, options
from sb3lint.errors import UsageError
from sb3lint.findings import Span
from sb3lint.migrate.draft import Draft
from sb3lint.project.imports import imported_names
from sb3lint.project.settings import Settings
from sb3lint.project.shelf import Shelf
from sb3lint.project.workspace import Project, Workspace
from sb3lint.sources.document import Document

E = TypeVar("E", bound=Event)
N = TypeVar("N", bound=cst.CSTNode)

_BY_KIND: WeakKeyDictionary[Document, dict[type, list[cst.CSTNode]]] = WeakKeyDictionary()


class View:
    """The draft as a project on disk. All files see the same documents, and so the same nodes."""

    def __init__(self, draft: Draft, extra: Mapping[Path, bytes]) -> None:
        self.draft = draft
        contents = {path: document.data for path, document in draft.documents.items()}
        self.workspace = Workspace({**extra, **contents})
        self._documents = {str(path): document for path, document in draft.documents.items()}
        self._shelf = Shelf()

    def project(self, document: Document, settings: Settings | None = None) -> Project:
        settings = settings or Settings()
        return Project(self.workspace, document, settings, self._documents, self._shelf)

    def is_local(self, document: Document, module: str) -> bool:
        """Whether `import module` finds code of the project, which may be named like a library."""
        found = self.project(document).find_module(module, document.path)
        return found is not None and found.suffix == ".py" and found != document.path

    def users(self, document: Document) -> list[Document]:
        """The files that import this one, directly or not, whether or not they are migrated."""
        project = self.project(document)
        return list(filter(None, map(project.document, project.users_of(document.path) or ())))


class Survey:
    def __init__(self, view: View, settings: Callable[[Document], Settings]) -> None:
        self.view = view
        self.draft = view.draft
        self.analyses: list[Analysis] = []
        self._values: dict[cst.CSTNode, list[Value]] = defaultdict(list)
        for document in self.draft.documents.values():
            project = view.project(document, settings(document))
            try:
                analysis = analysis_of(document, project)
            except UsageError:
                raise
            except Exception as error:
                message = f"Check this file by hand: sb3lint failed on it ({error!r})"
                self.draft.decide(
                    document, Span(next(iter(document.blocks), None), 1, 1, 1, 1), message
                )
                continue
            self.analyses.append(analysis)
            for node, visits in analysis.seen.items():
                self._values[node] += (each for _, value in visits for each in options(value))

    def events(self, kind: type[E]) -> list[E]:
        return [event for analysis in self.analyses for event in analysis.events(kind)]

    def values_at(self, node: cst.CSTNode) -> list[Value]:
        """All that an attribute's owner, a call's result, an argument or an unpacking may be."""
        return self._values.get(node, [])

    def method_calls(self, name: str) -> Iterator[tuple[Document, cst.Call]]:
        """Every `x.name(...)` in the files, whether or not the analysis reached it."""
        for document in self.draft.documents.values():
            for call in nodes(document, cst.Call) if name in document.code else ():
                if method_name(call) == name:
                    yield document, call


def packages(document: Document) -> set[str]:
    """The top-level packages that it imports."""
    return {name.partition(".")[0] for name in imported_names(document.code)}


def nodes(document: Document, kind: type[N], scope: cst.CSTNode | None = None) -> list[N]:
    """The nodes of exactly this class, in source order."""
    if scope is not None:
        return [node for node in syntax.nodes_of(document, scope) if isinstance(node, kind)]
    if document not in _BY_KIND:
        _BY_KIND[document] = defaultdict(list)
        for node in syntax.nodes_of(document, None):
            _BY_KIND[document][type(node)].append(node)
    return cast("list[N]", _BY_KIND[document][kind])


def method_name(node: cst.CSTNode | None) -> str | None:
    func = node.func if isinstance(node, cst.Call) else None
    return func.attr.value if isinstance(func, cst.Attribute) else None


def literal(node: cst.CSTNode | None) -> str | None:
    value = node.evaluated_value if isinstance(node, cst.SimpleString) else None
    return value if isinstance(value, str) else None


def keyword(call: cst.Call, name: str) -> cst.Arg | None:
    return next((each for each in call.args if each.keyword and each.keyword.value == name), None)


def reads(document: Document, name: str, scope: cst.CSTNode | None = None) -> list[cst.Name]:
    """The places where a variable of that name is read."""
    found = nodes(document, cst.Name, scope)
    return [node for node in found if node.value == name and is_read(document, node)]


def is_read(document: Document, node: cst.CSTNode) -> bool:
    """Whether a name, an attribute or an item is read here, and not bound."""
    parent = document.parent(node)
    if isinstance(parent, cst.Attribute):
        around = syntax.ancestors(document, parent)
        in_import = any(isinstance(each, cst.Import | cst.ImportFrom) for each in around)
        return parent.value is node and not in_import
    if isinstance(parent, cst.Arg):
        return parent.value is node
    if isinstance(parent, cst.Param):
        return parent.default is node
    while isinstance(parent, cst.Element | cst.StarredElement | cst.Tuple | cst.List):
        node, parent = parent, document.parent(parent)
    defines = cst.FunctionDef | cst.ClassDef | cst.AsName | cst.ImportAlias | cst.ImportFrom
    return not isinstance(parent, defines) and getattr(parent, "target", None) is not node
