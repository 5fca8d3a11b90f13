"""Who can reach a function, a class or a module's variable, among the files of its world."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Unknown
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

_CALLED_AS_MODELLED = ("__call__", "__init__", "__post_init__")
_PLAIN_DECORATORS = (
    "classmethod",
    "inference_mode",
    "no_grad",
    "override",
    "property",
    "staticmethod",
)
_GETTING_MODULES = ("__import__", "import_module", "modules", "run_path")
_LOOKING_UP = ("__dict__", "getattr", "getmembers", "vars")


def documents(world: Sequence[Analysis]) -> list[Document]:
    """Its files, and the others whose code they were seen to run."""
    run = (site.document for each in world for visits in each.seen.values() for site, _ in visits)
    return list(dict.fromkeys((*(each.document for each in world), *run)))


def assigns(document: Document, attributes: Collection[str]) -> bool:
    """Whether the file assigns one of these attributes, on whatever object."""
    return any(
        isinstance(node, cst.Attribute)
        and node.attr.value in attributes
        and syntax.enclosing(document, node, cst.AssignTarget) is not None
        for node in syntax.nodes_of(document, None)
    )


def has_only_known_callers(world: Sequence[Analysis], definition: cst.CSTNode) -> bool:
    """Every call of this function or class is one that an analysis has followed."""
    if any(definition in each.unfollowed for each in world):
        return False
    if not isinstance(definition, cst.FunctionDef | cst.ClassDef):
        return True
    if isinstance(definition, cst.FunctionDef) and any(map(_may_keep, definition.decorators)):
        return False
    if any(_looks_into_modules(each.document) for each in world):
        return False
    name = definition.name.value
    callers = _calls_above(world, definition) if isinstance(definition, cst.FunctionDef) else None
    return all(
        name not in syntax.strings(each.document, None)
        and all(
            _is_followed(world, each.document, node, callers)
            for node in _mentions(each.document, name)
        )
        for each in world
    )


def runs_out_of_turn(function: cst.FunctionDef | cst.Lambda) -> bool:
    """A generator or a coroutine runs after its call, and a special method with no call."""
    if not isinstance(function, cst.FunctionDef):
        return False
    name = function.name.value
    is_special = name.startswith("__") and name.endswith("__") and name not in _CALLED_AS_MODELLED
    yields = any(isinstance(node, cst.Yield) for node in walk(function.body))
    return is_special or yields or function.asynchronous is not None


def _may_keep(decorator: cst.Decorator) -> bool:
    """It may put the function in a table, from which anyone can call it."""
    name = syntax.dotted(syntax.callee(decorator.decorator)) or ""
    return name.rpartition(".")[2] not in _PLAIN_DECORATORS


def _looks_into_modules(document: Document) -> bool:
    """It gets a module by name, which is not followed, and may take anything out of it."""
    gets_one = any(syntax.is_named(document, name) for name in _GETTING_MODULES)
    return gets_one and any(syntax.is_named(document, name) for name in _LOOKING_UP)


def has_its_result_read(world: Sequence[Analysis], name: str) -> bool:
    """Whether the project calls a function or method of this name, and uses what it returns."""
    return any(
        (call := syntax.call_of(each.document, node)) is not None
        and not syntax.is_discarded(each.document, call)
        and not each.document.text(each.document.span(node)).startswith("super(")
        for each in world
        for node in _mentions(each.document, name)
    )


def _mentions(document: Document, name: str) -> Iterator[cst.CSTNode]:
    for node in syntax.nodes_of(document, None) if name in document.code else ():
        if isinstance(node, cst.Name) and node.value == name:
            parent = document.parent(node)
            yield parent if isinstance(parent, cst.Attribute) and parent.attr is node else node


def _calls_above(world: Sequence[Analysis], function: cst.FunctionDef) -> set[cst.CSTNode]:
    """The calls during which it was seen to run."""
    nodes = list(walk(function))
    sites = (site for each in world for node in nodes for site, _ in each.seen.get(node, ()))
    return {above.node for site in sites for above in site.stack()}


def _is_followed(
    world: Sequence[Analysis],
    document: Document,
    mention: cst.CSTNode,
    callers: set[cst.CSTNode] | None,
) -> bool:
    """A function that is an argument must be seen to run in that call: `callers` has those."""
    parent = document.parent(mention)
    while isinstance(parent, cst.Element | cst.List | cst.Tuple | cst.ListComp):
        parent = document.parent(parent)
    if isinstance(parent, cst.FunctionDef | cst.ClassDef | cst.Annotation):
        return True
    if isinstance(parent, cst.ImportAlias):
        return parent.asname is None
    if isinstance(parent, cst.Arg) and isinstance(document.parent(parent), cst.ClassDef):
        return True
    if any(isinstance(owner, Unknown) for each in world for owner in each.values_at(mention)):
        return False
    is_run = callers is None or not {parent, document.parent(parent or mention)}.isdisjoint(callers)
    if isinstance(parent, cst.Arg) and not is_run:
        return False
    return isinstance(parent, cst.Call | cst.Arg) and any(parent in each.seen for each in world)


def is_read_elsewhere(world: Sequence[Analysis], names: Collection[str]) -> bool:
    """Whether a file that imports the first one may take one of these variables from it."""
    return any(not _taken(each.document, None).isdisjoint(names) for each in world[1:])


@syntax.remembered
def _taken(document: Document, _: None) -> set[str]:
    taken = set(syntax.strings(document, None) - {"_"})
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.ImportAlias):
            taken.add(syntax.dotted(node.name) or "")
        elif isinstance(node, cst.ImportStar):
            taken.update(syntax.names(document, None).reads)
        elif isinstance(node, cst.Attribute) and syntax.dotted(node.value) != "self":
            taken.add(node.attr.value)
    return taken
