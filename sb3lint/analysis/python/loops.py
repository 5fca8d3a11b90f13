"""Loops and comprehensions: a first pass as it really runs, then later passes to a fixed point."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import any_of
from sb3lint.analysis.domain.code import Arguments, Imported, Instance
from sb3lint.analysis.domain.core import (
    NONE,
    Const,
    Count,
    Entries,
    Entry,
    Formula,
    Items,
    Mutable,
    Text,
    Unknown,
    number,
    options,
)
from sb3lint.analysis.domain.program import (
    Class,
    Function,
    Loop,
    Mark,
    Pass,
    Path,
    Scope,
    Site,
    Value,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import assignment, conditions, containers, counting, havoc
from sb3lint.sources.walk import walk

_COUNTING = ("range", "endless", "enumerate")
_MAX_PASSES = 4
_MAX_UNROLLED = 4
_MAX_SETTINGS = 32
_MAX_NESTING = 5
"""Deeper loops get one pass, or the work would double with each level."""


def _run_pass(m: Machine, loop: Loop, index: int, body: Callable[[], object]) -> None:
    outer = m.context
    this = Pass(loop, index, m.store.mark(), len(outer.controls))
    m.context = outer._replace(passes=(*outer.passes, this))
    body()
    m.context = outer
    if this.continues:
        _rejoin(m, this.mark, this.continues)


def _rejoin(m: Machine, mark: Mark, paths: list[Path]) -> None:
    if m.alive:
        paths.append(m.store.capture(mark, NONE))
    m.alive = bool(paths)
    if paths:
        m.store.undo(mark)
        m.store.join(paths)
        paths.clear()


def _passes(m: Machine, loop: Loop) -> Iterator[int]:
    """Count passes until one more would show nothing new, widening the state after each."""
    if m.thorough:
        yield from counting.passes(m, loop)
        return
    deep = len(m.context.passes) >= _MAX_NESTING
    for index in range(_MAX_PASSES):
        mark, activity, pruned = m.store.mark(), m.activity, m.pruned
        yield index
        if not m.alive:
            return
        grew = _widen(m, mark)
        if index > 0 and not grew:
            return
        idle = m.activity == activity and (m.pruned == pruned or not _may_matter(m, loop))
        if deep or m.out_of_fuel or idle:
            if not idle:
                what = "loops are nested too deeply" if deep else "there is too much to follow"
                m.hit_bound(m.site(loop.node), what)
            if m.pruned != pruned:
                havoc.skip_statement(m, loop.node, partly_run=True)
            break
    _doubt_what_is_handed_along(m, loop)


def _doubt_what_is_handed_along(m: Machine, loop: Loop) -> None:
    """In `a, b = b, c`, more passes than were run may bring `a` yet another object."""
    bound = syntax.names(loop.frame.module.source, loop.node).bound
    for each in syntax.statements(loop.node):
        sources = syntax.leaves(each.value) if isinstance(each, cst.Assign) else ()
        for name in bound.intersection(map(syntax.dotted, sources)):
            held = options(m.context.scope.find(name))
            havoc.havoc(m, [v for v in held if isinstance(v, Instance)], m.site(loop.node))


def _may_matter(m: Machine, loop: Loop) -> bool:
    """Whether a branch that the first pass did not take may use an env or a model."""
    used = syntax.names(loop.frame.module.source, loop.node)
    values = filter(None, map(m.context.scope.find, used.reads))
    return not m.focus.vocabulary.isdisjoint(used.attributes) or any(
        value.tracked or isinstance(value, Function | Class | Imported) for value in values
    )


def _widen(m: Machine, mark: Mark) -> bool:
    """Blur what changes from pass to pass. Say whether a variable took on a new kind of value."""
    grew = False
    for (owner, key), before in m.store.previous(mark).items():
        after = owner.slots.get(key)
        if before is None or after is None or after is before or owner.serial > mark.serial:
            continue
        if isinstance(after, Unknown):
            after.forget_recipe()
        widened = _widened(before, after)
        if widened is not after:
            m.store.set(owner, key, widened)
        old = {value.kind for value in options(before)}
        grew |= any(v.kind not in old for v in options(widened) if v.tracked or _is_flag(v))
        grew |= isinstance(before, Const) and isinstance(widened, Count)
    return grew


def _is_flag(value: Value) -> bool:
    return isinstance(value, Const) and type(value.value) is bool


def _widened(before: Value, after: Value) -> Value:
    values = options(after)
    floors = [v.at_least if isinstance(v, Count) else number(v) for v in values]
    start = before.at_least if isinstance(before, Count) else number(before)
    known = [floor for floor in floors if floor is not None]
    if known and not (isinstance(after, Const) and after.kind == before.kind):
        if len(known) < len(values):
            return after if after.tracked else Unknown("changes in a loop")
        rising = start is None or max(known) >= start
        return Count(min(known)) if rising else Count(-math.inf)
    is_counted = any(isinstance(v, Items) and v.extent is not None for v in values)
    if all(isinstance(v, Items) for v in values) and (is_counted or after.kind != before.kind):
        lists = [v for v in values if isinstance(v, Items)]
        if lists[0].form != "tuple" or isinstance(before, Items):
            longest = max(lists, key=lambda items: len(items.items))
            return Items(longest.form, longest.items, None, longest.origin)
    if isinstance(before, Entries) and all(isinstance(v, Entries) for v in values):
        return _widened_entries(before, [v for v in values if isinstance(v, Entries)])
    return after


def _widened_entries(before: Entries, after: Sequence[Entries]) -> Entries:
    entries = {key: entry for each in after for key, entry in each.entries.items()}
    everywhere = {
        key: e for key, e in entries.items() if all(key in each.entries for each in after)
    }
    for key, entry in everywhere.items():
        old = before.get(key)
        if any(each.get(key) is not entry.value for each in after):
            everywhere[key] = Entry(Unknown("changes in a loop"), entry.site)
        elif old is not None and old is not entry.value:
            everywhere[key] = Entry(_widened(old, entry.value), entry.site)
    is_open = len(everywhere) < len(entries) or any(each.open for each in after)
    return Entries(everywhere, is_open, before.origin)


def _keep_what_no_pass_leaves(m: Machine, loop: Loop) -> None:
    """The loop may not run at all, which matters where it replaces an object by another kind."""
    for (owner, key), before in m.store.previous(loop.mark).items():
        after = owner.slots.get(key)
        is_object = isinstance(before, Instance) and before.tracked
        if before and after and is_object and before.kind not in {v.kind for v in options(after)}:
            m.store.set(owner, key, any_of([after, before]))


def _finish(m: Machine, loop: Loop, orelse: cst.Else | None) -> None:
    if m.alive and orelse is not None:
        m.execute(orelse.body)
    if loop.breaks:
        _rejoin(m, loop.mark, loop.breaks)


def while_loop(m: Machine, node: cst.While) -> None:
    loop = Loop(node, m.context.frame, m.store.mark())
    exits: list[Path] = []
    endless = True

    def header(index: int) -> None:
        nonlocal endless
        test = conditions.test(m, node.test)
        loop.cuts.extend(test.conditions)
        endless &= list(test.ways) == [True] and not isinstance(test.value, Formula)
        # A loop whose test is not known is taken to run at least once.
        if False in test.ways and (index > 0 or True not in test.ways):
            mark = m.store.mark()
            m.assume(test.ways[False])
            exits.append(m.store.capture(loop.mark, NONE))
            m.store.undo(mark)
        m.alive = True in test.ways
        if m.alive:
            test.enter(m, True)
            m.context = m.context._replace(controls=outer.controls)

    outer = m.context
    index = 0
    for index in _passes(m, loop):
        header(index)
        if m.alive:
            _run_pass(m, loop, index, lambda: m.execute(node.body))
    last = m.store.capture(loop.mark, NONE) if m.alive else None
    if m.alive:
        header(index + 1)
    m.context = outer
    literal = isinstance(node.test, cst.Integer) or syntax.dotted(node.test) == "True"
    if endless and not literal:
        loop.stuck = _is_stuck(m, node)
        loop.length = math.inf if loop.stuck else None
    # A script's endless loop is left with Ctrl-C, often in a console that then runs the rest.
    interrupted = outer.frame.function is None and not loop.breaks
    if last is not None and not exits and (interrupted or not literal):
        exits.append(last)
    m.alive = False
    _rejoin(m, loop.mark, exits)
    if m.alive and not endless:
        _keep_what_no_pass_leaves(m, loop)
    _finish(m, loop, node.orelse)


def _is_stuck(m: Machine, node: cst.While) -> bool:
    """The test reads only local variables, and the body assigns none of them."""
    if any(isinstance(n, cst.Attribute | cst.Call | cst.Subscript) for n in walk(node.test)):
        return False
    document = m.context.frame.module.source
    return not syntax.names(document, node.test).read & syntax.names(document, node.body).bound


def _iterate(m: Machine, loop: Loop, items: Items, body: Callable[[Value], object]) -> None:
    """Run `body` for what `items` may hold."""
    loop.length = math.inf if items.form == "endless" else items.length
    if m.thorough:
        _iterate_thoroughly(m, loop, items, body)
        return
    samples = items.items
    unrolled = items.exact and len(samples) <= _MAX_UNROLLED and items.form != "range"
    if items.length in (0, 1) or (
        unrolled and len(m.context.passes) < 2 and (items.tracked or loop.frame.module is m.main)
    ):
        for index, sample in enumerate((samples or [Unknown()])[: items.length]):
            if m.alive:
                _run_pass(m, loop, index, partial(body, m.store.live(sample)))
        return
    for index in _passes(m, loop):
        _run_pass(m, loop, index, partial(body, m.store.live(_sample(items, index))))


def _iterate_thoroughly(
    m: Machine, loop: Loop, items: Items, body: Callable[[Value], object]
) -> None:
    loop.count = items.count
    if (each := counting.unrolled(m, items)) is not None:
        loop.runs = len(each)
        for index, item in enumerate(each):
            if m.alive:
                _run_pass(m, loop, index, partial(body, m.store.live(item)))
        return
    for index in _passes(m, loop):
        _run_pass(m, loop, index, partial(body, counting.any_item(m, items, index)))


def _sample(items: Items, index: int) -> Value:
    if not items.items:
        return Unknown("comes from a container")
    sample = items.items[min(index, len(items.items) - 1)]
    found = sample if index == 0 and items.form in _COUNTING else _blurred(sample)
    rows = [each.items if isinstance(each, Items) else (each,) for each in items.items]
    if containers_in := tuple(each for row in rows for each in row if isinstance(each, Mutable)):
        for each in found.items if isinstance(found, Items) else (found,):
            if isinstance(each, Unknown):
                each.may_be = containers_in
    return found


def _blurred(sample: Value) -> Value:
    """An item that stands for all the later ones."""
    if isinstance(sample, Count):
        return Count(sample.at_least)
    if isinstance(sample, Items) and sample.form == "tuple":
        return Items("tuple", tuple(_blurred(i) for i in sample.items), sample.length)
    if isinstance(sample, Const | Text | Mutable) or type(sample) is Unknown:
        source = sample if isinstance(sample, Unknown) else Unknown("changes in a loop")
        return source.part(object())
    return sample


def for_loop(m: Machine, node: cst.For) -> None:
    items = containers.elements(m, m.evaluate(node.iter), m.site(node.iter))
    loop = Loop(node, m.context.frame, m.store.mark())

    def body(value: Value) -> None:
        assignment.assign(m, node.target, value)
        m.execute(node.body)

    if items.length == 0 and items.form != "range":
        # An empty list is usually filled by code that is not followed.
        items = Items(items.form, (), None)
    _iterate(m, loop, items, body)
    if not m.alive and items.length is None and not loop.breaks:
        m.store.undo(loop.mark)
        m.alive = True
    elif m.alive and items.length is None and items.form != "endless":
        _keep_what_no_pass_leaves(m, loop)
    if items.form == "endless" and loop.breaks:
        m.alive = False
    _finish(m, loop, node.orelse)


def leave(m: Machine, *, to_next_pass: bool) -> None:
    """`continue` or `break`."""
    passes = m.context.passes
    if not passes or passes[-1].loop.frame is not m.context.frame:
        return
    this = passes[-1]
    if to_next_pass:
        this.continues.append(m.store.capture(this.mark, NONE))
    else:
        m.note_cut()
        this.loop.breaks.append(m.store.capture(this.loop.mark, NONE))
    m.alive = False


def comprehension(m: Machine, node: cst.BaseSimpleComp | cst.DictComp) -> Value:
    outer = m.context
    scope = Scope(outer.scope)
    m.context = outer._replace(scope=scope)
    made: list[Value] = []
    lengths: list[int | None] = []
    site = Site(node, outer)
    is_dict = isinstance(node, cst.DictComp)
    built = Mutable(Entries({}, False, site)) if is_dict else m.new_list([], 0, site)
    # Settings are often filtered on their way to a constructor.
    is_spelt_out = is_dict and m.configuration.is_applied and not m.thorough
    is_built = is_spelt_out or (m.thorough and not isinstance(node, cst.SetComp))

    def produce() -> None:
        key = m.evaluate(node.key) if isinstance(node, cst.DictComp) else None
        made.append(m.evaluate(node.value if isinstance(node, cst.DictComp) else node.elt))
        if is_built and key is not None:
            containers.store_item(m, built, key, made[-1], site)
        elif is_built:
            containers.method(m, built, "append", Arguments.of(site, made[-1]), site)

    def clause(current: cst.CompFor | None) -> None:
        if current is None:
            produce()
            return
        items = containers.elements(m, m.evaluate(current.iter), m.site(current.iter))
        lengths.append(None if current.ifs else items.length)

        def body(value: Value) -> None:
            assignment.assign(m, current.target, value)
            filtered(current, current.ifs)

        is_short = items.exact and items.form != "range" and len(items.items) <= _MAX_SETTINGS
        if is_spelt_out and is_short and current is node.for_in and not current.inner_for_in:
            for item in items.items:
                if m.alive:
                    body(m.store.live(item))
        else:
            _iterate(m, Loop(current, outer.frame, m.store.mark()), items, body)

    def filtered(current: cst.CompFor, tests: Sequence[cst.CompIf]) -> Value:
        if not tests:
            clause(current.inner_for_in)
            return NONE
        test = conditions.test(m, tests[0].test)
        return test.choose(m, lambda passed: filtered(current, tests[1:]) if passed else NONE)

    clause(node.for_in)
    m.context = outer
    scope.finished = not scope.captured
    if is_built:
        return built
    if isinstance(node, cst.DictComp):
        return Mutable(Entries({node: Entry(made[0], site)} if made else {}, True, site))
    length = lengths[0] if len(lengths) == 1 and not isinstance(node, cst.SetComp) else None
    return m.new_list(made[:length], length, site)
