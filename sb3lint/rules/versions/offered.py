"""What the project's releases of SB3 and Gymnasium offer, and how far the tables can say."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from sb3lint.analysis.run import Analysis
from sb3lint.doubts import Doubt, Doubts, doubt_if
from sb3lint.knowledge import surface
from sb3lint.knowledge.history import NEWEST, RELEASES
from sb3lint.knowledge.sb2 import SB2_NAMES
from sb3lint.knowledge.schema import Version
from sb3lint.project.imports import imported_names
from sb3lint.project.versions import Resolved
from sb3lint.rules.wording import dotted_version

_TITLES = {"sb3": "SB3", "gymnasium": "Gymnasium"}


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
    if added is None or resolved.is_traced or resolved.source.startswith("implied"):
        return None
    since, own = dotted_version(added), dotted_version(now)
    return f"came with {_TITLES[library]} {since}, and the project has {own}"


def fork_doubts(analysis: Analysis, dotted: str) -> Doubts:
    """The project installs a fork of the library, holds a copy of it, or is written against one."""
    package = dotted.partition(".")[0]
    if (fork_doubts, package) not in analysis.notes:
        project = analysis.project
        documents = (analysis.document, *project.documents_mentioning(package))
        inside = len(project.root.parts) - 1
        has_copy = any(package in each.path.absolute().parts[inside:-1] for each in documents)
        imported = {name for each in documents for name in imported_names(each.code)}
        # One name that exists nowhere is a slip. Code that imports several has run on something.
        strangers = {_stranger(name) for name in imported if name.startswith(f"{package}.")}
        is_fork = has_copy or len(strangers - {None}) > 1 or _resolved(analysis, dotted).is_fork
        analysis.notes[fork_doubts, package] = is_fork
    return doubt_if(analysis.notes[fork_doubts, package], Doubt.STOCK_LIBRARY)


def _stranger(dotted: str) -> str | None:
    """The first part of an import that no release has, if what it imports is no library's."""
    module, *parts = dotted.split(".")
    for name in parts:
        if (names := surface.names_in(module)) is None or name == "*" or name.startswith("__"):
            return None
        if name not in names:
            return None if parts[-1] in _all_names() else f"{module}.{name}"
        module = f"{module}.{name}"
    return None


@cache
def _all_names() -> frozenset[str]:
    modules = (*surface.modules_of("stable_baselines3"), *surface.modules_of("gymnasium"))
    own = frozenset(name for module in modules for name in surface.names_in(module) or ())
    return own.union(name.rpartition(".")[2] for name in SB2_NAMES)


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The public name that was most likely meant, whatever its case."""
    public = {each.lower(): each for each in sorted(candidates)[::-1] if each[0] != "_"}
    found = get_close_matches(name.lower(), public, n=1, cutoff=0.75)
    return public[found[0]] if found else None
