"""Reads of `info["TimeLimit.truncated"]`, which only a VecEnv's infos still have.

Gym's `TimeLimit` set the key on its last step alone, and to False if the episode ended anyway. So
the key's presence is `truncated`, and its value is `not terminated`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack, Use
from sb3lint.analysis.values import Class, Env, Function, Info, StepResult, is_absent, number
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor
from sb3lint.migrate.survey import Survey, is_read, literal, method_name, nodes
from sb3lint.sources.document import Document

TIME_LIMIT_KEY = "TimeLimit.truncated"
_GONE = f"A single env's info has no `{TIME_LIMIT_KEY}` now"


class TimeLimitKey:
    """An `unpacking` is the target of the four values of a single env's `step`."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._documents = [d for d in survey.draft.documents.values() if TIME_LIMIT_KEY in d.code]

    def port_reads(
        self, editor: Editor, unpacking: cst.CSTNode, terminated: str, truncated: str
    ) -> set[str]:
        """Return the flags that this has put to use."""
        found = self._reads_to_port(editor.document, unpacking)
        for read in found:
            text = _from_flags(editor, read, terminated, truncated)
            is_bare = " " not in text or _stands_alone(editor.parent(read))
            editor.replace(read, text if is_bare and not read.lpar else f"({text})")
        needs_both = any(not isinstance(each, cst.Comparison) for each in found)
        return {terminated, truncated} if needs_both else {truncated} if found else set()

    def must_stay_terminal(self, cls: Class) -> bool:
        """Code that reads the key never saw this class's own step limit, and must not now."""
        if not self._readers or _sets_key(cls):
            return False
        return any(
            env is None or _is_open(env) or any(_is_of(layer, cls) for layer in env.layers)
            for env in self._readers
        )

    def report(
        self, unpackings: Mapping[cst.CSTNode, Document], ending: Collection[cst.CSTNode]
    ) -> None:
        """`ending` are the `step` methods that have a say in when an episode ends."""
        draft, settled = self._survey.draft, set()
        for unpacking, document in unpackings.items():
            envs = self._envs(unpacking)
            uses = list(_uses_of_info(document, unpacking))
            settled.update(uses)
            for read in self._reads_to_port(document, unpacking):
                if why := next(filter(None, (_blur(env, ending) for env in envs)), None):
                    message = f"This may now answer otherwise, if {why} on the time limit's step"
                    draft.decide(document, read, message)
            whole = [each for each in uses if _is_taken_whole(document, each)]
            if whole and any(_limits(env) for env in envs):
                draft.tell(document, whole[0], f"{_GONE}, and this may see all of its keys")
        if not unpackings or any(self._may_be_limited(each) for each in unpackings):
            for document, use in self._key_uses():
                if use not in settled:
                    self._report_stray(document, use, is_stepped=bool(unpackings))

    def _report_stray(self, document: Document, use: cst.CSTNode, *, is_stepped: bool) -> None:
        """One that is out of reach of the `truncated` beside its step."""
        infos = self._infos(document, use)
        is_bare = isinstance(use, cst.SimpleString)
        if any(not each.turn.batched for each in infos) or (is_bare and is_stepped):
            self._survey.draft.decide(document, use, f"{_GONE}: use its `truncated`")
        elif not infos and is_stepped:
            self._survey.draft.tell(document, use, f"{_GONE}. A VecEnv's has")

    def _infos(self, document: Document, use: cst.CSTNode) -> list[Info]:
        inside = set(syntax.nodes_of(document, use))
        values = [each.value for each in self._survey.events(Use) if each.site.node in inside]
        values += [value for each in inside for value in self._survey.values_at(each)]
        return [each for each in values if isinstance(each, Info)]

    def _key_uses(self) -> Iterator[tuple[Document, cst.CSTNode]]:
        """Each look-up of the key; or the string itself, where it is neither that nor a write."""
        for document in self._documents:
            for text in nodes(document, cst.SimpleString):
                if literal(text) == TIME_LIMIT_KEY and not _is_written(document, text):
                    around = list(syntax.ancestors(document, text))[:4]
                    yield document, next((e for e in around if _key(e) is text), text)

    @cached_property
    def _readers(self) -> list[Env | None]:
        """The envs whose flags will stand for the key; None for one that is not known."""
        found: list[Env | None] = []
        settled: set[cst.CSTNode] = set()
        for event in self._survey.events(Unpack) if self._documents else ():
            document, unpacking = event.site.document, event.site.node
            if isinstance(event.value, StepResult) and (envs := self._envs(unpacking)):
                settled.update(_uses_of_info(document, unpacking))
                found += envs if self._reads_to_port(document, unpacking) else ()
        return found + [None for _, use in self._key_uses() if use not in settled]

    def _reads_to_port(
        self, document: Document, unpacking: cst.CSTNode
    ) -> list[cst.BaseExpression]:
        """With no `TimeLimit` about, the key is the project's own, and is still there."""
        if document not in self._documents or not self._may_be_limited(unpacking):
            return []
        uses = _uses_of_info(document, unpacking)
        return [e for e in uses if literal(_key(e)) == TIME_LIMIT_KEY and is_read(document, e)]

    def _may_be_limited(self, unpacking: cst.CSTNode) -> bool:
        envs = self._envs(unpacking)
        return not envs or any(_is_open(env) or _limits(env) for env in envs)

    def _envs(self, unpacking: cst.CSTNode) -> list[Env]:
        results = (e for e in self._survey.values_at(unpacking) if isinstance(e, StepResult))
        envs = [each.turn.env for each in results if isinstance(each.turn.env, Env)]
        return [env for env in envs if not env.core.presumed] or envs


