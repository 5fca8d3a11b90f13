"""Functions and dataclasses whose parameters are options: click, typer and tyro."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.code import Arguments, Method
from sb3lint.analysis.domain.core import (
    FALSE,
    NONE,
    Const,
    Entry,
    Unknown,
    boolean,
    is_none,
    string,
)
from sb3lint.analysis.domain.program import Class, External, Function, Site, Value
from sb3lint.analysis.libraries.settings import declared
from sb3lint.analysis.libraries.settings.declared import Declaration
from sb3lint.analysis.machine import Machine

_ANNOTATIONS: dict[str | None, type] = {each.__name__: each for each in (int, float, str, bool)}
_MAX_NESTING = 4


@contextmanager
def beside(m: Machine, origin: Site) -> Iterator[None]:
    """Evaluate parts of a definition again, in the scope that holds it."""
    with m.aside():
        m.context = origin.context._replace(speculative=True)
        yield


def decorators(m: Machine, function: Function) -> list[tuple[str, Arguments, Site]]:
    """Those that declare options, each with the dotted name of what it calls."""
    found = []
    listed = function.node.decorators if isinstance(function.node, cst.FunctionDef) else ()
    for call in (each.decorator for each in listed if isinstance(each.decorator, cst.Call)):
        with beside(m, function.origin):
            callee = m.evaluate(call.func)
            name = callee.name if isinstance(callee, External) else ""
            if isinstance(callee, Unknown) and callee.whole is not None:
                name = f"{callee.whole.maker}.{callee.member}"
            if name.startswith(("click.", "hydra.", "typer.")):
                found.append((name, _arguments(m, call), function.origin.at(call)))
    return found


def _arguments(m: Machine, call: cst.Call) -> Arguments:
    arguments = Arguments(open=any(each.star for each in call.args))
    for each in call.args:
        entry = Entry(m.evaluate(each.value), m.site(each))
        if each.keyword is not None:
            arguments.keywords[each.keyword.value] = entry
        elif not each.star:
            arguments.positional.append(entry)
    return arguments


def of_click(m: Machine, applied: list[tuple[str, Arguments, Site]]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for name, given, site in applied:
        flags = [string(entry.value) or "" for entry in given.positional]
        if name not in ("click.option", "click.argument") or not flags or not all(flags):
            continue
        flag = min(flags, key=lambda each: not each.startswith("--")).partition("/")[0]
        parameter = next((each for each in flags if each.isidentifier()), flag)
        parameter = parameter.lstrip("-").replace("-", "_").lower()
        value = declared.value_of(m, _click_option(m, flag, "/" in "".join(flags), given, site))
        is_unclear = parameter in found or not all(
            map(given.lacks, ("callback", "count", "flag_value", "multiple", "nargs", "cls"))
        )
        found[parameter] = Entry(Unknown("is worked out by click") if is_unclear else value, site)
    return found


def _click_option(
    m: Machine, flag: str, is_pair: bool, given: Arguments, site: Site
) -> Declaration:
    default, converter = given.get("default"), given.get("type")
    if is_pair or boolean(given.get("is_flag")):
        return Declaration(flag, site, default or FALSE)
    choices = m.memo.get(("choices", converter), ())
    # With no type, click takes the default's. It converts every default.
    kind = str if choices else declared.type_named(converter)
    if converter is None:
        is_plain = isinstance(default, Const) and not is_none(default)
        kind = type(default.value) if isinstance(default, Const) and is_plain else None
        kind = str if default is None or is_none(default) else kind
    if default is not None and not is_none(default):
        default = declared.converted(default, kind)
    is_required = default is None and (boolean(given.get("required")) or not flag.startswith("-"))
    usual = None if is_required else default or NONE
    return Declaration(flag, site, usual, choices, kind, is_optional=default is None)


def of_signature(m: Machine, function: Function, *, converts: bool) -> dict[str, Entry]:
    """typer `converts` a default to the annotated type. tyro and Fire leave it as it is."""
    found = {}
    for param in syntax.parameters(function.node):
        name, site = param.name.value, function.origin.at(param)
        default = function.defaults.get(name)
        default = m.memo.get(("default", default), default)
        value = _annotated(m, name, site, param.annotation, default, converts, 0)
        if value is not None:
            found[name] = Entry(value, site)
    return found


def of_dataclass(m: Machine, cls: Class, site: Site, prefix: str = "", depth: int = 0) -> Value:
    given = Arguments()
    fields = {name: at for each in reversed(cls.mro) for name, at in each.fields.items()}
    for name, at in fields.items():
        default = cls.find(name)
        annotation = at.node.annotation if isinstance(at.node, cst.AnnAssign) else None
        value = _annotated(m, prefix + name, at, annotation, default, False, depth)
        if value is None and default is not None and not m.configuration.is_applied:
            value = Unknown(f"is the option `{name}`", at)
        if value is not None:
            given.keywords[name] = Entry(value, at)
    return m.call(cls, given, site)


def _annotated(
    m: Machine,
    name: str,
    site: Site,
    annotation: cst.Annotation | None,
    default: Value | None,
    converts: bool,
    depth: int,
) -> Value | None:
    """The value of a parameter or a field; None if it is no plain option."""
    hint = _bare(annotation.annotation) if annotation else None
    choices: list[Value] = []
    with beside(m, site):
        named = m.evaluate(hint) if isinstance(hint, cst.Name) else None
        if isinstance(hint, cst.Subscript) and _last_name(hint.value) == "Literal":
            choices = [m.evaluate(each) for each in _indices(hint)]
    is_fresh = default is None or (isinstance(default, Method) and default.receiver is named)
    if isinstance(named, Class) and named.is_record and is_fresh and depth < _MAX_NESTING:
        return of_dataclass(m, named, site, f"{name}.", depth + 1)
    if default is not None and not isinstance(default, Const):
        return None
    kind = _ANNOTATIONS.get(syntax.dotted(hint))
    if converts and default is not None and not is_none(default) and not choices and annotation:
        default = declared.converted(default, kind)
    flag = "--" + name.replace("_", "-")
    return declared.value_of(m, Declaration(flag, site, default, choices, kind))


def _last_name(node: cst.BaseExpression) -> str:
    return (syntax.dotted(node) or "").rpartition(".")[2]


def _indices(node: cst.Subscript) -> list[cst.BaseExpression]:
    return [each.slice.value for each in node.slice if isinstance(each.slice, cst.Index)]


def _bare(hint: cst.BaseExpression) -> cst.BaseExpression:
    """The type in `Annotated[...]`, `Optional[...]` or `... | None`."""
    if isinstance(hint, cst.Subscript) and _last_name(hint.value) in ("Annotated", "Optional"):
        return next(map(_bare, _indices(hint)), hint)
    is_optional = isinstance(hint, cst.BinaryOperation) and syntax.dotted(hint.right) == "None"
    return _bare(hint.left) if isinstance(hint, cst.BinaryOperation) and is_optional else hint
