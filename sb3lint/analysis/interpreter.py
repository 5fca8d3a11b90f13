"""The LibCST visitor. It steers its own order: statements as they would execute."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.core import NONE, Unknown
from sb3lint.analysis.domain.program import Context, Frame, Module, Site, Value
from sb3lint.analysis.domain.store import Store
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import (
    assignment,
    attributes,
    calls,
    classes,
    conditions,
    exceptions,
    expressions,
    functions,
    havoc,
    hints,
    imports,
    loops,
    names,
    patterns,
    switches,
)
from sb3lint.project.workspace import Project
from sb3lint.sources.document import Cell, Document

_MAX_IMPORT_DEPTH = 40
_SKIPPABLE = frozenset({cst.For, cst.While, cst.If, cst.Try})


class Interpreter(Machine, cst.CSTVisitor):
    """Each `visit_` method runs its whole statement, and so never asks for the children."""

    def __init__(self, document: Document, project: Project) -> None:
        Machine.__init__(self, document, project)
        cst.CSTVisitor.__init__(self)
        self._loading = 0

    def on_visit(self, node: cst.CSTNode) -> bool:
        self.execute(node)
        return False

    def on_leave(self, original_node: cst.CSTNode) -> None:
        pass

    def execute(self, node: cst.CSTNode) -> None:
        if visit := _VISITS.get(type(node)):
            visit(self, node)

    def evaluate(self, node: cst.BaseExpression) -> Value:
        handler = expressions.HANDLERS.get(type(node))
        value = handler(self, node) if handler else Unknown()
        if self.watched and node in self.watched:
            self.watched[node].append(value)
        return value

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value:
        return calls.call(self, callee, arguments, site)

    def attribute(self, owner: Value, name: str, site: Site) -> Value:
        return attributes.read(self, owner, name, site)

    def refine(self, value: Value, annotation: cst.Annotation | None, site: Site) -> Value:
        return hints.refine(self, value, annotation, site)

    def load(self, module: Module) -> None:
        is_due = not module.started or (self.thorough and module.is_passed_over)
        if not is_due or self._loading > _MAX_IMPORT_DEPTH:
            return
        module.started, module.is_passed_over = True, False
        if module.document is None and module.path.suffix in (".py", ".ipynb"):
            module.document = self.project.document(module.path)
        if module.document is None or not (module is self.main or self.focus.reads(module)):
            module.is_passed_over = module.document is not None
            return
        # An import happens once, whichever path first needs it: it has a store of its own.
        saved = self.store, self.context, self.alive, self.detached, self.work
        if module is not self.main:
            self.store, self.detached, self.work = Store(), 0, 0
        thorough, self.thorough = self.thorough, False
        self._loading += 1
        frame = Frame(module, self.store.mark())
        for cell in module.document.cells:
            self.context = Context(frame, module.scope, speculative=module is not self.main)
            self._run_cell(cell, module)
        self._loading -= 1
        self.thorough = thorough
        exposed = self.store.exposure.always
        self.store, self.context, self.alive, self.detached, self.work = saved
        self.store.expose(exposed)

    def _run_cell(self, cell: Cell, module: Module) -> None:
        self.alive = True
        anything = "*" in cell.may_bind
        held = [name for name, value in module.scope.slots.items() if anything and value.tracked]
        for name in (*cell.may_bind, *held):
            self.store.set(
                module.scope, name, Unknown("may be set by a cell that is not understood")
            )
        if cell.tree is not None:
            self._block(cell.tree.body)

    def _block(self, statements: Sequence[cst.CSTNode]) -> None:
        frame = self.context.frame
        is_entry = frame.depth <= 1 and frame.module is self.main and not self.context.passes
        is_foreign = frame.function is not None and frame.module is not self.main
        tested = len(self.tested)
        for statement in statements:
            if not self.alive:
                break
            if is_entry:
                self.work = 0
                self.calls.clear()
            self.work += 1
            self.foreign_work += is_foreign
            if type(statement) is cst.SimpleStatementLine:
                for small in statement.body:
                    if self.alive:
                        self.execute(small)
            elif type(statement) in _SKIPPABLE and not self.focus.runs(statement):
                havoc.skip_statement(self, statement)
            else:
                self.execute(statement)
            del self.tested[tested:]

    def visit_IndentedBlock(self, node: cst.IndentedBlock) -> None:
        self._block(node.body)

    def visit_SimpleStatementSuite(self, node: cst.SimpleStatementSuite) -> None:
        self._block(node.body)

    def visit_Expr(self, node: cst.Expr) -> None:
        if type(node.value) is not cst.SimpleString:
            self.evaluate(node.value)

    def visit_Assign(self, node: cst.Assign) -> None:
        value = self.evaluate(node.value)
        for each in node.targets:
            if self.alive:
                assignment.assign(self, each.target, value)

    def visit_AnnAssign(self, node: cst.AnnAssign) -> None:
        assignment.annotated(self, node)

    def visit_AugAssign(self, node: cst.AugAssign) -> None:
        assignment.augmented(self, node)

    def visit_Del(self, node: cst.Del) -> None:
        assignment.delete(self, node.target)

    def visit_Assert(self, node: cst.Assert) -> None:
        test = conditions.test(self, node.test)
        if True in test.ways:
            self.assume(test.ways[True])
        elif isinstance(node.test, cst.Integer) or syntax.dotted(node.test) == "False":
            exceptions.fail(self, "AssertionError")
        if len(test.ways) > 1:
            test.note_if_unread(self)

    def visit_If(self, node: cst.If) -> None:
        def arm(outcome: bool) -> Value:
            if outcome:
                self.execute(node.body)
            elif node.orelse is not None:
                self.execute(node.orelse if isinstance(node.orelse, cst.If) else node.orelse.body)
            return NONE

        test = conditions.test(self, node.test)
        if len(test.ways) == 1:
            switches.try_other_setting(self, node.test, test, arm)
        test.choose(self, arm)

    def visit_Match(self, node: cst.Match) -> None:
        patterns.match_statement(self, node)

    def visit_While(self, node: cst.While) -> None:
        loops.while_loop(self, node)

    def visit_For(self, node: cst.For) -> None:
        loops.for_loop(self, node)

    def visit_Break(self, node: cst.Break) -> None:
        loops.leave(self, to_next_pass=False)

    def visit_Continue(self, node: cst.Continue) -> None:
        loops.leave(self, to_next_pass=True)

    def visit_Return(self, node: cst.Return) -> None:
        value = self.evaluate(node.value) if node.value else NONE
        if self.alive:
            functions.leave(self, value, self.site(node))

    def visit_Raise(self, node: cst.Raise) -> None:
        exceptions.raise_statement(self, node)

    def visit_Try(self, node: cst.Try) -> None:
        exceptions.try_statement(self, node)

    def visit_TryStar(self, node: cst.TryStar) -> None:
        exceptions.try_statement(self, node)

    def visit_With(self, node: cst.With) -> None:
        exceptions.with_statement(self, node)

    def visit_FunctionDef(self, node: cst.FunctionDef) -> None:
        value = functions.decorate(self, functions.create(self, node), node.decorators)
        names.bind(self, node.name.value, value, self.site(node))

    def visit_ClassDef(self, node: cst.ClassDef) -> None:
        names.bind(self, node.name.value, classes.define(self, node), self.site(node))

    def visit_Import(self, node: cst.Import) -> None:
        for binding in imports.import_statement(self, node):
            names.bind(self, *binding)

    def visit_ImportFrom(self, node: cst.ImportFrom) -> None:
        for binding in imports.from_statement(self, node):
            names.bind(self, *binding)

    def visit_Global(self, node: cst.Global) -> None:
        for item in node.names:
            names.declare(self, item.name.value, is_global=True)

    def visit_Nonlocal(self, node: cst.Nonlocal) -> None:
        for item in node.names:
            names.declare(self, item.name.value, is_global=False)


_VISITS: dict[type[cst.CSTNode], Callable[[Interpreter, Any], None]] = {
    getattr(cst, name.removeprefix("visit_")): method
    for name, method in vars(Interpreter).items()
    if name.startswith("visit_")
}
