from pathlib import Path

import pytest

from sb3lint import Settings
from sb3lint.project.workspace import Workspace
from tests.project.trees import notebook, write


def view(path, overlay=None):
    workspace = Workspace(overlay)
    return workspace.project(workspace.load(str(path))[0], Settings())


@pytest.mark.parametrize(
    ("others", "root"),
    [
        (["p/pyproject.toml"], "p"),
        (["p/.git/HEAD", "p/a/setup.py"], "p/a"),
        (["p/setup.cfg", "p/a/requirements.txt"], "p"),
        (["p/requirements.txt"], "p"),
        (["p/a/b/__init__.py", "p/a/__init__.py"], "p"),
        ([], "p/a/b"),
    ],
)
def test_root(tmp_path, others, root):
    write(tmp_path, dict.fromkeys(["p/a/b/train.py", *others], ""))
    assert view(tmp_path / "p/a/b/train.py").root == tmp_path / root


def test_an_installed_package_is_its_own_project(tmp_path):
    package = tmp_path / ".venv/lib/site-packages/lib"
    write(tmp_path, {"pyproject.toml": ""})
    write(package, {"__init__.py": "", "sub/__init__.py": "", "util.py": "", "../other.py": ""})
    importer = package / "sub/__init__.py"
    project = view(importer)
    assert project.root == package
    assert project.find_module("lib.util", importer) == package / "util.py"
    assert project.find_module("other", importer) is None


@pytest.mark.parametrize(
    ("name", "importer", "level", "found"),
    [
        ("near", "run/train.py", 0, "run/near.py"),
        ("near", "pkg/mod.py", 0, "run/near.py"),
        ("pkg", "run/train.py", 0, "pkg/__init__.py"),
        ("pkg.mod", "run/train.py", 0, "pkg/mod.py"),
        ("pkg.Mod", "run/train.py", 0, None),
        ("lib.core", "run/train.py", 0, "src/lib/core.py"),
        ("lib", "run/train.py", 0, "src/lib"),
        ("data", "run/train.py", 0, "data.py"),
        ("", "pkg/mod.py", 1, "pkg/__init__.py"),
        ("data", "pkg/mod.py", 2, "data.py"),
        ("outside", "pkg/mod.py", 3, None),
        ("outside", "run/train.py", 0, None),
        ("hidden", "run/train.py", 0, None),
        ("../outside", "run/train.py", 0, None),
    ],
)
def test_find_module(tmp_path, name, importer, level, found):
    names = "setup.py run/train.py run/near.py near.py pkg/__init__.py pkg/mod.py src/lib/core.py"
    names += " run/data/notes.txt data.py ../outside.py tools/hidden.py"
    root = write(tmp_path / "p", dict.fromkeys(names.split(), ""))
    result = view(root / "run/train.py").find_module(name, root / importer, level)
    assert result == (found and root / found)


def test_sys_path_edits_count_only_inside_the_project(tmp_path):
    root = write(tmp_path / "p", dict.fromkeys(["setup.py", "tools/a.py", "../b.py"], ""))
    project, extra = view(root / "setup.py"), (root / "x/../tools", tmp_path)
    assert project.find_module("a", root / "setup.py", extra=extra) == root / "tools/a.py"
    assert project.find_module("b", root / "setup.py", extra=extra) is None


def test_the_index_searches_code_only(tmp_path):
    files = {
        "setup.py": "save model",
        "a.py": "model.save",
        "b.py": "model",
        "deep/c.ipynb": notebook("model", "save"),
        "venv/d.py": "model.save",
    }
    project = view(write(tmp_path, files) / "setup.py")
    assert project.files_mentioning("save", "model") == (
        tmp_path / "a.py",
        tmp_path / "deep/c.ipynb",
    )
    assert project.files_mentioning("Title") == ()


def test_the_index_does_not_descend_from_a_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, {"a.py": "", "b.py": "word", "other/c.py": "word"})
    assert view(tmp_path / "a.py").files_mentioning("word") == (tmp_path / "b.py",)


def test_the_overlay_adds_replaces_and_deletes(tmp_path):
    write(tmp_path, {"setup.py": "", "gone.py": "word", "old.py": "old"})
    overlay = {
        tmp_path / "gone.py": None,
        tmp_path / "old.py": b"word",
        tmp_path / "n/a.py": b"word",
    }
    project, importer = view(tmp_path / "setup.py", overlay), tmp_path / "setup.py"
    assert project.find_module("gone", importer) is None
    assert project.document(tmp_path / "gone.py") is None
    assert project.find_module("n.a", importer) == tmp_path / "n/a.py"
    assert project.files_mentioning("word") == (tmp_path / "n/a.py", tmp_path / "old.py")


def test_a_project_keeps_its_documents_when_the_workspace_lets_them_go(tmp_path):
    write(tmp_path, dict.fromkeys(("a.py", "b.py", "c.py"), "#" * 600000))
    project = view(tmp_path / "a.py")
    first = project.document(tmp_path / "b.py")
    project.document(tmp_path / "c.py")
    assert project.for_file(first).document(tmp_path / "b.py") is first
    assert project.document(tmp_path / "b.py") is first


@pytest.mark.parametrize(
    ("change", "matters"),
    [
        ({"lib.py": "x = 2"}, True),
        ({"missing.py": ""}, True),
        ({"run/lib.py": ""}, True),
        ({"requirements.txt": "gym==0.21"}, True),
        ({"run/setup.py": ""}, True),
        ({"other.py": "needle"}, True),
        ({"other.py": "still nothing"}, False),
        ({"new.py": "", "logs/a.txt": ""}, False),
    ],
)
def test_recorded_inputs_notice_exactly_the_changes_that_matter(tmp_path, change, matters):
    write(tmp_path, {"setup.py": "", "run/train.py": "", "lib.py": "x = 1", "other.py": ""})
    checked: Path = tmp_path / "run/train.py"
    project = view(checked)
    project.find_module("missing", checked)
    other = project.for_file(project.document(project.find_module("lib", checked)))
    assert other.files_mentioning("needle") == () and other.versions.gym.version >= (0, 26)

    write(tmp_path, change)
    later = Workspace()
    asked = project.inputs.gathered().answers
    stale = [q for q, answer in asked.items() if later.confirm(q, answer) is None]
    assert bool(stale) == matters
