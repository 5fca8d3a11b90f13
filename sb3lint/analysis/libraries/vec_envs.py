"""VecEnvs: making them from factories, wrapping them, and their own methods."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Factory, Handover, Vectorize
from sb3lint.analysis.libraries import (
    envs,
    episodes,
    giving,
    lookups,
    normalizing,
    presumed,
    protocols,
    stepping,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import containers
from sb3lint.analysis.values import (
    NEW_PROTOCOL,
    NONE,
    Arguments,
    Class,
    Const,
    Entry,
    Env,
    External,
    Function,
    Items,
    Method,
    Partial,
    Text,
    Unknown,
    Value,
    VecEnv,
    integer,
    is_absent,
    options,
    pattern,
    string,
    tick,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.schema import Symbol

_MAX_FACTORIES = 4


def initialise(m: Machine, vec: VecEnv, symbol: Symbol, arguments: Arguments, site: Site) -> None:
    """The constructor of a library's VecEnv or wrapper class. `arguments` are by name."""
    vec.arguments = m.freeze(arguments)
    if symbol.role == "vec_wrapper":
        _wrap(m, vec, symbol, arguments, site)
    elif "env_fns" in symbol.parameters:
        entry = arguments.keywords.get("env_fns")
        given = m.content(entry.value) if entry else Unknown()
        if entry and isinstance(given, Env | Function | Class | Partial):
            m.emit(Factory(entry.site, symbol, given, None))
            given = Unknown()
        _fill(m, vec, symbol, containers.elements(m, given, site), arguments, site)
    else:
        vec.count = integer(arguments.get("num_envs"))


def _wrap(m: Machine, vec: VecEnv, symbol: Symbol, arguments: Arguments, site: Site) -> None:
    inner = arguments.get("venv") or arguments.first()
    if isinstance(inner, Env):
        inner = dummy(m, inner, symbol, site)
    known = isinstance(inner, VecEnv) and vec not in inner.layers
    vec.inner = inner if known and isinstance(inner, VecEnv) else presumed.vec_env(site)
    if vec.is_a("VecNormalize"):
        normalizing.start(m, vec, arguments)
    if symbol.name == "VecVideoRecorder":
        stepping.note_render(m, vec.inner, site, symbol)


def _produce(m: Machine, symbol: Symbol, factory: Value, given: Arguments, site: Site) -> Value:
    """Call a factory as the library will. What is wrong with it is then taken as mended."""

    def produce(one: Value) -> Value:
        if isinstance(one, Env | VecEnv):
            m.emit(Factory(site, symbol, one, None))
            return one if isinstance(one, Env) else Unknown()
        product = m.call(one, given, site)
        for option in options(product):
            m.emit(Factory(site, symbol, one, giving.as_given(option)))
        return transform(product, lambda p: p if isinstance(p, Env | Unknown) else Unknown())

    return m.each(factory, produce)


def _fill(
    m: Machine, vec: VecEnv, symbol: Symbol, factories: Items, arguments: Arguments, site: Site
) -> None:
    late = _late_bound(factories.items)
    distinct = list(dict.fromkeys(factories.items))[:_MAX_FACTORIES]
    start = tick()
    products = [_produce(m, symbol, m.store.live(each), Arguments(), site) for each in distinct]
    vec.count = factories.length
    several = (factories.length or len(factories.items)) > 1
    shared = None
    if several and not late and not any(isinstance(each, Env) for each in distinct):
        cores = [each.core for each in products if isinstance(each, Env)]
        reused = len(distinct) == 1 or len(set(factories.items)) < len(factories.items)
        old = [core for core in cores if core.serial < start and reused and len(cores) == 1]
        shared = next(iter(old or [core for core in cores if cores.count(core) > 1]), None)
    _adopt(m, vec, symbol, products, site)
    start_method = NONE if arguments.lacks("start_method") else arguments.get("start_method")
    m.emit(Vectorize(site, vec, shared, late, m.runs_on_import, start_method))


