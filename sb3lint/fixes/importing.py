"""Adding imports, and pointing existing ones somewhere else."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.knowledge import symbols


def _top_level(editor: Editor, node: cst.CSTNode) -> Iterator[cst.BaseSmallStatement]:
    """The simple top-level statements that run before `node`."""
    outermost = list(syntax.ancestors(editor.document, node))[-2]
    for cell in editor.document.cells:
        for line in cell.tree.body if cell.tree else ():
            if line is outermost:
                return
            if isinstance(line, cst.SimpleStatementLine):
                yield from line.body


def _aliases(statement: cst.CSTNode) -> Sequence[cst.ImportAlias]:
    names = statement.names if isinstance(statement, cst.Import | cst.ImportFrom) else ()
    return () if isinstance(names, cst.ImportStar) else names


def name_for(editor: Editor, node: cst.CSTNode, key: str, *fallbacks: str) -> str:
    """How to write the library's symbol `key` at `node`; it is imported if need be."""
    symbol = symbols.by_key(key)
    assert symbol is not None
    imports = [s for s in _top_level(editor, node) if isinstance(s, cst.Import | cst.ImportFrom)]
    sources = [(s, syntax.dotted(s.module)) for s in imports if isinstance(s, cst.ImportFrom)]
    for statement, module in sources:
        for alias in _aliases(statement):
            if symbols.lookup(f"{module}.{alias.evaluated_name}") is symbol:
                return alias.evaluated_alias or alias.evaluated_name
    taken = syntax.names(editor.document, None).bound
    name = next((each for each in (symbol.name, *fallbacks) if each not in taken), None)
    if name is None:
        raise NoFix
    entry = symbol.name if name == symbol.name else f"{symbol.name} as {name}"
    same_module = [s for s, module in sources if module == symbol.module and _aliases(s)]
    if same_module:
        aliases = _aliases(same_module[0])
        following = next((alias for alias in aliases if alias.evaluated_name > symbol.name), None)
        if following is None:
            editor.after(aliases[-1], f", {entry}")
        else:
            editor.before(following, f"{entry}, ")
    elif imports:
        editor.insert_after(imports[-1], f"from {symbol.module} import {entry}")
    else:
        outermost = list(syntax.ancestors(editor.document, node))[-2]
        require(not getattr(outermost, "decorators", ()))
        editor.insert_before(outermost, f"from {symbol.module} import {entry}")
    return name


def retarget_from(editor: Editor, statement: cst.ImportFrom, successors: Mapping[str, str]) -> None:
    """Import these names of a `from` statement from their new dotted names, as what they were."""
    old_module = syntax.dotted(statement.module) or ""
    aliases = _aliases(statement)
    require(aliases and statement.module)
    groups: dict[str, list[tuple[cst.ImportAlias, str]]] = {}
    for alias in aliases:
        target = successors.get(alias.evaluated_name, f"{old_module}.{alias.evaluated_name}")
        module, _, name = target.rpartition(".")
        require(module)
        bound = alias.evaluated_alias or alias.evaluated_name
        groups.setdefault(module, []).append(
            (alias, name if name == bound else f"{name} as {bound}")
        )
    if len(groups) > 1:
        require("#" not in editor.text(statement))
        first, *rest = (
            f"from {module} import {', '.join(entry for _, entry in entries)}"
            for module, entries in groups.items()
        )
        editor.replace(statement, first)
        editor.insert_after(statement, *rest)
        return
    [(module, entries)] = groups.items()
    if module != old_module and statement.module is not None:
        editor.replace(statement.module, module)
    for alias, entry in entries:
        if entry != editor.text(alias):
            editor.replace(alias, entry)


def retarget_module(editor: Editor, alias: cst.ImportAlias, successor: str) -> None:
    """`import old` becomes `import new as old`; `import old.sub as x` keeps its `x`."""
    bound = alias.evaluated_alias or alias.evaluated_name
    require("." not in bound)
    editor.replace(alias, successor if successor == bound else f"{successor} as {bound}")


def retarget_attribute(editor: Editor, node: cst.Attribute, name: str, successor: str) -> None:
    """Rewrite `x.y.z`, which means `name`, keeping as much of its start as still holds."""
    old, new = name.split("."), successor.split(".")
    base: cst.BaseExpression = node
    while old != new[: len(old)]:
        base = expect(base, cst.Attribute).value
        old.pop()
    editor.replace(node, ".".join([editor.text(base), *new[len(old) :]]))
