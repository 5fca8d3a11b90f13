"""`try`, `with` and `raise`."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import any_of
from sb3lint.analysis.domain.code import Arguments, Instance
from sb3lint.analysis.domain.core import NONE, Unknown, is_none, options
from sb3lint.analysis.domain.program import External, Handler, Path, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import assignment
from sb3lint.doubts import Doubt

_Clause = cst.ExceptHandler | cst.ExceptStarHandler

_PROBE_LENGTH = 3
_IMPLIED = {
    "BaseException": ("Exception",),
    "LookupError": ("KeyError", "IndexError"),
    "ModuleNotFoundError": ("ImportError",),
}
_INTERRUPTS = frozenset({"KeyboardInterrupt", "SystemExit"})
_EXPECTING = ("contextlib.suppress", "pytest.raises")


def _errors(node: cst.CSTNode | None) -> frozenset[str]:
    if node is None:
        return frozenset({"Exception"})
    named = [(syntax.dotted(each) or "").rpartition(".")[2] for each in syntax.leaves(node)]
    return frozenset(error for name in named for error in (name, *_IMPLIED.get(name, ())))


def _is_way_round(m: Machine, clause: _Clause, body: cst.BaseSuite) -> bool:
    """A catch-all around a whole program only reports the crash; a probe or a retry avoids it."""
    inside = list(syntax.statements(clause.body))
    last = next((n for n in reversed(inside) if isinstance(n, cst.BaseSmallStatement)), None)
    if isinstance(last, cst.Raise) and not any(isinstance(n, cst.If) for n in inside):
        return False
    if "Exception" not in _errors(clause.type):
        return True
    tried = list(syntax.statements(body))
    loops = any(isinstance(node, cst.For | cst.While) for node in tried)
    if not loops and sum(isinstance(n, cst.BaseSmallStatement) for n in tried) <= _PROBE_LENGTH:
        return True
    used = syntax.names(m.context.frame.module.source, clause.body)
    return not m.focus.fallible.isdisjoint(used.attributes)


def try_statement(m: Machine, node: cst.Try | cst.TryStar) -> None:
    outer = m.context
    mark = m.store.mark()
    clauses: Sequence[_Clause] = node.handlers
    handlers = {
        clause: Handler(_errors(clause.type), mark)
        for clause in clauses
        if _is_way_round(m, clause, node.body)
    }
    m.context = outer._replace(handlers=(*outer.handlers, *reversed(handlers.values())))
    m.execute(node.body)
    m.context = outer
    if m.alive and node.orelse is not None:
        m.execute(node.orelse.body)
    raised = {clause: handler.raised for clause, handler in handlers.items() if handler.raised}
    if raised:
        paths = [m.store.capture(mark, NONE)] if m.alive else []
        for clause, ways in raised.items():
            m.store.undo(mark)
            m.store.join(ways)
            m.alive = True
            _run_clause(m, clause)
            paths += [m.store.capture(mark, NONE)] if m.alive else []
        m.store.undo(mark)
        m.alive = bool(paths)
        if paths:
            m.store.join(paths)
    for clause in clauses:
        if clause not in raised:
            _run_unproved(m, clause, clause in handlers)
    if node.finalbody is not None:
        alive, m.alive = m.alive, True
        m.execute(node.finalbody.body)
        m.alive &= alive


def _run_clause(m: Machine, clause: _Clause) -> None:
    if clause.name is not None:
        assignment.assign(m, clause.name.name, Unknown("is an exception"))
    m.execute(clause.body)


def _run_unproved(m: Machine, clause: _Clause, is_way_round: bool) -> None:
    """Run a handler that nothing shows to be needed, trusting none of its values."""
    outer, alive, mark = m.context, m.alive, m.store.mark()
    is_a_guard = is_way_round and not _errors(clause.type) <= _INTERRUPTS
    m.context = outer._replace(speculative=True) if is_a_guard else outer.doubting(Doubt.FALLBACK)
    m.alive = True
    _run_clause(m, clause)
    finishes = m.alive
    left = {slot: slot[0].slots.get(slot[1]) for slot in m.store.previous(mark)}
    m.store.undo(mark, keep_new_objects=True)
    m.context, m.alive = outer, alive or finishes
    if not finishes or (alive and "ImportError" in _errors(clause.type)):
        return
    if not alive and is_way_round and outer.frame.function and outer.frame.exits:
        # The `try` returned, so the rest of the function is its fallback too.
        m.context = outer._replace(speculative=True)
    for (owner, key), value in left.items():
        current = owner.slots.get(key)
        if value is None or owner.serial > mark.serial or (current and current.kind == value.kind):
            continue
        other = Unknown("is set by an `except` clause", value.origin)
        if not (current and current.tracked):
            m.store.set(owner, key, other)
        else:
            m.store.set(owner, key, any_of([current, value if is_none(value) else other]))


def with_statement(m: Machine, node: cst.With) -> None:
    outer = m.context
    expected: set[str] = set()
    for item in node.items:
        expected |= _expected_errors(m, item.item)
        value = _enter(m, m.evaluate(item.item), item.item)
        if item.asname is not None:
            assignment.assign(m, item.asname.name, value)
    if not expected:
        m.execute(node.body)
        return
    handler = Handler(frozenset(expected), m.store.mark())
    m.context = outer._replace(handlers=(*outer.handlers, handler), speculative=True)
    m.execute(node.body)
    m.context = outer
    paths: list[Path] = handler.raised + ([m.store.capture(handler.mark, NONE)] if m.alive else [])
    if paths:
        m.store.undo(handler.mark)
        m.store.join(paths)
        m.alive = True


def _expected_errors(m: Machine, node: cst.BaseExpression) -> set[str]:
    """The errors that `with suppress(...)` or a test's `with raises(...)` is there to catch."""
    name = syntax.dotted(node.func) if isinstance(node, cst.Call) else None
    if not (isinstance(node, cst.Call) and name and node.args):
        return set()
    if not name.rpartition(".")[2].startswith("assertRaises"):
        callee = m.evaluate(node.func)
        if not (isinstance(callee, External) and callee.name in _EXPECTING):
            return set()
    return {error for argument in node.args for error in _errors(argument.value)}


def _enter(m: Machine, manager: Value, node: cst.CSTNode) -> Value:
    if any(
        isinstance(v, Instance) and v.cls and v.cls.method("__enter__") for v in options(manager)
    ):
        site = m.site(node)
        return m.call(m.attribute(manager, "__enter__", site), Arguments(), site)
    return manager


def raise_statement(m: Machine, node: cst.Raise) -> None:
    if node.exc is not None:
        m.evaluate(node.exc)
    raised = node.exc and syntax.dotted(syntax.callee(node.exc))
    fail(m, None if node.exc is None else (raised or "").rpartition(".")[2])


def fail(m: Machine, error: str | None) -> None:
    if error is not None:
        m.raises(error)
    m.note_cut(len(m.context.passes))
    m.alive = False
