"""Splitting the `done` of one `step` in two, so that `terminated or truncated` equals it."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.values import StepResult
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor
from sb3lint.migrate.callers import flag_names, unpacked_into
from sb3lint.migrate.envs import Envs, Member
from sb3lint.migrate.limits import Limits, alternatives, writes
from sb3lint.migrate.survey import literal, method_name, nodes, reads
from sb3lint.migrate.time_limit import TIME_LIMIT_KEY
from sb3lint.sources.walk import walk

Returned = tuple[cst.Return, cst.BaseExpression, cst.BaseExpression]
"""A `return` of four values, with its `done` and its `info`."""

Parts = list[cst.BaseExpression]


class Flags:
    def __init__(self, envs: Envs, editor: Editor, step: Member, limits: Limits) -> None:
        self._envs = envs
        self._editor = editor
        self._step = step
        self._limits = limits
        self._terminated, self._truncated = flag_names(editor, step.node)
        self._variable: str | None = None
        self._rewritten: set[cst.CSTNode] = set()
        self.unpackings: set[cst.CSTNode] = set()
        self.found_limit = False
        self.guessed = False
        """Something that may hide a step limit became `terminated`."""
        self.decides = False
        """It does more with `done` than pass on an inner step's."""

    def split(self, returns: Sequence[Returned]) -> None:
        names = [syntax.dotted(part) for _, done, _ in returns for part in alternatives(done)]
        joined = {name: self._joined(name) for name in names if name}
        wanted = [name for name in joined if not joined[name] and self._is_worth_splitting(name)]
        self._variable = next(filter(self._is_plain_variable, wanted), None)
        tracked = None if self._variable else next(iter(wanted), None)
        if self._variable:
            self._split_variable(self._variable)
        elif tracked:
            self._track_beside(tracked)
        for statement, done, info in returns:
            name = syntax.dotted(done)
            if tracked and name == tracked:
                pair = f"{tracked} and not {self._truncated}", self._truncated
            else:
                pair = joined.get(name or "") or self._pair(statement, done)
            if pair[1] == "False" and (mark := self._time_limit_mark(info)):
                pair = f"{self._editor.operand(done)} and not {mark}", mark
                self.found_limit = True
            self._rewritten.update(walk(done))
            if pair[0] != self._editor.text(done):
                self._editor.replace(done, pair[0])
            self._editor.insert_item(info, pair[1])
        if self._variable:
            self._replace_reads(self._variable)

    def _time_limit_mark(self, info: cst.BaseExpression) -> str | None:
        """How to read the key by which an env told SB3 of its own time limit."""
        if self._variable or TIME_LIMIT_KEY not in self._editor.text(self._step.node):
            return None
        for entry in info.elements if isinstance(info, cst.Dict) else ():
            if isinstance(entry, cst.DictElement) and literal(entry.key) == TIME_LIMIT_KEY:
                return self._editor.operand(entry.value)
        name = syntax.dotted(info)
        return name and f'{name}.get("{TIME_LIMIT_KEY}", False)'

    def _assignments(self, name: str) -> list[tuple[cst.CSTNode, cst.CSTNode]]:
        return [each for each in writes(self._step.node) if syntax.dotted(each[0]) == name]

    def _joined(self, name: str) -> tuple[str, str] | None:
        """The two flags of an inner step of five values, if `name` is only their `or`."""
        values = [getattr(statement, "value", None) for _, statement in self._assignments(name)]
        only = values[0] if len(values) == 1 else None
        parts = [syntax.dotted(each) for each in alternatives(only)] if only else []
        return self._inner_flags(parts)

    def _inner_flags(self, parts: Sequence[str | None]) -> tuple[str, str] | None:
        for call in nodes(self._step.document, cst.Call, self._step.node):
            target = unpacked_into(self._step.document, call)
            if target and method_name(call) == "step" and len(target.elements) == 5:
                first, second = (syntax.dotted(each.value) for each in target.elements[2:4])
                if first and second and sorted(map(str, parts)) == sorted((first, second)):
                    return first, second
        return None

    def _inner_step(self, target: cst.CSTNode, statement: cst.CSTNode) -> cst.Tuple | None:
        """The unpacking of an inner env's four values, if `target` is its `done`."""
        if not isinstance(statement, cst.Assign):
            return None
        whole = statement.targets[0].target
        if not isinstance(whole, cst.Tuple) or len(whole.elements) != 4:
            return None
        results = self._envs.survey.values_at(whole)
        is_inner = self._envs.is_single_call(statement.value, "step") or any(
            isinstance(each, StepResult) and not each.turn.batched for each in results
        )
        return whole if is_inner and whole.elements[2].value is target else None

    def _value(self, target: cst.CSTNode, statement: cst.CSTNode) -> cst.BaseExpression | None:
        """What is assigned, if the statement assigns nothing else."""
        if isinstance(statement, cst.Assign) and len(statement.targets) == 1:
            return statement.value if statement.targets[0].target is target else None
        return statement.value if isinstance(statement, cst.AnnAssign) else None

    def _reasons(self, statement: cst.CSTNode, value: cst.BaseExpression) -> tuple[Parts, Parts]:
        """The parts of a value that terminate, and those that truncate."""
        test = self._limits.guards(statement) if syntax.dotted(value) == "True" else None
        if test is not None and self._limits.holds(test):
            return [], [value]
        if test is not None and self._can_repeat(test, statement):
            value = test
        parts = alternatives(value)
        limits = [part for part in parts if self._limits.holds(part)]
        return ([part for part in parts if part not in limits], limits) if limits else ([value], [])

    def _can_repeat(self, test: cst.BaseExpression, statement: cst.CSTNode) -> bool:
        """Whether the test of the `if` around `statement` gives the same answer there."""
        branch = syntax.enclosing(self._step.document, statement, cst.If)
        assert branch is not None
        body = list(methods.top_level(branch))
        earlier = body[: body.index(statement)]
        used = {syntax.dotted(each) for each in walk(test)} - {None}
        calls = (each for node in (test, *earlier) for each in walk(node))
        return not any(
            isinstance(each, cst.Call) and syntax.dotted(each.func) not in ("abs", "len", "print")
            for each in calls
        ) and not any(syntax.dotted(target) in used for s in earlier for target, _ in writes(s))

    def _is_worth_splitting(self, name: str) -> bool:
        for target, statement in self._assignments(name):
            value = self._value(target, statement)
            if self._inner_step(target, statement) or (
                value and self._reasons(statement, value)[1]
            ):
                return True
        return False

    def _is_plain_variable(self, name: str) -> bool:
        document, function = self._step.document, self._step.node
        shared = syntax.declared(document, "global") | syntax.declared(document, "nonlocal")
        if "." in name or name in shared or self._step.function.takes(name):
            return False
        for target, statement in self._assignments(name):
            if not (isinstance(statement, cst.Assign) or self._value(target, statement)):
                return False
            if syntax.enclosing(document, target, cst.FunctionDef) is not function:
                return False
        return True

    def _either(self, parts: Parts, own: str, *, is_whole: bool = False) -> str:
        """The text of `a or b`, in which the old variable stands for one of the new ones."""
        if is_whole and syntax.dotted(parts[0]) != self._variable:
            return self._text(parts[0])
        texts = [
            own if self._variable and syntax.dotted(part) == self._variable else self._text(part)
            for part in parts
        ]
        loose = [isinstance(p, cst.IfExp | cst.Lambda) and not p.lpar for p in parts]
        texts = [f"({t})" if x or "\n" in t else t for t, x in zip(texts, loose, strict=True)]
        return " or ".join(texts) or "False"

    def _text(self, node: cst.BaseExpression) -> str:
        document = self._step.document
        inside = reads(document, self._variable, node) if self._variable else []
        if not inside:
            return self._editor.text(node)
        both = cst.parse_expression(f"({self._terminated} or {self._truncated})")
        replaced = node.visit(_Substitution(inside, both))
        assert isinstance(replaced, cst.CSTNode)
        return cst.Module([]).code_for_node(replaced)

    def _texts(self, statement: cst.CSTNode, value: cst.BaseExpression) -> tuple[str, str]:
        """`terminated` and `truncated`, for a value of `done`."""
        self.decides |= not self._variable or syntax.dotted(value) != self._variable
        ends, limits = self._reasons(statement, value)
        carried = [p for p in alternatives(value) if syntax.dotted(p) == self._variable]
        carried = carried if self._variable else []
        if carried:
            ends = [part for part in alternatives(value) if part not in limits or part in carried]
            limits = [*carried, *(part for part in limits if part not in carried)]
        self.found_limit |= limits != carried
        self.guessed |= not limits and syntax.dotted(value) != "False"
        terminated = self._either(ends, self._terminated, is_whole=ends == [value])
        truncated = self._either(limits, self._truncated)
        start = self._editor.span
        shielded = limits and ends and start(limits[-1]).start < start(ends[-1]).start
        # `t >= len(xs) or xs[t] < 0`: what came after the limit was never evaluated beyond it.
        if shielded and not carried and any(map(_may_fail, ends)):
            terminated = f"not ({truncated}) and ({terminated})"
        # Cut off from the limit, the rest may be a NumPy bool, which `check_env` rejects.
        if ends and limits and terminated != self._terminated:
            terminated = f"bool({terminated})"
        return terminated, truncated

    def _pair(self, statement: cst.Return, done: cst.BaseExpression) -> tuple[str, str]:
        inner = self._inner_flags([syntax.dotted(each) for each in alternatives(done)])
        return inner or self._texts(statement, done)

    def _split_variable(self, name: str) -> None:
        """Give each assignment to the flags that it concerns."""
        editor, both = self._editor, (self._terminated, self._truncated)
        assignments = self._assignments(name)
        first = assignments[0][1]
        starts_both = first in methods.top_level(self._step.node) or bool(
            self._inner_step(*assignments[0]) and self._is_always_run(first)
        )
        if not starts_both:
            methods.prepend(editor, self._step.node, f"{both[0]} = {both[1]} = False")
        may_be_set: set[str] = set()
        for target, statement in assignments:
            stale = set(both) if statement is first and starts_both else set(may_be_set)
            value = self._value(target, statement)
            if whole := self._inner_step(target, statement):
                editor.replace(target, ", ".join(both))
                self._envs.time_limit_key.port_reads(editor, whole, *both)
                self.unpackings.add(whole)
                may_be_set.update(both)
            elif value is None:
                editor.replace(target, both[0])
                if both[1] in stale:
                    editor.insert_after(statement, f"{both[1]} = False")
                self.guessed = True
                may_be_set.add(both[0])
            else:
                texts = dict(zip(both, self._texts(statement, value), strict=True))
                stale -= set(both) if "True" in texts.values() and statement is not first else set()
                needed = {f: t for f, t in texts.items() if t != f and (t != "False" or f in stale)}
                self._assign(target, statement, value, needed or {both[0]: "False"})
                may_be_set.update(flag for flag, text in texts.items() if text != "False")

    def _is_always_run(self, statement: cst.CSTNode) -> bool:
        """It is in a loop at the top of `step`, as in a wrapper that repeats an action."""
        around = list(syntax.ancestors(self._step.document, statement))
        return around[4] is self._step.node.body and isinstance(around[3], cst.For)

    def _assign(
        self,
        target: cst.CSTNode,
        statement: cst.CSTNode,
        value: cst.BaseExpression,
        texts: dict[str, str],
    ) -> None:
        if set(texts.values()) == {"False"} and isinstance(statement, cst.Assign):
            texts = {" = ".join(texts): "False"}
        (flag, text), *rest = texts.items()
        self._editor.replace(target, flag)
        self._rewritten.update(walk(value))
        if text != self._editor.text(value):
            lost = [line for line in self._editor.text(value).splitlines() if "#" in line]
            kept = "".join(texts.values())
            comments = [line[line.index("#") :] for line in lost if line.strip() not in kept]
            if comments:
                self._editor.insert_before(statement, *comments)
            self._editor.replace(value, text)
        if rest:
            self._editor.insert_after(statement, *(f"{flag} = {text}" for flag, text in rest))

    def _replace_reads(self, name: str) -> None:
        either = f"{self._terminated} or {self._truncated}"
        for node in reads(self._step.document, name, self._step.node):
            if node not in self._rewritten:
                parent = self._editor.parent(node)
                is_alone = isinstance(parent, cst.If | cst.While | cst.Assign | cst.Arg)
                self._editor.replace(node, either if is_alone else f"({either})")

    def _track_beside(self, name: str) -> None:
        """Other code shares `name`, so it stays, and `truncated` is kept next to it."""
        editor, truncated = self._editor, self._truncated
        methods.prepend(editor, self._step.node, f"{truncated} = False")
        for target, statement in self._assignments(name):
            value = self._value(target, statement)
            if whole := self._inner_step(target, statement):
                editor.replace(target, f"{self._terminated}, {truncated}")
                editor.insert_after(statement, f"{name} = {self._terminated} or {truncated}")
                self._envs.time_limit_key.port_reads(editor, whole, self._terminated, truncated)
                self.unpackings.add(whole)
            elif value is not None and (limits := self._reasons(statement, value)[1]):
                editor.insert_after(statement, f"{truncated} = {self._either(limits, truncated)}")
                self.found_limit = True
            elif value is not None and self.found_limit and syntax.dotted(value) != "True":
                editor.insert_after(statement, f"{truncated} = {truncated} and {name}")


class _Substitution(cst.CSTTransformer):
    def __init__(self, names: Sequence[cst.Name], replacement: cst.BaseExpression) -> None:
        self._names = names
        self._replacement = replacement

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
        return self._replacement if original_node in self._names else updated_node


def _may_fail(node: cst.BaseExpression) -> bool:
    return any(isinstance(each, cst.Call | cst.Subscript) for each in walk(node))