def _late_bound(factories: Sequence[Value]) -> list[tuple[Function, Sequence[str]]]:
    """Factories made by different passes of a loop, which now all see the last pass's values."""
    twins = defaultdict(list)
    for factory in dict.fromkeys(factories):
        if isinstance(factory, Function) and factory.captures:
            twins[factory.node, factory.closure].append(factory)
    late: list[tuple[Function, Sequence[str]]] = []
    for first, *others in twins.values():
        changed = [
            name
            for name, value in first.captures.items()
            if any(_differs(value, other.captures.get(name)) for other in others)
        ]
        if changed:
            late.append((first, changed))
    return late


def _differs(one: Value, other: Value | None) -> bool:
    return one is not other and not (isinstance(one, Const) and other and one.kind == other.kind)


def _adopt(m: Machine, vec: VecEnv, symbol: Symbol, products: Sequence[Value], site: Site) -> None:
    found = [option for product in products for option in options(product)]
    adopted: list[Value] = []
    for env in found:
        if isinstance(env, Env):
            m.emit(Handover(site, env, symbol))
            if not vec.is_a("SubprocVecEnv"):
                env.core.runner = vec
        adopted.append(_adapted(m, symbol, env, site))
    vec.members = tuple(adopted)


def _adapted(m: Machine, taker: Symbol, env: Value, site: Site) -> Value:
    """SB3 2 puts an old-gym env behind an adapter."""
    is_old = isinstance(env, Env) and env.package == "gym"
    if not (isinstance(env, Env) and is_old and protocols.is_gymnasium(m.versions, taker.package)):
        return env
    shim = Env(site, None)
    shim.inner, shim.protocol, shim.package, shim.is_shim = env, NEW_PROTOCOL, "gymnasium", True
    return shim


def dummy(m: Machine, env: Value, symbol: Symbol, site: Site) -> VecEnv:
    """The DummyVecEnv that the library puts around a single env."""
    vec = VecEnv(site, symbols.by_key("stable_baselines3.DummyVecEnv"))
    vec.count = 1
    _adopt(m, vec, symbol, [env], site)
    return vec


def keywords_in(m: Machine, arguments: Arguments, name: str) -> Arguments:
    """The dict given as `name`, as the keywords of a call."""
    entries: dict[object, Entry] = {}
    value = arguments.get(name)
    is_open = arguments.open and value is None
    if value is not None and not is_absent(value):
        is_open = containers.merge_into(entries, m.content(value))
    return Arguments([], {k: e for k, e in entries.items() if isinstance(k, str)}, is_open)


def make_vec_env(m: Machine, symbol: Symbol, arguments: Arguments, site: Site) -> Value:
    """`make_vec_env` and `make_atari_env`."""
    start = tick()
    source = arguments.keywords.get("env_id") or Entry(Unknown(), site)
    env = m.each(source.value, lambda one: _one_env(m, symbol, one, arguments, source.site, site))
    shared = env.core if isinstance(env, Env) and env.core.serial < start else None
    env = transform(env, lambda each: _adapted(m, symbol, each, site))
    env = envs.wrap_in(m, "stable_baselines3.Monitor", env, site)
    if symbol.name == "make_atari_env":
        env = envs.wrap_in(m, "stable_baselines3.AtariWrapper", env, site)
        for each in options(env):
            if isinstance(each, Env):
                each.arguments = keywords_in(m, arguments, "wrapper_kwargs")
    elif not is_absent(wrapper := arguments.get("wrapper_class")) and wrapper is not None:
        extra = keywords_in(m, arguments, "wrapper_kwargs")
        env = m.call(wrapper, Arguments([Entry(env, site)], extra.keywords, extra.open), site)
    count = 1 if arguments.lacks("n_envs") else integer(arguments.get("n_envs"))
    is_mistake = isinstance(source.value, Env)

    def build(cls: Value) -> Value:
        base = cls.symbol if isinstance(cls, External) else None
        if is_absent(cls):
            base = symbols.by_key(f"{symbol.package}.DummyVecEnv")
        if base is None or base.role != "vec_env":
            vec = presumed.vec_env(site)
        else:
            vec = VecEnv(site, base)
        vec.count, vec.arguments = count, arguments
        _adopt(m, vec, symbol, [env], site)
        extra = keywords_in(m, arguments, "vec_env_kwargs")
        method = NONE if extra.lacks("start_method") else extra.get("start_method")
        several = count is not None and count > 1 and not is_mistake
        m.emit(Vectorize(site, vec, shared if several else None, (), m.runs_on_import, method))
        if not is_absent(arguments.get("seed")):
            m.store.set(vec, "#pending", NONE)
        return vec

    cls = NONE if arguments.lacks("vec_env_cls") else arguments.get("vec_env_cls") or Unknown()
    return m.each(m.store.live(cls), build)


