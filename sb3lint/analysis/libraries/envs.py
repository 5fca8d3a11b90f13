"""Making single envs: `make`, `register`, env classes and wrappers."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Make, Request
from sb3lint.analysis.libraries import installed, presumed, protocols, stepping
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import imports
from sb3lint.analysis.values import (
    NEW_PROTOCOL,
    NO_PROTOCOL,
    NONE,
    Arguments,
    Const,
    Entries,
    Entry,
    Env,
    External,
    Instance,
    Module,
    Protocol,
    Unknown,
    Value,
    VecEnv,
    boolean,
    is_absent,
    number,
    options,
    string,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.envs import ATARI, ENV_CLASSES, ENV_IDS, is_atari
from sb3lint.knowledge.history import REMOVED_IDS
from sb3lint.knowledge.schema import InstalledEnv, Symbol

_MAKE_KEYWORDS = ("id", "max_episode_steps", "disable_env_checker", "autoreset")
_MAX_REGISTERING_FILES = 6


def register(m: Machine, arguments: Arguments) -> Value:
    for env_id in filter(None, map(string, options(arguments.get("id")))):
        m.registry[env_id] = arguments
    return NONE


def _registration(m: Machine, env_id: str) -> Arguments | None:
    """The project's `register` call for an id, here or in a file that is imported for its sake."""
    is_stock = env_id in ENV_IDS
    if env_id not in m.registry and not (is_stock and len(m.modules) == 1):
        found = m.project.files_mentioning("register", "entry_point", env_id)
        imported = [path for path in found if path in m.modules]
        others = [path for path in found if path.suffix == ".py" and not is_stock]
        # A project may hold several copies of its env package, each beside its own scripts.
        candidates = imported or sorted(others, key=lambda path: -_nearness(m, path))
        seen = []
        for path in candidates[:_MAX_REGISTERING_FILES]:
            m.load(imports.module_at(m, path))
            seen += [m.registry.pop(env_id)] if env_id in m.registry else []
        if seen:
            m.registry[env_id] = _agreed(m, seen)
    return m.registry.get(env_id)


def _nearness(m: Machine, path: Path) -> int:
    """How many folders it shares with the checked file."""
    return len(set(path.parents) & set(m.main.source.path.parents))


def _agreed(m: Machine, registrations: Sequence[Arguments]) -> Arguments:
    """The same words may name a class in each copy of a package. The nearest copy is then meant."""
    entries = [each.keywords.get("entry_point") for each in registrations]
    if len({entry and entry.value.kind for entry in entries}) > 1:
        return Arguments(open=True)
    homes = [(_nearness(m, e.site.document.path), _module_of(m, e)) for e in entries if e]
    nearest = {module for nearness, module in homes if nearness == homes[0][0]}
    return registrations[0] if len(nearest) <= 1 else Arguments(open=True)


def _module_of(m: Machine, entry: Entry) -> Module | None:
    path, registrar = (string(entry.value) or "").partition(":")[0], entry.site.frame.module
    return registrar if path == "__main__" else imports.find(m, path, registrar) if path else None


def _entry_point(m: Machine, registration: Arguments, site: Site) -> Value:
    entry = registration.keywords.get("entry_point")
    if entry is None or (text := string(entry.value)) is None:
        return entry.value if entry else Unknown()
    path, _, name = text.partition(":")
    if (module := _module_of(m, entry)) is not None:
        return imports.member(m, module, name, site)
    dotted = f"{path}.{name}"
    return External(dotted, symbols.lookup(dotted) or installed.class_named(m, dotted))


def make(m: Machine, package: str, arguments: Arguments, site: Site) -> Value:
    """`gymnasium.make` or `gym.make`. `arguments` are by name."""
    return m.each_argument(
        arguments.get("id"), arguments, lambda each: _make(m, package, each, site)
    )


