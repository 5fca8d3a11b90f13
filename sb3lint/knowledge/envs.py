"""The envs that the libraries ship, and what their wrappers do to spaces and episodes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sb3lint.knowledge.generated import tables, words
from sb3lint.knowledge.history import REMOVED_IDS
from sb3lint.knowledge.schema import EnvFacts, SpaceEffect, SpaceFacts


def _space(row: dict[str, Any]) -> SpaceFacts:
    low, high = map(float, words(row, "bounds")) if "bounds" in row else (None, None)
    return SpaceFacts(
        kind=row["kind"],
        shape=tuple(row["shape"]) if "shape" in row else None,
        dtype=row.get("dtype"),
        low=low,
        high=high,
        children=tuple((name, _space(child)) for name, child in row.get("children", {}).items()),
        choices=row.get("choices"),
    )


def _env(row: dict[str, Any]) -> EnvFacts:
    has_spaces = "action_space" in row
    return EnvFacts(
        observation_space=_space(row["observation_space"]) if has_spaces else None,
        action_space=_space(row["action_space"]) if has_spaces else None,
        time_limit=row.get("time_limit"),
        terminates=row["terminates"],
        symbol=row["symbol"],
        space_keywords=words(row, "space_keywords"),
    )


_REGISTERED = {name: _env(row) for name, row in tables("envs")["ids"].items()}


def _like_successor(name: str) -> EnvFacts:
    while name not in _REGISTERED:
        name = REMOVED_IDS[name].successor or ""
    facts = _REGISTERED[name]
    if "xml_file" in facts.space_keywords:
        # MuJoCo envs were rewritten, with other attributes and observation sizes.
        return replace(facts, symbol=None, observation_space=SpaceFacts("Box", shape=(None,)))
    return facts


ENV_IDS: Mapping[str, EnvFacts] = {
    **{name: _like_successor(name) for name in REMOVED_IDS},
    **_REGISTERED,
}

ENV_CLASSES: Mapping[str, EnvFacts] = {
    key: _env(row) for key, row in tables("envs")["classes"].items()
}
"""As built with default arguments, and without the time limit that `make` adds."""

SIZE_KEYWORDS = frozenset({"desc", "map_name", "n_bits"})
"""Of the keywords that change a space, those that leave its kind as it is."""

_ATARI_GAMES = """
    Adventure AirRaid Alien Amidar Assault Asterix Asteroids Atlantis BankHeist BattleZone BeamRider
    Berzerk Bowling Boxing Breakout Carnival Centipede ChopperCommand CrazyClimber Defender
    DemonAttack DoubleDunk ElevatorAction Enduro FishingDerby Freeway Frostbite Gopher Gravitar Hero
    IceHockey Jamesbond JourneyEscape Kangaroo Krull KungFuMaster MontezumaRevenge MsPacman
    NameThisGame Phoenix Pitfall Pong Pooyan PrivateEye Qbert Riverraid RoadRunner Robotank Seaquest
    Skiing Solaris SpaceInvaders StarGunner Tennis TimePilot Tutankham UpNDown Venture VideoPinball
    WizardOfWor YarsRevenge Zaxxon
"""


ATARI = EnvFacts(None, SpaceFacts("Discrete", ()), None, None, space_keywords=("continuous",))
"""What all the games have in common."""


def is_atari(name: str) -> bool:
    name = name.rpartition(":")[2]
    match = re.fullmatch(r"(\w+?)(?:-ram)?(?:NoFrameskip|Deterministic)?-v[04]", name)
    return name.startswith("ALE/") or (match is not None and match[1] in _ATARI_GAMES.split())


_EFFECTS: Mapping[tuple[SpaceEffect, SpaceEffect], str] = {
    ("same", "same"): """
        Wrapper RewardWrapper TimeLimit OrderEnforcing PassiveEnvChecker Autoreset AutoResetWrapper
        RecordEpisodeStatistics RecordVideo RenderCollection HumanRendering AddWhiteNoise
        ObstructView ClipReward NormalizeReward TransformReward StickyAction RepeatAction
        DelayObservation MaxAndSkipObservation StepAPICompatibility
        Monitor NoopResetEnv FireResetEnv EpisodicLifeEnv MaxAndSkipEnv ClipRewardEnv
        StickyActionEnv ActionMasker VecEnvWrapper VecMonitor VecCheckNan VecVideoRecorder
        TruncatedOnSuccessWrapper ActionNoiseWrapper ActionSmoothingWrapper DelayedRewardWrapper
        FrameSkip MaskVelocityWrapper PatchedTimeLimit
        RolloutInfoWrapper VideoWrapper BufferingWrapper RewardVecEnvWrapper
    """,
    ("flat", "same"): "FlattenObservation HistoryWrapper",
    ("box", "same"): """
        AtariPreprocessing AtariWrapper WarpFrame ScaledFloatFrame FrameStack GrayscaleObservation
        GrayScaleObservation ResizeObservation YAMLCompatResizeObservation ReshapeObservation
        RescaleObservation
    """,
    ("unknown", "same"): """
        ObservationWrapper TransformObservation FilterObservation FrameStackObservation
        DtypeObservation DiscretizeObservation NormalizeObservation TimeAwareObservation
        AddRenderObservation PixelObservationWrapper TimeFeatureWrapper HistoryWrapperObsDict
        VecNormalize VecFrameStack VecTransposeImage VecExtractDictObs
    """,
    ("unknown", "unknown"): "ArrayConversion JaxToNumpy JaxToTorch NumpyToTorch",
    ("same", "box"): "ClipAction RescaleAction",
    ("same", "unknown"): "ActionWrapper TransformAction DiscretizeAction",
}

WRAPPER_SPACES: Mapping[str, tuple[SpaceEffect, SpaceEffect]] = {
    name: effects for effects, names in _EFFECTS.items() for name in names.split()
}
"""A wrapper's bare class name to its effect on the observation space and on the action space."""

KEEPS_OBSERVATION_KIND = frozenset(
    ("VecNormalize", "VecFrameStack", "VecTransposeImage", "TimeFeatureWrapper")
)
"""Of the "unknown" ones: a Box stays a Box of the same rank, and a Dict keeps its keys."""

ENDS_EPISODES = frozenset(
    (
        *("TimeLimit", "PatchedTimeLimit", "TruncatedOnSuccessWrapper"),
        *("EpisodicLifeEnv", "AtariWrapper", "AtariPreprocessing"),
    )
)
"""Wrappers that can end an episode that the env would have continued."""

KEYED_BY_ACTION = frozenset(("FrozenLakeEnv", "TaxiEnv", "CliffWalkingEnv"))
"""Env classes whose `step` looks the action up in a dict."""

FAILS_AT_RANDOM = frozenset(("CartPoleEnv", "FrozenLakeEnv", "BlackjackEnv"))
"""Env classes that random actions terminate well within 200 steps."""

ADDED_BY_MAKE = ("OrderEnforcing", "PassiveEnvChecker", "RenderCollection", "HumanRendering")
"""The wrappers that Gymnasium's `make` may put around an env."""
