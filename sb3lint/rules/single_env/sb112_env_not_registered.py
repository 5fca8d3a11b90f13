"""Nothing that the program imports registers this env id.

## What it finds

An id given to `make`, `make_vec_env` or an algorithm that is:

- a near miss of a known id, such as `"Cartpole-v1"` or `"CartPole-v2"`;
- the project's own, without an import of the file that registers it;
- an Atari game's, without `import ale_py`, which Gymnasium has needed since 1.0;
- registered with `gym` and made with Gymnasium, or the other way round;
- registered with an `entry_point` that names no class.

Any import that sb3lint does not know could register an id, and silences the first three. Imports of
the files that import this one count too. An id that is like no other is only an unsure finding.
SB702 reports the ids that Gymnasium has dropped.

## What happens

```text
gymnasium.error.NameNotFound: Environment `Cartpole` doesn't exist. Did you mean: `CartPole`?
gymnasium.error.NamespaceNotFound: Namespace ALE not found.
```

## Example

```python
import gymnasium as gym

env = gym.make("ALE/Pong-v5")
```

## Use instead

```python
import ale_py
import gymnasium as gym

gym.register_envs(ale_py)
env = gym.make("ALE/Pong-v5")
```

## Fix

Writes the near id, or adds the import. Always unsafe: another id may have been meant, and an import
runs code.

## See also

- [Gymnasium: make and register](https://gymnasium.farama.org/api/registry/)
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Call, Request
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, Instance, string
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.envs import ENV_IDS, is_atari
from sb3lint.knowledge.history import REMOVED_IDS
from sb3lint.rules.base import Report
from sb3lint.rules.single_env import registering
from sb3lint.rules.versions import offered
from sb3lint.rules.wording import dotted_version

_ERRORS = ("NameNotFound", "VersionNotFound", "NamespaceNotFound", "UnregisteredEnv", "Error")
_VERSION = re.compile(r"[-_]?v\d+$", re.IGNORECASE)


def check(analysis: Analysis) -> Iterator[Report]:
    for request in analysis.events(Request):
        env_id = string(request.env_id) or ""
        if request.registration is not None:
            yield from _of_entry_point(analysis, request, request.registration)
        if ":" in env_id:
            continue
        if request.registration is not None:
            yield from _of_own_id(analysis, request, env_id)
        elif request.package == "gymnasium" and offered.version(analysis, "gymnasium"):
            yield from _of_other_id(analysis, request, env_id)


def _report(
    request: Request,
    message: str,
    fix: Callable[[Editor], Fix] | None = None,
    registered: Site | None = None,
    doubts: Doubts = NO_DOUBTS,
) -> Report:
    return Report(
        _place(request),
        request,
        message,
        raises=next(filter(request.site.catches, _ERRORS), _ERRORS[0]),
        evidence=[(registered, "it is registered here")],
        fix=fix,
        rests_on=[request.env_id],
        doubts=doubts,
    )


def _place(request: Request) -> Site:
    """The id, unless it is written in a file that others may use it from."""
    origin = request.env_id.origin
    on_the_way = origin and any(site.document is origin.document for site in request.site.stack())
    return origin if origin and on_the_way else request.site


def _of_own_id(analysis: Analysis, request: Request, env_id: str) -> Iterator[Report]:
    calls = [
        call
        for call in analysis.events(Call)
        if call.symbol.name == "register" and string(call.arguments.get("id")) == env_id
    ]
    if not calls or env_id in ENV_IDS:
        return
    at, own = calls[0].site, calls[0].symbol.package
    if all(call.symbol.package != request.package for call in calls):
        is_direct = any(c.symbol.name == "make" for c in analysis.at(request.site.node, Call))
        if is_direct or own == "gym":
            message = f'"{env_id}" is registered with `{own}`, and made with `{request.package}`,'
            yield _report(request, f"{message} which has a registry of its own", None, at)
        return
    if any(call.site.document is analysis.document for call in calls):
        return
    if analysis.document.path in (analysis.project.users_of(at.document.path) or ()):
        return
    ids = registering.imported_ids(analysis)
    if ids is not None and env_id not in ids and not analysis.lacks_imports:
        path = at.document.path
        module = path.parent.name if path.stem == "__init__" else path.stem
        is_near = analysis.project.find_module(module, _place(request).document.path) == path
        is_on_import = at.frame.function is None and not at.context.controls
        fix = partial(_import, _place(request).node, module) if is_near and is_on_import else None
        message = f'"{env_id}" is registered in `{module}`, which nothing here imports. Import it'
        yield _report(request, message, fix, at)


def _of_other_id(analysis: Analysis, request: Request, env_id: str) -> Iterator[Report]:
    if env_id in ENV_IDS or (ids := registering.imported_ids(analysis)) is None:
        return
    version = analysis.versions.gymnasium.version
    known = {*ids, *(i for i in ENV_IDS if i not in REMOVED_IDS or version < REMOVED_IDS[i].since)}
    if env_id in known or any(each.rpartition("-v")[0] == env_id for each in known):
        return
    # Before 1.0, an installed package could register its ids without being imported.
    is_whole = version >= (1,) and not analysis.lacks_imports
    missing = f'Gymnasium {dotted_version(version)} has no "{env_id}"'
    if is_atari(env_id):
        if is_whole:
            fix = partial(_import, _place(request).node, "ale_py")
            yield _report(request, f"{missing} until `ale_py` is imported. Import it", fix)
    elif near := _nearest(env_id, known):
        fix = partial(_rename, _place(request).node, near)
        yield _report(request, f'Nothing registers "{env_id}". Did you mean "{near}"?', fix)
    elif is_whole:
        message = f"{missing}, and nothing that is imported here registers it"
        yield _report(request, message, doubts=frozenset({Doubt.STOCK_LIBRARY}))


def _nearest(env_id: str, known: Collection[str]) -> str | None:
    """An id of nearly the same name: in the same version if there is one, else the newest."""

    def name(each: str) -> str:
        return _VERSION.sub("", each).lower()

    names = get_close_matches(name(env_id), set(map(name, known)), n=1, cutoff=0.9)
    alike = sorted(each for each in known if name(each) in names)
    return next(
        (each for each in alike if each[-2:] == env_id[-2:].lower()), max(alike, default=None)
    )


def _of_entry_point(analysis: Analysis, request: Request, given: Arguments) -> Iterator[Report]:
    entry = given.keywords.get("entry_point")
    if entry is None:
        return
    problem = None
    if (text := string(entry.value)) is not None:
        problem = _unresolved(analysis, text, entry.site)
    elif isinstance(env := entry.value, Instance) and env.tracked and not env.presumed:
        is_callable = env.cls is not None and (env.cls.opaque or env.cls.find("__call__"))
        problem = None if is_callable else "is an env. Give its class"
    if problem:
        yield Report(entry.site, request, f"This `entry_point` {problem}", rests_on=[entry.value])


def _unresolved(analysis: Analysis, text: str, at: Site) -> str | None:
    module, colon, name = text.partition(":")
    if not colon:
        return 'names no class. Write "module:Class"'
    find = partial(analysis.project.find_module, importer=at.document.path)
    path = at.document.path if module == "__main__" and at.document is analysis.document else None
    path = path or (find(module) if module != "__main__" else None)
    document = analysis.project.document(path) if path and path.suffix != "" else None
    if document is None or document.problems or find(f"{module}.{name}"):
        return None
    used = syntax.names(document, None)
    nodes = syntax.nodes_of(document, None)
    is_open = "__getattr__" in used.bound or "globals" in used.reads
    if name in used.bound or is_open or any(isinstance(n, cst.ImportStar) for n in nodes):
        return None
    near = offered.nearest(name, used.bound)
    return f"names `{name}`, which `{module}` lacks" + (f". Did you mean `{near}`?" if near else "")


def _rename(node: cst.CSTNode, env_id: str, editor: Editor) -> Fix:
    literal = expect(node, cst.SimpleString)
    editor.replace(literal, f"{literal.quote}{env_id}{literal.quote}")
    return editor.fix(f'Use "{env_id}"', safe=False)


def _import(node: cst.CSTNode, module: str, editor: Editor) -> Fix:
    require(module.isidentifier())
    importing.module_name(editor, node, module)
    return editor.fix(f"Import `{module}`", safe=False)
