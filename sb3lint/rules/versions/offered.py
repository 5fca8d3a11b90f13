"""What the project's releases of SB3 and Gymnasium offer, and how far the tables can say."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from sb3lint.analysis.run import Analysis
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts, doubt_if
from sb3lint.knowledge import surface
from sb3lint.knowledge.history import NEWEST, RELEASES
from sb3lint.knowledge.sb2 import SB2_NAMES
from sb3lint.knowledge.schema import Version
from sb3lint.project.imports import imported_names
from sb3lint.project.versions import Resolved
from sb3lint.rules.wording import dotted_version

_TITLES = {"sb3": "SB3", "gymnasium": "Gymnasium"}
_SEVERAL_FILES = 3


def _resolved(analysis: Analysis, dotted: str) -> Resolved:
    is_gymnasium = surface.library_of(dotted) == "gymnasium"
    return analysis.versions.gymnasium if is_gymnasium else analysis.versions.sb3


def version(analysis: Analysis, dotted: str) -> Version | None:
    """The release that a name or a key goes by; None if the tables do not reach it."""
    library = surface.library_of(dotted)
    found = _resolved(analysis, dotted).version
    return found if library and RELEASES[library][0] <= found <= NEWEST[library] else None


def absence(analysis: Analysis, dotted: str, releases: surface.Releases) -> str | None:
    """Why the project's release lacks something of `dotted`; "" if every release does.

    None if it is there, or may be.
    """
    now, library = version(analysis, dotted), surface.library_of(dotted)
    if now is None or library is None or now in releases:
        return None
    if not releases:
        return ""
    resolved = _resolved(analysis, dotted)
    if resolved.is_prerelease or now not in RELEASES[library]:
        return None
    if gone := releases.removed_by(now):
        return f"went in {_TITLES[library]} {dotted_version(gone)}"
    added = releases.added_after(now)
    # Code that uses a newer name refutes a release that was only inferred.
    if added is None or resolved.source.startswith("implied"):
        return None
    since, own = dotted_version(added), dotted_version(now)
    return f"came with {_TITLES[library]} {since}, and the project has {own}"


def fork_doubts(analysis: Analysis, dotted: str) -> Doubts:
    """The project installs a fork of the library, or holds a copy of it."""
    package, project = dotted.partition(".")[0], analysis.project
    paths = (analysis.document.path.absolute(), *project.files_mentioning(package))
    inside = len(project.root.parts) - 1
    has_copy = any(package in path.parts[inside:-1] for path in paths)
    return doubt_if(has_copy or _resolved(analysis, dotted).is_fork, Doubt.STOCK_LIBRARY)


def private_fork_doubts(analysis: Analysis, dotted: str) -> Doubts:
    """For a name that exists nowhere. One such import is a slip; code with several has run.

    They may be several names, or one name in several files.
    """
    package = dotted.partition(".")[0]
    if _resolved(analysis, dotted).declared:
        return NO_DOUBTS
    documents = (analysis.document, *analysis.project.documents_mentioning(package))
    imports = {
        (each.path.absolute(), stranger)
        for each in documents
        for name in imported_names(each.code)
        if name.startswith(f"{package}.") and (stranger := _stranger(name))
    }
    is_varied = len({stranger for _, stranger in imports}) > 1
    return doubt_if(is_varied or len(imports) >= _SEVERAL_FILES, Doubt.STOCK_LIBRARY)


def _stranger(dotted: str) -> str | None:
    """The first part of an import that no release has, if what it imports is no library's."""
    module, *parts = dotted.split(".")
    for name in parts:
        if (names := surface.names_in(module)) is None or name == "*" or name.startswith("__"):
            return None
        if name not in names:
            return None if parts[-1].lower() in _all_names() else f"{module}.{name}"
        module = f"{module}.{name}"
    return None


@cache
def _all_names() -> frozenset[str]:
    modules = (*surface.modules_of("stable_baselines3"), *surface.modules_of("gymnasium"))
    own = (name for module in modules for name in surface.names_in(module) or ())
    return frozenset(name.rpartition(".")[2].lower() for name in (*own, *SB2_NAMES))


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The public name that was most likely meant, whatever its case."""
    public = {each.lower(): each for each in sorted(candidates)[::-1] if each[0] != "_"}
    found = get_close_matches(name.lower(), public, n=1, cutoff=0.75)
    return public[found[0]] if found else None
