"""What a type annotation says about a value that is otherwise unknown."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import agreed
from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.core import Unknown
from sb3lint.analysis.domain.program import Class, External, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, names
from sb3lint.doubts import Doubt

_LONGEST_QUOTED = 200
_UNINFORMATIVE = frozenset({"Any", "bool", "dict", "float", "int", "list", "str", "np.ndarray", ""})


def refine(m: Machine, value: Value, annotation: cst.Annotation | None, site: Site) -> Value:
    if annotation is None or type(value) is not Unknown:
        return value
    classes_named = _alternatives(annotation.annotation)
    if any(name in _UNINFORMATIVE for name in classes_named):
        return value
    found = [_instance(m, name, site) or value for name in classes_named]
    if len(found) > 1 and (common := m.libraries.common_instance(found, site)):
        return common
    result = agreed(found, "")
    if isinstance(result, Instance):
        result.doubts = result.doubts - {Doubt.WRAPPED} | {Doubt.ANNOTATED}
        return result
    return value


def _alternatives(node: cst.BaseExpression) -> list[str]:
    """The dotted names in a union, without None. What is not a name counts as ""."""
    if isinstance(node, cst.SimpleString):
        quoted = node.raw_value.strip()
        try:
            short = len(quoted) < _LONGEST_QUOTED
            return _alternatives(cst.parse_expression(quoted)) if short else [""]
        except cst.ParserSyntaxError:
            return [""]
    if isinstance(node, cst.BinaryOperation):
        return _alternatives(node.left) + _alternatives(node.right)
    if isinstance(node, cst.Subscript):
        if (syntax.dotted(node.value) or "").rpartition(".")[2] not in ("Optional", "Union"):
            return _alternatives(node.value)
        inner = [e.slice.value for e in node.slice if isinstance(e.slice, cst.Index)]
        return [name for each in inner for name in _alternatives(each)]
    name = syntax.dotted(node) or ""
    return [] if name == "None" else [name]


def _instance(m: Machine, name: str, site: Site) -> Instance | None:
    first, *rest = name.split(".")
    with m.aside(speculative=True):
        quiet = m.site(site.node)
        cls = names.read(m, first, site.node)
        for part in rest:
            cls = m.attribute(cls, part, quiet)
    found: Instance | None = None
    if isinstance(cls, External) and cls.symbol:
        found = m.libraries.annotated(cls.symbol, site)
    elif isinstance(cls, Class) and m.focus.matters(cls):
        with m.aside(speculative=True):
            found = classes.detached_instance(m, cls, m.site(site.node))
        found.origin = site
    return found
