"""From selectors such as `SB1` or `gym-step-unpack` to the codes that are on."""

from __future__ import annotations

from collections.abc import Iterable

from sb3lint.errors import UsageError
from sb3lint.project.settings import Settings, did_you_mean
from sb3lint.rules.catalogue import RULES, RuleInfo

NOT_CHECKED = "SB001"
UNUSED_NOQA = "SB002"
DEFAULT_CODES = frozenset(code for code, rule in RULES.items() if rule.default)
_CODE_BY_NAME = {rule.name: code for code, rule in RULES.items()}


def find_rule(word: str) -> RuleInfo:
    """By code or by name."""
    rule = RULES.get(_CODE_BY_NAME.get(word.lower(), word.upper()))
    if rule is None:
        raise _unknown(word)
    return rule


def matching(selectors: Iterable[str]) -> frozenset[str]:
    return frozenset(_reach(selectors))


def apply(codes: frozenset[str], settings: Settings) -> frozenset[str]:
    """Change `codes` as `settings` say. The more specific selector wins, and `ignore` on a tie."""
    if settings.select is not None:
        # That a file went unchecked matters whichever rules were wanted.
        codes = frozenset({NOT_CHECKED})
    on = _reach([*(settings.select or ()), *settings.extend_select], opt_in_by_name=True)
    off = _reach(settings.ignore)
    return frozenset(
        code for code in (*codes, *on) if code not in off or on.get(code, -1) > off[code]
    )


def _reach(selectors: Iterable[str], *, opt_in_by_name: bool = False) -> dict[str, int]:
    """Each code that a selector matches, with the length of the longest that does."""
    reach: dict[str, int] = {}
    for selector in selectors:
        prefix = _CODE_BY_NAME.get(selector, selector).upper()
        if prefix == "ALL":
            prefix = ""
        elif not prefix.startswith("SB"):
            raise _unknown(selector)
        codes = [code for code in RULES if code.startswith(prefix)]
        if not codes:
            raise _unknown(selector)
        for code in codes:
            if prefix != "SB" or not opt_in_by_name or RULES[code].default:
                reach[code] = max(len(prefix), reach.get(code, 0))
    return reach


def _unknown(word: str) -> UsageError:
    hint = did_you_mean(word, [*RULES, *_CODE_BY_NAME]) or "; `--list-rules` shows them all"
    return UsageError(f"unknown rule `{word}`{hint}")
