"""The envs of other packages in the project's environment.

Each is made once, by a separate run inside its package. Only plain facts come back from there, so
nothing that is reported or fixed can lie in an installed file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import spaces
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import Env, Space, Unknown, Value, integer, options
from sb3lint.knowledge.bystanders import is_bystander
from sb3lint.knowledge.schema import InstalledEnv, SpaceFacts
from sb3lint.project.declared import three_parts
from sb3lint.project.packages import Package
from sb3lint.project.shelf import Answer
from sb3lint.project.site_packages import SitePackages, package_named
from sb3lint.sources.document import Document

_MAX_ENVS = 12
"""For one checked file."""


def class_named(m: Machine, dotted: str) -> InstalledEnv | None:
    """Also notes the package as imported, since that may register ids."""
    top, (module, _, name) = dotted.partition(".")[0], dotted.rpartition(".")
    package = None if is_bystander(top) else package_named(m.project, top)
    if package is None:
        return None
    _imported(m)[top] = package
    if not module or name not in package.env_classes:
        return None
    found = _made_by(m, f"from {module} import {name}\nenv = {name}(**unknown)", [package])
    # A subclass, or a setting on the class, may change all but the kind of a space.
    return found and replace(found, spaces=tuple((n, _kind_of(s)) for n, s in found.spaces))


def registered(m: Machine, library: str, given_id: str, has_options: bool) -> InstalledEnv | None:
    """What `make` gives for an id that an imported package registers."""
    module, _, env_id = given_id.rpartition(":")
    if module:
        class_named(m, module)
    packages = [
        package
        for package in _imported(m).values()
        if any(env_id in text for text in package.texts.values())
    ]
    if not (env_id and packages):
        return None
    call = f"{library}.make({env_id!r})"
    found = _made_by(m, f"import {library}\nenv = {call}", packages)
    if found and has_options:
        maker = class_named(m, found.key.replace(":", "."))
        found = replace(found, spaces=maker.spaces if maker else ())
    return found if found and found.package == library else None


def initialise(m: Machine, env: Env, symbol: InstalledEnv, site: Site) -> None:
    """What the class's constructor does to it, or to an object of the project's subclass."""
    known = dict(symbol.spaces)
    for name in spaces.NAMES:
        is_own = env.cls is not None and (env.cls.is_dynamic or env.cls.declares(name))
        if name in known and not is_own:
            m.store.set(env, name, Space.described(known[name], symbol.package))
        elif name in env.slots:
            m.store.set(env, name, Unknown("may be set by the base class", site))
    env.vague = env.cls is None


def _imported(m: Machine) -> dict[str, Package]:
    packages: dict[str, Package] = m.memo.setdefault(_imported, {})
    return packages


def _made_by(m: Machine, source: str, packages: Sequence[Package]) -> InstalledEnv | None:
    asked = m.memo.setdefault(_made_by, set())
    if source not in asked and len(asked) >= _MAX_ENVS:
        return None
    asked.add(source)
    key = (source, *packages, m.versions.gym.version, m.versions.gymnasium.version)
    assert m.project.packages is not None
    known = m.project.packages.envs
    if key not in known:
        document = Document(Path(packages[0].home, "-.py"), source.encode())
        inside = m.for_file(document, SitePackages(m.project, document, packages))
        inside.load(inside.main)
        found = _summary(inside, inside.main.scope.slots.get("env"), packages)
        known[key] = Answer(found, inside.project.inputs)
    summary: InstalledEnv | None
    summary, read = known[key]
    m.project.inputs.rest_on(read)
    return summary if summary and _runs_there(m, summary.package) else None


def _runs_there(m: Machine, library: str) -> bool:
    """A project that asks for another gym than the environment's has other packages too."""
    held = m.project.environment.libraries.get(library) if m.project.environment else None
    return held is None or three_parts(held.version) == getattr(m.versions, library).version


def _summary(m: Machine, env: Value | None, packages: Sequence[Package]) -> InstalledEnv | None:
    if not isinstance(env, Env) or any(layer.presumed for layer in env.layers):
        return None
    own = env.inner if env.made and env.inner else env
    if own.cls is None or own.cls.opaque or own.package is None:
        return None
    known = []
    for name in spaces.NAMES:
        is_fixed = not any(layer.cls and name in layer.cls.volatile for layer in own.layers)
        facts = _facts(spaces.of(m, own, name, own.origin), own.package) if is_fixed else None
        known += [(name, facts)] if facts else []
    path = own.cls.origin.document.path.with_suffix("")
    homes = (each.home for each in packages if path.is_relative_to(each.home))
    parts = path.relative_to(next(homes, path.parent)).parts
    return InstalledEnv(
        f"{'.'.join(parts).removesuffix('.__init__')}:{own.cls.name}",
        "env",
        "",
        bases=(f"{own.package}.Env",),
        open_keywords=True,
        protocol=own.known_protocol,
        spaces=tuple(known),
        time_limit=integer(env.time_limit),
    )


def _facts(value: Value, library: str) -> SpaceFacts | None:
    ways = [each for each in options(value) if isinstance(each, Space)]
    if len(ways) < len(list(options(value))) or any(each.package != library for each in ways):
        return None
    if len(ways) > 1:
        kinds = {each.facts.kind for each in ways}
        return SpaceFacts(kinds.pop(), start=None) if len(kinds) == 1 else None
    children = {key: _facts(child, library) for key, child in (ways[0].children or {}).items()}
    known = tuple((key, child) for key, child in children.items() if child)
    choices = ways[0].choices if isinstance(ways[0].choices, int) else None
    return replace(
        ways[0].facts, children=known if len(known) == len(children) else (), choices=choices
    )


def _kind_of(space: SpaceFacts) -> SpaceFacts:
    return SpaceFacts(space.kind, start=None)