def _one_env(
    m: Machine, symbol: Symbol, source: Value, arguments: Arguments, at: Site, site: Site
) -> Value:
    given = keywords_in(m, arguments, "env_kwargs")
    package = protocols.package_of(m, symbol.package)
    if isinstance(source, Text) or string(source) is not None:
        mode = {"render_mode": Entry(Const("rgb_array"), site)} if package == "gymnasium" else {}
        keywords = {**mode, **given.keywords, "id": Entry(source, at)}
        return envs.make(m, package, Arguments([], keywords, given.open), site)
    if isinstance(source, Unknown):
        return presumed.env(m, package, site)
    return _produce(m, symbol, source, given, site)


def load_normalization(m: Machine, symbol: Symbol, arguments: Arguments, site: Site) -> Value:
    """`VecNormalize.load`."""
    vec = VecEnv(site, symbol)
    vec.arguments = arguments
    inner = Entry(arguments.get("venv") or Unknown(), site)
    _wrap(m, vec, symbol, Arguments([inner], open=True), site)
    normalizing.load(m, vec, pattern(arguments.first()))
    return vec


def unwrap(m: Machine, vec: Value, name: str | None) -> Value:
    """The wrapper of this library class, or None."""

    def find(option: Value) -> Value:
        if not isinstance(option, VecEnv) or name is None:
            return Unknown("is a wrapper that is not known")
        return option.layer(name) or (Unknown() if option.core.vague else NONE)

    return transform(vec, find)


def method(m: Machine, vec: VecEnv, name: str, arguments: Arguments, site: Site) -> Value:
    """The VecEnv API, apart from `step` and `reset`."""
    attribute = string(arguments.first())
    gives_settings = name in ("set_attr", "env_method") and len(list(arguments.values())) > 1
    if name in ("seed", "set_options") or (gives_settings and attribute != "reset"):
        m.store.set(vec.core, "#pending", NONE)
    if name == "step_async":
        stepping.note_action(m, arguments.first() or Unknown(), site)
    elif name == "normalize_obs":
        m.use(arguments.first() or Unknown(), "array", site)
    elif name == "step_wait":
        return stepping.step(m, vec, Method(vec, "step"), Arguments(open=True), site)
    elif name in ("render", "get_images") and string(arguments.first()) != "human":
        stepping.note_render(m, vec, site)
    elif name == "set_attr" and attribute is not None:
        written = arguments.named(("attr_name", "value")).get("value") or Unknown()
        for env in vec.envs:
            env.fetched = True
            lookups.note_write(m, env, attribute, written, site)
    elif name in ("get_attr", "env_method") and attribute is not None:
        if attribute == "reset":
            episodes.forget(m, vec)
        for env in vec.envs:
            episodes.note_state_read(m, vec, env, attribute, site)
        if name == "get_attr" and attribute in ("unwrapped", "env") and vec.envs:
            return m.new_list([m.attribute(vec.envs[0], attribute, site)], None, site)
    elif name == "save" and (layer := vec.layer("VecNormalize")):
        normalizing.save(m, layer, pattern(arguments.first()))
    elif name == "set_venv":
        vec.inner = presumed.vec_env(site)
    return Unknown(f"comes from the VecEnv's `{name}`", site)
