import pytest

from sb3lint.cli import main
from sb3lint.engine import tasks
from tests.integrations.scratch import (
    CLEAN,
    FAULTY,
    PROGRAM,
    commit,
    found,
    git,
    notebook,
    run,
    sb3lint,
    write,
)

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
    git(repo, "update-index", "--split-index")
    (repo / "sub/b.py").rename(repo / "moved.py")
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


@pytest.mark.parametrize("old", ["x = 1", "select = [", 'ignore = ["SB101"]', 'exclude = ["sub"]'])
def test_both_states_are_judged_by_todays_settings(repo, old):
    commit(repo, {"pyproject.toml": f"[tool.sb3lint]\n{old}\n"})
    write(repo, {"pyproject.toml": "", "a.py": FAULTY + NEW_LINE})
    assert found(repo, *HEAD) == [("a.py", 6, "SB101")]


def test_a_moved_file_is_judged_by_the_settings_of_its_new_place(repo):
    commit(repo, {"pyproject.toml": '[tool.sb3lint.per-file-ignores]\n"sub/*" = ["SB101"]\n'})
    git(repo, "mv", "sub/b.py", "b.py")
    assert found(repo, *HEAD) == []


def test_a_finding_that_the_change_makes_sure_is_new(repo):
    handed_over = FAULTY.replace("obs, info", "import tool; tool.patch(env); obs, info")
    assert found(commit(repo, {"a.py": handed_over}), "a.py") == []
    assert found(write(repo, {"a.py": FAULTY}), *HEAD) == [("a.py", 5, "SB101")]
    assert found(repo, *HEAD, "--unsure") == []


def test_a_finding_that_moves_between_a_call_and_its_helper_is_not_new(repo):
    helper = "def play(env, action):\n    o, r, d, i = env.step(action)\n"
    call = "import gymnasium as gym\nfrom helper import play\nplay(gym.make('CartPole-v1'), 0)\n"
    right = "from helper import play\nfrom factory import build\nplay(build(), [0])\n"
    commit(repo, {"helper.py": helper, "main.py": call, "factory.py": FACTORY, "vec.py": right})
    assert ("main.py", 3, "SB101") in found(repo)
    (repo / "vec.py").unlink()
    assert ("helper.py", 2, "SB101") in found(repo)
    assert found(repo, *HEAD) == []
    assert found(write(commit(repo, {}), {"vec.py": right}), *HEAD) == []


def test_before_the_first_commit_everything_is_new(tmp_path):
    git(write(tmp_path, {"a.py": FAULTY}), "init")
    assert found(tmp_path, *HEAD) == [("a.py", 5, "SB101")]


def test_merging_the_target_branch_introduces_nothing(repo):
    git(repo, "branch", "topic")
    commit(repo, {"theirs.py": FAULTY})
    git(repo, "switch", "topic")
    commit(repo, {"ours.py": FAULTY})
    git(repo, "merge", "--no-commit", "main")
    assert found(repo, "--changed-since=main") == [("ours.py", 5, "SB101")]
    assert found(repo, *HEAD) == []


@pytest.mark.parametrize("staged", [True, False])
def test_a_notebook_under_an_output_stripping_filter_can_be_renamed(repo, staged):
    git(repo, "config", "filter.strip.clean", "grep -v epoch")
    log = "".join(f'"epoch {n}\\n",\n' for n in range(200))
    output = f'"outputs": [{{"output_type": "stream", "name": "stdout", "text": [\n{log}""]}}]'
    text = notebook("train()", FAULTY).replace('"outputs": []', output, 1)
    commit(repo, {".gitattributes": "*.ipynb filter=strip\n", "a.ipynb": text})
    (repo / "a.ipynb").rename(repo / "b.ipynb")
    if staged:
        git(repo, "add", "--all")
    assert found(repo, "b.ipynb") == [("b.ipynb", 5, "SB101")]
    assert found(repo, *HEAD) == []


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_what_a_sparse_checkout_lacks_was_not_renamed(repo, index):
    git(repo, "sparse-checkout", "set", "--cone", index, "other")
    assert found(write(repo, {"new.py": FAULTY}), *HEAD) == [("new.py", 5, "SB101")]
    (repo / "a.py").unlink()
    assert found(repo, *HEAD) == []


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_seen(repo, flag):
    git(repo, "update-index", flag, "a.py")
    assert found(write(repo, {"a.py": FAULTY + NEW_LINE}), *HEAD) == [("a.py", 6, "SB101")]


