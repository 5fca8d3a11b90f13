import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sb3lint import Settings
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document
from tests.project.trees import saved_model


def read(content):
    path = Path("/project/model.zip").absolute()
    workspace = Workspace({path: content}, isolated=True)
    return workspace.project(Document(path.with_name("a.py"), b""), Settings()).saved_model(path)


@pytest.mark.proof
def test_a_real_model_gives_its_versions_data_and_members(tmp_path):
    import gymnasium
    import stable_baselines3

    stable_baselines3.A2C("MlpPolicy", "CartPole-v1", n_steps=7).save(tmp_path / "model")
    project = Workspace().project(Document(tmp_path / "a.py", b""), Settings())
    model = project.saved_model(tmp_path / "model.zip")
    assert model.versions["sb3"] == stable_baselines3.__version__
    assert model.versions["gymnasium"] == gymnasium.__version__
    assert model.data["n_steps"] == 7
    assert "policy.pth" in model.members
    assert project.saved_model(tmp_path / "absent.zip") is None


def test_what_is_not_a_model_is_none():
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("data", "{}")
    crowded = saved_model("2.3.2", **{f"image{n}.png": "" for n in range(3000)})
    for content in (b"", b"version https://git-lfs", other.getvalue(), crowded, saved_model("x")):
        assert read(content) is None


@pytest.mark.parametrize("data", ["[]", "{", "[" * 100_000, "{}" + " " * 20_000_000], ids=len)
def test_bad_or_oversized_data_leaves_the_versions(data):
    model = read(saved_model("1.8.0", "Gym: 0.21.0", data=data))
    assert (model.data, model.versions) == ({}, {"sb3": "1.8.0", "gym": "0.21.0"})


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=4))
def test_damage_is_no_error_and_no_other_version(changes):
    content = bytearray(saved_model("1.8.0", "Gym: 0.21.0", data='{"n_envs": 1}'))
    for place, byte in changes:
        content[place % len(content)] = byte
    if model := read(bytes(content)):
        assert model.versions["sb3"] == "1.8.0"
        assert model.data in ({}, {"n_envs": 1})
