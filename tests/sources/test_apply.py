"""Applying fixes until none is left."""

import pytest

from sb3lint.findings import Edit, Span
from sb3lint.fixes.apply import fix_until_stable
from tests.sources.documents import finding, nodes, notebook, renames, script, spans_of

TOP = Span(None, 1, 1, 1, 1)


def outcome(document, check, unsafe=False):
    result = fix_until_stable(document, check, unsafe=unsafe)
    return result.document.code, len(result.fixed), [bool(each.fix) for each in result.remaining]


def test_unsafe_fixes_are_opt_in_and_noqa_is_never_fixed():
    def check(document):
        return renames(document, "a", "x") + renames(document, "b", "y", safe=False)

    document = script("a, b\na  # noqa")
    assert outcome(document, check) == ("x, b\na  # noqa", 1, [True])
    assert outcome(document, check, unsafe=True) == ("x, y\na  # noqa", 2, [])


def test_overlapping_fixes_take_turns():
    def unwrap(document):
        return [
            finding(span, "SB101", Edit(span, document.text(document.span(call.args[0]))))
            for call in nodes(document, "Call")
            for span in [document.span(call)]
        ]

    assert outcome(script("f(f(f(a)))"), unwrap) == ("a", 3, [])


def test_an_import_that_two_fixes_add_is_added_once():
    def check(document):
        edit = Edit(TOP, "import m\n")
        return [finding(s, "SB101", edit, Edit(s, "m.x")) for s in spans_of(document, "a")]

    assert outcome(script("1, a, a"), check) == ("import m\n1, m.x, m.x", 2, [])


@pytest.mark.parametrize("harm", ["(", "f(k=1, k=2)", "'é'", "b"])
def test_a_harmful_or_empty_fix_is_dropped_and_the_others_are_made(harm):
    def check(document):
        return renames(document, "a", "x") + renames(document, "b", harm)

    result = outcome(script("# coding: ascii\na\nb\na\n"), check)
    assert result == ("# coding: ascii\nx\nb\nx\n", 2, [False])


def test_fixes_that_break_the_code_only_together():
    def check(document):
        return renames(document, "a", "k") + renames(document, "b", "k")

    assert outcome(script("f(a=1, b=2)"), check) == ("f(k=1, b=2)", 1, [False])


def test_syntax_too_new_to_compile_is_judged_by_the_parser():
    def check(document):
        return renames(document, "a", "x") + renames(document, "b", "(")

    assert outcome(script("lazy import m\na, b"), check) == ("lazy import m\nx, b", 1, [False])


def test_a_broken_cell_does_not_stop_fixes_in_others():
    result = outcome(notebook("1 1", "%time a"), lambda document: renames(document, "a", "x"))
    assert result == ("1 1\n%time x", 1, [])


@pytest.mark.parametrize("again", ["a", "-b"])
def test_a_rule_that_never_rests_is_undone(again):
    def check(document):
        restless = renames(document, "a", "b") + renames(document, "b", again)
        return restless + renames(document, "c", "x", "SB102")

    assert outcome(script("a, c"), check) == ("a, x", 1, [False])
