"""Notebooks: magics, cells that do not parse, and edits that leave the JSON alone."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sb3lint.findings import Edit, Span
from sb3lint.sources.document import EditError
from sb3lint.sources.masked import UNKNOWN
from sb3lint.sources.text import Text
from tests.sources.documents import (
    nodes,
    notebook,
    notebook_json,
    problems,
    raw_notebook,
    renamed,
    spans_of,
    texts,
)

MARKDOWN = {"cell_type": "markdown", "metadata": {}, "source": ["OLD text"]}


@pytest.mark.parametrize(
    "source",
    [
        "!echo it's (\nf(1)",
        "!ls \\\n  g(2)\nf(1)",
        "%matplotlib inline\nf(1)",
        "for i in j:\n    !echo {g(2)}\n    %cd ..\nf(1)",
        "a, b = !ls\nc = %env HOME\nf(1)",
        "g?\n??g\ng(2).h[0]?\nnp.*load*?\nf(1)  # really?",
        "%time f(1)",
        "%time x = f(1)",
        "x = %time f(1)",
        "if a:\n    %time x = f(1)",
        "%timeit -n 10 -r3 -o f(1)",
        "%prun -s cumulative f(1)",
        "%time !ls\nf(1)",
        "%%time\nf(1)",
        "\n#@title Train\n%%capture\n%%time\nf(1)",
        "n = 3  #@param {type:'integer'}\nawait f(1)",
        "  a = '''\n  '''\n  if a:\n      f(1)",
        "pip install gym\ncd /content\nf(1)",
        "a = (b\n% c\n!= f(1))",
        "s = '''\n%%bash\n!ls \\''''\nf(1)",
        "time = 1\nrun, env = time, f(1)",
        "!ls\r\n%time f(1)\r\n",
    ],
)
def test_the_python_in_a_cell_is_found_where_it_is(source):
    document = notebook(source)
    assert document.problems == ()
    assert texts(document, "Call") == ["f(1)"]


@pytest.mark.parametrize("magic", ["%%bash", "%%writefile a.py", "%%html", "%%script false"])
def test_other_languages_are_skipped(magic):
    document = notebook(f"{magic}\nx = f(1) <(\n")
    assert (document.problems, nodes(document, "Call")) == ((), [])
    assert document.cells[0].may_bind == frozenset()


def test_only_time_hands_on_its_value():
    document = notebook("a = !ls\nb = %time c\nd = %timeit -o e")
    assert [node.value.value for node in nodes(document, "Assign")] == [UNKNOWN, "c", UNKNOWN]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("%run other.py", "*"),
        ("%load other.py", "*"),
        ("%store -r", "*"),
        ("%store -r env model", "env model"),
        ("%store env", ""),
        ("%%capture --no-stderr out\nx = 1", "out"),
        ("%%bash --out listing\nls", "listing"),
        ("%%cython\ndef f(): pass", "f"),
        ("%time for i in j: env = g(i)", "i env"),
        ("env, (a, b) = gym.make(id=name\nmodel = PPO(", "env a b model"),
        ("from m import (\n  a,\n  b)\nwith c as d ? (e := 1)", "a b d e"),
        ("from m import *\n)", "*"),
    ],
)
def test_names_that_a_cell_may_bind(source, names):
    assert notebook(source).cells[0].may_bind == frozenset(names.split())


def test_what_timeit_binds_is_unknown_afterwards():
    cells = notebook("%%timeit\nenv = f()", "env").cells
    assert [cell.may_bind for cell in cells] == [frozenset(), {"env"}]


def test_a_broken_cell_hides_no_other():
    document = notebook("f(1)", MARKDOWN, "  a = 1\n  b c", "f(2)")
    assert [problem[:3] for problem in problems(document)] == [(3, 2, 5)]
    assert [span.cell for span in spans_of(document, "f")] == [1, 4]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("!pip install gym==0.21", ["gym==0.21"]),
        ("%pip install -qU 'a[x] >= 1' \"b<2\"  # c", ["a[x] >= 1", "b<2"]),
        ("!{sys.executable} -m pip install a \\\n b > /dev/null 2>&1", ["a", "b"]),
        ("!apt install x && pip3 install -r r.txt -i URL a; pip uninstall b | tail", ["a"]),
        ("%conda install -y -c forge forge::gym=0.21", ["gym==0.21.*"]),
        ("%%bash\n# pip install a\nuv pip install b\necho pip install c", ["b"]),
        ("%%capture\nif colab:\n    !pip install a", ["a"]),
        ("pip install a", ["a"]),
        ("# !pip install a\ns = '''\n!pip install b\n'''", []),
        ("%%script false\npip install a", []),
    ],
)
def test_installs(source, expected):
    assert list(notebook(source).pip_installs) == expected


def test_other_kernels_have_no_python():
    document = notebook("x <- 1", metadata={"kernelspec": {"language": "R"}})
    assert (document.cells, document.problems, document.code) == ((), (), "")


def test_a_damaged_cell_type_hides_no_code():
    assert notebook({"cell_type": "Code", "outputs": [], "source": "a"}, MARKDOWN).code == "a"


def test_a_mask_is_never_written_to_the_file():
    document = notebook("a = !ls")
    tree = document.cells[0].tree
    with pytest.raises(EditError, match="mask"):
        document.edited([Edit(document.span(tree), tree.code)])


def test_nbformat_3():
    cells = [MARKDOWN, {"cell_type": "code", "language": "python", "input": ["a = 1\n", "OLD"]}]
    document = raw_notebook(json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}))
    assert spans_of(document, "OLD") == [Span(2, 2, 1, 2, 4)]
    assert renamed(document, "OLD", "new") == document.data.replace(b'"OLD"', b'"new"')


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ('{\n "cells": [\n  {"source": "a', 3, "not valid JSON: Unterminated string"),
        ('{\n<<<<<<< HEAD\n"cells": []', 2, "merge conflict"),
        ("version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS"),
        ("<!DOCTYPE html>", 1, "web page"),
        ('{"cells": []}'.encode("utf-16")[:-1], 1, "not valid UTF-16: truncated data"),
        ("[]", 1, "no list of `cells`"),
        ('{"cells": [1]}', 1, "cell 1"),
        ('{"cells": [{"cell_type": "code", "source": [1, null]}]}', 1, "not text"),
        ("[" * 200_000, 1, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_a_notebook(data, line, cause):
    ((cell, found_line, _, message),) = problems(raw_notebook(data))
    assert (cell, found_line) == (None, line)
    assert cause in message


def test_text_in_an_unknown_code_page_is_never_written_anew():
    text = '{"cells": [{"cell_type": "code", "source": "a = \'я\'"}]}'
    document = raw_notebook(text.encode("cp1251"))
    span = Span(1, 1, 5, 1, 8)
    with pytest.raises(EditError, match="not valid UTF-8"):
        document.edited([Edit(span, f"({document.text(span)})")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_changes_no_other_byte(encoding, newline):
    text = (
        '{"nbformat" : 4,\n\t"cells": [ {"outputs": [{"source": ["OLD"]}], "n": 1.50,\n'
        '"source": [ "s = \'é\\u00E9\\ud83d\\ude00\\/\\ud800\'; @@\\n", "", "%time @@" ],'
        '"cell_type":"code"}, {"cell_type": "code", "source": "a\\n@@"} ] }'
    ).replace("\n", newline)
    document = raw_notebook(text.replace("@@", "OLD").encode(encoding))
    assert renamed(document, "OLD", "new") == text.replace("@@", "new").encode(encoding)
    for span in spans_of(document, "OLD"):
        assert document.text(document.file_span(span)) == "OLD"


@pytest.mark.parametrize(
    ("before", "span", "text", "after"),
    [
        ("a", (1, 1, 1, 1), "import b\n", "import b\na"),
        ("a\nb", (2, 2, 2, 2), "\nc", "a\nb\nc"),
        ("a\nb\nc", (2, 1, 3, 1), "", "a\nc"),
        ("a\nb\nc", (1, 2, 3, 1), ' = "é"\n', 'a = "é"\nc'),
        ("a\n", (2, 1, 2, 1), "b\n", "a\nb\n"),
        ("a\nb\n", (2, 1, 3, 1), "", "a\n"),
        ("a\nb", (2, 1, 2, 2), "", "a\n"),
    ],
)
def test_edited_cells_look_as_jupyter_writes_them(before, span, text, after):
    edited = notebook("'é'", before).edited([Edit(Span(2, *span), text)])
    assert edited == notebook("'é'", after).data


TEXT = st.text(st.sampled_from('ab \t\n\r"\\/é😀\u2028\0'), max_size=12)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(TEXT, min_size=1, max_size=4), st.booleans(), st.sampled_from([None, 1]), st.data())
def test_splicing_the_json_equals_editing_the_cell(pieces, ensure_ascii, indent, data):
    source = "".join(pieces)
    cell = {"cell_type": "code", "source": data.draw(st.sampled_from([pieces, source])), "z": "é"}
    text = json.dumps(notebook_json(MARKDOWN, cell), ensure_ascii=ensure_ascii, indent=indent)
    document = raw_notebook(text)
    a, b, c, d = sorted(data.draw(st.tuples(*[st.integers(0, len(source))] * 4)))
    first, second = data.draw(TEXT), data.draw(TEXT)
    edits = [Edit(Text(source, 2).span(a, b), first), Edit(Text(source, 2).span(c, d), second)]

    edited = document.edited(edits).decode()

    assert raw_notebook(edited).code == source[:a] + first + source[b:c] + second + source[d:]
    assert edited.startswith(text[: text.rindex('"source": ') + 10])
    assert edited.endswith(text[text.index('"z"') :])
    for span, replacement in reversed(document.splices(edits)):
        start, end = Text(document.data.decode()).offsets(span)
        text = text[:start] + replacement + text[end:]
    assert text == edited


def test_a_notebook_full_of_images():
    image = {"cell_type": "code", "source": "OLD", "outputs": [{"image/png": "A" * 10_000_000}]}
    document = raw_notebook(json.dumps(notebook_json(*[image] * 10)))
    assert renamed(document, "OLD", "new") == document.data.replace(b"OLD", b"new")


def test_the_fuzzer_finds_nothing_in_a_short_run():
    fuzzer = Path(__file__).parents[2] / "scripts" / "fuzz.py"
    done = subprocess.run(
        [sys.executable, fuzzer, "--cases", "200"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("200 cases, 0 failed") == 4
