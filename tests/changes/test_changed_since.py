import pytest

from tests.integrations.scratch import CLEAN, FAULTY, commit, found, git, notebook, sb3lint, write

HEAD = ("--changed-since", "HEAD")
NEW_LINE = "o, r, d, i = env.step(1)\n"
FACTORY = """\
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

def build():
    return DummyVecEnv([lambda: gym.make("CartPole-v1")])
"""
USER = 'from factory import build\nif __name__ == "__main__":\n    print(build().envs[0])\n'
SUBPROC = FACTORY.replace("return Dummy", "return Subproc")


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "repo", {"a.py": FAULTY, "sub/b.py": FAULTY})


def refusal(folder, *arguments, **variables):
    result = sb3lint(folder, *arguments, **variables)
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1
    return result.stderr


def test_only_the_added_finding_is_reported(repo):
    write(repo, {"a.py": "# moved\n" + FAULTY + NEW_LINE})
    assert found(repo, *HEAD) == [("a.py", 7, "SB101")]


def test_the_summary_counts_the_older_findings(repo):
    write(repo, {"a.py": FAULTY + NEW_LINE})
    assert "1 new finding (2 older not shown)." in sb3lint(repo, *HEAD).stdout


def test_a_break_in_an_untouched_file_is_reported(repo):
    commit(repo, {"factory.py": FACTORY, "use.py": USER})
    commit(repo, {"factory.py": SUBPROC})
    assert found(repo, "--changed-since", "HEAD~1") == [("use.py", 3, "SB201")]
    assert found(repo, *HEAD) == []


def test_a_new_version_pin_introduces_findings(tmp_path):
    program = FAULTY.replace("gymnasium as ", "").replace("obs, info = ", "")
    commit(tmp_path, {"a.py": program, "requirements.txt": "gym==0.21.0\n"})
    write(tmp_path, {"requirements.txt": "gym==0.26.2\n"})
    assert found(tmp_path, *HEAD) == [("a.py", 5, "SB101")]


def test_of_two_equal_lines_the_added_one_is_reported(repo):
    *head, reset, step = FAULTY.splitlines(keepends=True)
    write(repo, {"a.py": "".join([*head, "env.reset()\n", step, reset, step])})
    assert found(repo, *HEAD) == [("a.py", 5, "SB101")]


@pytest.mark.parametrize("staged", [True, False])
def test_a_renamed_file_keeps_its_findings(repo, staged):
    (repo / "a.py").unlink()
    write(repo, {"new folder/é.py": FAULTY + NEW_LINE})
    if staged:
        git(repo, "add", "--all")
    assert found(repo, *HEAD) == [("new folder/é.py", 6, "SB101")]


def test_an_untracked_copy_is_new(repo):
    assert found(write(repo, {"copy.py": FAULTY}), *HEAD) == [("copy.py", 5, "SB101")]


def test_notebooks_and_scripts_without_a_suffix(repo):
    commit(repo, {"a.ipynb": notebook(FAULTY), "tool": "#!/usr/bin/env python\n" + FAULTY})
    write(repo, {"a.ipynb": notebook("pass", FAULTY, NEW_LINE)})
    assert found(repo, *HEAD, "a.ipynb", "tool") == [("a.ipynb", 1, "SB101")]


def test_from_a_subfolder_from_outside_and_through_a_link(repo, tmp_path):
    write(repo, {"sub/b.py": FAULTY + NEW_LINE})
    (tmp_path / "link").symlink_to(repo)
    assert found(repo / "sub", *HEAD) == [("b.py", 6, "SB101")]
    assert found(repo / "sub", *HEAD, GIT_DIR=".git") == [("b.py", 6, "SB101")]
    assert found(tmp_path, *HEAD, "repo") == [("repo/sub/b.py", 6, "SB101")]
    assert [line for _, line, _ in found(tmp_path, *HEAD, "link")] == [6]


