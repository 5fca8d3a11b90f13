"""What a finding may have to take on trust. `rules/gate.py` says which of these keep it unsure."""

from __future__ import annotations

from enum import Enum


class Doubt(Enum):
    """Each value ends the sentence "It takes on trust that"."""

    ESCAPED = "code that had the object, and was not followed, left it as it was"
    UNKNOWN_BASE = "a base class or decorator that was not read changes nothing"
    ANNOTATED = "an annotation tells what the value is"
    WRAPPED = "the env inside a wrapper keeps the wrapper's protocol"
    PRESUMED = "the model is one of SB3's own"
    UNIMPORTED = "a name that is never imported is the library's"
    UNBOUND = "a name that a whole program forgets to import is the library's"
    ASSIGNED_ELSEWHERE = "the attribute holds what another method assigns to it"
    NOT_HANDED_OVER = "the class is meant for SB3, though it is not seen to get there"
    ONE_BRANCH = "the branch that brings this value is ever taken"
    UNRELATED_TESTS = "two conditions that cannot be read are independent"
    SWITCHED_OFF = "code that a constant switches off will be used"
    SETTINGS = "options have their defaults, and settings files stay as they are"
    OTHER_OPTIONS = "an option keeps its default when another one is given"
    FALLBACK = "a fallback for an error or another version runs with these values"
    STOCK_LIBRARY = "no fork or override replaces the library's code"
    FRESH_INSTALL = "the libraries are those of a fresh install"
    OLDER_CODE = "the libraries are new, though several files are written for older ones"
    VERSION = "a library is the newest release that the project admits"
    EARLIER_RUN = "the libraries are still those of an earlier run"
    OWN_STACK = "a program written wholly for another library runs on the project's libraries"
    STALE_OUTPUT = "the notebook's saved outputs, in which this line ran, are out of date"
    NO_HARM_SHOWN = "the mistake has an effect here"
    IN_A_TEST = "a test does not do this on purpose"

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


Doubts = frozenset[Doubt]
NO_DOUBTS: Doubts = frozenset()


def doubt_if(condition: object, doubt: Doubt) -> Doubts:
    return frozenset({doubt}) if condition else NO_DOUBTS
