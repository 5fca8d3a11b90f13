"""The findings that appear only once options and settings files have their values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sb3lint.analysis.domain.configuration import Setting, SettingSite, place_in_file
from sb3lint.analysis.events import Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Value, VecEnv
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Finding
from sb3lint.rules import certainty, gate, placement, running
from sb3lint.rules.base import Report
from sb3lint.rules.wording import listed

_MAX_TRIALS = 14
"""Runs of one file that serve only to find out which settings cause its findings."""
_MAX_NAMED = 3


def findings(analysis: Analysis, code: str) -> list[Finding]:
    """Those that hold whatever the settings are, and those that their values add."""
    found = placement.findings(analysis, code)
    applied = analysis.configured
    if applied is analysis:
        return found
    groups: dict[object, list[Report]] = {}
    for report in running.reports(applied, code):
        if not _is_sure(analysis, code, report):
            groups.setdefault(place_in_file(report.at), []).append(
                _explained(analysis, code, report)
            )
    added = [each for group in groups.values() for each in placement.findings(applied, code, group)]
    settled = {each.span for each in added if not each.doubts}
    found = [each for each in found if not (each.doubts and each.span in settled)]
    taken = {each.span for each in found}
    return found + [each for each in added if each.span not in taken]


def _is_sure(analysis: Analysis, code: str, report: Report) -> bool:
    """Whether this run of the file is sure of a mistake at the same place."""
    same = running.at(analysis, code, report.at.node)
    return any(not gate.against(certainty.doubts(analysis, each)) for each in same)


def _explained(analysis: Analysis, code: str, report: Report) -> Report:
    """It names the settings that it rests on, and doubts a mix that no user may ever choose."""
    configuration = analysis.configured.configuration
    departures, has_unread_tests = configuration.circumstances(report.event)
    is_own_value = isinstance(report.at, SettingSite)
    causes = [report.at] if isinstance(report.at, SettingSite) else list(_ids(report))
    is_pairing = not is_own_value and (isinstance(report.event, Setup) or not causes)
    if is_pairing and not gate.against(certainty.doubts(analysis.configured, report)):
        causes += [SettingSite(each.site, each) for each in _decisive(analysis, code, report)]
    named = {each.setting: each.index for each in reversed(causes)}
    given = dict(departures)
    rests_on_defaults = any(setting not in given for setting in named) or len(given) > 1
    is_chosen = has_unread_tests and isinstance(report.event, Setup)
    is_mixed = is_pairing and (bool(given) or is_chosen) and rests_on_defaults
    is_mixed |= any(each.is_switch for each in (*given, *named)) and not is_own_value
    named = (named | given) if is_pairing else named
    words = [setting.words_for(index) for setting, index in named.items()]
    return replace(
        report,
        message=f"{report.message} (with {listed(words[:_MAX_NAMED], 'and') or 'its settings'})",
        evidence=[*report.evidence, *((each, "it is set here") for each in causes)],
        doubts=report.doubts | {Doubt.SETTINGS} | doubt_if(is_mixed, Doubt.OTHER_OPTIONS),
    )


def _ids(report: Report) -> Iterator[SettingSite]:
    """The settings that name the envs which the report is about."""
    values: list[Value | None] = [report.event.subject, report.subject, *report.rests_on]
    for value in values:
        for env in value.envs if isinstance(value, VecEnv) else [value]:
            for layer in env.layers if isinstance(env, Env) else ():
                name = layer.arguments.get("id") if layer.made and layer.arguments else None
                if name is not None and isinstance(name.origin, SettingSite):
                    yield name.origin


def _decisive(analysis: Analysis, code: str, report: Report) -> list[Setting]:
    """The settings without whose values the report goes away, found by halving."""
    trials: dict[frozenset[object], Analysis] = analysis.notes.setdefault(_decisive, {})

    def among(settings: Sequence[Setting]) -> list[Setting]:
        keys = frozenset(each.key for each in settings)
        if keys not in trials and len(trials) < _MAX_TRIALS:
            trials[keys] = analysis.with_settings_but(keys)
        if keys not in trials or _is_sure(trials[keys], code, report):
            return []
        half = len(settings) // 2
        return among(settings[:half]) + among(settings[half:]) if half else list(settings)

    return among(list(analysis.configured.configuration.settings.values()))
