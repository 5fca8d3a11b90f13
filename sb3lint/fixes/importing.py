"""Adding imports, and pointing existing ones somewhere else."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.knowledge import symbols


def _imports_before(editor: Editor, node: cst.CSTNode) -> Iterator[cst.Import | cst.ImportFrom]:
    """The top-level imports that run before `node`."""
    outermost = list(syntax.ancestors(editor.document, node))[-2]
    for cell in editor.document.cells:
        for line in cell.tree.body if cell.tree else ():
            if line is outermost:
                return
            if isinstance(line, cst.SimpleStatementLine):
                yield from (s for s in line.body if isinstance(s, cst.Import | cst.ImportFrom))


def _add_import(editor: Editor, node: cst.CSTNode, text: str) -> None:
    if imports := list(_imports_before(editor, node)):
        editor.insert_after(imports[-1], text)
    else:
        outermost = list(syntax.ancestors(editor.document, node))[-2]
        require(not getattr(outermost, "decorators", ()))
        editor.insert_before(outermost, text)


def _aliases(statement: cst.CSTNode) -> Sequence[cst.ImportAlias]:
    names = statement.names if isinstance(statement, cst.Import | cst.ImportFrom) else ()
    return () if isinstance(names, cst.ImportStar) else names


def name_for(editor: Editor, node: cst.CSTNode, key: str, *fallbacks: str) -> str:
    """How to write the library's symbol `key` at `node`; it is imported if need be."""
    symbol = symbols.by_key(key)
    assert symbol is not None
    imports = _imports_before(editor, node)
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
    else:
        _add_import(editor, node, f"from {symbol.module} import {entry}")
    return name


def module_name(editor: Editor, node: cst.CSTNode, module: str, *older: str) -> str:
    """How to write a module at `node`, by its own name or an older one; imported if need be."""
    for statement in _imports_before(editor, node):
        for alias in statement.names if isinstance(statement, cst.Import) else ():
            if alias.evaluated_name in (module, *older):
                return alias.evaluated_alias or alias.evaluated_name
    require(module not in syntax.names(editor.document, None).bound)
    _add_import(editor, node, f"import {module}")
    return module


def retarget_from(
    editor: Editor,
    statement: cst.ImportFrom,
    successors: Mapping[str, str],
    renamed: Collection[str] = (),
) -> None:
    """Import these names from their new dotted names: as what they were, unless `renamed`.

    The names that share the first one's module stay in place; the others get new lines.
    """
    old_module, aliases = syntax.dotted(statement.module) or "", _aliases(statement)
    groups: dict[str, dict[cst.ImportAlias, str]] = {}
    for alias in aliases:
        old = alias.evaluated_name
        module, _, name = successors.get(old, f"{old_module}.{old}").rpartition(".")
        require(module)
        bound = alias.evaluated_alias or (name if old in renamed else old)
        groups.setdefault(module, {})[alias] = name if name == bound else f"{name} as {bound}"
    if not groups or statement.module is None:
        raise NoFix
    (first, staying), *moved = groups.items()
    if first != old_module:
        editor.replace(statement.module, first)
    for alias, entry in staying.items():
        if entry != " ".join(editor.text(alias).split()):
            editor.replace(alias, entry)
    if moved:
        editor.remove_item(aliases, *(alias for alias in aliases if alias not in staying))
        lines = (f"from {module} import {', '.join(names.values())}" for module, names in moved)
        editor.insert_after(statement, *lines)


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
