"""What holds for any program. SB3LINT_SEEDS=3000 makes a longer run, over every fixture."""

import ast
import os
import re
import shutil

import pytest
import rewordings
from generated import FIXTURES, HEADER, drawn, mutated, parses

from sb3lint import Settings, check_source, fix_source

SEEDS = int(os.environ.get("SB3LINT_SEEDS", "100"))
SAMPLE = FIXTURES[:: max(1, len(FIXTURES) // SEEDS)]
SETTINGS = Settings(
    extend_select=["SB9"], sb3_version="2.7.0", gymnasium_version="1.2.0", gym_version="0.26.2"
)
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def checked(source, path=None):
    findings = check_source(source, path, SETTINGS)
    problems = [(each.span.line, each.message) for each in findings if each.code == "SB001"]
    assert not problems, f"{problems}\n{source}"
    return findings


def spliced(source, edits):
    starts = [0, *(match.end() for match in re.finditer("\n", source))]
    in_order = sorted(edits, key=lambda edit: (edit.span.start, edit.span.end))
    for edit in reversed(in_order):
        start = starts[edit.span.line - 1] + edit.span.column - 1
        end = starts[edit.span.end_line - 1] + edit.span.end_column - 1
        source = source[:start] + edit.text + source[end:]
    return source


def assert_fixes_behave(source):
    fixes = [finding.fix for finding in checked(source) if finding.fix]
    for fix in fixes:
        assert parses(spliced(source, fix.edits)), f"{fix}\n{source}"
    fixed = fix_source(source, None, SETTINGS, unsafe=True)
    assert parses(fixed), source
    assert fix_source(fixed, None, SETTINGS, unsafe=True) == fixed, source
    if not fixes:
        assert fixed == source
    elif len(fixes) == 1:
        once = spliced(source, fixes[0].edits)
        assert fixed == fix_source(once, None, SETTINGS, unsafe=True), source


@pytest.mark.parametrize("seed", range(SEEDS))
def test_drawn_programs_are_checked(seed):
    checked(drawn(seed))


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_drawn_programs_are_fixed(seed):
    assert_fixes_behave(drawn(SEEDS + seed))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_mutated_fixtures_are_checked_and_fixed(seed):
    assert_fixes_behave(mutated(seed))


AWKWARD = {
    "one-line-suite": "while x: obs, r, terminated, truncated, info = vec.step([0])",
    "one-line-suite-with-join": "if x: o, r, t, u, i = vec.step([0]); done = t or u",
    "starred-env-list": "DummyVecEnv([env, *others])",
    "render-passed-on": "render = env.render\nrender('human')",
    "render-through-partial": "functools.partial(env.render, 'human')()",
    "methods-as-decorators": "@env.render\ndef f(): pass\n@env.seed\ndef g(): pass",
    "methods-mapped": "list(map(env.render, ['human']))\nlist(map(env.seed, [1]))",
    "seed-passed-on": "seed = env.seed\nseed(1)",
    "reset-passed-on": "reset = vec.reset\nobs, info = reset(seed=1)",
    "unpacked-by-for": "for o, r, d, i in [env.step(0)]: pass",
    "unpacked-by-comprehension": "[o for o, r, d, i in map(env.step, [0])]",
    "reset-in-a-lambda": "model.predict((lambda: env.reset())())",
    "options-in-a-dict": "vec.reset(**{'seed': 1})\nenv.render(**{'mode': 'human'})",
}


@pytest.mark.parametrize("shape", AWKWARD)
def test_mistakes_in_awkward_places(shape):
    assert_fixes_behave(HEADER + AWKWARD[shape] + "\n")


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("fixture", SAMPLE, ids=name_of)
@pytest.mark.parametrize("reword", [rewordings.exploded, rewordings.parenthesized])
def test_fixes_in_any_layout(reword, fixture):
    plain = ast.unparse(ast.parse(fixture.read_bytes())) + "\n"
    source = reword(plain)
    assert ast.dump(ast.parse(source)) == ast.dump(ast.parse(plain))
    assert_fixes_behave(source)


@pytest.mark.parametrize("fixture", SAMPLE, ids=name_of)
def test_rewording_keeps_the_findings(fixture, tmp_path):
    for helper in [fixture.parent.parent / "toys.py", *fixture.parent.glob("*.py")]:
        if helper not in FIXTURES:
            shutil.copy(helper, tmp_path)
    (tmp_path / "pyproject.toml").touch()

    def codes(source, name="main.py"):
        return sorted(finding.code for finding in checked(source, tmp_path / name))

    plain = ast.unparse(ast.parse(fixture.read_bytes())) + "\n"
    expected = codes(plain)
    for name in ("renamed", "exploded", "parenthesized", "in_function"):
        assert codes(getattr(rewordings, name)(plain)) == expected, name
    # Workers never import a notebook, so it needs no main guard.
    unguarded = [code for code in expected if code != "SB217"]
    assert codes(rewordings.in_notebook(plain), "main.ipynb") == unguarded, "in_notebook"