def _make(m: Machine, package: str, arguments: Arguments, site: Site) -> Value:
    env_id = (string(arguments.get("id")) or "").rpartition(":")[2]
    passed = {k: entry for k, entry in arguments.keywords.items() if k not in _MAKE_KEYWORDS}
    facts = ENV_IDS.get(env_id) or (ATARI if is_atari(env_id) else None)
    limit: Value | None = Const(facts.time_limit) if facts else None
    core: Value | None = None
    maker: Value | None = None
    if registration := env_id and _registration(m, env_id):
        facts, limit = None, registration.get("max_episode_steps")
        defaults = registration.get("kwargs") or NONE
        preset = defaults.entries if isinstance(defaults, Entries) else {}
        is_open = arguments.open or not (is_absent(defaults) or isinstance(defaults, Entries))
        given = Arguments([], {**preset, **passed}, is_open)
        maker = _entry_point(m, registration, site)
        core = m.call(maker, given, site)
        passed = {**preset, **passed}
    elif package == "gymnasium":
        m.emit(Make(site, arguments))
    if env_id and (named := arguments.get("id")):
        m.emit(Request(site, package, named, registration or None, maker, Arguments([], passed)))
    if not (registration or facts) and (found := _installed_core(m, package, arguments, site)):
        core, limit = found
    given_limit = arguments.get("max_episode_steps")
    if (
        package == "gymnasium"
        and m.versions.gymnasium.version >= (1,)
        and number(given_limit) == -1
    ):
        limit = given_limit = NONE

    def wrap(inner: Value) -> Env:
        is_unclear = _may_be_an_old_env(m, package, env_id, inner)
        if not isinstance(inner, Env):
            inner = _library_core(m, package, env_id, Arguments([], passed, arguments.open), site)
            inner.facts = facts
        if package == "gym" and m.versions.gym.version < (0, 21) and is_absent(limit) and inner.cls:
            # These releases add no wrapper to an env without a time limit.
            return inner
        made = Env(site, symbols.by_key(f"{package}.TimeLimit"))
        made.made, made.inner, made.package, made.env_id = True, inner, package, env_id or None
        made.time_limit = limit if is_absent(given_limit) else given_limit
        mode = passed.get("render_mode")
        made.render_mode = mode.value if mode else None if arguments.open or not facts else NONE
        made.arguments = arguments
        made.doubts |= arguments.keywords["id"].value.doubts if env_id else frozenset()
        _decide_protocol(m, made, inner, arguments, is_unclear)
        return made

    return transform(core or NONE, wrap)


def _installed_core(
    m: Machine, package: str, arguments: Arguments, site: Site
) -> tuple[Env, Value | None] | None:
    """The env of another package, and its time limit."""
    has_options = arguments.open or bool(
        arguments.keywords.keys() - {*_MAKE_KEYWORDS, "render_mode"}
    )
    symbol = installed.registered(m, package, string(arguments.get("id")) or "", has_options)
    if symbol is None:
        return None
    core = Env(site, symbol)
    core.package = package
    initialise(m, core, symbol, Arguments(open=True), site)
    return core, Const(symbol.time_limit) if symbol.time_limit else None


def _may_be_an_old_env(m: Machine, package: str, env_id: str, entry: Value) -> bool:
    """Whether `make` may give an env that is not the library's, and pass on four values from it."""
    if isinstance(entry, Env):
        return package == "gym" and entry.known_protocol.step_values is None
    step = entry.cls.method("step") if isinstance(entry, Instance) and entry.cls else None
    if step is not None:
        return any(syntax.tuple_size(each.value) != 5 for each in syntax.returns(step.node))
    if package != "gym":
        return False
    if env_id:
        # Old gym lets a third party's env keep the old protocol, whatever its own version is.
        return env_id in m.registry or not (env_id in ENV_IDS or is_atari(env_id))
    others = m.project.documents_mentioning("register", "entry_point")
    return bool(m.registry) or any(syntax.given_as(each, "entry_point") for each in others)


