"""Where one pin limits another library, sb3lint takes the release that pip's resolver picks."""

import subprocess
import sys
import zipfile

import pytest

from sb3lint import Settings
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document

# From the metadata of the real wheels: the oldest Python, then the requirements that matter here.
WHEELS = {
    "stable_baselines3-1.5.0": "3.7 gym==0.21 torch>=1.8.1",
    "stable_baselines3-1.8.0": "3.7 gym==0.21 torch>=1.11",
    "stable_baselines3-2.0.0": "3.7 gymnasium==0.28.1 torch>=1.11",
    "stable_baselines3-2.3.2": "3.8 gymnasium<0.30,>=0.28.1 torch>=1.13",
    "stable_baselines3-2.4.1": "3.8 gymnasium<1.1.0,>=0.29.1 torch>=1.13",
    "stable_baselines3-2.7.1": "3.9 gymnasium<1.3.0,>=0.29.1 torch<3.0,>=2.3",
    "stable_baselines3-2.8.0": "3.10 gymnasium<1.3.0,>=0.29.1 torch<3.0,>=2.3",
    "stable_baselines3-2.9.2": "3.10 gymnasium<2.0,>=0.29.1 torch<3.0,>=2.8",
    "sb3_contrib-2.3.0": "3.8 stable_baselines3<3.0,>=2.3.0",
    **dict.fromkeys(("gymnasium-0.28.1", "gym-0.21.0", "gym-0.25.2"), "3.7"),
    **{f"gymnasium-{version}": "3.8" for version in ("0.29.1", "1.0.0", "1.1.1")},
    **{f"gymnasium-{version}": "3.10" for version in ("1.2.3", "1.4.0")},
    **{f"torch-{version}": "3.7" for version in ("1.10.2", "1.12.1", "2.1.0", "2.5.1", "2.13.0")},
}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for stem, needs in WHEELS.items():
        (name, version), (python, *requirements) = stem.split("-"), needs.split()
        fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        fields += [f"Requires-Python: >={python}", *(f"Requires-Dist: {r}" for r in requirements)]
        with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{stem}.dist-info/METADATA", "\n".join(fields))
            wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
    return folder


@pytest.mark.parametrize(
    ("pin", "python"),
    [
        ("torch==1.10.2", "3.10"),
        ("torch<1.13", "3.10"),
        ("torch==2.1.0", "3.10"),
        ("torch==2.5.1", "3.10"),
        ("torch==2.*", "3.10"),
        ("gymnasium==0.28.1", "3.10"),
        ("gym==0.25.2", "3.10"),
        ("sb3-contrib==2.3.0", "3.10"),
        ("", "3.8"),
        ("", "3.9"),
    ],
)
def test_an_unpinned_sb3_and_its_gymnasium(wheels, tmp_path, pin, python):
    options = ("--isolated", "download", "--no-index", f"--find-links={wheels}", f"-d{tmp_path}")
    wanted = ["stable-baselines3", *pin.split()]
    target = (f"--python-version={python}", "--only-binary=:all:", "--disable-pip-version-check")
    subprocess.check_output([sys.executable, "-m", "pip", *options, *target, *wanted])
    picked = dict(wheel.name.split("-")[:2] for wheel in tmp_path.glob("*.whl"))

    files = {tmp_path / "requirements.txt": "\n".join(wanted), tmp_path / ".python-version": python}
    workspace = Workspace({path: text.encode() for path, text in files.items()}, isolated=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sb3lint.project.workspace.installed_versions", dict)
        versions = workspace.project(Document(tmp_path / "a.py", b""), Settings()).versions
    assert ".".join(map(str, versions.sb3.version)) == picked["stable_baselines3"]
    if "gymnasium" in picked:
        assert ".".join(map(str, versions.gymnasium.version)) == picked["gymnasium"]
