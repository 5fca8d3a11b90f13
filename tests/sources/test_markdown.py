"""Markdown pages, as people paste them into questions and write them as guides."""

import re
import textwrap
from pathlib import Path

import pytest

from sb3lint import check_source, fix_source
from sb3lint.findings import Edit, Span
from sb3lint.sources.document import Document, EditError

MAKE = 'env = gym.make("CartPole-v1")\n'
STEP = "obs, reward, done, info = env.step(0)\n"
TRACEBACK = f"""\
Traceback (most recent call last):
  File "C:\\Users\\me\\train.py", line 5, in <module>
    {STEP}ValueError: too many values to unpack (expected 4)
"""


def fenced(code, tag="python"):
    return f"```{tag}\n{code}```\n"


def behind(margin, text):
    return textwrap.indent(text, margin, lambda line: True)


def undone(fixed):
    joined = re.sub(r"(\r\n?|\n)[^\r\n]*done = terminated or truncated", "", fixed, count=1)
    return joined.replace("terminated, truncated", "done")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    return tmp_path / "post.md"


@pytest.fixture
def found(path):
    """Each finding's code, and the page's text from its place to the end of that line."""

    def check(page):
        return [
            (each.code, page.splitlines()[each.span.line - 1][each.span.column - 1 :])
            for each in check_source(page, path)
        ]

    return check


