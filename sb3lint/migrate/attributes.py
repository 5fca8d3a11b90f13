"""Attributes that wrappers used to forward: `env.x`, `getattr` and `hasattr`.

`get_wrapper_attr` searches the layers as the forwarding did, so it is always right. `.unwrapped`
reads better, and is used where the name can only be the innermost env's.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Construct
from sb3lint.analysis.values import Env, Instance, Value, is_absent
from sb3lint.findings import Finding
from sb3lint.fixes.editor import Editor, NoFix, end_of, require
from sb3lint.knowledge import symbols
from sb3lint.migrate.envs import shed
from sb3lint.migrate.era import Era
from sb3lint.migrate.survey import Survey, is_read, literal, method_name, nodes
from sb3lint.sources.document import Document
from sb3lint.sources.noqa import suppress as without_noqa

_TITLE = "attributes behind wrappers"
_NO_STATE_YET = "Gymnasium's toy-text envs have no state `s` until their first `reset`"
_LOST = ("seed", "reward_range")
"""Every env of old gym had these."""


class _Way(Enum):
    AS_IT_IS = auto()
    UNWRAPPED = auto()
    SEARCH = auto()
    GONE = auto()


@dataclass(frozen=True)
class _Owner:
    """An env, of which `layers` are known."""

    layers: list[Env]
    was_wrapped: bool
    is_shed: bool = False
    """It is the `.env` of what `make` gave, and there are more wrappers in it now."""


@dataclass(frozen=True)
class _Access:
    document: Document
    node: cst.Attribute | cst.Call
    name: str | None
    """None if it is computed."""
    owners: list[_Owner]
    is_mixed: bool
    """Some callers bring an object that is no single env."""

    @property
    def is_write(self) -> bool:
        if isinstance(self.node, cst.Call):
            return syntax.dotted(self.node.func) == "setattr"
        return not is_read(self.document, self.node)


class Attributes:
    """Works on the code as it is once its imports are ported."""

    def __init__(self, survey: Survey, era: Era) -> None:
        self._survey = survey
        self._era = era
        wrapper = symbols.by_key("gymnasium.Wrapper")
        self._everywhere = frozenset(wrapper.attributes if wrapper else ()).difference(_LOST)
        self._by_name: dict[tuple[Document, cst.CSTNode | None], dict[str, list[Value]]] = {}
        self._instances: dict[cst.CSTNode, list[Env]] = defaultdict(list)
        for event in survey.events(Construct):
            if isinstance(env := event.instance, Env) and env.cls is not None:
                for cls in env.cls.mro:
                    self._instances[cls.node].append(env)
        self._accesses = [each for d in survey.draft.documents.values() for each in self._find(d)]
        self._shadowed = {
            each.name
            for each in self._accesses
            if each.is_write and any(_lands_on_wrapper(o, each.name) for o in each.owners)
        }
        """A write never went through a wrapper: it hid the inner env's attribute."""

    def port(self) -> None:
        draft = self._survey.draft
        for document in draft.documents.values():
            for node in nodes(document, cst.Attribute):
                if self._was_the_core(node) and is_read(document, node):
                    with draft.change(document, node, _TITLE) as editor:
                        _unwrap(editor, node, self._survey)
        for access, way in self._open():
            if way is not _Way.GONE and not access.is_mixed:
                editor = Editor(access.document)
                with suppress(NoFix):
                    _rewrite(editor, access, way, self._survey)
                    span = editor.span(access.node)
                    draft.propose(access.document, span, _TITLE, editor.edits)

    def report_remaining(self) -> None:
        for access, way in self._open():
            name = f"`{access.name}`" if access.name else "attributes"
            message = f"Wrappers no longer forward {name}: on a single env, use `get_wrapper_attr`"
            if way is _Way.GONE:
                message = f"This env has no {name} under Gymnasium"
            self._survey.draft.decide(access.document, access.node, message)

    def report_early_reads(self) -> None:
        for access in filter(self._may_come_before_reset, self._accesses):
            self._survey.draft.tell(access.document, access.node, _NO_STATE_YET)

    def _may_come_before_reset(self, access: _Access) -> bool:
        """Before 0.22, gym's toy-text envs drew a first state when they were made."""
        document, node, era = access.document, access.node, self._era
        if access.name != "s" or access.is_write or not era.uses_old_library:
            return False
        cores = [each.layers[-1] for each in access.owners]
        if (era.pinned_gym(document.path) or ()) >= (0, 22) or all(each.cls for each in cores):
            return False
        calls = nodes(document, cst.Call, syntax.enclosing(document, node, cst.FunctionDef))
        resets = (document.span(each).start for each in calls if method_name(each) == "reset")
        return not any(each < document.span(node).start for each in resets)

    def _open(self) -> Iterator[tuple[_Access, _Way]]:
        for access in self._accesses:
            way, document = self._way(access), access.document
            if way is not _Way.AS_IT_IS:
                finding = Finding(str(document.path), document.span(access.node), "SB107", "", "")
                if without_noqa(document, [finding]):
                    yield access, way

    def _find(self, document: Document) -> Iterator[_Access]:
        for attribute in nodes(document, cst.Attribute):
            yield from self._access(document, attribute, attribute, attribute.attr.value)
        for call in nodes(document, cst.Call) if "attr" in document.code else ():
            is_plain = len(call.args) > 1 and not any(each.star for each in call.args)
            if is_plain and syntax.dotted(call.func) in ("getattr", "hasattr", "setattr"):
                yield from self._access(document, call, call.args[0], literal(call.args[1].value))

    def _access(
        self, document: Document, node: cst.Attribute | cst.Call, at: cst.CSTNode, name: str | None
    ) -> Iterator[_Access]:
        if name in self._everywhere or (name or "").startswith("__"):
            return
        values = self._survey.values_at(at) or self._unreached(document, at)
        envs = [each for each in values if isinstance(each, Env)]
        # What callers were seen to give outweighs an annotation.
        envs = [each for each in envs if not each.core.presumed] or envs
        owners = [_Owner(env.layers, env.is_wrapper or env.presumed) for env in envs]
        for value in values if self._era.uses_old_library else ():
            made, depth = shed(self._survey, value)
            owners += [
                _Owner(env.layers[1:], depth < self._old_depth(env), is_shed=True)
                if depth
                else _Owner([env], False)
                for env in made
            ]
        if owners and not any(each.package == "gym" for o in owners for each in o.layers):
            others = (each for each in values if isinstance(each, Instance) and not each.presumed)
            yield _Access(document, node, name, owners, any(not isinstance(e, Env) for e in others))

    def _unreached(self, document: Document, at: cst.CSTNode) -> list[Value]:
        """In code that the analysis did not run: what the same owner is known to be nearby."""
        name = syntax.dotted(getattr(at, "value", None))
        function = syntax.enclosing(document, at, cst.FunctionDef)
        cls = syntax.enclosing(document, at, cst.ClassDef)
        own = function.params.params[0].name.value if function and function.params.params else ""
        if cls is not None and name in (own, f"{own}.env"):
            instances = self._instances.get(cls, [])
            return [*instances] if name == own else [e.inner for e in instances if e.inner]
        if name is None:
            return []
        scope = cls if cls is not None and name.startswith(f"{own}.") else function
        return self._nearby(document, scope).get(name, [])

    def _nearby(self, document: Document, scope: cst.CSTNode | None) -> dict[str, list[Value]]:
        if (document, scope) not in self._by_name:
            found = self._by_name[document, scope] = defaultdict(list)
            for each in nodes(document, cst.Attribute, scope):
                if scope is not None or not syntax.enclosing(document, each, cst.FunctionDef):
                    found[syntax.dotted(each.value) or ""] += self._survey.values_at(each)
        return self._by_name[document, scope]

    def _was_the_core(self, node: cst.Attribute) -> bool:
        """Under the gym that the project pins, this `.env` got past all the wrappers of `make`."""
        depths = _depths(self._survey, node) if self._era.uses_old_library else []
        return bool(depths) and all(
            self._era.pinned_gym(made.origin.document.path) and depth == self._old_depth(made)
            for made, depth in depths
        )

    def _old_depth(self, made: Env) -> int:
        """How many wrappers old gym's `make` added."""
        version = self._era.pinned_gym(made.origin.document.path) or (0, 21)
        if version < (0, 22):
            return 1
        return 1 + (not is_absent(made.time_limit)) + (version >= (0, 24))

    def _way(self, access: _Access) -> _Way:
        name, owners = access.name, access.owners
        # Private names were not forwarded, and neither were writes.
        is_direct = access.is_write or (name or "").startswith("_")
        if is_direct and all(each.is_shed and not each.was_wrapped for each in owners):
            return _Way.UNWRAPPED
        is_update = isinstance(access.document.parent(access.node), cst.AugAssign)
        if is_direct and (not is_update or (name or "").startswith("_")):
            return _Way.AS_IT_IS
        ways = {self._way_in(access, each) for each in owners}
        if len(ways) == 1:
            return ways.pop()
        is_of_cores = name not in self._shadowed and all(
            self._way_in(access, each) is _Way.UNWRAPPED or len(each.layers) == 1 for each in owners
        )
        return _Way.UNWRAPPED if is_of_cores and _Way.SEARCH not in ways else _Way.SEARCH

    def _way_in(self, access: _Access, owner: _Owner) -> _Way:
        name, core, is_old = access.name, owner.layers[-1], self._era.uses_old_library
        is_wrapped = owner.was_wrapped or owner.is_shed
        if name is None:
            return _Way.SEARCH if is_wrapped and is_old else _Way.AS_IT_IS
        *outer, inner = (_has(layer, name) for layer in owner.layers)
        is_probe = isinstance(access.node, cst.Call)
        if (outer[0] if outer else inner) and not owner.is_shed:
            return _Way.AS_IT_IS
        if not (inner or any(outer)):
            if name in _LOST:
                # The calls of `seed` that are left are SB104's.
                is_called = syntax.call_of(access.document, access.node) is not None
                return _Way.GONE if is_old and not is_called else _Way.AS_IT_IS
            is_unsure = inner is None or None in outer
            if not is_unsure and core.cls is None and not is_probe and name not in self._shadowed:
                return _Way.GONE if is_old else _Way.AS_IT_IS
            if not (is_unsure and is_wrapped and is_old) or access.is_mixed:
                return _Way.AS_IT_IS
        is_of_core = inner and name not in self._shadowed and all(e is False for e in outer)
        return _Way.UNWRAPPED if is_of_core else _Way.SEARCH


