"""What the files of one run share, and each checked file's view of it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from sb3lint.project import environments, inputs, modules
from sb3lint.project.archives import Archives, SavedModel
from sb3lint.project.disk import Disk, digest_of_text
from sb3lint.project.environments import Environment
from sb3lint.project.imports import imported_names, imports_package
from sb3lint.project.index import Index
from sb3lint.project.inputs import Inputs, Question
from sb3lint.project.installed import installed_versions
from sb3lint.project.manifests import Manifests, list_manifests
from sb3lint.project.packages import Packages
from sb3lint.project.roots import Roots, ancestors
from sb3lint.project.saved_models import SavedModels
from sb3lint.project.settings import Settings
from sb3lint.project.shelf import Shelf
from sb3lint.sources.discovery import Searched
from sb3lint.sources.document import Document

if TYPE_CHECKING:
    from sb3lint.project.versions import Versions

_MAX_KEPT_INDEXES = 4
_INSTALL = re.compile(r"[!%]pip3? +install +([^\n\\#]*)")


class Workspace:
    """Shared by the files of one run in one process.

    `overlay` replaces what is on disk (None deletes); an `isolated` workspace sees nothing else.
    """

    def __init__(
        self, overlay: Mapping[Path, bytes | None] | None = None, *, isolated: bool = False
    ) -> None:
        self.disk = Disk(overlay or {}, isolated=isolated)
        self.searched = Searched()
        self.roots = Roots(self.disk)
        self.manifests = Manifests(self.disk)
        self.archives = Archives(self.disk)
        self.models = SavedModels(self.disk, self.archives)
        self._environments: dict[tuple[str, str], Environment | None] = {}
        self._packages: dict[tuple[str, ...], Packages] = {}
        self._indexes: dict[str, Index] = {}
        self._shelf = Shelf()

    def project(self, document: Document, settings: Settings) -> Project:
        """A document that `load` did not give stands in for its file, and shares no analysis."""
        path = os.path.abspath(document.path)
        if self._shelf.documents.get(path, (None,))[0] is document:
            return Project(self, document, settings, {}, self._shelf)
        return Project(self, document, settings, {path: document}, Shelf())

    def make_room(self, path: str) -> None:
        """Call it between files: documents from before may not be mixed with later ones."""
        self._shelf.make_room(self.roots.of(os.path.dirname(path)))

    def load(self, path: str) -> tuple[Document, str]:
        """The document at `path` and its digest. Raises `OSError`."""
        kept = self._shelf.documents
        if path not in kept:
            kept[path] = (Document(Path(path), self.disk.load(path)), self.disk.digest(path))
        return kept[path]

    def inherit(self, earlier: Workspace) -> None:
        self._shelf.inherit(earlier._shelf, self.disk.digest)

    def document(self, path: str) -> Document | None:
        """None if it cannot be read."""
        try:
            return self.load(path)[0]
        except (OSError, ValueError):
            return None

    def index(self, root: str) -> Index:
        index = self._indexes.pop(root, None)
        if index is None:
            index = Index(self.disk, root, self.searched, marked=self.roots.is_marked(root))
            if len(self._indexes) >= _MAX_KEPT_INDEXES:
                del self._indexes[next(iter(self._indexes))]
        self._indexes[root] = index
        return index

    def environment(self, folder: str, given: str) -> Environment | None:
        """That of the files in `folder`."""
        if (folder, given) not in self._environments:
            root, found = self.roots.of(folder), None
            way = ancestors(folder, root)
            start = next((f for f in way if self.disk.listing(f).keys() & {".venv", "venv"}), root)
            if start != folder and self.roots.of(start) == root:
                found = self.environment(start, given)
            elif given or not self.disk.isolated:
                found = environments.find(given, start, root)
            self._environments[folder, given] = found
        return self._environments[folder, given]

    def packages(self, environment: Environment | None) -> Packages | None:
        if environment is None:
            return None
        folders = environment.folders
        return self._packages.setdefault(folders, Packages(self.disk, folders))

    def confirm(self, question: Question, answer: str) -> str | None:
        """Ask a recorded question again: the answer to keep, or None if it has changed."""
        kind, subject = question[:2]
        if kind == inputs.MENTIONS:
            index = self.index(subject)
            files, _, state = answer.partition(" ")
            if state == index.state:
                return answer
            current = _mentions_answer(index, question[2:])
            return current if current.startswith(f"{files} ") else None
        if kind == inputs.USERS:
            index = self.index(subject)
            files, _, state = answer.partition(" ")
            if state == index.state_with_ignored:
                return answer
            current = _users_answer(index, question[2])
            return current if current.startswith(f"{files} ") else None
        if kind == inputs.MODULE:
            current = modules.module_kind(self.disk, subject)
        elif kind == inputs.CONTENT:
            current = self.disk.digest(subject)
        elif kind == inputs.STATUS:
            current = self.disk.status(subject)
        elif kind == inputs.MODELS:
            current = self.models.state(subject)
        elif kind == inputs.ENVIRONMENT:
            current = repr(self.environment(subject, question[2]))
        elif kind == inputs.MANIFESTS:
            current = "\0".join(list_manifests(self.disk, subject))
        elif kind == inputs.INSTALLED:
            current = installed_versions().get(subject, "")
        else:
            current = self.roots.of(subject)
        return answer if current == answer else None


class Project:
    """One checked file's view of the world. Every read and look-up is recorded in `inputs`."""

    def __init__(
        self,
        workspace: Workspace,
        document: Document,
        settings: Settings,
        stand_ins: Mapping[str, Document],
        shelf: Shelf,
    ) -> None:
        self.settings = settings
        self.inputs = recorded = Inputs(workspace.disk)
        self.shelf = shelf
        """What was worked out under this view of the files, by whoever asked first."""
        self._workspace = workspace
        self._checked = document
        self._path = os.path.abspath(document.path)
        self._folder = os.path.dirname(self._path)
        self._root = recorded.note((inputs.ROOT, self._folder), workspace.roots.of(self._folder))
        self.root = Path(self._root)
        self._stand_ins = stand_ins
        self._documents: dict[str, Document | None] = {**stand_ins, self._path: document}
        self._found: dict[tuple[str, Path, int, tuple[Path, ...]], Path | None] = {}

    @cached_property
    def versions(self) -> Versions:
        return self.resolve_versions(with_traces=True)

    def resolve_versions(self, *, with_traces: bool) -> Versions:
        from sb3lint.project.declared import Declared
        from sb3lint.project.evidence import Evidence
        from sb3lint.project.versions import resolve_versions

        workspace, root, environment = self._workspace, self._root, self.environment
        folders = list(ancestors(self._folder, root))
        sources = workspace.manifests.sources(self._checked, folders, root, self.inputs)
        declared = Declared(chain.from_iterable(sources), environment and environment.python)
        models = workspace.models.near(folders, root, self.inputs)
        evidence = Evidence(
            self._checked,
            self.root,
            environment,
            models,
            self._installed,
            lambda: self.gyms,
            self._imports,
        )
        if not with_traces:
            evidence.traces = []
        return resolve_versions(self.settings, declared, evidence)

    @cached_property
    def environment(self) -> Environment | None:
        given = str(self.settings.python or "")
        environment = self._workspace.environment(self._folder, given)
        self.inputs.note((inputs.ENVIRONMENT, self._folder, given), repr(environment))
        return environment

    @property
    def packages(self) -> Packages | None:
        return self._workspace.packages(self.environment)

    @cached_property
    def gyms(self) -> set[str]:
        """Which of `gym` and `gymnasium` the file imports; if neither, the rest of the project."""
        names = {name.partition(".")[0] for name in imported_names(self._checked.code)}
        both = {"gym", "gymnasium"}
        return names & both or {name for name in both if any(self.documents_importing(name))}

    def document(self, path: Path) -> Document | None:
        """The same object for one path while this project lives; None if it cannot be read."""
        key = os.path.abspath(path)
        if key not in self._documents:
            try:
                self._documents[key], digest = self._workspace.load(key)
            except (OSError, ValueError):
                self._documents[key], digest = None, ""
            self.inputs.note((inputs.CONTENT, key), digest)
        return self._documents[key]

    def saved_model(self, path: Path) -> SavedModel | None:
        """What the zip at `path` records; None if it is absent, damaged or no model of SB3's."""
        return self._workspace.archives.read(os.path.abspath(path), self.inputs)

    def find_module(
        self, name: str, importer: Path, level: int = 0, extra: tuple[Path, ...] = ()
    ) -> Path | None:
        """A `.py` file, a package's `__init__.py` or a namespace package's folder, in the project.

        `extra` holds what was added to `sys.path`.
        """
        key = (name, importer, level, extra)
        if key not in self._found:
            self._found[key] = self._find_module(name, importer, level, extra)
        return self._found[key]

    def files_mentioning(self, *words: str) -> tuple[Path, ...]:
        """The project's other scripts and notebooks whose code contains all the words, sorted."""
        index = self._workspace.index(self._root)
        self.inputs.note((inputs.MENTIONS, self._root, *words), _mentions_answer(index, words))
        return tuple(Path(path) for path in index.mentioning(words) if path != self._path)

    def documents_mentioning(self, *words: str) -> Iterator[Document]:
        """Candidates only: the words may stand in a comment."""
        return filter(None, map(self.document, self.files_mentioning(*words)))

    def documents_importing(self, package: str, *words: str) -> Iterator[Document]:
        """The other files that import a library, among those that mention the words."""
        for document in self.documents_mentioning(package, *words):
            if imports_package(document.code, package):
                yield document

    def users_of(self, path: Path) -> tuple[Path, ...] | None:
        """Every file that imports this one, directly or not; None if the project is too large."""
        index, key = self._workspace.index(self._root), os.path.abspath(path)
        self.inputs.note((inputs.USERS, self._root, key), _users_answer(index, key))
        return tuple(map(Path, index.users(key))) if index.is_whole else None

    def for_file(self, document: Document) -> Project:
        """The view from another file. What it reads counts as read by this one."""
        other = Project(self._workspace, document, self.settings, self._stand_ins, self.shelf)
        self.inputs.rest_on(other.inputs)
        return other

    def under(self, versions: Versions) -> Project:
        """The same view, with other versions of the libraries."""
        project = self.for_file(self._checked)
        project.versions = versions
        return project

    def _find_module(
        self, name: str, importer: Path, level: int, extra: tuple[Path, ...]
    ) -> Path | None:
        parts = name.split(".") if name else []
        if not all(part.replace("-", "_").isidentifier() for part in parts) or not (parts or level):
            return None
        folder = os.path.dirname(os.path.abspath(importer))
        if level:
            bases = [modules.relative_base(folder, level)]
        else:
            bases = [os.path.normpath(os.path.join(folder, path)) for path in extra]
            if parts[0].lower() in self._installs:
                # The file installs a release, which wins over a copy elsewhere in the project.
                bases.append(self._folder)
            else:
                bases += modules.search_path(self._root, folder, self._folder)
            if (
                parts[0] == self.root.name
                and self.inputs.module_kind(self._root) == modules.PACKAGE
            ):
                bases.append(os.path.dirname(self._root))
        found = modules.find_module(parts, bases, self._root, self.inputs.module_kind)
        return None if found is None else Path(found)

    @cached_property
    def _installs(self) -> frozenset[str]:
        """The packages that the checked file installs by name, as a notebook or its export does."""
        lines = " ".join(_INSTALL.findall(self._checked.code)).lower().replace("-", "_")
        return frozenset(re.findall(r"""(?:^|[\s"'])(\w+)(?=[\s"'=<>~[]|$)""", lines))

    def _imports(self, package: str) -> bool:
        is_here = imports_package(self._checked.code, package)
        documents = [self._checked] if is_here else self.documents_importing(package)
        found = (self.find_module(package, each.path) for each in documents)
        # A folder of that name without `__init__.py` does not hide an installed package.
        return any(path is None or path.suffix != ".py" for path in found)

    def _installed(self, library: str) -> str:
        return self.inputs.note((inputs.INSTALLED, library), installed_versions().get(library, ""))


def _mentions_answer(index: Index, words: tuple[str, ...]) -> str:
    files = digest_of_text("\0".join(index.mentioning(words)))
    return f"{files} {index.state}"


def _users_answer(index: Index, path: str) -> str:
    files = digest_of_text("\0".join([str(index.is_whole), *index.users(path)]))
    return f"{files} {index.state_with_ignored}"