def _library_core(m: Machine, package: str, env_id: str, given: Arguments, site: Site) -> Env:
    facts = ENV_IDS.get(env_id)
    symbol = symbols.by_key(facts.symbol) if facts and facts.symbol else None
    core = Env(site, symbol)
    core.package, core.arguments, core.vague = package, given, facts is None
    core.protocol = protocols.of_package(m, package)
    return core


def _decide_protocol(
    m: Machine, made: Env, core: Env, arguments: Arguments, is_unclear: bool
) -> None:
    expected = protocols.of_package(m, made.package)
    own = core.known_protocol
    if boolean(arguments.get("apply_api_compatibility")):
        made.protocol = NEW_PROTOCOL
    elif boolean(arguments.get("new_step_api")):
        made.protocol = expected._replace(step_values=5)
    elif (is_unclear and expected is NEW_PROTOCOL) or _may_be_older(m, made, core):
        made.protocol = NO_PROTOCOL
    elif all(mine in (None, theirs) for mine, theirs in zip(own, expected, strict=True)):
        made.protocol = expected
    else:
        made.protocol = NO_PROTOCOL if expected is NEW_PROTOCOL else own


def _may_be_older(m: Machine, made: Env, core: Env) -> bool:
    """Whether an id casts doubt on a gym 0.26 that the project has not itself asked for."""
    gym, removal = m.versions.gym, REMOVED_IDS.get(made.env_id or "")
    is_ambient = made.package == "gym" and (gym.assumed or gym.source == "installed")
    is_gone = core.cls is None and removal is not None and removal.since < (1,)
    return is_ambient and is_gone and gym.version >= (0, 26)


def initialise(m: Machine, env: Env, symbol: Symbol, arguments: Arguments, site: Site) -> None:
    """The constructor of a library's env or wrapper class. `arguments` are by name."""
    env.arguments = arguments
    if isinstance(symbol, InstalledEnv):
        installed.initialise(m, env, symbol, site)
        env.protocol = env.protocol if env.cls else Protocol(*symbol.protocol)
        return
    if symbol.role == "env":
        env.facts = ENV_CLASSES.get(symbol.key)
        if env.facts is not None:
            env.render_mode = (
                NONE if arguments.lacks("render_mode") else arguments.get("render_mode")
            )
        if env.cls is None:
            env.protocol = protocols.of_package(m, env.package)
        return
    inner = arguments.get("env") or arguments.first()
    if isinstance(inner, Env) and inner.presumed and presumed.is_adapter(env):
        # Adapters are annotated with `gym.Env`, whatever they really take.
        env.inner = presumed.env(m, None, site)
    elif isinstance(inner, Env) and env not in inner.layers:
        env.inner = inner
    elif isinstance(inner, VecEnv):
        env.inner, env.holds_vec_env = presumed.env(m, None, site), True
    else:
        env.inner = presumed.wrapped_env(m, env, site)
    is_old_wrapper = symbol.package.startswith("stable_baselines") and env.package == "gym"
    if is_old_wrapper and env.cls is None and env.inner.known_protocol.step_values == 5:
        # It unpacks four values itself, so five never come out of it.
        env.protocol = NO_PROTOCOL
    if symbol.name in ("StepAPICompatibility", "EnvCompatibility"):
        env.protocol = NEW_PROTOCOL if symbol.name == "EnvCompatibility" else NO_PROTOCOL
    if symbol.is_a("gymnasium.TimeLimit", "gym.TimeLimit"):
        env.time_limit = arguments.get("max_episode_steps") or Unknown()
    if symbol.name == "RecordVideo":
        stepping.note_render(m, env.inner, site, symbol)


def wrap_in(m: Machine, key: str, inner: Value, site: Site) -> Value:
    """The env inside a wrapper that the library adds by itself."""
    symbol = symbols.by_key(key)

    def wrap(option: Value) -> Value:
        if not isinstance(option, Env):
            return option
        wrapper = Env(site, symbol)
        wrapper.inner, wrapper.package = option, option.package
        return wrapper

    return transform(inner, wrap)
