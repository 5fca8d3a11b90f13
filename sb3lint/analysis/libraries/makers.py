"""Third-party makers of envs, and the factories that the settings declare."""

from __future__ import annotations

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import presumed
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    NEW_PROTOCOL,
    OLD_PROTOCOL,
    Arguments,
    Class,
    Const,
    Env,
    External,
    Function,
    Instance,
    Method,
    Value,
    VecEnv,
    VectorEnv,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.makers import maker
from sb3lint.knowledge.schema import Maker

_DECLARED = {
    "env": Maker("env"),
    "old-env": Maker("old_env"),
    "vec-env": Maker("vec_env"),
    "dummy-vec-env": Maker("vec_env", subproc=False),
    "subproc-vec-env": Maker("vec_env", subproc=True),
    "vector-env": Maker("vector_env"),
}


def _yielded(row: Maker, site: Site) -> Instance:
    if row.yields == "vector_env":
        return VectorEnv(site, symbols.by_key("gymnasium.VectorEnv"))
    if row.yields != "vec_env":
        env = Env(site, None)
        env.vague = True
        env.package = "gymnasium" if row.yields == "env" else "gym"
        env.protocol = NEW_PROTOCOL if row.yields == "env" else OLD_PROTOCOL
        return env
    if row.subproc is None:
        vec = presumed.vec_env(site)
    else:
        base = "SubprocVecEnv" if row.subproc else "DummyVecEnv"
        vec = VecEnv(site, symbols.by_key(f"stable_baselines3.{base}"))
        vec.is_shared = True
    vec.custom = row.custom
    return vec


def _holds(row: Maker, arguments: Arguments) -> bool:
    if row.when is None:
        return True
    keyword, wanted = row.when
    given = arguments.get(keyword)
    if given is None and row.position is not None:
        given = arguments.at(row.position)
    if given is None:
        return row.by_default and not arguments.open
    return isinstance(given, Const) and given.value == wanted


def third_party(m: Machine, callee: External, arguments: Arguments, site: Site) -> Value | None:
    row = next((row for row in maker(callee.name) if _holds(row, arguments)), None)
    # The table describes the releases that go with SB3 2.
    if row is None or (row.yields != "vec_env" and m.versions.sb3.version < (2,)):
        return None
    return _yielded(row, site)


def declared_factory(m: Machine, callee: Value, site: Site) -> Value | None:
    factories = m.project.settings.factories
    if not factories:
        return None
    name = _dotted_name(callee)
    # A project's module can be imported under several prefixes, so a suffix is enough.
    kind = next((k for key, k in factories.items() if f".{name}".endswith(f".{key}")), None)
    if kind is None:
        return None
    return _yielded(_DECLARED[kind], site)


def _dotted_name(callee: Value) -> str:
    if isinstance(callee, Method) and callee.function is not None:
        callee = callee.function
    if isinstance(callee, External):
        return callee.name
    if not isinstance(callee, Function | Class):
        return ""
    path = callee.origin.document.path
    parts = [*path.parent.parts, *([] if path.stem == "__init__" else [path.stem])]
    owner = [callee.owner.name] if isinstance(callee, Function) and callee.owner else []
    return ".".join([*parts, *owner, callee.name])
