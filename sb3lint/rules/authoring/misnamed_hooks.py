"""SB506 for the methods of a callback that look like hooks, and are none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Construct
from sb3lint.analysis.libraries.callbacks import HOOKS
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Callback, Class, Function
from sb3lint.rules.authoring import usage
from sb3lint.rules.base import Report
from sb3lint.rules.wording import listed

_OF_AN_EVENT = re.compile(r"_?on_\w+_(start|begin|end)")


def reports(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Construct):
        callback, cls = event.instance, event.instance.cls
        if not isinstance(callback, Callback) or cls is None or cls.symbol is None:
            continue
        for name, method in cls.scope.slots.items():
            if not isinstance(method, Function) or name in cls.symbol.attributes:
                continue
            way = _way(cls, name)
            if way and not syntax.is_stub(method.node) and not _is_called(analysis, name):
                yield Report(
                    method.origin,
                    event,
                    f"SB3 has no hook `{name}`, and nothing calls this method. {way}",
                    doubts=usage.callback_doubts(analysis, callback),
                )


def _way(cls: Class, name: str) -> str | None:
    """None if the name is not like a hook's."""
    spelt = "_" + name.lstrip("_").replace("_begin", "_start")
    near = get_close_matches(spelt, HOOKS, n=1, cutoff=0.85)
    if near and cls.method(near[0]) is None:
        return f"Did you mean `{near[0]}`?"
    if not _OF_AN_EVENT.fullmatch(name):
        return None
    if "episode" in name:
        return 'Look at `self.locals["dones"]` in `_on_step`'
    return f"The hooks are {listed([f'`{hook}`' for hook in HOOKS], 'and')}"


def _is_called(analysis: Analysis, name: str) -> bool:
    return any(
        name in syntax.names(document, None).attributes
        or name in syntax.names(document, None).reads
        or name in syntax.strings(document, None)
        for document in (analysis.document, *analysis.project.documents_mentioning(name))
    )
