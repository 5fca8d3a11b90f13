"""The recipes of docs/integrations.md, through the real pre-commit."""

import re
import sys
from functools import partial

import pytest
import yaml

from tests.integrations.scratch import (
    CHECKOUT,
    CLEAN,
    FAULTY,
    IDENTITY,
    commit,
    git,
    notebook,
    run,
    sb3lint,
    write,
)
from tests.project.trees import OLD_STEP, environment

URL = "https://github.com/OWNER/sb3lint"
PAGE = (CHECKOUT / "docs/integrations.md").read_text(encoding="utf-8")
CHECK, CHANGED, FLAKE8 = re.findall(r"```yaml\n(repos:\n.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit-home")


@pytest.fixture
def hooked(published, home, tmp_path):
    """Runs git in a repository without commits, where the whole-project recipe is installed."""
    config = CHANGED.replace(URL, published.as_uri())
    config = config.replace("REV", git(published, "rev-parse", "HEAD"))
    git(write(tmp_path, {".pre-commit-config.yaml": config}), "init", "--initial-branch=main")
    git(tmp_path, "add", "--all")
    command = partial(run, tmp_path, PRE_COMMIT_HOME=str(home))
    hooks = ("--hook-type=pre-commit", "--hook-type=pre-merge-commit")
    assert command(sys.executable, "-m", "pre_commit", "install", *hooks).returncode == 0

    def run_git(*arguments, add=None):
        if add:
            git(write(tmp_path, add), "add", *add)
        return command("git", *IDENTITY, *arguments)

    return run_git


@pytest.fixture(scope="session")
def pre_commit(published, home):
    revision = git(published, "rev-parse", "HEAD")

    def run_hooks(folder, recipe, files, *arguments):
        config = recipe.replace(URL, published.as_uri()).replace("REV", revision)
        write(commit(folder, {".pre-commit-config.yaml": config}), files)
        git(folder, "add", "--all")
        command = (sys.executable, "-m", "pre_commit", "run", "--color=never", *arguments)
        return run(folder, *command, PRE_COMMIT_HOME=str(home))

    return run_hooks


def test_the_checking_hook_fails_on_scripts_and_notebooks(pre_commit, tmp_path):
    result = pre_commit(tmp_path, CHECK, {"a.py": FAULTY, "b.ipynb": notebook(FAULTY)})
    assert result.returncode == 1
    assert "a.py:5:1" in result.stdout
    assert "b.ipynb:cell 2:5:1" in result.stdout
    assert git(tmp_path, "diff") == ""


def test_the_checking_hook_passes_clean_and_excluded_files(pre_commit, tmp_path):
    settings = '[tool.sb3lint]\nexclude = ["old"]\n'
    files = {"a.py": CLEAN, "old/b.py": FAULTY, "pyproject.toml": settings}
    result = pre_commit(tmp_path, CHECK + "        args: [--select, SB1]\n", files)
    assert result.returncode == 0, result.stdout
    assert "Passed" in result.stdout


def test_the_fixing_hook_mends_and_then_passes(pre_commit, tmp_path):
    recipe = CHECK.replace("id: sb3lint", "id: sb3lint-fix")
    result = pre_commit(tmp_path, recipe, {"a.py": FAULTY, "b.ipynb": notebook(FAULTY)})
    assert result.returncode == 1
    assert "files were modified by this hook" in result.stdout
    for name in ("a.py", "b.ipynb"):
        assert "terminated, truncated" in (tmp_path / name).read_text(encoding="utf-8")
    result = pre_commit(tmp_path, recipe, {}, "--all-files")
    assert result.returncode == 0, result.stdout
    assert "Passed" in result.stdout


def test_a_fresh_baseline_satisfies_a_run_on_all_files(pre_commit, tmp_path):
    files = {"env/a.py": FAULTY, "train": "#!/usr/bin/env python\n" + FAULTY, "py2.py": "print 1\n"}
    (write(tmp_path, files) / "train").chmod(0o755)
    commit(commit(tmp_path, {".pdbrc": "alias ll list\n"}), {".gitignore": "env/\n"})
    assert sb3lint(tmp_path, "--write-baseline=known.json").returncode == 0
    recipe = CHECK + "        args: [--baseline, known.json]\n"
    result = pre_commit(tmp_path, recipe, {}, "--all-files")
    assert result.returncode == 0, result.stdout
    assert sb3lint(tmp_path, "--baseline=known.json").stderr == ""
    assert "new.py:1:1" in pre_commit(tmp_path, recipe, {"new.py": "print 2\n"}).stdout
    write(tmp_path, {"py2.py": "print(1)\n"})
    assert "entry: py2.py: SB001" in sb3lint(tmp_path, "--baseline=known.json").stderr


