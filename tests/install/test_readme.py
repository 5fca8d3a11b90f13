"""What the README and the guides show is what happens."""

import re
import shlex
import shutil
import sys

import pytest

from tests.integrations.scratch import CHECKOUT, found, sb3lint
from tests.rules.libraries import serve
from tests.rules.programs import CURRENT

EXAMPLE = "examples/four_mistakes.py"
README = (CHECKOUT / "README.md").read_text(encoding="utf-8")
SHOWN = re.findall(r"^\$ sb3lint (.*)\n((?:(?!\$ |```).*\n)*)", README, flags=re.MULTILINE)
PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    shutil.copy(CHECKOUT / "pyproject.toml", tmp_path)
    return tmp_path


def test_the_output_shown_is_real(clone):
    assert SHOWN
    for arguments, shown in SHOWN:
        result = sb3lint(clone, *shlex.split(arguments), "--color=never")
        assert result.stdout + result.stderr == shown


def test_the_example_has_the_four_mistakes(clone):
    codes = sorted(code for _, _, code in found(clone, EXAMPLE))
    assert codes == ["SB101", "SB102", "SB201", "SB202"]


@pytest.mark.proof
def test_the_example_fails_until_it_is_fixed(clone):
    with serve(sys.executable, CURRENT) as run:
        assert "AttributeError" in run(clone / EXAMPLE).raised
        assert sb3lint(clone, "--fix", "--unsafe-fixes", EXAMPLE).returncode == 0
        outcome = run(clone / EXAMPLE)
    assert outcome.succeeded, outcome.output


def test_every_page_is_listed():
    pages = [path.relative_to(CHECKOUT).as_posix() for path in PAGES if path.name != "README.md"]
    assert [page for page in pages if f"]({page})" not in README] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([^\s:#)]+)[#)]", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
