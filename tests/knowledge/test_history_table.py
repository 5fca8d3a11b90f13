"""What is listed as removed is gone from the installed libraries, and its successor is there."""

import importlib.util
import inspect
import pkgutil
from importlib import metadata

import gymnasium
import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from stable_baselines3 import HER, PPO, SAC, HerReplayBuffer
from stable_baselines3.common.policies import ActorCriticPolicy

from sb3lint.knowledge import history, sb2
from sb3lint.knowledge.algorithms import ALGORITHMS
from sb3lint.knowledge.generated import tables
from sb3lint.knowledge.makers import maker
from sb3lint.knowledge.symbols import MODULES, by_key, lookup

pytestmark = pytest.mark.filterwarnings("ignore")

NEED_EXTRAS = ("stable_baselines3.common.results_plotter", "gymnasium.utils.save_video")


def exists(dotted):
    for module in NEED_EXTRAS:
        if dotted.startswith(module):
            source = importlib.util.find_spec(module).loader.get_source(module)
            return dotted.removeprefix(module).lstrip(".") in source
    try:
        pkgutil.resolve_name(dotted)
    except (ImportError, AttributeError):
        return False
    return True


@pytest.mark.parametrize(
    ("library", "distribution"), [("sb3", "stable-baselines3"), ("gymnasium", "gymnasium")]
)
def test_the_installed_release_is_known(library, distribution):
    major, minor = map(int, metadata.version(distribution).split(".")[:2])
    assert (major, minor) == history.NEWEST[library][:2]


def test_releases_are_in_order():
    for versions in history.RELEASES.values():
        assert list(versions) == sorted(set(versions))
        assert {len(version) for version in versions} == {3}


def test_gymnasium_for_sb3():
    assert set(history.GYMNASIUM_FOR_SB3) == {v[:2] for v in history.RELEASES["sb3"] if v[0] >= 2}
    requirements = map(Requirement, metadata.requires("stable-baselines3"))
    real = next(each.specifier for each in requirements if each.name == "gymnasium")
    assert SpecifierSet(history.GYMNASIUM_FOR_SB3[history.NEWEST["sb3"][:2]]) == real


def test_removed_names():
    assert [name for name in history.REMOVED_NAMES if exists(name)] == ["stable_baselines3.HER"]
    with pytest.raises(ImportError):
        HER()
    for name, removal in history.REMOVED_NAMES.items():
        assert removal.successor or removal.advice, name
        assert removal.successor is None or exists(removal.successor), name


def test_renamed_keywords_are_those_that_the_successor_lacks():
    for name, removal in history.REMOVED_NAMES.items():
        old, new = lookup(name), lookup(removal.successor or "")
        if old and new and old is not new:
            assert set(removal.renamed_keywords) == set(old.parameters) - set(new.parameters), name


def test_removed_attributes():
    for (key, name), removal in history.REMOVED_ATTRIBUTES.items():
        assert name not in by_key(key).attributes
        assert removal.successor is None or removal.successor in by_key(key).attributes


def test_removed_keywords():
    takers = {
        "constructor": SAC,
        "learn": PPO.learn,
        "predict": PPO.predict,
        "policy": ActorCriticPolicy,
        "buffer": HerReplayBuffer,
        "make": gymnasium.make,
    }
    for (where, keyword), removal in history.REMOVED_KEYWORDS.items():
        parameters = inspect.signature(takers[where]).parameters
        assert keyword not in parameters
        assert removal.successor is None or removal.successor in parameters


@pytest.mark.parametrize("name", history.REMOVED_IDS)
def test_removed_ids(name):
    with pytest.raises((gymnasium.error.DeprecatedEnv, ImportError), match=r"deprecated|moved"):
        gymnasium.make(name)
    while name in history.REMOVED_IDS:
        name = history.REMOVED_IDS[name].successor
    assert name in gymnasium.registry


def test_sb2_successors_exist():
    assert not [new for new in sb2.SB2_NAMES.values() if new and not exists(new)]


def test_sb2_names_cover_its_algorithms_and_common_modules():
    common = {name for name in MODULES if name.startswith("stable_baselines.common")}
    assert common <= sb2.SB2_NAMES.keys()
    exports = tables("stable_baselines")["exports"]["stable_baselines"]
    assert "PPO2" in exports
    for name in exports:
        assert f"stable_baselines.{name}" in sb2.SB2_NAMES


@pytest.mark.parametrize("name", ["A2C", "DDPG", "DQN", "PPO1", "PPO2", "SAC", "TD3", "TRPO"])
def test_every_sb2_keyword_is_kept_or_explained(name):
    old = lookup(f"stable_baselines.{name}")
    new = inspect.signature(pkgutil.resolve_name(sb2.SB2_NAMES[old.key])).parameters
    for keyword in set(old.parameters) - set(new):
        removal = sb2.SB2_KEYWORDS[keyword]
        if (name, keyword) == ("TRPO", "entcoeff"):
            assert removal.successor not in new  # Only PPO kept its entropy bonus.
        else:
            assert removal.advice or removal.successor in new, keyword


def test_no_sb2_keyword_is_valid_in_sb3():
    for key in ALGORITHMS:
        if not key.startswith("sbx."):
            assert not sb2.SB2_KEYWORDS.keys() & by_key(key).parameters, key


def test_makers_are_found_by_each_spelling():
    rows = maker("supersuit.concat_vec_envs_v1")
    assert rows == maker("supersuit.vector.vector_constructors.concat_vec_envs_v1")
    assert [row.yields for row in rows if row.by_default] == ["vector_env"]
    assert maker("supersuit.frame_stack_v1") == ()