def test_what_the_other_branch_did_later_does_not_count(repo):
    git(repo, "branch", "topic")
    commit(repo, {"a.py": CLEAN, "sub/b.py": FAULTY + NEW_LINE})
    git(repo, "switch", "topic")
    commit(repo, {"sub/b.py": FAULTY + NEW_LINE})
    assert found(repo, "--changed-since", "main") == [("sub/b.py", 6, "SB101")]


def test_the_old_tree_has_links_ignored_and_export_ignored_files(tmp_path):
    (tmp_path / "factory.py").symlink_to("generated.py")
    rules = {".gitignore": "generated.py\n", ".gitattributes": "*.py export-ignore\n"}
    commit(tmp_path, {**rules, "generated.py": SUBPROC, "use.py": USER})
    assert found(tmp_path) == [("use.py", 3, "SB201")]
    assert found(tmp_path, *HEAD) == []


def test_a_submodule_is_compared_with_its_recorded_commit(repo):
    commit(repo / "vendor", {"c.py": FAULTY})
    commit(repo, {})
    commit(repo / "vendor", {"c.py": FAULTY + NEW_LINE})
    assert found(repo, *HEAD, ".", "vendor") == [("vendor/c.py", 6, "SB101")]


def test_the_repository_is_left_as_it_was(repo, tmp_path):
    write(repo, {"a.py": FAULTY + NEW_LINE, "copy.py": FAULTY})
    (tmp_path / "scratch").mkdir()

    def state():
        return {path: path.read_bytes() for path in repo.rglob("*") if path.is_file()}

    before = state()
    assert len(found(repo, *HEAD, "--no-cache", TMPDIR=str(tmp_path / "scratch"))) == 2
    assert state() == before
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("revision", ["nope", "", "HEAD~5", "main..HEAD", "--all", "HEAD:a.py"])
def test_a_bad_revision_is_refused_even_if_all_is_clean(tmp_path, revision):
    commit(tmp_path, {"a.py": CLEAN})
    assert "unknown revision" in refusal(tmp_path, f"--changed-since={revision}")


def test_a_branch_known_only_remotely_is_suggested(repo, tmp_path):
    git(repo, "branch", "base")
    git(tmp_path, "clone", repo.as_uri(), "clone")
    assert "'origin/base'" in refusal(tmp_path / "clone", "--changed-since=base")


@pytest.mark.parametrize("revision", ["HEAD~1", "origin/base"])
def test_a_shallow_clone_is_told_to_fetch(repo, tmp_path, revision):
    git(repo, "branch", "base")
    commit(repo, {})
    git(repo, "switch", "base")
    commit(repo, {"other.txt": ""})
    git(repo, "switch", "main")
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", repo.as_uri(), "clone")
    assert "fetch-depth: 0" in refusal(tmp_path / "clone", "--changed-since", revision)


def test_unrelated_histories_are_refused(repo):
    git(repo, "switch", "--orphan", "other")
    commit(repo, {"a.py": FAULTY})
    assert "share no commit" in refusal(repo, "--changed-since=main")


def test_it_needs_git_and_one_repository(repo, tmp_path):
    plain = write(tmp_path / "plain", {"a.py": CLEAN})
    ceiling = {"GIT_CEILING_DIRECTORIES": str(tmp_path)}
    assert "not inside a git repository" in refusal(plain, *HEAD, **ceiling)
    assert "cannot run git" in refusal(repo, *HEAD, PATH=str(plain))
    commit(plain, {})
    assert "separate repositories" in refusal(tmp_path, *HEAD, "repo", "plain")


def test_bad_settings_in_the_old_tree_are_named_by_their_commit(repo):
    commit(repo, {"pyproject.toml": "[tool.sb3lint]\nx = 1\n"})
    message = refusal(write(repo, {"pyproject.toml": ""}), *HEAD)
    assert f"at commit {git(repo, 'rev-parse', 'HEAD')[:12]}, pyproject.toml" in message
