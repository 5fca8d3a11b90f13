"""A second look at the attributes and items that hold an env, with no regard to what runs when.

The analysis is exact for plain variables. Shared state can also be written by threads, callbacks,
generators and special methods, in an order that it does not know.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Instance, Value, VecEnv, options
from sb3lint.fixes import reach
from sb3lint.fixes.editor import Editor
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

_ITEM = "[]"
_COPYING = ("__copy__", "__deepcopy__", "__reduce__")
_METHODS = ("reset", "step")


def has_a_class_that_got_away(world: Sequence[Analysis], subject: Instance | None) -> bool:
    """Code that is not followed had the class itself, and may have replaced its methods."""
    inside = [layer for env in getattr(subject, "envs", ()) for layer in env.layers]
    layers = [*getattr(subject, "layers", [subject] if subject else []), *inside]
    classes = {each.node for layer in layers if layer.cls for each in layer.cls.mro}
    return any(not classes.isdisjoint(each.unfollowed) for each in world)


def may_be_replaced(world: Sequence[Analysis], subject: Instance | None) -> bool:
    """Another object may stand in its place, by a way that the analysis does not model."""
    if subject is None:
        return False
    key, notes = (may_be_replaced, subject, len(world)), world[0].notes
    if key not in notes:
        notes[key] = _may_be_replaced(world, subject)
    return bool(notes[key])


def _may_be_replaced(world: Sequence[Analysis], subject: Instance) -> bool:
    makers = (site.frame.function for site in subject.origin.stack())
    decorators = (d.decorator for f in makers if f for d in getattr(f.node, "decorators", ()))
    return (
        any("cache" in (syntax.dotted(syntax.callee(each)) or "") for each in decorators)
        or (subject.cls is not None and any(map(subject.cls.find, _COPYING)))
        or (isinstance(subject, Env | VecEnv) and _may_hold_another(world, subject))
    )


def _may_hold_another(world: Sequence[Analysis], env: Env | VecEnv) -> bool:
    """Whether a place that it is read from could hold another kind, or its methods change."""
    if _has_its_inside_replaced(world, env):
        return True
    ways = [way for each in _mentions(world, env) for way in _ways(*each, set())]
    places = {name for name, is_switch in ways if not is_switch}
    switches = {name for name, is_switch in ways if is_switch}
    if _ITEM in places and _has_a_rival(world, env):
        return True
    return any(
        (name in places and not _is_alike(world, env, document, value))
        or (name in switches and not _is_initial(document, value))
        or (name in _METHODS and not isinstance(value, cst.BaseNumber | cst.BinaryOperation))
        for document in reach.documents(world)
        for name, value in _assignments(document, None)
    )


def _is_it(value: Value, env: Instance) -> bool:
    """Each analysis of the world has its own object for it."""
    return isinstance(value, type(env)) and value.origin.node is env.origin.node


def _mentions(world: Sequence[Analysis], env: Instance) -> set[tuple[Document, cst.CSTNode]]:
    """The expressions that were seen to give it: as an owner, an argument or a result."""
    found: set[tuple[Document, cst.CSTNode]] = set()
    for node, visits in (pair for each in world for pair in each.seen.items()):
        sites = (site for site, seen in visits if any(_is_it(v, env) for v in options(seen)))
        if (site := next(sites, None)) and isinstance(node, cst.Attribute | cst.Arg | cst.Call):
            found.add((site.document, node if isinstance(node, cst.Call) else node.value))
    return found


def _ways(document: Document, node: cst.CSTNode, done: set[str]) -> Iterator[tuple[str, bool]]:
    """The shared state that the expression depends on, and whether as a test that chooses it."""
    if isinstance(node, cst.Attribute):
        yield node.attr.value, False
    elif isinstance(node, cst.Subscript) or _is_a_dict_method(node):
        yield _ITEM, False
    elif isinstance(node, cst.Name) and node.value not in done:
        done.add(node.value)
        yield from [(node.value, False)] if _is_shared(document, node) else []
        function = syntax.enclosing(document, node, cst.FunctionDef)
        is_local = function is not None and node.value in syntax.names(document, function).bound
        for each in _bindings(document, function if is_local else None).get(node.value, ()):
            if isinstance(each, cst.For | cst.CompFor):
                yield _ITEM, False
            for source in syntax.leaves(each.value) if isinstance(each, cst.Assign) else ():
                yield from _ways(document, source, done)
            yield from _switches(document, each)
    if isinstance(node, cst.Call):
        yield from _switches(document, node)


@syntax.remembered
def _bindings(document: Document, scope: cst.CSTNode | None) -> dict[str | None, list[cst.CSTNode]]:
    """For each name, the statements and clauses that bind it."""
    found: dict[str | None, list[cst.CSTNode]] = {}
    for node in syntax.nodes_of(document, scope):
        for target in syntax.targets_of(node):
            found.setdefault(syntax.dotted(target), []).append(node)
    return found


def _switches(document: Document, node: cst.CSTNode) -> Iterator[tuple[str, bool]]:
    around = syntax.ancestors(document, node)
    tests = (each.test for each in around if isinstance(each, cst.If | cst.IfExp))
    for part in (part for test in tests for part in walk(test)):
        if isinstance(part, cst.Attribute):
            yield part.attr.value, True
        elif isinstance(part, cst.Subscript) or _is_a_dict_method(part):
            yield _item_of(part), True
        elif isinstance(part, cst.Name) and _is_shared(document, part):
            yield part.value, True


def _item_of(node: cst.CSTNode) -> str:
    """A name for the items of `a.b`, in `a.b[k]` and `a.b.get(k)`."""
    container = node.value if isinstance(node, cst.Subscript) else syntax.receiver(node)
    return (syntax.dotted(container) or "").rpartition(".")[2] + _ITEM


def _is_a_dict_method(node: cst.CSTNode) -> bool:
    method = node.func if isinstance(node, cst.Call) else None
    return isinstance(method, cst.Attribute) and hasattr(dict, method.attr.value)


def _is_shared(document: Document, name: cst.Name) -> bool:
    return Editor(document).is_shared(name.value)


@syntax.remembered
def _assignments(document: Document, _: None) -> list[tuple[str, cst.CSTNode | None]]:
    """Each attribute, item or outer variable that is set, and to what; None if it is deleted."""
    found: list[tuple[str, cst.CSTNode | None]] = []
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.Del) and isinstance(node.target, cst.Attribute):
            found.append((node.target.attr.value, None))
        elif isinstance(node, cst.Assign | cst.AnnAssign) and node.value is not None:
            scopes = syntax.ancestors(document, node)
            scope = next((n for n in scopes if isinstance(n, cst.FunctionDef | cst.ClassDef)), None)
            for target in syntax.targets_of(node):
                if isinstance(target, cst.Attribute):
                    found.append((target.attr.value, node.value))
                elif isinstance(target, cst.Subscript) and _item_of(target) != _ITEM:
                    found.append((_item_of(target), node.value))
                elif isinstance(target, cst.Name) and (
                    isinstance(scope, cst.ClassDef)
                    or (
                        scope is not None and target.value in syntax.names(document, scope).declared
                    )
                ):
                    found.append((target.value, node.value))
    return found


def _is_alike(
    world: Sequence[Analysis], env: Env | VecEnv, document: Document, node: cst.CSTNode | None
) -> bool:
    """What is assigned is None, of the env's kind, or a step in building the object."""
    if node is None or syntax.dotted(node) == "None":
        return node is not None
    if syntax.enclosing(document, node, cst.FunctionDef) and _is_initial(document, node):
        return True
    if isinstance(node, cst.Call):
        results = [value for each in world for value in each.values_at(node)]
        return bool(results) and all(each.kind == env.kind for each in results)
    setter = syntax.enclosing(document, node, cst.FunctionDef)
    is_known = setter is None or reach.has_only_known_callers(world, setter)
    return isinstance(node, cst.Name) and is_known and not _has_a_rival(world, env)


def _is_initial(document: Document, value: cst.CSTNode | None) -> bool:
    """It is assigned in a constructor, or by top-level code, whose order is known."""
    if value is None:
        return False
    function = syntax.enclosing(document, value, cst.FunctionDef)
    return function is None or function.name.value in syntax.CONSTRUCTORS


def _has_a_rival(world: Sequence[Analysis], env: Env | VecEnv) -> bool:
    """The program has an env of another kind, apart from those inside this one."""
    inside = [*env.layers, *(e for inner in getattr(env, "envs", ()) for e in inner.layers)]
    seen = (value for each in world for node in each.seen for value in each.values_at(node))
    return any(
        isinstance(value, Env | VecEnv)
        and value.kind != env.kind
        and not any(_is_it(value, each) for each in inside)
        for value in seen
    )


def _has_its_inside_replaced(world: Sequence[Analysis], env: Env | VecEnv) -> bool:
    return any(
        access.written is not None
        and access.name in ("env", "envs", "venv")
        and access.site.frame.receiver is not access.owner
        and any(_is_it(access.owner, layer) for layer in env.layers)
        for each in world
        for access in each.events(Access)
    )
