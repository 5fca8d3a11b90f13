import json
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from sb3lint.reports import FORMATS, render
from tests.integrations.scratch import notebook
from tests.reports.consumers import apply_rdjson, read_rdjson, read_sarif
from tests.reports.handmade import at, finding, fix

ODD_PATH = "a b/é,%0A:`#<i>\n.py"
ODD_TEXT = "100% <b>x</b> [a](b) *c* {0} @user #1\n::error::`d<e>` ``` &amp; \\"


def fingerprints(report):
    issues = json.loads(render("gitlab", report))
    results = read_sarif(render("sarif", report))["results"]
    hashes = [issue["fingerprint"] for issue in issues]
    assert hashes == [item["partialFingerprints"]["sb3lint/v1"] for item in results]
    return hashes


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("", 1, "c129715d7a2bc9a3:1"),
        (" a\nb\n  \t\tc\n d", 2, "54703d4cd895b18:1"),
        (" hello; \t\r\nworld!!!\r\n\n\r  \t\tGreetings\r End\r\n", 2, "fb7c023a8b9ccb3f:1"),
        ("Lorem ipsum dolor sit amet.\n" * 10, 6, "a7f2ff13bc495cf2:6"),
        ("Lorem ipsum dolor sit amet.\n" * 10, 7, "a7f2ff1481e87703:1"),
    ],
)
def test_the_line_hash_is_the_one_that_githubs_uploader_computes(report, text, line, expected):
    """The values are those that github/codeql-action tests its own hash with."""
    built = report({"a.py": text}, finding(at(line, 1, 1)))
    (result,) = read_sarif(render("sarif", built))["results"]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == expected


def test_no_findings_is_still_a_valid_report(report):
    empty = report({"a.py": ""})
    assert read_sarif(render("sarif", empty))["results"] == []
    assert read_rdjson(render("rdjson", empty)) == []
    assert json.loads(render("gitlab", empty)) == json.loads(render("json", empty)) == []
    assert render("github", empty) == ""
    assert "no findings" in render("markdown", empty)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["gone.py", "broken.ipynb", "\udcff.py"])
def test_unreadable_files_and_names_are_reported(report, format, name):
    files = {"broken.ipynb": b"{\xff", "\udcff.py": b"\xff"}
    assert b"SB101" in render(format, report(files, finding(at(1, 1, 1), path=name))).encode()


def test_sarif_rules_have_what_github_requires(report):
    run = read_sarif(render("sarif", report({"a.py": "x"}, finding(at(1, 1, 2), code="SB201"))))
    rules = run["tool"]["driver"]["rules"]
    assert rules[run["results"][0]["ruleIndex"]]["id"] == "SB201"
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]


