"""What has been seen installed together: in an environment, or during a run that left a trace."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from sb3lint.project.archives import SavedModel
from sb3lint.project.environments import Environment

DISTRIBUTIONS = {
    "sb3": "stable-baselines3",
    "gym": "gym",
    "gymnasium": "gymnasium",
    "sb2": "stable-baselines",
}
COMPANIONS = {"sb3": ("sb3-contrib", "sbx-rl")}
"""Their algorithms are SB3's to the rules."""

_NAME = r"(?<![\w.-])(?P<name>gym|gymnasium|stable[-_]baselines3?)"
_VERSION = r"(?P<version>\d{1,9}\.\d{1,9}[\w.]{0,20})"
_LOGGED = (
    rf"^Requirement already satisfied: {_NAME}(?![\w.-])\S* in .*\({_VERSION}\)\s*$",
    rf"^Name: {_NAME}\s+Version: {_VERSION}",  # pip show
    rf"^(?: \+ |- (?:OpenAI )?)?{_NAME}(?:==|: | +){_VERSION}\s*$",  # uv, pip list, SB3's own
)


class Kind(Enum):
    ENVIRONMENT = auto()
    TRACE = auto()
    BESIDE = auto()
    """Installed beside sb3lint, which need not be where the project runs."""
    ACTIVE_BESIDE = auto()
    """The same, in an environment that the user has activated."""


class Witness(NamedTuple):
    kind: Kind
    source: str
    versions: Mapping[str, str]
    """By the keys of `DISTRIBUTIONS`."""
    forks: Collection[str] = ()
    is_complete: bool = False
    """A gym that it does not name was not installed."""


def of_environment(environment: Environment) -> Witness:
    held = environment.libraries
    versions = {key: held[name].version for key, name in DISTRIBUTIONS.items() if name in held}
    forks = [
        key
        for key, name in DISTRIBUTIONS.items()
        if any(held[each].is_fork for each in (name, *COMPANIONS.get(key, ())) if each in held)
    ]
    return Witness(Kind.ENVIRONMENT, environment.source, versions, forks)


def of_model(model: SavedModel, name: str) -> Witness:
    return Witness(Kind.TRACE, f"the saved model {name}", model.versions, is_complete=True)


def of_log(log: str) -> Witness:
    """What a notebook's package managers printed. The last word on a library counts."""
    keys = {name: key for key, name in DISTRIBUTIONS.items()}
    found = [
        (match.start(), match)
        for pattern in _LOGGED
        for match in re.finditer(pattern, log, re.MULTILINE | re.IGNORECASE)
    ]
    for line in re.finditer(r"Successfully installed .*", log):
        found += [(line.start(), match) for match in re.finditer(f"{_NAME}-{_VERSION}", line[0])]
    versions = {
        keys[match["name"].lower().replace("_", "-")]: match["version"]
        for _, match in sorted(found, key=lambda each: each[0])
    }
    return Witness(Kind.TRACE, "the notebook's saved outputs", versions)
