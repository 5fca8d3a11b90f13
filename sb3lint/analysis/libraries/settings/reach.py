"""Code that has nothing to do with envs or models, and is followed for the settings in it."""

from __future__ import annotations

import re

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.configuration import place_in_file
from sb3lint.analysis.domain.core import Mutable, Record
from sb3lint.analysis.domain.program import Function, Module, Site, Value
from sb3lint.analysis.libraries.settings.options import SUGGESTIONS
from sb3lint.analysis.machine import Machine
from sb3lint.sources.document import Document

_SOURCES = re.compile(
    r"add_argument\(|\.suggest_|OmegaConf\.load|\b(?:yaml|json|toml\w*)\.\w*load\("
)
_DECLARING = frozenset({"add_argument", "parse_args", "parse_known_args", *SUGGESTIONS})
_LOADERS = frozenset({"OmegaConf", "json", "toml", "tomli", "tomllib", "yaml"})
_LOADING = frozenset({"full_load", "load", "loads", "safe_load"})
_LONGEST_DECLARING = 300
_LONGEST_HANDLING = 60
_MAX_CALL_DEPTH = 5


def may_declare_settings(module: Module) -> bool:
    return _names_a_source(module.source, None)


@syntax.remembered
def _names_a_source(document: Document, _: None) -> bool:
    return _SOURCES.search(document.code) is not None


def handles_settings(m: Machine, function: Function, arguments: Arguments, site: Site) -> bool:
    if site.frame.depth > _MAX_CALL_DEPTH:
        return False
    document = function.origin.document
    used, cost = syntax.names(document, function.node), syntax.cost(document, function.node)
    if not _DECLARING.isdisjoint(used.attributes):
        return cost <= _LONGEST_DECLARING
    loads = not (_LOADERS.isdisjoint(used.reads) or _LOADING.isdisjoint(used.attributes))
    is_given_some = m.configuration.is_applied and any(map(_holds_settings, arguments.values()))
    return cost <= _LONGEST_HANDLING and (loads or is_given_some)


def _holds_settings(value: Value) -> bool:
    return isinstance(value, Record) or (
        isinstance(value, Mutable) and place_in_file(value.origin) is not None
    )
