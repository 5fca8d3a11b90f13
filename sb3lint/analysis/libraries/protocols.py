"""Which protocol an env speaks. For the project's own classes, their `return`s decide."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Hook
from sb3lint.analysis.libraries import episodes
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, functions
from sb3lint.analysis.values import (
    NEW_PROTOCOL,
    NO_PROTOCOL,
    OLD_PROTOCOL,
    Arguments,
    Array,
    Bundle,
    Const,
    Entries,
    Env,
    Function,
    Instance,
    Items,
    Observation,
    Protocol,
    Value,
    VecEnv,
    is_none,
    number,
    options,
)
from sb3lint.knowledge.schema import InstalledEnv
from sb3lint.project.versions import Versions

_FIRST_NEW_GYM = (0, 26)


def of_package(m: Machine, package: str | None) -> Protocol:
    """What the envs and wrappers that a library ships do."""
    if package == "gymnasium":
        return NEW_PROTOCOL
    if package == "gym":
        return NEW_PROTOCOL if m.versions.gym.version >= _FIRST_NEW_GYM else OLD_PROTOCOL
    return NO_PROTOCOL


def is_gymnasium(versions: Versions, library: str) -> bool:
    """Whether a library's envs are Gymnasium's, not old gym's."""
    if library in ("gym", "gymnasium", "stable_baselines"):
        return library == "gymnasium"
    return versions.sb3.version >= (2,)


def package_of(m: Machine, library: str) -> str:
    return "gymnasium" if is_gymnasium(m.versions, library) else "gym"


def run_hook(
    m: Machine, instance: Instance | None, function: Function, arguments: Arguments, site: Site
) -> Hook:
    """Run a method as the library would, at a time that is not known."""
    draws = len(m.draws)
    with m.aside():
        here = m.site(site.node)
        if instance is not None:
            classes.unsettle(m, instance)
        if isinstance(instance, Env | VecEnv):
            episodes.forget(m, instance)
        mark = m.store.mark()
        _, frame = functions.run(m, function, arguments, here, instance, always=True)
        returns = [(at, m.frozen(value)) for at, value in frame.returns] if frame else []
        written = [key for owner, key in m.store.previous(mark) if owner is instance]
        writes = {k: instance.slots[k] for k in written if instance and k in instance.slots}
    hook = Hook(here, instance, function, returns, m.draws[draws:], writes)
    m.emit(hook)
    return hook


def hook_for(m: Machine, env: Env | VecEnv, function: Function, site: Site) -> Hook | None:
    """What the method does. Objects that are set up alike share the answer."""
    if syntax.is_stub(function.node):
        return None
    key = (function, _set_up(env, function), site.context.speculative, site.context.doubts)
    if key not in m.memo:
        m.memo[key] = None
        m.memo[key] = run_hook(m, env, function, Arguments(open=True), site)
    hook: Hook | None = m.memo[key]
    return hook


def _set_up(env: Env | VecEnv, function: Function) -> object:
    read = syntax.names(function.origin.document, function.node).attributes
    volatile = env.cls.volatile if env.cls else frozenset()
    flags = frozenset(
        (name, value.kind)
        for name, value in env.slots.items()
        if name not in volatile
        and (
            value.tracked or (isinstance(value, Const) and (name in read or number(value) is None))
        )
    )
    inner = [(each.cls or each.class_name, each.kind, each.presumed) for each in env.layers[1:]]
    return (env.cls, flags, tuple(inner))


def learn(m: Machine, env: Env | VecEnv) -> None:
    """Read a project class's own `reset` and `step`."""
    assert env.cls is not None
    if isinstance(env, Env) and _is_plainly_sound(m, env):
        env.protocol, env.hooks, env.is_plain = NEW_PROTOCOL, _HooksOnDemand(m, env), True
        return
    if isinstance(env, Env) and (size := _plain_step_size(m, env)) is not None:
        env.hooks = _HooksOnDemand(m, env)
        env.protocol = Protocol(size, resets_to_pair(env.hooks.get("reset")))
        return
    hooks = {}
    for name in ("reset", "step") if isinstance(env, Env) else ("reset", "step_wait"):
        function = env.cls.method(name)
        if function is not None and (hook := hook_for(m, env, function, env.origin)):
            hooks[name] = hook
    env.hooks = hooks
    if isinstance(env, Env):
        inherited = inherited_protocol(m, env)
        own = {name: env.cls.find(name) is not None for name in ("reset", "step")}
        env.protocol = Protocol(
            step_size(hooks.get("step")) if own["step"] else inherited.step_values,
            resets_to_pair(hooks.get("reset")) if own["reset"] else inherited.reset_pair,
        )


