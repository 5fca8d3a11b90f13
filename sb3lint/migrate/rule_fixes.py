"""The rules, run as if the newest libraries were installed: their fixes, then what is left."""

from __future__ import annotations

from contextlib import suppress

import libcst as cst

from sb3lint.analysis.events import Predict
from sb3lint.analysis.values import Env, VecEnv, is_none
from sb3lint.doubts import Doubt
from sb3lint.findings import Finding
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.migrate import sb2
from sb3lint.migrate.env_ids import NEWEST_VERSION
from sb3lint.migrate.survey import Survey
from sb3lint.rules import placement, running
from sb3lint.rules.base import Report
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.noqa import suppress as without_noqa

_FIXED = {
    "SB101": "`step` calls",
    "SB102": "`reset` calls",
    "SB103": "`render_mode`",
    "SB110": "`render_mode`",
    "SB309": "actions used as keys",
    "SB405": "renamed keywords",
    "SB304": "recurrent state",
    "SB305": "recurrent state",
    "SB406": "`net_arch`",
    "SB505": "callback results",
    "SB701": "imports and names",
    "SB702": "env ids and wrappers",
    "SB704": "renamed keywords",
}
"""The rules about what a new release broke. The others find mistakes that were there before."""
_CHANGES_BEHAVIOUR = {
    "SB304": "The LSTM's state is now carried from step to step; before, it was dropped",
    "SB406": "SB3 has no shared layers: the policy and the value network each get their own",
    "SB702": NEWEST_VERSION,
}
_REPORTED = ("SB1", "SB203", "SB204", "SB205", "SB304", "SB305", "SB306", "SB4", "SB5", "SB7")


def propose(survey: Survey) -> None:
    """Unlike `--fix`, this edits a helper for the sake of a caller in another file."""
    taken: set[cst.CSTNode] = set()
    for analysis in survey.analyses:
        for code, title in _FIXED.items():
            for report in running.reports(analysis, code):
                document, node = report.at.document, report.at.node
                if report.fix is None or node in taken or not _is_wanted(survey, code, report):
                    continue
                with suppress(NoFix):
                    span = document.span(node)
                    survey.draft.propose(document, span, title, report.fix(Editor(document)).edits)
                    # Until the next pass, other fixes would not see what this one has done.
                    call = document.parent(node) if isinstance(node, cst.Arg) else None
                    taken.update(filter(None, (node, call)))
                    if code in _CHANGES_BEHAVIOUR:
                        survey.draft.tell(document, span, _CHANGES_BEHAVIOUR[code])


def _is_wanted(survey: Survey, code: str, report: Report) -> bool:
    document, event = report.at.document, report.event
    if not survey.draft.owns(document) or _is_disputed(survey, report):
        return False
    if Doubt.NO_HARM_SHOWN in report.doubts:
        return False
    # An SB3 script that drops the state has a mistake of its own, which is not for this to mend.
    if code in ("SB304", "SB305") and not any(sb2.TITLE in m for m in survey.draft.made.values()):
        return False
    if code == "SB305" and isinstance(event, Predict) and _is_marked(event):
        return False
    finding = Finding(str(document.path), document.span(report.at.node), code, "", "")
    return bool(without_noqa(document, [finding]))


def _is_marked(predict: Predict) -> bool:
    return not {"mask", "episode_start"}.isdisjoint(predict.arguments.keywords)


def _is_disputed(survey: Survey, report: Report) -> bool:
    """Whether some caller brings another kind of value to the code, which the fix would break."""
    if report.basis is None:
        return False
    node, value = report.basis
    known = [each for each in survey.values_at(node) if each.tracked and not is_none(each)]
    known = [each for each in known if not getattr(each, "presumed", False)]
    if isinstance(value, Env | VecEnv):
        return any(type(each) is not type(value) for each in known)
    return any(each.kind != value.kind for each in known)


def report_remaining(survey: Survey) -> None:
    codes = [code for code in RULES if code.startswith(_REPORTED)]
    for analysis in survey.analyses:
        found = [each for code in codes for each in placement.findings(analysis, code)]
        found = [each for each in found if Doubt.NO_HARM_SHOWN.label not in each.doubts]
        for finding in without_noqa(analysis.document, found):
            message = f"{finding.code} {finding.message}"
            survey.draft.decide(analysis.document, finding.span, message)