def test_sarif_escapes_paths_and_messages(report):
    evidence = (ODD_PATH, at(1, 1, 2), "e[0]")
    item = finding(at(1, 1, 2), evidence, path=ODD_PATH, message="[a](b) {0}")
    (result,) = read_sarif(render("sarif", report({ODD_PATH: "x"}, item)))["results"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote(uri) == ODD_PATH
    assert not set(uri) & set(" :#\né")
    assert result["message"]["text"] == "\\[a\\](b) {{0}}\n[e\\[0\\]](1)"
    assert result["relatedLocations"][0]["id"] == 1


@pytest.mark.parametrize(("mark", "byte_column"), [("", 15), ("\ufeff", 18)])
def test_each_format_has_its_own_column_unit(report, mark, byte_column):
    built = report({"a.py": f'{mark}s = "é😀"; env\n'}, finding(at(1, 11, 14)))
    run = read_sarif(render("sarif", built))
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["results"][0]["locations"][0]["physicalLocation"]["region"]["startColumn"] == 11
    (diagnostic,) = read_rdjson(render("rdjson", built))
    assert diagnostic["location"]["range"] == {
        "start": {"line": 1, "column": byte_column},
        "end": {"line": 1, "column": byte_column + 3},
    }


def test_a_notebook_finding_points_into_the_json_and_names_its_cell(report):
    text = notebook("pass", 'pass\ns = "é"; env\n')
    line, row = next(pair for pair in enumerate(text.split("\n"), 1) if "env" in pair[1])
    built = report({"a.ipynb": text}, finding(at(2, 10, 13, cell=3), path="a.ipynb"))

    (result,) = read_sarif(render("sarif", built))["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert (region["startLine"], region["startColumn"]) == (line, row.index("env") + 1)
    (diagnostic,) = read_rdjson(render("rdjson", built))
    start = diagnostic["location"]["range"]["start"]
    assert start == {"line": line, "column": row.encode().index(b"env") + 1}
    (issue,) = json.loads(render("gitlab", built))
    assert issue["location"]["lines"]["begin"] == line
    assert f",line={line}," in render("github", built)
    for format in ("sarif", "rdjson", "gitlab", "github", "markdown"):
        assert "cell 3" in render(format, built).lower()


def test_github_keeps_a_finding_to_one_command(report):
    item = finding(at(1, 1, 2), path="a,b:%\n.py", message="5%\r\n::error::x")
    assert render("github", report({}, item)) == (
        "::error file=a%2Cb%3A%25%0A.py,line=1,endLine=1,col=1,endColumn=2,title=SB101 some-rule"
        "::a,b:%25%0A.py:1:1: SB101 5%25%0D%0A::error::x\n"
    )


def test_github_has_no_columns_for_several_lines(report):
    output = render("github", report({}, finding(at(1, 1, 2, end_line=3))))
    assert "line=1,endLine=3,title=" in output


def test_hosted_formats_name_paths_from_the_top_of_the_repository(report, tmp_path):
    (tmp_path / ".git").mkdir()
    built = report({}, finding(at(1, 1, 2)))._replace(base=tmp_path / "sub")
    assert "file=sub/a.py," in render("github", built)
    assert '"path": "sub/a.py"' in render("gitlab", built)
    assert '"uri": "sub/a.py"' in render("sarif", built)
    assert '"path": "a.py"' in render("rdjson", built)


def test_fingerprints_outlast_moves_formatting_and_rewording(report):
    old = report({"a.py": "def f():\n  a,b=g('#')\n"}, finding(at(2, 3, 13)))
    text = 'import os\n\ndef f(\n    x,\n):\n    a, b = g(  # why\n        "#",\n    )\n'
    new = report({"a.py": text}, finding(at(6, 5, 6, end_line=8), message="reworded"))
    assert fingerprints(old) == fingerprints(new)


def test_equal_findings_have_different_fingerprints(report):
    findings = finding(at(1, 1, 2)), finding(at(2, 1, 2)), finding(at(1, 1, 2), path="b.py")
    assert len(set(fingerprints(report({"a.py": "x\nx\n", "b.py": "x\n"}, *findings)))) == 3


def test_fixes_that_share_an_import_become_one_suggestion(report):
    add = (at(1, 1, 1), "import m\n")
    findings = [finding(at(n, 1, 2), fix=fix(add, (at(n, 1, 2), "m.x"))) for n in (2, 4)]
    findings.append(finding(at(5, 1, 2), fix=fix((at(5, 1, 1, end_line=6), ""))))
    data = b"a\nx\nb\nx\nc\nd\n"
    diagnostics = read_rdjson(render("rdjson", report({"a.py": data}, *findings)))
    assert apply_rdjson(data, diagnostics) == b"import m\na\nm.x\nb\nm.x\nd\n"
    assert not diagnostics[1]["suggestions"]
    assert "on line 2 fixes this too" in diagnostics[1]["message"]


def test_of_two_conflicting_fixes_one_is_suggested(report):
    findings = [finding(at(1, 1, 3), message=new, fix=fix((at(1, 1, 3), new))) for new in "ab"]
    diagnostics = read_rdjson(render("rdjson", report({"a.py": "xy\n"}, *findings)))
    assert apply_rdjson(b"xy\n", diagnostics) == b"a\n"


def test_a_line_added_at_the_end_is_suggested_on_a_real_line(report):
    item = finding(at(1, 1, 2), fix=fix((at(2, 1, 1), "y\n")))
    diagnostics = read_rdjson(render("rdjson", report({"a.py": "x\n"}, item)))
    assert diagnostics[0]["suggestions"][0]["range"]["end"]["line"] == 1
    assert apply_rdjson(b"x\n", diagnostics) == b"x\ny\n"


def test_no_suggestion_would_change_a_files_encoding(report):
    item = finding(at(2, 1, 2), fix=fix((at(2, 1, 2), "y")))
    built = report({"a.py": b"# coding: latin-1\nx = '\xe9'\n"}, item)
    assert read_rdjson(render("rdjson", built))[0]["suggestions"] == []


@pytest.mark.parametrize("unsafe", [False, True])
def test_unsafe_fixes_are_suggested_only_on_request(report, unsafe):
    item = finding(at(1, 1, 2), fix=fix((at(1, 1, 2), "y"), safe=False))
    built = report({"a.py": "x\n"}, item, unsafe_fixes=unsafe)
    assert bool(read_rdjson(render("rdjson", built))[0]["suggestions"]) is unsafe
    assert ("fixes" in read_sarif(render("sarif", built))["results"][0]) is unsafe


def test_markdown_keeps_paths_messages_and_source_as_text(report):
    source = 'x = """\n```\n</details><h1>\r```\r"""\n'
    item = finding(at(1, 1, 2), path=ODD_PATH, message=ODD_TEXT, fix=fix((at(1, 1, 2), "y")))
    page = render("markdown", report({ODD_PATH: source}, item))
    tokens = MarkdownIt().parse(page)
    heading, statement = [token.children for token in tokens if token.type == "inline"][2:4]

    assert [token.content for token in heading] == [ODD_PATH.replace("\n", "\\n")]
    kinds = {token.type for token in statement}
    assert kinds == {"text", "code_inline", "strong_open", "strong_close"}
    shown = "".join(token.content for token in statement).replace("\u200b", "")
    assert shown == "Line 1: SB101 " + ODD_TEXT.replace("\n", "\\n").replace("`d<e>`", "d<e>")
    assert "@user" not in page
    html = MarkdownIt().render(page)
    assert "<h1>" not in html
    assert html.count("<details>") == html.count("</details>") == 2


@pytest.mark.parametrize(("count", "explained", "cut"), [(2, 2, 0), (150, 1, 0), (5000, 0, 1)])
def test_markdown_sheds_detail_to_fit_in_a_comment(report, count, explained, cut):
    page = render("markdown", report({"a.py": "x"}, *[finding(at(1, 1, 2))] * count))
    assert len(page) <= 65_536
    assert page.count("About SB101") == explained
    assert page.count(f"{count - page.count('**Line 1')} more findings did not fit") == cut
