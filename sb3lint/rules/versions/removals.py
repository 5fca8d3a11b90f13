"""Names and attributes that a library has dropped: what SB701, SB702 and SB704 share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access, Call, Named
from sb3lint.analysis.libraries import names
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Instance, VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import importing, reach
from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.knowledge import symbols
from sb3lint.knowledge.history import REMOVED_ATTRIBUTES, REMOVED_NAMES
from sb3lint.knowledge.sb2 import SB2_NAMES
from sb3lint.knowledge.schema import Removal
from sb3lint.rules.base import Report
from sb3lint.rules.wording import dotted_version

_TITLES = {"stable_baselines3": "SB3", "gymnasium": "Gymnasium"}


def by_import(events: Iterable[Named]) -> dict[cst.CSTNode, list[Named]]:
    """The events of import statements, by statement."""
    found: dict[cst.CSTNode, list[Named]] = {}
    for event in events:
        node = event.site.node
        statement = event.site.document.parent(node) if isinstance(node, cst.ImportAlias) else node
        if isinstance(statement, cst.Import | cst.ImportFrom):
            found.setdefault(statement, []).append(event)
    return found


def in_sb2(name: str) -> str:
    return name.replace("stable_baselines3", "stable_baselines", 1)


def was_only_in_sb2(name: str) -> bool:
    if not name.startswith("stable_baselines3.") or SB2_NAMES.get(in_sb2(name), name) == name:
        return False
    was_removed = any(f"{name}.".startswith(f"{gone}.") for gone in REMOVED_NAMES)
    is_constant = name.rpartition(".")[2].isupper() and symbols.lookup(in_sb2(name)) is None
    return not (was_removed or is_constant or name in symbols.MODULES or symbols.lookup(name))


def covers(analysis: Analysis, name: str) -> bool:
    """Whether SB701 or SB702 knows what became of this name."""
    return bool(names.removal(name, analysis.versions)) or was_only_in_sb2(name)


def _successor(analysis: Analysis, name: str) -> tuple[str | None, Removal]:
    gone = names.removal(name, analysis.versions)
    assert gone is not None
    old, removal = gone
    return removal.successor and removal.successor + name[len(old) :], removal


def _message(analysis: Analysis, package: str, name: str) -> str:
    successor, removal = _successor(analysis, name)
    way = ". ".join(filter(None, [successor and f"Use `{successor}`", removal.advice]))
    return f"`{name}` has been gone since {_TITLES[package]} {dotted_version(removal.since)}. {way}"


def of_names(analysis: Analysis, package: str) -> Iterator[Report]:
    gone = [
        event
        for event in analysis.events(Named)
        if event.name.startswith(f"{package}.") and names.removal(event.name, analysis.versions)
    ]
    imported: set[str] = set()
    for statement, events in by_import(filter(_fails, gone)).items():
        imported.update(event.name for event in events)
        yield Report(
            events[0].site.at(statement),
            events[0],
            _message(analysis, package, events[0].name),
            raises="ImportError",
            fix=partial(_fix_removed_import, analysis, statement, events),
            portable=all(_successor(analysis, event.name)[1].portable for event in events),
        )
    nodes = {event.site.node for event in gone}
    for event in gone:
        node = event.site.node
        is_outermost = (
            isinstance(node, cst.Attribute) and event.site.document.parent(node) not in nodes
        )
        if is_outermost and not any(f"{event.name}.".startswith(f"{each}.") for each in imported):
            message = _message(analysis, package, event.name)
            yield Report(
                event.site,
                event,
                message,
                "AttributeError",
                fix=partial(_fix_attribute, analysis, event),
            )


def _fails(event: Named) -> bool:
    """SB3 keeps a stub of `HER`, which fails only when it is called."""
    only_imported = syntax.names(event.site.document, None).reads["HER"] == 1
    return not (event.name == "stable_baselines3.HER" and only_imported)


def _is_plain_move(analysis: Analysis, events: Sequence[Named]) -> bool:
    removals = [_successor(analysis, event.name)[1] for event in events]
    lost = {keyword for removal in removals for keyword in removal.renamed_keywords}
    given = {
        syntax.dotted(node.keyword) or node.star
        for node in syntax.nodes_of(analysis.document, None)
        if isinstance(node, cst.Arg)
    }
    require(not lost & given)
    world = analysis.world(analysis.document) if lost else []
    # The keyword may be written in a file that takes the name from here, or as the key of a dict.
    may_be_given = world is None or any(
        name in syntax.strings(document, None) or syntax.given_as(document, name)
        for document in reach.documents(world)
        for name in lost
    )
    targets = {(removal.successor or "").rpartition(".")[2] for removal in removals}
    calls = [call.site.node for call in analysis.events(Call) if call.symbol.name in targets]
    by_position = (sum(a.keyword is None for a in c.args) for c in calls if isinstance(c, cst.Call))
    still_bind = not lost or all(count <= 2 for count in by_position)
    lost_attribute = any(
        access.found is False and isinstance(access.owner, Instance) and access.owner.is_a(*targets)
        for each in (analysis, *analysis.users(analysis.document))
        for access in each.events(Access)
    )
    # What a module held has gone to several places.
    moved_in_part = any(_successor(analysis, each.name)[0] in symbols.MODULES for each in events)
    is_advised = any(removal.advice for removal in removals)
    return still_bind and not (may_be_given or is_advised or lost_attribute or moved_in_part)


def _fix_removed_import(
    analysis: Analysis, statement: cst.CSTNode, events: Sequence[Named], editor: Editor
) -> Fix:
    successors = {event.name: _successor(analysis, event.name)[0] for event in events}
    # A file that another import would still stop is one for the older release, and is left whole.
    others = [
        each
        for each in analysis.events(Named)
        if isinstance(each.site.node, cst.ImportAlias) and each.site.document is editor.document
        if names.removal(each.name, analysis.versions) and not each.site.catches("ImportError")
    ]
    safe = _is_plain_move(analysis, events) and _can_all_move(analysis, others)
    return fix_import(statement, successors, safe, editor)


def _can_all_move(analysis: Analysis, events: Sequence[Named]) -> bool:
    try:
        has_successors = all(_successor(analysis, event.name)[0] for event in events)
        return has_successors and _is_plain_move(analysis, events)
    except NoFix:
        return False


def fix_import(
    statement: cst.CSTNode, successors: Mapping[str, str | None], safe: bool, editor: Editor
) -> Fix:
    known = {name: successor for name, successor in successors.items() if successor}
    require(len(known) == len(successors))
    if isinstance(statement, cst.Import):
        for alias in statement.names:
            if alias.evaluated_name in known:
                importing.retarget_module(editor, alias, known[alias.evaluated_name])
    else:
        by_name = {name.rpartition(".")[2]: successor for name, successor in known.items()}
        importing.retarget_from(editor, expect(statement, cst.ImportFrom), by_name)
    return editor.fix("Import it from its new place", safe=safe)


def _fix_attribute(analysis: Analysis, event: Named, editor: Editor) -> Fix:
    successor = _successor(analysis, event.name)[0]
    if successor is None:
        raise NoFix
    importing.retarget_attribute(
        editor, expect(event.site.node, cst.Attribute), event.name, successor
    )
    return editor.fix(f"Use `{successor}`", safe=_is_plain_move(analysis, [event]))


def of_attributes(analysis: Analysis, package: str) -> Iterator[Report]:
    versions = analysis.versions
    version = (versions.gymnasium if package == "gymnasium" else versions.sb3).version
    for access in analysis.events(Access):
        owner = access.owner
        if access.found is not False or access.written or not isinstance(owner, Env | VecEnv):
            continue
        for layer in owner.layers:
            key = layer.symbol.key if layer.symbol else ""
            removal = REMOVED_ATTRIBUTES.get((key, access.name))
            if removal and key.startswith(f"{package}.") and version >= removal.since:
                way = f"Use `{removal.successor}`" if removal.successor else removal.advice
                yield Report(
                    access.site,
                    access,
                    f"`{layer.class_name}.{access.name}` has been gone since {_TITLES[package]}"
                    f" {dotted_version(removal.since)}. {way}",
                    raises="AttributeError",
                    fix=partial(_rename, access.site.node, removal.successor),
                )


def _rename(node: cst.CSTNode, successor: str | None, editor: Editor) -> Fix:
    require(successor)
    editor.replace(expect(node, cst.Attribute).attr, successor or "")
    return editor.fix(f"Use `{successor}`", safe=True)