def _is_of(env: Env, cls: Class) -> bool:
    return env.cls is not None and any(each.node is cls.node for each in env.cls.mro)


def _is_open(env: Env) -> bool:
    """Its innermost env is not known, or steps another that it holds."""
    cls = env.core.cls
    steps = (each.scope.slots.get("step") for each in (cls.mro if cls else ()))
    calls = (c for s in steps if isinstance(s, Function) for c in methods.calls_of(s.node, "step"))
    return env.core.vague or any(syntax.dotted(syntax.receiver(each)) for each in calls)


def _limits(env: Env) -> list[Env]:
    return [layer for layer in env.layers if not is_absent(layer.time_limit)]


def _sets_key(cls: Class | None) -> bool:
    step = cls.method("step") if cls else None
    if step is None:
        return False
    document = step.origin.document
    texts = nodes(document, cst.SimpleString, step.node)
    return any(literal(each) == TIME_LIMIT_KEY and _is_written(document, each) for each in texts)


def _blur(env: Env, ending: Collection[cst.CSTNode]) -> str | None:
    """What the key told apart, and the two flags do not."""
    limits = _limits(env)
    if _is_open(env) and not env.core.vague and (limits or ending):
        return f"the env inside `{env.core.class_name}` ends the episode"
    for layer in env.layers if limits else ():
        step = layer.cls.method("step") if layer.cls else None
        is_outside = limits[-1] in layer.layers[1:]
        if step and (_sets_key(layer.cls) or (is_outside and step.node in ending)):
            return f"`{layer.class_name}` changes `done`"
    if len(limits) > 1:
        lengths = {number(each.time_limit) for each in limits}
        is_even = not any(layer.cls and layer.cls.method("step") for layer in env.layers[:-1])
        if None in lengths or len(lengths) < len(limits) or not is_even or env.core.limits_changed:
            return "a second `TimeLimit` ends the episode"
    return None


