"""`noqa`: the same reading as flake8's, unused comments, and adding them."""

import subprocess
import sys

import pytest

from sb3lint.findings import Edit, Span
from sb3lint.sources.noqa import additions, suppress, unused
from tests.sources.documents import finding, notebook, renames, script, spans_of

SELECTED = frozenset({"SB002", "SB101", "SB102"})
COMMENTS = """\
bad  # noqa
bad  # NoQA:F821
bad  # noqa: E1,F821 because
bad  # noqa: E501 F8
bad  # noqa: E501
bad  # noqa: f821
bad  #noqa
bad  # noqa E501
bad  # noqa: some-name
bad  # noqa:  E501
bad  # type: ignore # noqa: F821
bad  # noqa: E501 # noqa: F821
bad, "# noqa"
(bad,
 bad,  # noqa
 bad)
bad, \\
    1  # noqa
bad, '''
''', bad  # noqa: F821
# noqa
bad
bad  # flake8: noqa
"""


@pytest.mark.parametrize("header", ["", "# flake8: noqa\n", "  # FLAKE8=noqa\n"])
def test_reading_agrees_with_real_flake8(header, tmp_path):
    (tmp_path / "a.py").write_text(header + COMMENTS)
    command = [sys.executable, "-m", "flake8", "--isolated", "--select=F821", "--format=%(row)d"]
    done = subprocess.run([*command, "a.py"], cwd=tmp_path, capture_output=True, text=True)
    document = script((header + COMMENTS).replace("\n", "\r\n"))
    left = suppress(document, renames(document, "bad", "good", "F821"))
    assert [str(each.span.line) for each in left] == done.stdout.split(), done.stderr
    assert len(left) == (0 if header else 8)


def test_a_comment_holds_in_its_own_cell():
    document = notebook("%time bad  # noqa: SB101", "bad")
    assert [each.span.cell for each in suppress(document, renames(document, "bad", "x"))] == [2]


@pytest.mark.parametrize(
    ("span", "text", "is_kept"),
    [
        ((2, 1, 2, 2), "x", False),
        ((2, 2, 2, 2), ", x", False),
        ((2, 1, 3, 1), "", False),
        ((1, 4, 2, 1), "", False),
        ((2, 1, 2, 1), "import x\n", True),
        ((2, 17, 2, 17), "\nimport x", True),
        ((1, 1, 2, 1), "", True),
        ((3, 1, 3, 2), "x", True),
    ],
)
def test_no_fix_edits_a_line_that_silences_its_code(span, text, is_kept):
    document = script("bad\na  # noqa: SB101\nb  # noqa: SB102\n")
    found = [finding(Span(None, 1, 1, 1, 4), "SB101", Edit(Span(None, *span), text))]
    (left,) = suppress(document, found)
    assert (left.fix is not None) == is_kept
    assert bool(unused(document, found, frozenset({"SB101"}))) == is_kept


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a  # noqa: SB101\r\n", "a\r\n"),
        ("a  # noqa: SB101, SB102", "a"),
        ("bad  # noqa: SB102, SB101\n", "bad  # noqa: SB101\n"),
        ("a  # noqa:E501,SB101,W2 why\n", "a  # noqa:E501,W2 why\n"),
        ("a  # noqa: SB101 - old API\n", "a  # old API\n"),
        ("a  # noqa: SB101  # type: ignore\n", "a  # type: ignore\n"),
        ("a  # why  # noqa: SB101\n", "a  # why\n"),
        ("a\n  # noqa: SB101\nb\n", "a\nb\n"),
    ],
)
def test_unused_codes_are_removed(before, after):
    document = script(before)
    (report,) = unused(document, renames(document, "bad", "x"), SELECTED)
    assert (report.code, report.fix.safe) == ("SB002", True)
    assert document.edited(report.fix.edits).decode() == after


@pytest.mark.parametrize(
    "source",
    [
        "bad  # noqa: SB101",
        "bad, '''\n'''  # noqa: SB101",
        "a  # noqa",
        "a  # noqa: E501, S101, SB1, SB301",
        "a  # noqa: SB101, SB002",
        "a = '# noqa: SB101'",
        "# flake8: noqa\na  # noqa: SB101",
    ],
)
def test_what_is_not_an_unused_comment(source):
    document = script(source)
    assert unused(document, renames(document, "bad", "x"), SELECTED) == []


def test_nothing_is_unused_in_a_file_that_was_not_wholly_checked():
    document = notebook("a b", "a  # noqa: SB101")
    assert unused(document, [finding(document.problems[0][0], "SB001")], SELECTED) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("bad; bad \r\n", "bad; bad  # noqa: SB101, SB102\r\n"),
        ("bad  # why", "bad  # why  # noqa: SB101, SB102"),
        ("bad  # noqa: E501 why\n", "bad  # noqa: E501, SB101, SB102 why\n"),
        ("bad  # noqa: SB102\n", "bad  # noqa: SB102, SB101\n"),
        ("f(bad,\n  1)\n", "f(bad,  # noqa: SB101, SB102\n  1)\n"),
        ("bad, \\\n'''\n'''\n", "bad, \\\n'''\n'''  # noqa: SB101, SB102\n"),
    ],
)
def test_additions_silence_the_findings(before, after):
    def check(document):
        spans = spans_of(document, "bad")
        return [finding(span, code) for span in spans for code in ("SB102", "SB101")]

    document = script(before)
    edited = script(document.edited(additions(document, check(document))))
    assert edited.code == after
    assert suppress(edited, check(edited)) == []
    assert additions(edited, check(edited)) == []


def test_additions_leave_strings_alone():
    document = script("bad, '# noqa: E1'\n")
    assert additions(document, renames(document, "bad", "x")) == []
