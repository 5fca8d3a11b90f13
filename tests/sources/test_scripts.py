"""Scripts as people save them: positions, problems, and edits that touch nothing else."""

import ast
import subprocess
import sys
from pathlib import Path

import libcst as cst
import pytest

from sb3lint.findings import Edit, Span
from sb3lint.sources.document import EditError
from sb3lint.sources.walk import children, walk
from tests.sources.documents import nodes, problems, renamed, script, spans_of, texts

FORMS = {
    "lf": b"if a:\n    OLD = 1\n",
    "crlf": b"if a:\r\n    s = '''\r\n'''; OLD = 1\r\n",
    "cr": b"if a:\r    OLD = 1\r",
    "mixed": b"a = 1\r\nb = 2\nc = 3\rOLD = 1\r\n",
    "bom": b"\xef\xbb\xbfOLD = 1\n",
    "latin-1": b"# \xe9 coding: latin-1\ns = '\xe9'; OLD = 1\n",
    "cookie-after-shebang": b"#!/bin/python\r# coding=cp1251\rs = '\xff'; OLD = 1\r",
    "cp932-second-spelling": b"# coding: cp932\ns = '\x87\x90'; OLD = '\x87\x90'\n",
    "tabs": b"if a:\n\tif b:\n\t\tOLD = 1\n",
    "form-feed": b"a = 1\n\x0cOLD = 1\n\x0c\n",
    "no-final-newline": b"a = OLD",
    "astral": "s = 'é😀\u2028\x85'; OLD = 1\n".encode(),
    "space-before-colon": b"try: a\nexcept E : OLD = 1\n",
    "comment-ends-in-backslash": b"a = 1  # \\\nOLD = 1  # \\\n",
    "continuation": b"a = b + \\\n  OLD\n",
    "backslash-line": b"\\\na = 1\nif a:\n  \\\n  OLD = 1\n",
    "parenthesized-target": b"(a): int = OLD\nif a: ((b.c)): int = OLD\n",
    "adjacent-strings": b"s = (\n" + b"'a'\n" * 3100 + b"); OLD = 1\n",
    "newer-syntax": b"type A[T = int] = list[T]\ntry: a\nexcept A, B: OLD = t'{OLD}'\n",
    "nested-quotes": b"s = f'{d['(#']:{'>'}{OLD}} {{ {\n OLD # }\n}'\nOLD = 1\n",
    "normalised-name": "ﬁ = µ + OLD\n".encode(),
}


@pytest.mark.parametrize("data", FORMS.values(), ids=FORMS)
def test_every_form_is_read_and_kept(data):
    document = script(data)
    assert document.problems == ()
    assert renamed(document, "OLD", "renamed") == data.replace(b"OLD", b"renamed")


def test_spans_agree_with_ast_on_real_code():
    source = Path(ast.__file__).with_name("argparse.py").read_text(encoding="ascii")
    document = script(source)
    kinds = ("Call", "Lambda", "Subscript", "Assign", "Return", "For", "FunctionDef", "Try")
    reference = list(ast.walk(ast.parse(source)))
    for kind in kinds:
        expected = {
            Span(None, node.lineno, node.col_offset + 1, node.end_lineno, node.end_col_offset + 1)
            for node in reference
            if type(node).__name__ == kind
        }
        assert {document.span(node) for node in nodes(document, kind)} == expected, kind


@pytest.mark.parametrize(
    ("source", "kind", "expected"),
    [
        ("f((a), b = 1 , *c,)", "Arg", ["(a)", "b = 1", "*c"]),
        ("x = ((a, b)), (), (c,)", "Tuple", ["((a, b)), (), (c,)", "a, b", "()", "c,"]),
        ("a = 1 ; b = 2 ;  # c", "Assign", ["a = 1", "b = 2"]),
        ("def f(a: int = 1, *b,): ...", "Param", ["a: int = 1", "*b"]),
        ("def f(a: (int)) -> str: ...", "Annotation", ["(int)", "str"]),
        ("@d\n# c\nasync def f():\n    a  # c\n\n# c\n", "FunctionDef", ["async def f():\n    a"]),
        (
            "if a: b\nelif c: d\nelse: e",
            "If",
            ["if a: b\nelif c: d\nelse: e", "elif c: d\nelse: e"],
        ),
        ("from a import (b as c,\n d,)", "ImportAlias", ["b as c", "d"]),
        ("from a import (b)", "ImportFrom", ["from a import (b)"]),
        ("match a:\n case 1: b\n case _:\n  c", "MatchCase", ["case 1: b", "case _:\n  c"]),
    ],
)
def test_what_a_span_covers(source, kind, expected):
    assert texts(script(source), kind) == expected


def test_parentheses_on_request():
    assert texts(script("f(( (a + b) ))"), "BinaryOperation", parentheses=True) == ["( (a + b) )"]


def test_punctuation_has_a_span_but_a_foreign_node_has_none():
    document = script("a = 1\nf(b , c)\n")
    assert document.span(nodes(document, "Arg")[0].comma) == Span(None, 2, 5, 2, 6)
    with pytest.raises(ValueError, match="not part of"):
        document.span(cst.Name("b"))