def test_links_are_followed_as_they_were(repo):
    (repo / "factory.py").symlink_to("one.py")
    commit(repo, {"one.py": FACTORY, "two.py": SUBPROC, "use.py": USER})
    assert found(write(repo, {"one.py": SUBPROC}), *HEAD) == [("use.py", 3, "SB201")]
    write(repo, {"one.py": FACTORY})
    (repo / "factory.py").unlink()
    (repo / "factory.py").symlink_to("two.py")
    assert found(repo, *HEAD) == [("use.py", 3, "SB201")]


def test_standard_input_is_compared_with_the_committed_file(repo):
    command = '"$0" --changed-since HEAD --stdin-filename a.py <<< "$1"'
    result = run(repo, "bash", "-c", command, PROGRAM, FAULTY + NEW_LINE)
    assert "1 new finding (1 older not shown)." in result.stdout


def test_a_shallow_submodule_can_be_bumped(repo, tmp_path):
    library = commit(tmp_path / "library", {"factory.py": FACTORY})
    local = ("-c", "protocol.file.allow=always")
    git(repo, *local, "submodule", "add", library.as_uri(), "vendor")
    commit(repo, {"use.py": USER.replace("from factory", "from vendor.factory")})
    commit(library, {"factory.py": SUBPROC})
    git(repo, *local, "submodule", "update", "--remote")
    commit(repo, {})
    assert found(repo, "--changed-since=HEAD~1") == [("use.py", 3, "SB201")]
    git(tmp_path, *local, "clone", "--recursive", "--shallow-submodules", repo.as_uri(), "clone")
    assert found(tmp_path / "clone", "--changed-since=HEAD~1") == [("use.py", 3, "SB201")]
    warning = sb3lint(tmp_path / "clone", "--changed-since=HEAD~1").stderr
    assert "submodule vendor lacks its earlier commit" in warning


def test_a_blobless_clone_fetches_once_and_no_weights(repo, tmp_path):
    names = [f"f{n}.py" for n in range(5)]
    commit(repo, {"model.pt": "old", **{name: f"{FAULTY}# {name}\n" for name in names}})
    (repo / "f0.py").rename(repo / "moved.py")
    commit(repo, {"model.pt": "new", **dict.fromkeys(names[1:], FAULTY + NEW_LINE)})
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", repo.as_uri(), "clone")
    clone, trace = tmp_path / "clone", tmp_path / "trace"
    new = found(clone, "--changed-since=HEAD~1", GIT_TRACE=str(trace))
    assert new == [(name, 6, "SB101") for name in names[1:]]
    assert trace.read_text().count("built-in: git fetch") == 1
    missing = git(clone, "rev-list", "--objects", "--missing=print", "HEAD~1")
    assert "?" + git(repo, "rev-parse", "HEAD~1:model.pt") in missing


def test_only_what_differs_is_analysed_and_only_once(repo, monkeypatch):
    analysed = []
    analyse = tasks.analyse
    monkeypatch.setattr(tasks, "analyse", lambda *a: analysed.append(a[0].path) or analyse(*a))
    monkeypatch.chdir(write(repo, {"a.py": FAULTY + NEW_LINE}))
    assert main([]) == 1
    for expected in ([str(repo / "a.py")], []):
        analysed.clear()
        assert main(HEAD) == 1
        assert analysed == expected
