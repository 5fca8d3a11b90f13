"""In a repository, git says which files are the project's."""

import os

import pytest

from tests.integrations.scratch import FAULTY, commit, found, git, sb3lint, write

SCRIPT = "#!/usr/bin/env python3\n" + FAULTY


def checked(folder, *arguments, **variables):
    return [path for path, _, _ in found(folder, *arguments, **variables)]


def test_a_tracked_file_is_checked_though_it_matches_gitignore(tmp_path):
    commit(tmp_path, {"src/env/my_env.py": FAULTY, "src/local.py": FAULTY})
    commit(tmp_path, {".gitignore": "env/\nlocal*\n"})
    write(tmp_path, {"src/env/junk.py": FAULTY, "src/local2.py": FAULTY, "src/new.py": FAULTY})
    expected = ["src/env/my_env.py", "src/local.py", "src/new.py"]
    assert checked(tmp_path) == checked(tmp_path, "src") == expected
    assert checked(tmp_path, "src/env") == ["src/env/junk.py", "src/env/my_env.py"]


def test_what_git_lists_is_still_subject_to_the_other_excludes(tmp_path):
    names = ("a.py", "gone.py", "dist/b.py", "old/c.py", "rl/d.py", "._e.py", "moved/f.py")
    commit(tmp_path, {**dict.fromkeys(names, FAULTY), "rl/pyvenv.cfg": ""})
    write(tmp_path, {"dist/new.py": FAULTY})
    (tmp_path / "gone.py").unlink()
    (tmp_path / "moved").rename(tmp_path / "here")
    (tmp_path / "moved").symlink_to("old")
    assert checked(tmp_path, "--exclude=old") == ["a.py", "here/f.py"]
    assert checked(tmp_path, "dist") == ["dist/b.py", "dist/new.py"]


def test_other_repositories_are_fixed_only_when_named(tmp_path):
    library = commit(tmp_path / "library", {"a.py": FAULTY})
    repo = commit(tmp_path / "repo", {"a.py": FAULTY})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", library.as_uri(), "sub")
    git(repo, "worktree", "add", "trees/topic")
    git(repo, "clone", library.as_uri(), "clone")
    others = ["clone", "sub", "trees/topic"]
    assert sb3lint(repo, "--fix").returncode == 0
    assert (repo / "a.py").read_text() != FAULTY
    assert checked(repo, *others) == [f"{name}/a.py" for name in others]
    assert "trees/topic is another repository: name it" in sb3lint(repo, "trees").stderr
    assert checked(tmp_path) == ["library/a.py"]


def test_a_submodule_is_still_read(tmp_path):
    factory = 'import gymnasium\n\ndef make():\n    return gymnasium.make("CartPole-v1")\n'
    user = 'import sys\nsys.path.append("vendor")\nimport envs\no, r, d, i = envs.make().step(0)\n'
    commit(tmp_path / "vendor", {"envs.py": factory})
    assert checked(commit(tmp_path, {"use.py": user})) == ["use.py"]


def test_a_linked_worktree_has_all_of_gits_ignore_files(tmp_path):
    repo = commit(tmp_path / "repo", {"a.py": FAULTY})
    write(tmp_path, {"repo/.git/info/exclude": "local.py\n", "ignore": "mine.py\n"})
    git(repo, "config", "core.excludesFile", str(tmp_path / "ignore"))
    git(repo, "worktree", "add", "../topic")
    assert checked(write(tmp_path / "topic", {"local.py": FAULTY, "mine.py": FAULTY})) == ["a.py"]


@pytest.mark.parametrize("in_git", [True, False])
def test_scripts_are_known_as_pre_commit_knows_them(tmp_path, in_git):
    write(tmp_path, {"train": SCRIPT, "notes": SCRIPT, "run": "#!/bin/sh\n" + FAULTY})
    write(tmp_path, {"OLD.PY": FAULTY, "app.wsgi": FAULTY})
    for name in ("train", "run"):
        (tmp_path / name).chmod(0o755)
    if in_git:
        commit(tmp_path, {})
    assert checked(tmp_path) == ["OLD.PY", "app.wsgi", "train"]


def test_without_git_the_ignore_file_is_read_and_the_run_says_so(tmp_path):
    commit(tmp_path, {"a.py": FAULTY, "b.py": FAULTY, ".gitignore": "b.py\n"})
    commit(tmp_path / "clone", {"c.py": FAULTY})
    assert checked(tmp_path, PATH="") == ["a.py"]
    assert "cannot run git" in sb3lint(tmp_path, PATH="").stderr


@pytest.mark.parametrize("arguments", [[], ["--exclude=b.py"], ["a.py"]])
def test_git_lists_a_projects_files_once(tmp_path, arguments):
    repo, log = commit(tmp_path / "repo", {"a.py": FAULTY, "b.py": "import a\n"}), tmp_path / "log"
    assert checked(repo, *arguments, GIT_TRACE=str(log)) == ["a.py"]
    assert log.read_text().count("git ls-files") == 1


def test_an_empty_git_folder_is_no_repository(tmp_path):
    write(tmp_path, {"a.py": FAULTY, "b.py": FAULTY, ".gitignore": "b.py\n"})
    (tmp_path / ".git").mkdir()
    assert checked(tmp_path) == ["a.py"]
    assert "git" not in sb3lint(tmp_path, PATH="").stderr


def test_the_repositorys_file_system_monitor_is_not_run(tmp_path):
    commit(tmp_path, {"a.py": FAULTY})
    git(tmp_path, "config", "core.fsmonitor", "touch ran #")
    assert checked(tmp_path) == ["a.py"]
    assert not (tmp_path / "ran").exists()
    git(tmp_path, "ls-files")
    assert (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may read everything")
def test_a_folder_that_cannot_be_read_is_an_error(tmp_path):
    write(commit(tmp_path, {}), {"src/shut/a.py": FAULTY})
    (tmp_path / "src/shut").chmod(0)
    results = [sb3lint(tmp_path, "src", *more) for more in ([], ["--exclude=shut"])]
    (tmp_path / "src/shut").chmod(0o700)
    assert [result.returncode for result in results] == [2, 0]
    assert "src/shut: Permission denied" in results[0].stderr
