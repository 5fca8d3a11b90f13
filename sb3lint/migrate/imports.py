"""Imports, and the names that are reached through them."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes import importing, keywords
from sb3lint.fixes.editor import Editor, end_of, require
from sb3lint.migrate.successors import LIBRARIES, successor
from sb3lint.migrate.survey import View, keyword, literal, nodes, packages, reads
from sb3lint.sources.document import Document

_TITLE = "imports and names"
_RENAMED_KEYWORDS = {
    "gymnasium.wrappers.FrameStackObservation": {"num_stack": "stack_size"},
    "gymnasium.wrappers.AddRenderObservation": {"pixels_only": "render_only"},
    "gymnasium.wrappers.TransformObservation": {"f": "func"},
    "gymnasium.wrappers.TransformReward": {"f": "func"},
    "stable_baselines3.common.env_util.make_atari_env": {"num_env": "n_envs"},
}


def port(view: View) -> None:
    for document in view.draft.documents.values():
        if packages(document).intersection(LIBRARIES) or "gym.envs." in document.code:
            _Imports(view, document).port()


class _Imports:
    def __init__(self, view: View, document: Document) -> None:
        self._view = view
        self._draft = view.draft
        self._document = document
        self._followed: set[tuple[str, str]] = set()
        self._plain = {
            (alias.evaluated_name, alias.evaluated_alias)
            for statement in nodes(document, cst.Import)
            for alias in statement.names
        }

    def port(self) -> None:
        for statement in nodes(self._document, cst.Import):
            for alias in statement.names:
                if self._concerns(statement, alias.evaluated_name):
                    with self._draft.change(self._document, statement, _TITLE) as editor:
                        self._port_module(editor, statement, alias)
        for each in nodes(self._document, cst.ImportFrom):
            module = "" if each.relative else syntax.dotted(each.module) or ""
            if self._concerns(each, module):
                with self._draft.change(self._document, each, _TITLE) as editor:
                    self._port_names(editor, each, module)
        for text in nodes(self._document, cst.SimpleString):
            if (literal(text) or "").startswith("gym.envs.") and ":" in text.value:
                with self._draft.change(self._document, text, _TITLE) as editor:
                    editor.replace(text, text.value.replace("gym.", "gymnasium.", 1))

    def _concerns(self, statement: cst.CSTNode, module: str) -> bool:
        root = module.partition(".")[0]
        if root not in LIBRARIES or self._is_fallback(statement, root):
            return False
        view, document = self._view, self._document
        return not (view.is_local(document, root) or view.is_local(document, module))

    def _is_fallback(self, statement: cst.CSTNode, root: str) -> bool:
        """It is in a `try` that chooses between the old library and its successor."""
        attempt = syntax.enclosing(self._document, statement, cst.Try)
        if attempt is None or not attempt.handlers or root not in ("gym", "stable_baselines"):
            return False
        modules = [each.module for each in nodes(self._document, cst.ImportFrom, attempt)]
        modules += [
            a.name for each in nodes(self._document, cst.Import, attempt) for a in each.names
        ]
        return successor(root).name in {(syntax.dotted(m) or "").partition(".")[0] for m in modules}

    def _resolve(self, node: cst.CSTNode, name: str) -> str | None:
        found = successor(name)
        if found.name is None:
            advice = f". {found.advice}" if found.advice else ""
            self._draft.decide(self._document, node, f"`{name}` has no successor{advice}")
        elif found.advice:
            self._draft.tell(self._document, node, f"`{name}`: {found.advice}")
        return found.name

    def _port_module(self, editor: Editor, statement: cst.Import, alias: cst.ImportAlias) -> None:
        old = alias.evaluated_name
        root = old.partition(".")[0]
        new = self._resolve(alias, old)
        if new is None:
            return
        if alias.evaluated_alias or root == old:
            bound = alias.evaluated_alias or old
            if old == "stable_baselines" == bound and self._is_free(new):
                editor.replace(alias, new)
                self._follow(editor, bound, old, new, new)
                return
            if new != old:
                importing.retarget_module(editor, alias, new)
            self._follow(editor, bound, old, new, bound)
            return
        # `import gym.spaces` binds `gym`.
        new_root = successor(root).name or root
        if new_root != root and (root, None) not in self._plain:
            self._plain.add((root, None))
            is_loaded = root == "gym" and old.count(".") == 1
            editor.replace(alias, f"{new_root} as {root}" + ("" if is_loaded else f", {new}"))
        elif new != old:
            editor.replace(alias, new)
        self._follow(editor, root, root, new_root, root)

    def _port_names(self, editor: Editor, statement: cst.ImportFrom, module: str) -> None:
        if isinstance(statement.names, cst.ImportStar):
            new = self._resolve(statement, module)
            if new and new != module and statement.module:
                editor.replace(statement.module, new)
                if module.startswith("stable_baselines."):
                    message = f"Check that `{new}` has all the names that this `*` gave"
                    self._draft.tell(self._document, statement, message)
            return
        successors, renamed = {}, set()
        for alias in statement.names:
            old = f"{module}.{alias.evaluated_name}"
            bound = called = alias.evaluated_alias or alias.evaluated_name
            new = successors[alias.evaluated_name] = self._resolve(alias, old) or old
            name = new.rpartition(".")[2]
            if not alias.evaluated_alias and self._can_rename(bound, name):
                renamed.add(bound)
                called = name
            if successor(old).name:
                self._follow(editor, bound, old, new, called)
        importing.retarget_from(editor, statement, successors, renamed)

    def _is_free(self, name: str) -> bool:
        names = syntax.names(self._document, None)
        return name not in names.bound and not reads(self._document, name)

    def _can_rename(self, old: str, new: str) -> bool:
        """Not if other code may know it by its old name: a magic, `__all__` or another file."""
        if old == new or not self._is_free(new) or self._document.path.stem == "__init__":
            return False
        document = self._document
        is_rebound = any(
            each.value == old and not isinstance(document.parent(each), cst.ImportAlias)
            for each in set(nodes(document, cst.Name)) - set(reads(document, old))
            if not isinstance(document.parent(each), cst.Attribute | cst.Arg)
        )
        is_shared = any(
            old in other.code and "stable_baselines" not in packages(other)
            for other in self._view.users(document)
        )
        return not (is_rebound or is_shared or any(cell.tree is None for cell in document.cells))

    def _follow(self, editor: Editor, bound: str, old: str, new: str, called: str) -> None:
        """Port the uses of a variable that meant `old`, now means `new` and is now `called`."""
        if (bound, old) in self._followed:
            return
        self._followed.add((bound, old))
        for name in reads(self._document, bound):
            node: cst.BaseExpression = name
            tail = ""
            while isinstance(parent := editor.parent(node), cst.Attribute):
                node, tail = parent, f"{tail}.{parent.attr.value}"
            if tail and _port_log_level(editor, node, old + tail):
                continue
            target = self._resolve(node, old + tail) if tail else new
            if target is None or target == new + tail:
                if called != bound:
                    editor.replace(name, called)
            elif f"{target}.".startswith(f"{new}."):
                editor.replace(node, called + target[len(new) :])
            else:
                root = target.partition(".")[0]
                editor.replace(
                    node, importing.module_name(editor, node, root) + target[len(root) :]
                )
            if target and (call := syntax.call_of(self._document, node)):
                _port_arguments(editor, call, target, is_old=not old.startswith("gymnasium"))


def _port_log_level(editor: Editor, node: cst.BaseExpression, name: str) -> bool:
    """`logger.set_level(n)` becomes `logger.min_level = n`."""
    call = syntax.call_of(editor.document, node)
    if name != "gym.logger.set_level" or call is None or not isinstance(node, cst.Attribute):
        return False
    require(len(call.args) == 1 and syntax.is_discarded(editor.document, call))
    value = call.args[0].value
    editor.replace_between(editor.span(node.attr), editor.span(value), "min_level = ")
    editor.replace_between(end_of(editor.span(value)), end_of(editor.span(call)), "")
    return True


def _port_arguments(editor: Editor, call: cst.Call, target: str, *, is_old: bool) -> None:
    for old, new in _RENAMED_KEYWORDS.get(target, {}).items():
        if argument := keyword(call, old):
            keywords.rename(editor, argument, new)
    if target == "gymnasium.wrappers.TransformObservation" and len(call.args) == 2:
        editor.add_argument(call, "observation_space=None")
    if is_old and target == "gymnasium.make" and (argument := keyword(call, "new_step_api")):
        editor.remove_item(call.args, argument)
