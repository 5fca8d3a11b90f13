import json
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sb3lint.reports import diff, render, statistics
from sb3lint.reports.report import Report
from sb3lint.sources.document import Document
from tests.integrations.scratch import notebook
from tests.reports.handmade import at, finding, fix

MEND = fix((at(1, 1, 2), "y"))
RISK = fix((at(1, 1, 2), "y"), safe=False)


def excerpt(report, text, *findings):
    """The rows between the frame's first and last."""
    return render("full", report({"a.py": text}, *findings)).split("\n\n")[0].split("\n")[3:-1]


def test_full_shows_evidence_in_both_files_and_the_fix(report):
    files = {"a.py": "env = make()\n" + "pass\n" * 8 + "a, b = env.step(0)\n", "b.py": "x = f()\n"}
    item = finding(
        at(10, 1, 5),
        ("a.py", at(1, 7, 13), "made here"),
        ("b.py", at(1, 5, 8), "returned here"),
        fix=MEND,
    )
    assert render("full", report(files, item)) == (
        "SB101 wrong\n"
        "  --> a.py:10:1\n"
        "   |\n"
        " 1 | env = make()\n"
        "   |       ------ made here\n"
        "...\n"
        "10 | a, b = env.step(0)\n"
        "   | ^^^^\n"
        "   |\n"
        "  ::: b.py:1:5\n"
        "   |\n"
        " 1 | x = f()\n"
        "   |     --- returned here\n"
        "   |\n"
        "   = fix: Mend it (--fix)\n"
        "\n"
        "Checked 2 files: 1 finding.\n"
        "1 fixable with `--fix`.\n"
    )


@pytest.mark.parametrize(
    ("before", "shown", "columns"),
    [
        ("\t", "    ", 4),
        ("環境; ", "環境; ", 6),
        ("'😀'; ", "'😀'; ", 6),
        ("e\u0301; ", "e\u0301; ", 3),
        ("'\x1b[2J'; ", "'\\x1b[2J'; ", 11),
        ("'\u202e\u2028'; ", "'\\u202e\\u2028'; ", 16),
    ],
)
def test_underline_stands_under_its_text(report, before, shown, columns):
    rows = excerpt(report, f"{before}env\n", finding(at(1, len(before) + 1, len(before) + 4)))
    assert rows == [f"1 | {shown}env", f"  | {' ' * columns}^^^"]


@given(st.text("a\t環\x1b", max_size=300), st.text("a\t環\x1b", max_size=300))
def test_a_long_line_is_cut_around_the_finding(before, after):
    document = Document(Path("a.py"), f"{before}env{after}\n".encode())
    item = finding(at(1, len(before) + 1, len(before) + 4))
    output = render("full", Report([item], lambda _: document, Path.cwd(), 1))
    source, underline = output.replace("環", "##").split("\n")[3:5]
    assert source.index("env") == underline.index("^")
    assert underline.count("^") == 3
    assert len(source) <= 124


def test_a_long_span_is_elided(report):
    text = "f(\n" + "    1,\n" * 6 + ")\n"
    assert excerpt(report, text, finding(at(1, 1, 2, end_line=8))) == [
        *("1 | f(", "  | ^^", "2 |     1,", "  |     ^^", "...", "8 | )", "  | ^")
    ]


def test_two_labels_share_a_line(report):
    item = finding(at(1, 5, 6), ("a.py", at(1, 1, 2), "this"))
    assert excerpt(report, "a = b\n", item) == ["1 | a = b", "  |     ^", "  | - this"]


@pytest.mark.parametrize("files", [{}, {"a.py": b""}, {"a.py": b"\xff\xfe"}])
def test_a_finding_without_source_keeps_its_place(report, files):
    assert render("full", report(files, finding(at(3, 1, 1)))).startswith(
        "SB101 wrong\n --> a.py:3:1\n\n"
    )


