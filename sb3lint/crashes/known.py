"""The errors that each rule's faulty programs end with, and how much a crash is like them.

A message that a library wrote speaks for itself. One of Python's or NumPy's does not: it also takes
the same place in a library, a library's class in the message, or the same clue on the failing line.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sb3lint.crashes.symptoms import Symptom, is_of_a_library, kind_of
from sb3lint.rules.catalogue import RULES

TABLE = Path(__file__).with_name("error_texts.json")
"""Written by scripts/update_error_texts.py. A program that fails by its own `assert` has null."""

_SAME_WORDING = 0.8
_TELLING_WORDS = 5
# A mistake may end in these, but they mostly have other causes.
_ABOUT_THE_MACHINE = ("FileNotFoundError", "MemoryError", "OSError", "PermissionError")


class Likeness(NamedTuple):
    is_telling: bool
    """The traceback alone ties the error to the rule; else only its text is the same."""
    score: float


@cache
def recorded() -> dict[str, Symptom | None]:
    """By program, as in "SB101/bad_episode_loop"."""
    rows: dict[str, dict[str, Any] | None] = json.loads(TABLE.read_bytes())
    return {
        program: Symptom(**{**row, "clues": tuple(row["clues"])}) if row else None
        for program, row in rows.items()
    }


@cache
def symptoms_of(code: str) -> list[Symptom]:
    return [each for name, each in recorded().items() if each and name.startswith(f"{code}/")]


def rules_like(seen: Symptom) -> dict[str, Likeness]:
    """The likeliest first; at a tie, advice comes last."""
    found = {}
    for code in RULES:
        known = symptoms_of(code)
        if alike := list(filter(None, (likeness(seen, each, known) for each in known))):
            found[code] = max(alike)
    return dict(sorted(found.items(), key=lambda item: item[1], reverse=True))


def likeness(seen: Symptom, known: Symptom, siblings: Sequence[Symptom]) -> Likeness | None:
    """None if they are different errors. `siblings` show which parts of the message may vary."""
    if known.is_deliberate and len(_words(known)) >= _TELLING_WORDS:
        return Likeness(True, _score(seen, known) + 3) if _reads_alike(seen, known) else None
    if (seen.error, seen.wording, len(seen.holes)) != (
        known.error,
        known.wording,
        len(known.holes),
    ):
        return None
    variants = zip(*(each.holes for each in siblings if _form(each) == _form(known)), strict=True)
    fits = all(map(_fits, seen.holes, known.holes, map(set, variants)))
    return Likeness(fits and _is_tied(seen, known), _score(seen, known))


def _score(seen: Symptom, known: Symptom) -> float:
    return (
        3 * _mean(map(_overlap, map(_tags, seen.holes), map(_tags, known.holes)))
        + 2 * (bool(seen.raised_in) and seen.raised_in == known.raised_in)
        + 2 * (bool(seen.raised_in) == bool(known.raised_in))
        + _overlap(set(seen.clues), set(known.clues))
        + (seen.entered_by == known.entered_by) / 2
    )


def _form(symptom: Symptom) -> object:
    return symptom.wording, [kind_of(hole) for hole in symptom.holes]


def _is_tied(seen: Symptom, known: Symptom) -> bool:
    """Whether more than the wording, which any program can meet, says that it is this mistake."""
    holes = list(zip(seen.holes, known.holes, strict=True))
    if seen.error in _ABOUT_THE_MACHINE:
        return False
    if seen.raised_in and seen.raised_in == known.raised_in:
        return True
    if not seen.message:
        return False
    if any(is_of_a_library(one) and kind_of(one) == kind_of(other) for one, other in holes):
        return True
    # With another class and another attribute, nothing of the known error is left.
    strange = [one for one, other in holes if one != other and one.isidentifier()]
    if len(strange) > 1 or (seen.raised_in and not known.raised_in):
        return False
    if seen.raised_in and (seen.message, seen.entered_by) == (known.message, known.entered_by):
        return True
    if known.is_deliberate and not (seen.raised_in or seen.clues):
        return bool(_words(seen))  # the last line alone
    shared = set(seen.clues) & set(known.clues)
    # Where the known line calls the library, no variable's name stands in for that.
    if calls := {clue for clue in known.clues if clue.startswith(".") or clue.isupper()}:
        return bool(shared & calls)
    agrees = not holes or any(one == other for one, other in holes)
    return bool(shared) and agrees and bool(seen.raised_in) == bool(known.raised_in)


def _fits(seen: str, known: str, variants: set[str]) -> bool:
    kinds = kind_of(seen), kind_of(known)
    if seen == known or not seen:
        return True
    if "library" in kinds:
        return False
    if all(kinds):
        return kinds[0] == kinds[1]
    # A class of the user's may stand for a library's, but not for a tuple or for None.
    if any(kinds):
        are_classes = seen[0].isupper() and known[:1].isupper()
        return are_classes and (is_of_a_library(seen) or is_of_a_library(known))
    is_incidental = not known.isidentifier() or known[0].isupper()
    return is_incidental or len(variants) > 1


def _words(symptom: Symptom) -> list[str]:
    return re.findall(r"[a-z]+", symptom.wording.lower())[:20]


def _reads_alike(seen: Symptom, known: Symptom) -> bool:
    """Releases reword their messages a little, and people cut them short."""
    ours, theirs = _words(seen), _words(known)
    length = min(len(ours), len(theirs))
    ratio = SequenceMatcher(None, ours[:length], theirs[:length]).ratio()
    return length >= _TELLING_WORDS and ratio >= _SAME_WORDING


def _tags(hole: str) -> set[str]:
    names = re.findall(r"[A-Za-z_][\w.]*", hole)
    shape = re.sub(r"-?\d[\d.]*", "0", hole)
    return {hole, shape, *(name.rpartition(".")[2] for name in names), kind_of(hole) or ""} - {""}


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1


def _mean(numbers: Iterable[float]) -> float:
    found = list(numbers)
    return sum(found) / len(found) if found else 1
