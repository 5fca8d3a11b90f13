"""A second look at the attributes and items that hold an env, with no regard to what runs when.

The analysis is exact for variables. Shared state can also be written by threads, callbacks,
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
from sb3lint.sources.document import Document

_ITEM = "[]"


def may_hold_another(world: Sequence[Analysis], env: Env | VecEnv) -> bool:
    """Whether a place that it is read from could hold something of another kind."""
    if _has_its_inside_replaced(world, env):
        return True
    names = {place for each in _mentions(world, env) for place in _places(*each, set())}
    if _ITEM in names and _has_a_rival(world, env):
        return True
    return not all(
        _is_alike(world, env, document, value)
        for document in (reach.documents(world) if names else ())
        for name, value in _assignments(document, None)
        if name in names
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


def _places(document: Document, node: cst.CSTNode, done: set[str]) -> Iterator[str]:
    """The attributes that the expression is read from, or `_ITEM`, also by way of variables."""
    if isinstance(node, cst.Attribute):
        yield node.attr.value
    elif isinstance(node, cst.Subscript):
        yield _ITEM
    elif isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        yield from [_ITEM] if hasattr(dict, node.func.attr.value) else []
    elif isinstance(node, cst.Name) and node.value not in done:
        done.add(node.value)
        function = syntax.enclosing(document, node, cst.FunctionDef)
        is_local = function is not None and node.value in syntax.names(document, function).bound
        for each in syntax.nodes_of(document, function if is_local else None):
            if isinstance(each, cst.Assign) and node.value in syntax.names(document, each).bound:
                for source in syntax.leaves(each.value):
                    yield from _places(document, source, done)


@syntax.remembered
def _assignments(document: Document, _: None) -> list[tuple[str, cst.CSTNode | None]]:
    """Each attribute that is set, on an object or in a class; None where it is deleted."""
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
                elif isinstance(target, cst.Name) and isinstance(scope, cst.ClassDef):
                    found.append((target.value, node.value))
    return found


def _is_alike(
    world: Sequence[Analysis], env: Env | VecEnv, document: Document, node: cst.CSTNode | None
) -> bool:
    """What is assigned is None, of the env's kind, or a step in building the object."""
    if node is None or syntax.dotted(node) == "None":
        return node is not None
    function = syntax.enclosing(document, node, cst.FunctionDef)
    if function is not None and function.name.value in syntax.CONSTRUCTORS:
        return True
    if isinstance(node, cst.Call):
        results = [value for each in world for value in each.values_at(node)]
        return bool(results) and all(each.kind == env.kind for each in results)
    return isinstance(node, cst.Name) and not _has_a_rival(world, env)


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