PASTES = {
    "two blocks": f"I make it:\n\n{fenced(MAKE)}\nand then 😀:\n\n{fenced(STEP)}",
    "no tag": fenced(MAKE + STEP, ""),
    "tildes": f"~~~py\n{MAKE}{STEP}~~~\n",
    "never closed": f"```python\n{MAKE}{STEP}",
    "MyST": fenced(MAKE + STEP, "{code-block} python"),
    "indented block": f"Code:\n\n{behind('    ', MAKE + STEP)}",
    "indented fragment": fenced(MAKE) + fenced(behind("\t\t", STEP)),
    "uneven indentation": fenced(MAKE + behind("    ", STEP)),
    "in a list": f"1. Run\n\n{behind('   ', fenced(MAKE + STEP))}",
    "in a quote": behind("> ", fenced(MAKE + STEP)),
    "prompts": fenced(f">>> {MAKE}>>> env.reset()\n(array([0.1,\n  0.2]), {{}})\n>>> {STEP}", ""),
    "continuation": fenced(f">>> {MAKE}>>> for _ in range(1):\n...     {STEP}...\n", "pycon"),
    "IPython": fenced(f"In [9]: {MAKE}Out[9]: <x>\n\nIn [10]: {STEP}", "ipython"),
    "terminal": fenced(f"$ python\nPython 3.11.7 (main)\n>>> {MAKE}>>> {STEP}", "console"),
    "magics": fenced(f"!pip install gymnasium\n%cd x\n{MAKE}{STEP}"),
    "traceback between": fenced(MAKE) + fenced(TRACEBACK) + fenced(TRACEBACK, "") + fenced(STEP),
    "traceback below": fenced(MAKE + STEP + TRACEBACK),
    "flattened traceback": fenced(MAKE + STEP) + fenced(TRACEBACK.replace("  ", "")),
    "log between": fenced(MAKE) + fenced("| fps | 3 (it's\n" * 80, "") + fenced(STEP),
    "elision": fenced(f'{MAKE}model = PPO("MlpPolicy", env, verbose=1, ...)\n...\n{STEP}'),
    "body of a function": fenced(behind("    ", f"{MAKE}{STEP}return obs\n")),
    "one-sided label": f"Old code:\n{fenced(MAKE + STEP)}",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", PASTES)
def test_a_paste_is_checked_in_place_and_fixed(name, newline, found, path):
    page = PASTES[name].replace("\n", newline)
    assert found(page) == [("SB101", STEP.strip())]
    fixed = fix_source(page, path, unsafe=True)
    assert (found(fixed), undone(fixed)) == ([], page)


@pytest.mark.parametrize(
    "page",
    [
        "",
        MAKE + STEP,
        fenced(MAKE + STEP, "javascript"),
        f"<!--\n{fenced(MAKE + STEP)}-->\n",
        fenced(MAKE) + fenced("env = <your env>\n") + fenced(STEP),
        fenced(f"{MAKE}if <old gym>:\n    {STEP}", ""),
        fenced(MAKE) + f"**Old v0.21**:\n{fenced(STEP)}**New**:\n{fenced('pass' + chr(10))}",
        fenced(f"{MAKE}# Before:\n{STEP}\n# After:\nenv.step(0)\n"),
        f"## Release 1.1.0 (2021-07-01)\n### Changes\n{fenced(MAKE + STEP)}",
        fenced(f'"""\n>>> {MAKE}>>> {STEP}"""\n'),
    ],
)
def test_what_is_not_the_program_is_left_alone(page, found):
    assert found(page) == []


@pytest.mark.parametrize(
    "evidence",
    [
        fenced("!pip install -q gym==0.21.0\n"),
        fenced("$ pip install 'gym<0.22'\n", "bash"),
        "### System Info\n- Stable-Baselines3: 1.8.0\n- Gym: 0.21.0\n",
        fenced("numpy==1.23\ngym==0.21.0\n", ""),
    ],
)
def test_the_page_says_which_versions_it_is_for(evidence, found):
    program = fenced(f"import gym\n{MAKE}{STEP}")
    assert found(program) != []
    assert found(program + evidence) == []


def test_a_class_may_be_shown_in_part(found):
    shown = (
        "import gymnasium as gym\nclass Game(gym.Env):\n    def look(self):\n"
        "        return self._get_obs()\nGame().look()\n"
    )
    assert [each.code for each in check_source(shown)] == ["SB706"]
    assert found(fenced(shown)) == []


def test_an_elision_in_a_class_may_stand_for_its_spaces(found):
    program = (
        "import gymnasium as gym\nclass Game(gym.Env):\n    def __init__(self):\n        ...\n"
        "PPO('MlpPolicy', Game())\n"
    )
    assert [code for code, _ in found(fenced(program.replace("...", "pass")))] == ["SB805"]
    assert found(fenced(program)) == []


def test_a_syntax_error_that_may_hide_a_mistake_is_reported(found):
    page = fenced(f"{MAKE}for i in range(3)\n    env.reset()\n{STEP}")
    assert [code for code, _ in found(page)] == ["SB001", "SB101"]
    assert check_source(page, "post.md")[0].span.line == 3


@pytest.mark.parametrize(
    ("first", "further"), [("", ""), ("  ", "  "), (">>> ", "... "), ("In [1]: ", "   ...: ")]
)
@pytest.mark.parametrize("margin", ["", "> "])
def test_a_line_that_a_fix_adds_gets_the_margin(first, further, margin, path):
    def page(*body):
        head = behind(first, f"import gymnasium as gym\n{MAKE}for _ in range(1):\n")
        return behind(margin, "Hello\n" + fenced(head + behind(further + "    ", "".join(body))))

    assert fix_source(page(STEP, "print(done)\n"), path) == page(
        STEP.replace("done", "terminated, truncated"),
        "done = terminated or truncated\n",
        "print(done)\n",
    )


def test_noqa_counts_in_code_only(found):
    assert found(fenced(MAKE + STEP.replace("\n", "  # noqa: SB101\n"))) == []
    assert found("# noqa\n" + fenced(MAKE + STEP)) != []


@pytest.mark.parametrize("span", [Span(None, 1, 1, 1, 3), Span(None, 3, 1, 5, 2)])
def test_an_edit_of_the_prose_is_refused(span):
    document = Document(Path("/p/a.md"), f"Hello\n{fenced(MAKE)}Bye\n".encode())
    with pytest.raises(EditError):
        document.edited([Edit(span, "x")])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_fix_keeps_the_encoding(encoding, path):
    page = f"# coding: café\n{fenced(MAKE + STEP)}"
    fixed = fix_source(page.encode(encoding), path, unsafe=True)
    assert fixed != page.encode(encoding) == undone(fixed.decode(encoding)).encode(encoding)