def _uses_of_info(document: Document, unpacking: cst.CSTNode) -> Iterator[cst.BaseExpression]:
    """Each look-up in the info, or else its bare variable, until the next step's takes over."""
    info = list(syntax.leaves(unpacking))[-1]
    name, scope = syntax.dotted(info), syntax.enclosing(document, info, cst.FunctionDef)
    started = False
    for node in syntax.nodes_of(document, scope) if name not in (None, "_") else ():
        if isinstance(node, cst.Assign):
            bound = [leaf for each in node.targets for leaf in syntax.leaves(each.target)]
            # Another step has flags of the same names.
            if name in map(syntax.dotted, bound) or (
                len(bound) == 4 and method_name(node.value) == "step"
            ):
                started = info in bound
        elif started and isinstance(node, cst.Name | cst.Attribute) and syntax.dotted(node) == name:
            is_here = syntax.enclosing(document, node, cst.FunctionDef) is scope
            if is_here and is_read(document, node):
                yield _look_up(document, node) or node


def _look_up(document: Document, owner: cst.BaseExpression) -> cst.BaseExpression | None:
    """`owner[key]`, `owner.get(key)`, `key in owner` or `key in owner.keys()`."""
    parent = document.parent(owner)
    if isinstance(parent, cst.Attribute) and (call := syntax.call_of(document, parent)):
        return _look_up(document, call) if method_name(call) == "keys" else _key(call) and call
    around = document.parent(parent) if isinstance(parent, cst.ComparisonTarget) else parent
    is_owner = isinstance(parent, cst.ComparisonTarget) or getattr(parent, "value", None) is owner
    return around if is_owner and isinstance(around, cst.BaseExpression) and _key(around) else None


def _key(look_up: cst.CSTNode) -> cst.BaseExpression | None:
    if isinstance(look_up, cst.Subscript):
        return getattr(look_up.slice[0].slice, "value", None)
    if isinstance(look_up, cst.Call):
        return look_up.args[0].value if method_name(look_up) == "get" and look_up.args else None
    if isinstance(look_up, cst.Comparison) and len(look_up.comparisons) == 1:
        is_in = isinstance(look_up.comparisons[0].operator, cst.In | cst.NotIn)
        return look_up.left if is_in else None
    return None


def _is_written(document: Document, key: cst.SimpleString) -> bool:
    _, parent, *outer = syntax.ancestors(document, key)
    if isinstance(parent, cst.Index) and isinstance(outer[1], cst.Subscript):
        return isinstance(outer[2], cst.AssignTarget)
    return isinstance(parent, cst.DictElement) and parent.key is key


def _is_taken_whole(document: Document, use: cst.BaseExpression) -> bool:
    """Not so if one key is looked up by name, or if a `step` passes the info on."""
    function = syntax.enclosing(document, use, cst.FunctionDef)
    is_passed_on = function and function.name.value == "step"
    return literal(_key(use)) is None and not (
        is_passed_on and syntax.enclosing(document, use, cst.Return)
    )


def _from_flags(editor: Editor, read: cst.BaseExpression, terminated: str, truncated: str) -> str:
    if isinstance(read, cst.Comparison):
        is_negated = isinstance(read.comparisons[0].operator, cst.NotIn)
        return f"not {truncated}" if is_negated else truncated
    default = "False"
    if isinstance(read, cst.Call):
        default = editor.operand(read.args[1].value) if len(read.args) > 1 else "None"
    if default == "False" or (default == "None" and _is_only_tested(editor, read)):
        return f"{truncated} and not {terminated}"
    return f"not {terminated} if {truncated} else {default}"


def _is_only_tested(editor: Editor, node: cst.CSTNode) -> bool:
    parent = editor.parent(node)
    if isinstance(parent, cst.BooleanOperation):
        return _is_only_tested(editor, parent)
    is_negated = isinstance(parent, cst.UnaryOperation) and isinstance(parent.operator, cst.Not)
    return is_negated or getattr(parent, "test", None) is node


def _stands_alone(parent: cst.CSTNode | None) -> bool:
    return isinstance(parent, cst.If | cst.While | cst.Assign | cst.Arg | cst.Element | cst.Return)
