"""A notebook's saved outputs and a project's saved models tell what it ran on."""

import pytest

from sb3lint import Settings, check_paths
from tests.project.trees import (
    OLD_STEP,
    STEP,
    failed,
    printed,
    run_notebook,
    saved_model,
    write,
)

OLD_MODEL = saved_model("1.8.0", "- Gym: 0.21.0")
NEW_MODEL = saved_model("2.3.2", "- Gymnasium: 0.29.1\n- OpenAI Gym: 0.26.2", year=2024)
LANDER = 'import gymnasium\ngymnasium.make("LunarLander-v2")\n'
RAN = printed("done")


@pytest.fixture
def found(tmp_path):
    def check(files):
        write(tmp_path, {"setup.cfg": "", **files})
        findings = check_paths(tmp_path, Settings(unsure=True))
        return [" ".join([finding.code, *finding.doubts]) for finding in findings]

    return check


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"runs/a/model.zip": OLD_MODEL}, []),
        ({"a.zip": NEW_MODEL, "b.zip": OLD_MODEL}, ["SB101"]),
        ({"a.zip": NEW_MODEL, "b.zip": saved_model("1.8.0", year=2025)}, []),
        ({"model.zip": OLD_MODEL[:-30]}, ["SB101"]),
        ({"model.zip": OLD_MODEL, "requirements.txt": "gym==0.26.2"}, ["SB101"]),
        ({"model.zip": OLD_MODEL, "requirements.txt": "gym\nstable-baselines3"}, []),
        ({"env/pyvenv.cfg": "", "env/share/model.zip": OLD_MODEL}, ["SB101"]),
        ({"a.zip": saved_model("2.3.2", "- Gymnasium: 0.29.1", 2024), "b.zip": OLD_MODEL}, []),
    ],
)
def test_saved_models(found, files, expected):
    assert found({"train.py": OLD_STEP, **files}) == expected


def test_each_folder_goes_by_its_own_models(found):
    files = {"old/a.py": OLD_STEP, "old/m.zip": OLD_MODEL, "new/m.zip": NEW_MODEL}
    assert found(files) == []
    assert found({"new/a.py": OLD_STEP}) == ["SB101"]


def test_a_model_that_the_imports_contradict_is_void(found):
    train = 'from stable_baselines3 import PPO\nPPO("MlpPolicy", "LunarLander-v2")\n'
    assert found({"train.py": train, "model.zip": OLD_MODEL}) == []
    assert found({"other.py": LANDER}) == ["SB702", "SB702"]


def test_a_model_from_before_an_imported_name_is_void(found):
    train = "from sb3_contrib import RecurrentPPO\n" + OLD_STEP
    assert found({"train.py": train, "model.zip": OLD_MODEL}) == []
    assert found({"model.zip": saved_model("1.2.0")}) == ["SB101"]


def test_a_finding_that_rests_on_a_model_says_so_and_is_unsure(tmp_path):
    write(
        tmp_path, {"a.py": OLD_STEP.replace("done, info", "done, late, info"), "m.zip": OLD_MODEL}
    )
    (finding,) = check_paths(tmp_path, Settings(unsure=True))
    assert "(with gym 0.21: the saved model m.zip)" in finding.message
    assert finding.doubts == ("earlier-run",)


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("Successfully installed gym-0.21.0 gym-notices-0.0.8", []),
        ("Successfully installed stable_baselines3-1.8.0", []),
        ("Requirement already satisfied: gym<1 in /usr/lib (from a==1.0) (0.25.2)", []),
        ("Requirement already satisfied: gym in /a (0.25.2)\nSuccessfully installed gym-0.26.2", 1),
        ("Successfully installed gym-notices-0.0.8 safety-gym-0.0.1", 1),
        ("Package  Version\ngym      0.21.0\n", []),
        ("Name: gym\nVersion: 0.21.0\n", []),
    ],
)
def test_pip_logs(found, log, expected):
    notebook = run_notebook(("!pip install gym", printed(log)), (OLD_STEP, None))
    assert found({"n.ipynb": notebook}) == (["SB101"] if expected else [])


STEP_LINE = OLD_STEP.splitlines()[4]
IN_A_FUNCTION = "def play():\n" + "".join(f"    {line}\n" for line in OLD_STEP.splitlines())
IN_A_BRANCH = IN_A_FUNCTION.replace("def play()", "if input()")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([(OLD_STEP, RAN)], []),
        ([(OLD_STEP, []), ("1", RAN), (OLD_STEP, None)], []),
        ([(OLD_STEP, [])], ["SB101"]),
        ([(OLD_STEP, None), ("1", RAN)], ["SB101"]),
        ([(OLD_STEP, failed(5, STEP_LINE))], ["SB101"]),
        ([(OLD_STEP, failed(6, "print(done)"))], []),
        ([(OLD_STEP, failed(6, "a line of another file"))], ["SB101"]),
        ([(IN_A_FUNCTION, RAN)], ["SB101"]),
        ([(IN_A_FUNCTION, []), ("play()", RAN)], []),
        ([(IN_A_BRANCH, RAN)], ["SB101"]),
        ([(LANDER, RAN)], []),
        ([(LANDER, RAN), (STEP, None)], ["SB101"]),
        ([(STEP, RAN)], ["SB101 stale-output"]),
    ],
)
def test_lines_that_ran(found, cells, expected):
    assert found({"n.ipynb": run_notebook(*cells)}) == expected


def test_a_notebooks_own_run_outranks_a_model(found):
    assert found({"n.ipynb": run_notebook((OLD_STEP, RAN)), "model.zip": NEW_MODEL}) == []


@pytest.mark.parametrize(("outputs", "expected"), [(None, "SB204"), (RAN, "SB204 unbound")])
def test_a_notebook_that_has_run_is_no_fragment(found, outputs, expected):
    stale = 'obs, info = make_vec_env("CartPole-v1").reset()'
    cells = [("import stable_baselines3", outputs), (stale, None)]
    assert found({"n.ipynb": run_notebook(*cells)}) == [expected]