def _is_plainly_sound(m: Machine, env: Env) -> bool:
    """An env from another file, whose `return`s show Gymnasium's protocol at a glance."""
    reset = env.cls.method("reset") if env.cls else None
    if reset is None or env.package != "gymnasium" or _plain_step_size(m, env) != 5:
        return False
    return reset.takes("seed") and reset.takes("options") and plain_size(m, reset) == 2


def _plain_step_size(m: Machine, env: Env) -> int | None:
    reset, step = (env.cls.method(name) if env.cls else None for name in ("reset", "step"))
    size = None if reset is None or step is None or env.is_wrapper else plain_size(m, step)
    return size if size in (4, 5) else None


def plain_size(m: Machine, method: Function) -> int | None:
    """For a method in another file: the length of the tuple that each `return` spells out."""
    if method.origin.frame.module is m.main:
        return None
    returns = syntax.returns_in(method.origin.document, method.node)
    sizes = {syntax.tuple_size(each.value) for each in returns}
    return sizes.pop() if len(sizes) == 1 else None


class _HooksOnDemand(Mapping[str, Hook]):
    """Few rules need more of such an env than its protocol, and running it is the costly part."""

    def __init__(self, m: Machine, env: Env) -> None:
        self._machine, self._env = m, env

    def __getitem__(self, name: str) -> Hook:
        function = self._env.cls.method(name) if self._env.cls else None
        hook = function and hook_for(self._machine, self._env, function, self._env.origin)
        if not isinstance(hook, Hook):
            raise KeyError(name)
        return hook

    def __iter__(self) -> Iterator[str]:
        return iter(("reset", "step"))

    def __len__(self) -> int:
        return 2


def inherited_protocol(m: Machine, env: Env) -> Protocol:
    """What the library class under a project class does."""
    if env.cls is None:
        return env.known_protocol
    if env.cls.opaque or env.symbol is None:
        return NO_PROTOCOL
    if env.inner is not None:
        return env.inner.known_protocol
    if isinstance(env.symbol, InstalledEnv):
        return Protocol(*env.symbol.protocol)
    if env.symbol.key == "gymnasium.MujocoEnv":
        # It has a `reset` of its own, and leaves `step` to its heirs.
        return NO_PROTOCOL._replace(reset_pair=True)
    return of_package(m, env.package) if env.facts is not None else NO_PROTOCOL


def returned(hook: Hook | None) -> list[Value]:
    return [option for _, value in (hook.returns if hook else ()) for option in options(value)]


def size_of(value: Value) -> int | None:
    """The length of a tuple."""
    if isinstance(value, Bundle):
        return len(value.parts)
    return value.length if isinstance(value, Items) and value.form == "tuple" else None


def step_size(hook: Hook | None) -> int | None:
    sizes = {size_of(value) for value in returned(hook) if not is_none(value)}
    return sizes.pop() if len(sizes) == 1 and sizes <= {4, 5} else None


def is_pair(value: Value) -> bool | None:
    """Whether a value that `reset` returns is `(observation, info)`."""
    size = size_of(value)
    if size is not None:
        if isinstance(value, Items) and size == 2 and isinstance(value.items[-1], Const | Array):
            return None
        return size == 2 or None
    if isinstance(value, Items):
        return False if value.form == "list" and value.length != 2 else None
    return False if isinstance(value, Array | Observation | Const | Entries) else None


def resets_to_pair(hook: Hook | None) -> bool | None:
    answers = {is_pair(value) for value in returned(hook) if not is_none(value)}
    return answers.pop() if len(answers) == 1 else None
