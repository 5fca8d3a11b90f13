"""Strings and paths, and the imports that are made with them."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from pathlib import Path

from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.core import HOLE, NONE, Const, Text, Unknown, pattern, string
from sb3lint.analysis.domain.program import Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import (
    conditions,
    havoc,
    imports,
    operators,
)
from sb3lint.analysis.python.standard.table import first, models

_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


@models("os.path.join", "pathlib.Path", "pathlib.PurePath")
def _join(m: Machine, arguments: Arguments, site: Site) -> Value:
    parts = [entry.value for entry in arguments.positional] + [Unknown()] * arguments.open
    return operators.joined(m, "/", parts or [Const(".")], site)


@models("str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath")
def _str(m: Machine, arguments: Arguments, site: Site) -> Value:
    value = first(arguments)
    if isinstance(value, Const | Text):
        return operators.text(pattern(value), site)
    return (
        value.part("str")
        if isinstance(value, Unknown)
        else havoc.opaque_result(arguments, "", site)
    )


@models("os.getcwd", "pathlib.Path.cwd")
def _working_directory(m: Machine, arguments: Arguments, site: Site) -> Value:
    """A notebook runs in its own folder. A script may be started from anywhere."""
    document = m.main.source
    return Const(document.path.parent.as_posix(), site) if document.is_notebook else Text(HOLE)


@models("os.path.dirname")
def _dirname(m: Machine, arguments: Arguments, site: Site) -> Value:
    path = string(arguments.first())
    return Text(HOLE) if path is None else Const(posixpath.dirname(posixpath.normpath(path)), site)


@models("sys.path.append", "sys.path.insert", "site.addsitedir")
def _extend_path(m: Machine, arguments: Arguments, site: Site) -> Value:
    module = site.frame.module
    if arguments.positional and (added := string(arguments.positional[-1].value)):
        # A relative entry depends on the working directory: the script's folder, or the root.
        bases = (module.path.parent, m.project.root)
        found = (Path(posixpath.normpath((base / added).as_posix())) for base in bases)
        module.search_path += tuple(dict.fromkeys(found))
    return NONE


@models("importlib.import_module")
def _import_module(m: Machine, arguments: Arguments, site: Site) -> Value:
    name = string(arguments.first())
    if not name or name.startswith("."):
        return Unknown("is a module chosen at run time", site)
    return imports.find(m, name, site.frame.module) or imports.external(m, name, site)


def text_method(receiver: Const | Text, name: str, arguments: Arguments, site: Site) -> Value:
    """A method of a string, or of a path."""
    own = pattern(receiver)
    given = [string(entry.value) for entry in arguments.positional]
    if name in ("resolve", "absolute", "expanduser", "as_posix"):
        return receiver
    if name == "joinpath":
        return operators.text("/".join([own, *map(pattern, arguments.values())]), site)
    if name == "format":
        return operators.text(_PLACEHOLDER.sub(HOLE, own), site)
    pure = name in ("lower", "upper", "strip", "startswith", "endswith", "replace")
    if pure and isinstance(receiver, Const) and None not in given:
        with suppress(TypeError):
            return Const(getattr(own, name)(*given), site)
    return conditions.computed_from([receiver])