@pytest.mark.parametrize("format", ["full", "concise"])
def test_colour_adds_nothing_but_colour(report, format):
    arguments = {"a\x1b.py": "x\n"}, finding(at(1, 1, 2), path="a\x1b.py", message="a\nb", fix=MEND)
    plain, colored = (render(format, report(*arguments, color=color)) for color in (False, True))
    assert "\x1b" not in plain
    assert "a\\nb" in plain
    assert colored != plain == re.sub(r"\x1b\[[\d;]+m", "", colored)


@pytest.mark.parametrize(
    ("fixes", "fields", "expected"),
    [
        ([], {}, "Checked 1 file: no findings.\n"),
        ([], {"fixed": 2}, "Checked 1 file: 2 findings fixed, none left.\n"),
        ([None], {"fixed": 1}, "Checked 1 file: 1 finding fixed, 1 left.\n"),
        ([], {"hidden": 4}, "Checked 1 file: no new findings (4 older not shown).\n"),
        ([RISK], {}, "1 fixable with `--fix --unsafe-fixes`.\n"),
        ([MEND, MEND, RISK], {}, "2 fixable with `--fix`, 1 more with `--fix --unsafe-fixes`.\n"),
        ([], {"unknown_receivers": 3}, "3 step/reset/predict calls not checked"),
    ],
)
def test_summary(report, fixes, fields, expected):
    findings = [finding(at(1, 1, 2), fix=item) for item in fixes]
    assert expected in render("concise", report({"a.py": "x"}, *findings, **fields))


def test_concise_names_the_cell_and_keeps_outside_paths_whole(report):
    findings = finding(at(2, 3, 4, cell=5), path="a.ipynb"), finding(at(1, 1, 2), path="/else/b.py")
    assert render("concise", report({}, *findings)).splitlines()[:2] == [
        "a.ipynb:cell 5:2:3: SB101 wrong",
        "/else/b.py:1:1: SB101 wrong",
    ]


def test_json_has_exactly_the_documented_fields(report):
    item = finding(at(1, 2, 3), ("b.py", at(4, 5, 6), "here"), fix=MEND)
    edit = {"cell": None, "line": 1, "column": 1, "end_line": 1, "end_column": 2, "text": "y"}
    assert json.loads(render("json", report({}, item))) == [
        {
            "path": "a.py",
            "cell": None,
            "line": 1,
            "column": 2,
            "end_line": 1,
            "end_column": 3,
            "code": "SB101",
            "name": "some-rule",
            "message": "wrong",
            "doubts": [],
            "related": [{"path": "b.py", "cell": None, "line": 4, "column": 5, "message": "here"}],
            "fix": {"safe": True, "title": "Mend it", "edits": [edit]},
        }
    ]


def test_statistics_lead_with_the_commonest_rule(report):
    span = at(1, 1, 2)
    findings = [finding(span), *(finding(span, code="SB201", fix=item) for item in (MEND, RISK))]
    assert statistics.render(report({}, *findings)).splitlines()[:2] == [
        "2  SB201  some-rule  1 fixable, 1 with an unsafe fix",
        "1  SB101  some-rule",
    ]


@pytest.mark.parametrize("old", [b"a\nx\n", b"a\r\nx\r\n", b"a\nx", b"\xef\xbb\xbfx\n\x0c\nb\n"])
def test_git_applies_the_diff(tmp_path, old):
    path, new = tmp_path / "my file.py", old.replace(b"x", b"y")
    path.write_bytes(old)
    patch = diff.unified(Document(path, old), Document(path, new), path.name, color=False)
    subprocess.run(["git", "apply", "-p0"], input=patch.encode(), cwd=tmp_path, check=True)
    assert path.read_bytes() == new


def test_a_notebook_diff_goes_cell_by_cell():
    old, new = (Document(Path("a.ipynb"), notebook("same", text).encode()) for text in "xy")
    assert diff.unified(old, new, "a.ipynb", color=False) == (
        "--- a.ipynb:cell 3\n+++ a.ipynb:cell 3\n@@ -1 +1 @@\n-x\n+y\n"
    )
