"""Telling a step limit from the other reasons for which an episode ends."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes import methods
from sb3lint.migrate.envs import Member
from sb3lint.migrate.survey import method_name
from sb3lint.sources.walk import walk

_AT_LEAST = (cst.GreaterThan, cst.GreaterThanEqual, cst.Equal)
_AT_MOST = (cst.LessThan, cst.LessThanEqual, cst.Equal)
_PURE_FUNCTIONS = ("len", "int", "float", "min", "max")


def alternatives(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The operands of `a or b or c`, seen through `bool(...)` and `True if ... else False`."""
    if isinstance(node, cst.BooleanOperation) and isinstance(node.operator, cst.Or):
        return [*alternatives(node.left), *alternatives(node.right)]
    if isinstance(node, cst.Call) and syntax.dotted(node.func) == "bool" and len(node.args) == 1:
        return alternatives(node.args[0].value)
    if isinstance(node, cst.IfExp):
        outcomes = (syntax.dotted(node.body), syntax.dotted(node.orelse))
        return alternatives(node.test) if outcomes == ("True", "False") else [node]
    return [node]


def writes(function: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
    """Each target that a function's statements assign, with its statement."""
    for statement in syntax.statements(function, nested=True):
        targets: list[cst.CSTNode] = []
        if isinstance(statement, cst.Assign):
            targets = [each.target for each in statement.targets]
        elif isinstance(statement, cst.AugAssign | cst.AnnAssign | cst.For):
            targets = [statement.target]
        for target in targets:
            yield from ((leaf, statement) for leaf in syntax.leaves(target))


class Limits:
    """A step limit compares a fixed bound with an attribute that every step moves alike."""

    def __init__(self, step: Member, *, is_blind: bool = False) -> None:
        """One that `is_blind` takes nothing for a step limit."""
        self._step = step
        self._is_blind = is_blind
        self._self = step.function.positional[0].name.value if step.function.positional else ""
        self._writes: dict[str, list[cst.CSTNode]] = {}
        for function in self._reached():
            for target, statement in writes(function):
                name = syntax.dotted(target) or ""
                if function is step.node or "." in name:
                    self._writes.setdefault(name, []).append(statement)
        self._always = set(self._unconditional(step.node, {step.node}))

    def holds(self, node: cst.BaseExpression, depth: int = 0) -> bool:
        """Whether the expression is true exactly when a step limit is reached."""
        if self._is_blind:
            return False
        if len(parts := alternatives(node)) > 1 or parts[0] is not node:
            return all(self.holds(part, depth) for part in parts)
        if isinstance(node, cst.Comparison) and len(node.comparisons) == 1:
            [test] = node.comparisons
            left, right = node.left, test.comparator
            rises, falls = (isinstance(test.operator, each) for each in (_AT_LEAST, _AT_MOST))
            return any(
                self._is_fixed(bound) and {1: up, -1: down, 0: False}[self._direction(counter)]
                for counter, bound, up, down in (
                    (left, right, rises, falls),
                    (right, left, falls, rises),
                )
            )
        meaning = self._meaning(node)
        return meaning is not None and depth < 3 and self.holds(meaning, depth + 1)

    def guards(self, statement: cst.CSTNode) -> cst.BaseExpression | None:
        """The test of the `if` directly around a statement, if a step limit is a part of it."""
        document = self._step.document
        branch = syntax.enclosing(document, statement, cst.If)
        if branch is None or statement not in methods.top_level(branch):
            return None
        return branch.test if any(map(self.holds, alternatives(branch.test))) else None

    def _meaning(self, node: cst.BaseExpression) -> cst.BaseExpression | None:
        """What a variable that is assigned once, or a method of one line, stands for."""
        if isinstance(node, cst.Name):
            found = self._writes.get(node.value, [])
            only = found[0] if len(found) == 1 else None
            is_plain = isinstance(only, cst.Assign) and isinstance(only.targets[0].target, cst.Name)
            return only.value if isinstance(only, cst.Assign) and is_plain else None
        method = self._method(node)
        returns = syntax.returns(method) if method else []
        return returns[0].value if len(returns) == 1 else None

    def _method(self, node: cst.CSTNode) -> cst.FunctionDef | None:
        name = method_name(node)
        if name in (None, "reset") or syntax.dotted(syntax.receiver(node)) != self._self:
            return None
        function = self._step.cls.method(name or "")
        return function.node if function and isinstance(function.node, cst.FunctionDef) else None

    def _reached(self) -> list[cst.FunctionDef]:
        found = [self._step.node]
        for function in found:
            called = dict.fromkeys(filter(None, map(self._method, walk(function))))
            found += [each for each in called if each not in found]
        return found

    def _unconditional(
        self, function: cst.FunctionDef, seen: set[cst.FunctionDef]
    ) -> Iterator[cst.CSTNode]:
        for statement in methods.top_level(function):
            yield statement
            method = self._method(getattr(statement, "value", None) or statement)
            if method is not None and method not in seen:
                yield from self._unconditional(method, seen | {method})

    def _direction(self, node: cst.BaseExpression) -> int:
        """1 if it counts up, -1 if it counts down, else 0."""
        if isinstance(node, cst.BinaryOperation) and isinstance(node.right, cst.Integer):
            is_shifted = isinstance(node.operator, cst.Add | cst.Subtract)
            return self._direction(node.left) if is_shifted else 0
        name = syntax.dotted(node) or ""
        moves = [
            each
            for each in self._writes.get(name, ())
            if not (isinstance(each, cst.Assign) and isinstance(each.value, cst.Integer))
        ]
        if "." not in name or len(moves) != 1 or moves[0] not in self._always:
            return 0
        move = moves[0]
        operator: cst.CSTNode
        if isinstance(move, cst.AugAssign):
            operator, amount = move.operator, move.value
        elif isinstance(move, cst.Assign) and isinstance(move.value, cst.BinaryOperation):
            if syntax.dotted(move.value.left) != name:
                return 0
            operator, amount = move.value.operator, move.value.right
        else:
            return 0
        if not self._is_fixed(amount):
            return 0
        down = isinstance(operator, cst.Subtract | cst.SubtractAssign)
        return 1 if isinstance(operator, cst.Add | cst.AddAssign) else -int(down)

    def _is_fixed(self, node: cst.BaseExpression) -> bool:
        local = syntax.names(self._step.document, self._step.node).bound - {self._self}
        attributes = {each.attr for each in walk(node) if isinstance(each, cst.Attribute)}
        for each in walk(node):
            if isinstance(each, cst.Call) and syntax.dotted(each.func) not in _PURE_FUNCTIONS:
                return False
            name = None if each in attributes else syntax.dotted(each)
            if name in self._writes or name in local:
                return False
        return True