def test_walk_is_in_source_order_and_agrees_with_parent():
    document = script(
        "@a\ndef b[c](d, /, e: f = g, *h, i, **j) -> k:\n"
        "    try: l(m=n) if o else p\n    except q as r: [s for t in u if v]\n"
        "class w(x, y=z): ...\ntype A[B] = C\n"
    )
    tree = document.cells[0].tree
    assert (
        "".join(node.value for node in nodes(document, "Name")) == "abcdefghijklmnopqrstuvwxyzABC"
    )
    assert document.parent(tree) is None
    assert all(document.parent(child) is node for node in walk(tree) for child in children(node))


def test_lines_and_their_endings():
    document = script("a\r\nb\x0c\nc\r\nd")
    assert [document.line(None, n) for n in range(1, 6)] == ["a", "b\x0c", "c", "d", ""]
    assert [document.newline(None, n) for n in range(1, 5)] == ["\r\n", "\n", "\r\n", "\r\n"]


@pytest.mark.parametrize(
    ("source", "line", "column", "cause"),
    [
        ("a = 1\nif a\uff1a\n    b\n", 2, 5, "U+FF1A (fullwidth colon) is not allowed in code. W"),
        ("s = 'é'\nf(\u201cx\u201d)\n", 2, 3, 'Write `"`'),
        ("if a:\n\xa0\xa0b\n", 2, 1, "no-break space"),
        ("\ufeff\ufeffa = 1\n", 1, 1, "U+FEFF"),
        ("a = 1\0\n", 1, 6, "U+0000"),
        ("if a:\n    print 'x'\n", 2, 5, "Python 2 syntax: `print`"),
        ("a = 0755\n", 1, 5, "Python 2 syntax: octal"),
        ("a = 1\n!pip install gym\n", 2, 1, "only in a notebook"),
        ("a = 1\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n", 2, 1, "merge conflict"),
        ("a = f(1,\nb = 2\n\nc = 3\n", 1, 6, "never closed"),
        ("s = 'é😀'; t = 'x\nb = 2\n", 1, 15, "unterminated string"),
        ("if a\n    b\n", 1, 5, "expected ':'"),
        ("if a:\n    b\n  c\n", 3, None, "indent"),
        ("type A[T] = int\na = 1\nb c\n", 3, 3, "Syntax error"),
        ("(a): int = 1\nb c\n", 2, 3, "Syntax error"),
        ("a = 1\n".encode("utf-16"), 1, 1, "saved as UTF-16"),
        ("a = 1\n".encode("utf-16-be"), 1, 1, "saved as UTF-16"),
        ("a = 1\n".encode("utf-32"), 1, 1, "saved as UTF-32"),
        (b"a = 1\n# \xc3\xa9 caf\xe9\n", 2, 8, "Byte 0xE9 is not valid UTF-8"),
        (b"\xef\xbb\xbfa = 1  # \xe9\n", 1, 10, "Byte 0xE9 is not valid UTF-8"),
        (b"\xef\xbb\xbf# coding: latin-1\n", 1, 3, "starts with a UTF-8 byte-order mark"),
        (b"# coding: uft-8\n", 1, 3, "unknown encoding: uft-8"),
        (b"# coding: hex\n", 1, 3, "not a text encoding"),
    ],
)
def test_problem_names_cause_and_place(source, line, column, cause):
    document = script(source)
    ((_, found_line, found_column, message),) = problems(document)
    assert (found_line, found_column) == (line, column or found_column)
    assert cause in message
    assert message.isprintable()
    assert document.cells[0].tree is None
    assert not document.is_surely_valid


def test_undecodable_source_can_still_be_scanned_but_not_edited():
    document = script("import gym\n", "utf-16")
    assert document.code == "import gym\n"
    with pytest.raises(EditError, match="UTF-16"):
        document.edited([Edit(Span(None, 1, 1, 1, 1), "#")])


def test_impossible_edits_are_refused():
    document = script("# coding: ascii\nabc = 1\n")
    (span,) = spans_of(document, "abc")
    with pytest.raises(EditError, match="encoding"):
        document.edited([Edit(span, "é")])
    with pytest.raises(EditError, match="overlap"):
        document.edited([Edit(span, "x"), Edit(Span(None, 2, 2, 2, 6), "y")])


def test_libcst_is_loaded_only_for_a_tree():
    program = """
import sys
from pathlib import Path
from sb3lint.findings import Edit, Finding, Span
from sb3lint.fixes import apply
from sb3lint.sources import discovery, noqa, walk, writing
from sb3lint.sources.document import Document
cell = b'{"cells": [{"cell_type": "code", "source": "!pip install gym # noqa"}]}'
document = Document(Path("a.ipynb"), cell)
span = Span(1, 1, 1, 1, 2)
assert document.pip_installs == ("gym",) and document.is_surely_valid
assert document.edited([Edit(span, "%")]) == cell.replace(b"!", b"%")
assert not noqa.suppress(document, [Finding("a", span, "SB101", "", "")])
assert "libcst" not in sys.modules
assert document.cells and "libcst" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