def test_the_whole_project_recipe_sees_a_break_in_an_unstaged_file(pre_commit, tmp_path):
    factory = 'import gymnasium\n\ndef make():\n    return gymnasium.make("CartPole-v1")\n'
    user = "from envs import make\n\no, r, d, i = make().step(0)\n"
    commit(tmp_path, {"envs.py": "def make(): ...\n", "use.py": user, "old.py": FAULTY})
    result = pre_commit(tmp_path, CHANGED, {"envs.py": factory})
    assert result.returncode == 1
    assert "use.py:3:1" in result.stdout
    assert "old.py" not in result.stdout


def test_the_whole_project_recipe_takes_a_first_commit(hooked):
    result = hooked("commit", "-m.", add={"a.py": FAULTY})
    assert result.returncode == 1
    assert "a.py:5:1" in result.stderr
    result = hooked("commit", "-m.", add={"a.py": CLEAN})
    assert result.returncode == 0, result.stderr


def test_the_whole_project_recipe_judges_only_what_is_committed(hooked, tmp_path):
    helper = "def play(env):\n    o, r, d, i = env.step(0)\n"
    hooked("commit", "-nm.", add={"old.py": FAULTY})
    write(tmp_path, {"scratch.py": FAULTY + "from helper import play\nplay(env)\n"})
    result = hooked("commit", "-m.", add={"README.md": "Hello", "helper.py": helper})
    assert result.returncode == 0, result.stderr
    result = hooked("commit", "-m.", "README.md", add={"README.md": "Hi", "later.py": FAULTY})
    assert result.returncode == 0, result.stderr
    assert "later.py:5:1" in hooked("commit", "-m.").stderr


@pytest.mark.parametrize("conflict", [True, False])
def test_the_whole_project_recipe_lets_a_merge_be_concluded(hooked, conflict):
    hooked("commit", "-nm.")
    hooked("branch", "topic")
    hooked("commit", "-nm.", add={"ours.py": FAULTY, "both.py": "a = 1\n"})
    hooked("switch", "topic")
    hooked("commit", "-nm.", add={"theirs.py": FAULTY, "both.py": f"a = {1 + conflict}\n"})
    hooked("switch", "main")
    result = hooked("merge", "--no-edit", "topic")
    if conflict:
        refused = hooked("commit", "--no-edit", add={"both.py": FAULTY}).stderr
        assert "both.py:5:1" in refused
        assert "theirs.py" not in refused
        result = hooked("commit", "--no-edit", add={"both.py": CLEAN})
    assert result.returncode == 0, result.stderr
    assert "Passed" in result.stderr


def test_flake8_loads_it_as_an_additional_dependency(pre_commit, tmp_path):
    # flake8's own hook repository is out of reach offline, so its hook is declared locally.
    (hook,) = yaml.safe_load(FLAKE8)["repos"][0]["hooks"]
    hook |= {"name": "flake8", "entry": "flake8", "language": "python", "types": ["python"]}
    recipe = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    result = pre_commit(tmp_path, recipe, {"a.py": FAULTY})
    assert result.returncode == 1
    assert "a.py:5:1: SB101 " in result.stdout


@pytest.mark.parametrize(("gym", "status"), [("0.21.0", 0), ("0.26.2", 1)])
def test_the_hook_reads_the_projects_environment(published, home, tmp_path, gym, status):
    config = CHECK.replace(URL, published.as_uri())
    config = config.replace("REV", git(published, "rev-parse", "HEAD"))
    commit(tmp_path, {".pre-commit-config.yaml": config, "train.py": OLD_STEP})
    write(tmp_path, environment(".venv", f"gym-{gym}"))
    command = (sys.executable, "-m", "pre_commit", "run", "--all-files")
    result = run(tmp_path, *command, PRE_COMMIT_HOME=str(home))
    assert (result.returncode, "SB101" in result.stdout) == (status, bool(status)), result.stdout
    assert "assum" not in result.stdout
