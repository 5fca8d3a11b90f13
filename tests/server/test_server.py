"""The language server, as a process, through an LSP client."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from sb3lint import fix_source
from tests.project.trees import (
    DUMMY_FACTORY,
    OLD_STEP,
    RESET,
    STEP,
    SUBPROC_FACTORY,
    USES_FACTORY,
    write,
)
from tests.server.editor import editing

FAULT = "obs, reward, done, info = env.step(0)"
HELPER = f"def play(env):\n    {FAULT}\n"
CALLER = 'import gymnasium as gym\nfrom helper import play\n\nplay(gym.make("CartPole-v1"))\n'


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "my project é", {"pyproject.toml": ""})


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with editing(write(tmp_path_factory.mktemp("home"), {"pyproject.toml": ""})) as editor:
        yield editor


@pytest.fixture
def editor(running, root):
    """One server for most tests, each with a project of its own."""
    running.root = root
    yield running
    for uri in list(running.texts):
        running.close(uri)
    running.texts.clear()
    running.shown.clear()


def test_open_edit_and_close(editor, root):
    editor.open("new.py", STEP)
    (found,) = editor.diagnostics("new.py")
    assert (found.code, found.source) == ("SB101", "sb3lint")
    assert editor.text_in(editor.uri("new.py"), found.range) == FAULT
    assert [each.location.range.start.line for each in found.related_information] == [2]

    editor.replace("new.py", "done, info", "done, cut, info")
    assert editor.codes("new.py") == []
    editor.replace("new.py", "done, cut", "done")
    assert editor.codes("new.py") == ["SB101"]
    editor.close("new.py")
    editor.comes_to("new.py", [])
    assert [path.name for path in root.iterdir()] == ["pyproject.toml"]


def test_an_unsaved_helper_counts_until_it_is_closed(editor, root):
    write(root, {"factory.py": DUMMY_FACTORY})
    editor.open("main.py", USES_FACTORY)
    assert editor.codes("main.py") == []
    editor.open("factory.py", SUBPROC_FACTORY)
    editor.comes_to("main.py", ["SB201"])
    (found,) = editor.diagnostics("main.py")
    assert editor.uri("factory.py") in [each.location.uri for each in found.related_information]
    editor.close("factory.py")
    editor.comes_to("main.py", [])


def test_a_helper_gets_what_its_callers_cause(editor, root):
    write(root, {"main.py": CALLER})
    editor.open("helper.py", HELPER)
    (found,) = editor.diagnostics("helper.py")
    assert (found.code, found.related_information[0].location.uri) == (
        "SB101",
        editor.uri("main.py"),
    )


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "gym==0.21.0\n"},
        {"pyproject.toml": '[tool.sb3lint]\nignore = ["SB101"]\n'},
        {"pyproject.toml": '[tool.sb3lint]\nexclude = ["a.py"]\n'},
    ],
)
def test_pins_and_settings_count_as_they_change(files, editor, root):
    write(root, {"requirements.txt": "gym==0.26.2\n"})
    editor.open("a.py", OLD_STEP)
    assert editor.codes("a.py") == ["SB101"]
    write(root, files)
    events = [types.FileEvent(editor.uri(name), types.FileChangeType.Changed) for name in files]
    editor.send(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, types.DidChangeWatchedFilesParams(events))
    editor.comes_to("a.py", [])
    assert [each.method for each in editor.registered] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]


def test_a_plain_editor_is_served_too(root):
    with editing(root, capable=False) as editor:
        editor.open("a.py", STEP)
        assert editor.codes("a.py") == ["SB101"]
        fix = editor.actions("a.py", FAULT)[0]
        assert (fix.edit.document_changes, editor.registered) == (None, [])
        assert editor.after(fix) == {editor.uri("a.py"): fix_source(STEP)}
        write(root, {"pyproject.toml": '[tool.sb3lint]\nignore = ["SB101"]\n'})
        editor.comes_to("a.py", [])


def test_an_unsaved_pin_counts_and_is_not_taken_for_python(editor):
    editor.open("a.py", OLD_STEP)
    assert editor.codes("a.py") == ["SB101"]
    editor.open("requirements.txt", "gym==0.21.0 \\\n --hash=x\n", "pip-requirements")
    editor.comes_to("a.py", [])
    assert editor.codes("requirements.txt") == []


def test_a_wrong_setting_is_told_once_and_can_be_mended(editor, root):
    write(root, {"pyproject.toml": '[tool.sb3lint]\nselect = ["SB1O1"]\n'})
    editor.open("a.py", STEP)
    assert editor.codes("a.py") == []
    editor.replace("a.py", "print", "repr")
    assert (editor.codes("a.py"), editor.hover("a.py", "env.step")) == ([], None)
    (message,) = editor.shown
    assert "unknown rule `SB1O1`" in message
    write(root, {"pyproject.toml": ""})
    editor.replace("a.py", "repr", "print")
    assert editor.codes("a.py") == ["SB101"]


def test_a_baseline_hides_findings_and_their_fixes(editor, root):
    write(root, {"a.py": STEP})
    subprocess.run(
        [sys.executable, "-m", "sb3lint", "--write-baseline=b.json"], cwd=root, check=True
    )
    write(root, {"pyproject.toml": '[tool.sb3lint]\nbaseline = "b.json"\n'})
    editor.open("a.py", STEP + "env.seed(1)\n")
    assert editor.codes("a.py") == ["SB104"]
    assert all(
        FAULT in editor.after(a)[editor.uri("a.py")] for a in editor.actions("a.py", "env.seed")
    )


def test_quick_fixes_and_noqa(editor):
    uri = editor.uri("a.py")
    editor.open("a.py", STEP)
    assert editor.actions("a.py", "import", ["quickfix"]) == []
    fix, silence = editor.actions("a.py", "env.step", ["quickfix"])
    assert (fix.is_preferred, "unsafe" in fix.title) == (True, False)
    assert list(fix.diagnostics) == editor.diagnostics("a.py")
    assert editor.after(fix) == {uri: fix_source(STEP)}
    assert editor.after(silence) == {uri: STEP.replace(FAULT, f"{FAULT}  # noqa: SB101")}


def test_an_unsafe_fix_is_marked_and_left_out_of_fix_all(editor):
    program = f"{RESET}def play(other: gym.Env):\n    a, b, c, d = other.step(0)"
    editor.open("a.py", program)
    fix, _ = editor.actions("a.py", "other.step", ["quickfix"])
    assert (fix.is_preferred, fix.title.endswith("(unsafe)")) == (False, True)
    (everything,) = editor.actions("a.py", "import", ["source.fixAll"])
    fixed = editor.after(everything)[editor.uri("a.py")]
    assert program != fixed == fix_source(program) != fix_source(program, unsafe=True)
    assert editor.actions("a.py", "import", ["source.organizeImports"]) == []
    assert len(editor.actions("a.py", "import", ["source.fixAll"])) == 1  # nothing was changed yet


def test_no_edit_is_offered_where_its_place_would_be_a_guess(editor):
    editor.open("a.py", f"# coding: latin-1\n{STEP}print('😀')\n")
    assert (editor.codes("a.py"), editor.actions("a.py", FAULT)) == (["SB101"], [])


def test_hover(editor):
    editor.open(
        "a.py",
        "from stable_baselines3.common.env_util import make_vec_env\n"
        "from stable_baselines3.common.vec_env import VecNormalize\n"
        'vec = VecNormalize(make_vec_env("CartPole-v1", 4))\n'
        "obs = vec.reset()\nsize = 3\n",
    )
    said = editor.hover("a.py", "vec.reset")
    for words in (
        "`vec`: a VecEnv",
        "VecNormalize > DummyVecEnv",
        "4 envs",
        "Discrete(2)",
        "line 3",
    ):
        assert words in said
    assert editor.hover("a.py", "vec =") == editor.hover("a.py", "reset") == said
    assert "a batch of observations" in editor.hover("a.py", "obs =")
    assert editor.hover("a.py", "size") is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_columns_follow_the_negotiated_encoding(encoding, root):
    odd = "\ufeff# \u2028 \x85\n\f\n" + STEP.replace(FAULT, f"face = 'é😀'; {FAULT}")
    with editing(root, encoding=encoding) as editor:
        assert editor.capabilities.position_encoding == encoding
        for name, newline in (("lf.py", "\n"), ("crlf.py", "\r\n"), ("cr.py", "\r")):
            uri = editor.uri(name)
            editor.open(name, odd.replace("\n", newline))
            editor.replace(name, "step(0)", "step(1)")
            (found,) = editor.diagnostics(name)
            assert editor.text_in(uri, found.range) == FAULT.replace("0", "1")
            assert "`env`: a Gymnasium env" in editor.hover(name, "env.step")
            fixed = fix_source(editor.texts[uri], unsafe=True)
            assert editor.after(editor.actions(name, "obs")[0]) == {uri: fixed}


def test_typing_through_a_burst_of_broken_states(editor):
    editor.open("a.py", "import gymnasium as gym\n#END")
    for character in STEP.partition("\n")[2]:
        editor.replace("a.py", "#END", f"{character}#END")
    assert editor.codes("a.py") == ["SB101"]
    for junk in ("(", "\0", "(" * 9000, "x" + "+x" * 20_000 + "\n"):
        editor.replace("a.py", "print", f"{junk}print")
        assert (editor.codes("a.py"), editor.actions("a.py", "print")) == (["SB001"], [])
        assert editor.hover("a.py", "env.step") is None
        editor.replace("a.py", f"{junk}print", "print")
    assert (editor.codes("a.py"), editor.shown) == (["SB101"], [])


def test_an_internal_error_does_not_stop_the_server(root):
    program = (
        "import sys, sb3lint.cli, sb3lint.checker as checker\n"
        "real = checker._check\n"
        "checker._check = lambda doc, *rest: 1 / 0 if b'boom' in doc.data else real(doc, *rest)\n"
        "checker.reveal_at = None\n"
        "sys.exit(sb3lint.cli.main())"
    )
    with editing(root, program=("-c", program)) as editor:
        editor.open("a.py", f"{STEP}boom()\n")
        assert (editor.codes("a.py"), editor.hover("a.py", "env.step")) == (["SB001"], None)
        editor.replace("a.py", "boom", "exit")
        assert editor.codes("a.py") == ["SB101"]
        assert ["Internal error" in message for message in editor.shown] == [True, True]


@pytest.mark.parametrize(
    ("name", "language", "text"),
    [
        ("untitled:Untitled-1", "python", STEP),
        ("untitled:Untitled-2", "markdown", f"Hi\n```\n{STEP}```\n"),
        ("jupytext.ipynb", "python", STEP),
        ("post.md", "markdown", "".join(f"> {line}\n" for line in f"```\n{STEP}```".split("\n"))),
    ],
)
def test_other_kinds_of_buffer(name, language, text, editor):
    editor.open(name, text, language)
    assert editor.codes(name) == ["SB101"]
    fixed = fix_source(text, editor.root / ("a.md" if language == "markdown" else "a.py"))
    assert editor.after(editor.actions(name, FAULT)[0]) == {editor.uri(name): fixed}


def test_installed_packages_are_left_alone(editor):
    editor.open(".venv/lib/site-packages/a.py", STEP)
    assert editor.codes(".venv/lib/site-packages/a.py") == []


def test_notebook_cells(editor):
    code, prose = types.NotebookCellKind.Code, types.NotebookCellKind.Markup
    make = '%pip list\nimport gymnasium as gym\nenv = gym.make("CartPole-v1")'
    items = [
        editor.item("cell:title", "# Title (", "markdown"),
        editor.item("cell:make", make),
        editor.item("cell:sql", "select (", "sql"),
        editor.item("cell:step", f"{FAULT}\nprint(done)"),
    ]
    cells = [types.NotebookCell(code if n else prose, each.uri) for n, each in enumerate(items)]
    book = types.NotebookDocument(editor.uri("n.ipynb"), "jupyter-notebook", 1, cells)
    editor.send(types.NOTEBOOK_DOCUMENT_DID_OPEN, types.DidOpenNotebookDocumentParams(book, items))

    def change(**cells):
        event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**cells))
        notebook = types.VersionedNotebookDocumentIdentifier(2, book.uri)
        params = types.DidChangeNotebookDocumentParams(notebook, event)
        editor.send(types.NOTEBOOK_DOCUMENT_DID_CHANGE, params)

    assert [editor.codes(each.uri) for each in items] == [[], [], [], ["SB101"]]
    (found,) = editor.diagnostics("cell:step")
    assert found.related_information[0].location.uri == "cell:make"
    assert "cell 2, line 3" in editor.hover("cell:step", "env")
    (everything,) = editor.actions("cell:make", "env", ["source.fixAll"])
    assert editor.after(everything)["cell:step"].startswith("obs, reward, terminated, truncated")

    edit = editor.replacement("cell:make", 'gym.make("CartPole-v1")', "load()")
    change(text_content=[types.NotebookDocumentCellContentChanges(*edit)])
    editor.comes_to("cell:step", [])
    new = editor.item("cell:new", make)
    array = types.NotebookCellArrayChange(2, 1, [types.NotebookCell(code, new.uri)])
    gone = [types.TextDocumentIdentifier("cell:sql")]
    change(structure=types.NotebookDocumentCellChangeStructure(array, [new], gone))
    editor.comes_to("cell:step", ["SB101"])

    closed = [types.TextDocumentIdentifier(uri) for uri in editor.texts]
    params = types.DidCloseNotebookDocumentParams(
        types.NotebookDocumentIdentifier(book.uri), closed
    )
    editor.send(types.NOTEBOOK_DOCUMENT_DID_CLOSE, params)
    editor.comes_to("cell:step", [])


def test_flags_count_as_they_do_for_the_command(root):
    with editing(root, "--gym-version=0.21") as editor:
        editor.open("a.py", OLD_STEP)
        assert editor.codes("a.py") == []


def frames(*methods):
    bodies = (
        json.dumps({"jsonrpc": "2.0", "method": name, "params": params, **more}).encode()
        for name, params, more in methods
    )
    return b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)


START = ("initialize", {"capabilities": {}, "processId": None}, {"id": 1})
SHUTDOWN, EXIT = ("shutdown", None, {"id": 2}), ("exit", None, {})


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (frames(START) + b"Content-Length: 3\r\n\r\n{{{" + frames(SHUTDOWN, EXIT), 0),
        (frames(START, EXIT), 1),
        (frames(START), 1),
    ],
    ids=["after a damaged message", "without shutdown", "editor gone"],
)
def test_the_process_ends_with_the_protocol_s_exit_code(sent, status, root):
    command = [sys.executable, "-m", "sb3lint", "--server"]
    done = subprocess.run(command, cwd=root, input=sent, capture_output=True, timeout=60)
    assert (done.returncode, b'"hoverProvider"' in done.stdout) == (status, True)


def test_the_command_loads_nothing_of_the_server(root):
    write(root, {"a.py": STEP})
    command = [sys.executable, "-v", "-m", "sb3lint", "a.py"]
    log = subprocess.run(command, cwd=root, capture_output=True, text=True).stderr
    assert "import 'libcst'" in log
    for module in ("pygls", "sb3lint.server", "markdown_it", "sb3lint.gaps", "sb3lint.crashes"):
        assert f"import '{module}'" not in log