def _has(layer: Env, name: str) -> bool | None:
    """For a wrapper, leaving aside what other code may have put on it."""
    if layer.is_wrapper and name in layer.slots:
        by_library = layer.symbol is not None and name in layer.symbol.attributes
        return by_library or bool(layer.cls and layer.cls.declares(name))
    return None if layer.presumed and name in layer.slots else layer.has_own(name)


def _lands_on_wrapper(owner: _Owner, name: str | None) -> bool:
    return owner.was_wrapped and (owner.is_shed or not _has(owner.layers[0], name or ""))


def _rewrite(editor: Editor, access: _Access, way: _Way, survey: Survey) -> None:
    node = access.node
    owner = node.value if isinstance(node, cst.Attribute) else node.args[0].value
    if way is _Way.UNWRAPPED:
        _unwrap(editor, owner, survey)
    elif isinstance(node, cst.Call):
        _search_by_name(editor, node)
    else:
        search = f"get_wrapper_attr({editor.quoted(node.attr.value, node)})"
        update = editor.parent(node)
        if isinstance(update, cst.AugAssign) and update.target is node:
            require(syntax.dotted(owner))
            operator = cst.Module([]).code_for_node(update.operator).strip(" =")
            text = f" = {editor.text(owner)}.{search} {operator} {editor.operand(update.value)}"
            editor.replace_between(end_of(editor.span(node)), end_of(editor.span(update)), text)
        else:
            editor.replace(node.attr, search)


