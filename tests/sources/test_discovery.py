"""Which files are found."""

import os
import shutil
import subprocess
import sys

import pytest

from sb3lint.sources.discovery import discover, ignored_source_files, source_files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path.resolve()


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def found(root, *paths, excluded=(), force=False):
    result = discover(
        paths, is_excluded=lambda path: os.path.basename(path) in excluded, force_exclude=force
    )
    assert result.errors == []
    return [path.relative_to(root).as_posix() for path in result.files]


def test_default_excludes(root):
    kept = [".hidden/a.py", "a.ipynb", "build/a.py", "env/a.py", "my file [1] é.py"]
    make(root, *kept, "a.pyi", "a.txt", "._a.py", "folder.py/a.txt", ".ipynb_checkpoints/a.ipynb")
    make(root, "rl/pyvenv.cfg", "rl/a.py", "c/conda-meta/x", "c/a.py", "lib/site-packages/a.py")
    assert found(root, ".") == kept
    assert source_files(root) == [root / name for name in kept]


def test_named_paths_are_excluded_only_by_force(root):
    named = ["old/deep/a.py", "rl/a.py", "run", "skip.py", "venv/a.py"]
    make(root, *named, "rl/pyvenv.cfg", "a.py")
    excluded = ("old", "skip.py", root.name)
    assert found(root, ".", excluded=excluded) == ["a.py"]
    assert found(root, *named, excluded=excluded) == named
    assert found(root, "old", excluded=excluded) == ["old/deep/a.py"]
    assert found(root, "old", *named, excluded=excluded, force=True) == ["run"]


@pytest.mark.parametrize("in_git", [True, False])
def test_gitignore_agrees_with_git(root, in_git):
    subprocess.run(["git", "init", "-q"], check=True)
    folders = ("", "logs/", "src/", "src/logs/", "src/gen/", "data/", "data/keep/", "out/", "w/x/")
    make(root, *(folder + name for folder in folders for name in ("a.py", "b.py", "tmp_1.py")))
    make(root, "#c.py", "local.py", "only.py", "w/a.py")
    (root / ".git/info").mkdir(exist_ok=True)
    (root / ".git/info/exclude").write_text("local.py\n")
    (root / ".gitignore").write_bytes(
        b"\xef\xbb\xbflogs/  \r\n# caf\xe9\r\n/b.py\r\ntmp_*\r\ndata/*\r\n!data/keep\r\nout\r\n"
        b"!out/a.py\r\n\\#c.py\r\nonly.py/\r\nw/**\r\n!w/a.py\r\n!\r\n[z-a]\r\nbad\\\r\n"
    )
    (root / "src/.gitignore").write_text("!tmp_1.py\n**/gen/a.py\n")
    command = ["git", "-c", "core.excludesFile=", "ls-files", "-o", "--exclude-standard", "*.py"]
    expected = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert len(expected) == 10
    if not in_git:
        shutil.rmtree(root / ".git")
        make(root, "setup.cfg")
        expected = sorted([*expected, "local.py"])
    assert sorted(found(root, ".")) == expected
    assert sorted(found(root, "src")) == [name for name in expected if name.startswith("src/")]
    assert found(root, "b.py", "out") == ["b.py", "out/a.py", "out/b.py", "out/tmp_1.py"]


def test_ignored_sources_are_listed_apart(root):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "init", "-q", "scratch/clone"], check=True)
    ignored = ["local.py", "scratch/deep/try.ipynb", "scratch/play.py"]
    make(root, *ignored, "a.py", "scratch/notes.txt", "scratch/clone/a.py", ".venv/a.py")
    make(root, "scratch/rl/pyvenv.cfg", "scratch/rl/a.py", "scratch/lib/site-packages/a.py")
    (root / ".gitignore").write_text("local.py\nscratch/\n.venv\n")
    assert ignored_source_files(root) == [root / name for name in ignored]
    assert source_files(root) == [root / "a.py"]


def test_ignore_everything_but(root):
    make(root, "a.py", "sub/a.py", "sub/b.py")
    (root / ".gitignore").write_text("*\n!*/\n!a.py\n")
    assert found(root, ".") == ["a.py", "sub/a.py"]


@posix_only
def test_links_are_neither_loops_nor_duplicates(root):
    make(root, "p/z.py", "outside/o.py")
    links = {"loop": "..", "a.py": "z.py", "o.py": "../outside/o.py", "x.py": "x.py", "y.py": "no"}
    for name, target in links.items():
        (root / "p" / name).symlink_to(target)
    os.mkfifo(root / "p/pipe.py")
    assert found(root, "p", "./p/../p") == ["p/o.py", "p/z.py"]
    assert found(root, "p", "p/a.py") == ["p/a.py", "p/o.py"]
    errors = discover(["p/pipe.py"], is_excluded=bool, force_exclude=False).errors
    assert errors == ["p/pipe.py: Not a regular file"]


def test_a_missing_path_is_an_error_and_spares_the_rest(root):
    make(root, "a.py", "b.py")
    result = discover(["gone.py", "a.py", "."], is_excluded=lambda _: False, force_exclude=False)
    assert (result.files, result.named) == ([root / "a.py", root / "b.py"], {root / "a.py"})
    assert [error.partition(": ")[0] for error in result.errors] == ["gone.py"]
