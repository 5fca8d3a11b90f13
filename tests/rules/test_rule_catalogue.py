"""Every rule has its proofs, its look-alikes, and a page whose examples are true."""

import re
import subprocess
import sys

import pytest

from sb3lint.rules.catalogue import RULES
from tests.rules.command import describe, lint
from tests.rules.programs import CURRENT, FIXTURES, OLD_PINS, PROGRAMS, write_project

ROOT = FIXTURES.parent.parent
SECTIONS = ("What it finds", "What happens", "Example", "Use instead", "Fix", "See also")
# SB001 and SB002 are about files and comments, not the libraries: tests/sources covers them.
LIBRARY_RULES = [code for code, rule in RULES.items() if rule.family != "files"]


def programs_of(code, kind):
    return [program for program in PROGRAMS if (program.code, program.kind) == (code, kind)]


def sections_of(code):
    _, *parts = re.split(r"^## (.+)\n", RULES[code].explanation, flags=re.MULTILINE)
    return list(zip(parts[::2], parts[1::2], strict=True))


def examples_of(code, section):
    text = dict(sections_of(code)).get(section, "")
    return re.findall(r"^```python\n(.*?)^```", text, flags=re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("code", LIBRARY_RULES)
def test_rule_has_proofs_and_look_alikes(code):
    faulty = programs_of(code, "bad")
    assert len(faulty) >= 3
    assert len(programs_of(code, "ok")) >= 2
    left_to_the_fix = [program for program in faulty if not program.sibling("good")]
    assert bool(left_to_the_fix) == RULES[code].has_fix


@pytest.mark.programs("bad", "good", "ok")
def test_fixture_is_well_formed(program):
    assert program.code in RULES
    assert program.stack in (CURRENT, *OLD_PINS)
    marked = [code for _, code in program.expected]
    assert program.code in marked if program.kind == "bad" else not marked
    assert program.kind != "good" or program.sibling("bad")


@pytest.mark.parametrize("code", RULES)
def test_explanation_has_its_sections_in_order(code):
    rule, sections = RULES[code], sections_of(code)
    assert rule.summary.endswith(".")
    assert [title for title, _ in sections] == [
        title for title in SECTIONS if title != "Fix" or rule.has_fix
    ]
    assert all(text.strip() for _, text in sections)
    assert "https://" in sections[-1][1]


@pytest.fixture(scope="module")
def example_findings(tmp_path_factory):
    root = tmp_path_factory.mktemp("examples").resolve()
    files = {}
    for code in LIBRARY_RULES:
        # A mistake that only an old stack makes is explained for that stack.
        stacks = {program.stack for program in programs_of(code, "bad")}
        stack = stacks.pop() if len(stacks) == 1 else CURRENT
        for section in ("Example", "Use instead"):
            source = "".join(examples_of(code, section))
            files[code, section] = write_project(root / str(len(files)), source, stack)
    found = lint({main: code for (code, _), main in files.items()})
    return {key: found[main] for key, main in files.items()}


@pytest.mark.parametrize("code", LIBRARY_RULES)
def test_example_gets_the_finding(code, example_findings):
    found = example_findings[code, "Example"]
    assert len(examples_of(code, "Example")) == 1
    assert {each["code"] for each in found} == {code}, describe(found)


@pytest.mark.parametrize("code", LIBRARY_RULES)
def test_replacement_is_clean(code, example_findings):
    found = example_findings[code, "Use instead"]
    assert len(examples_of(code, "Use instead")) == 1
    assert not found, describe(found)


def update_pages(*arguments):
    command = [sys.executable, ROOT / "scripts" / "update_rule_docs.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_pages_are_current():
    done = update_pages("--check")
    assert done.returncode == 0, done.stderr


def test_stale_missing_and_surplus_pages_are_noticed_and_mended(tmp_path):
    assert update_pages("--dir", tmp_path).returncode == 0
    assert {page.stem for page in tmp_path.iterdir()} == {"README", *RULES}
    (tmp_path / "SB101.md").write_text("stale")
    (tmp_path / "SB102.md").unlink()
    (tmp_path / "SB000.md").write_text("no such rule")

    done = update_pages("--dir", tmp_path, "--check")
    assert done.returncode == 1
    assert re.findall(r"(SB\d{3})\.md", done.stderr) == ["SB000", "SB101", "SB102"]

    update_pages("--dir", tmp_path)
    assert update_pages("--dir", tmp_path, "--check").returncode == 0