def _unwrap(editor: Editor, owner: cst.BaseExpression, survey: Survey) -> None:
    """Add `.unwrapped`, in place of any `.env`s that go through the wrappers of `make`."""
    base = owner
    while isinstance(base, cst.Attribute) and not base.lpar and _depths(survey, base):
        base = base.value
    require(editor.operand(base) == editor.text(base))
    editor.replace_between(end_of(editor.span(base)), end_of(editor.span(owner)), ".unwrapped")


def _depths(survey: Survey, node: cst.Attribute) -> list[tuple[Env, int]]:
    """For an `.env` that only ever peels what `make` gave: that env, and the `.env`s so far."""
    found: list[tuple[Env, int]] = []
    for value in survey.values_at(node) if node.attr.value == "env" else ():
        made, depth = ([value], 0) if isinstance(value, Env) else shed(survey, value)
        if not made or not all(each.made for each in made):
            return []
        found += [(each, depth + 1) for each in made]
    return found


def _search_by_name(editor: Editor, call: cst.Call) -> None:
    owner, name, *default = (each.value for each in call.args)
    require("#" not in editor.text(call) and syntax.dotted(call.func) != "setattr")
    has, get = (
        f"{editor.operand(owner)}.{verb}_wrapper_attr({editor.text(name)})"
        for verb in ("has", "get")
    )
    if default:
        # The owner and the name are now worked out twice.
        require(not any(nodes(editor.document, cst.Call, each) for each in (owner, name)))
        editor.replace(call, f"({get} if {has} else {editor.text(default[0])})")
    else:
        editor.replace(call, has if syntax.dotted(call.func) == "hasattr" else get)
