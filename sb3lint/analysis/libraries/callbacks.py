"""Callbacks: they are run with the model and the env that they are given to."""

from __future__ import annotations

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Evaluate, Interruption, Learn, LocalsRead, Step
from sb3lint.analysis.libraries import driving, episodes, normalizing, presumed, protocols
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import functions, havoc
from sb3lint.analysis.values import (
    NONE,
    TRAINED,
    Arguments,
    Callback,
    Env,
    Function,
    Items,
    Locals,
    Model,
    StepResult,
    Turn,
    Unknown,
    Value,
    VecEnv,
    is_none,
    on_platform,
    options,
    string,
)
from sb3lint.knowledge.schema import Symbol

HOOKS = (
    *syntax.CALLBACK_SET_UP,
    "_on_rollout_start",
    "_on_step",
    "_on_rollout_end",
    "_on_training_end",
)
_MID_RUN = ("_on_rollout_start", "_on_step", "_on_rollout_end")
_CHILDREN = ("callback", "callback_on_new_best", "callback_after_eval")
_MAX_NESTING = 4


def initialise(
    m: Machine, callback: Callback, symbol: Symbol, arguments: Arguments, site: Site
) -> None:
    callback.initialised = True
    callback.arguments = arguments
    if (env := arguments.get("eval_env")) is not None:
        m.store.set(callback, "eval_env", driving.vectorized(m, symbol, env, site, monitor=False))
    if (listed := arguments.get("callbacks")) is not None:
        m.store.set(callback, "callbacks", listed)


def flatten(m: Machine, given: Value, depth: int = 0, *, is_listing: bool = False) -> list[Value]:
    """The callbacks in a list, a `CallbackList` or the like. A tuple is none, and stays whole."""
    found: list[Value] = []
    for option in options(m.content(m.store.live(given))):
        if depth > _MAX_NESTING:
            found.append(Unknown())
        elif isinstance(option, Items) and option.form == "tuple" and not is_listing:
            found.append(option)
        elif isinstance(option, Items):
            found += [each for item in option.items for each in flatten(m, item, depth + 1)]
        elif isinstance(option, Callback) and option.is_a("CallbackList") and option.cls is None:
            found += flatten(m, m.get(option, "callbacks") or Unknown(), depth + 1, is_listing=True)
        elif not is_none(option):
            found.append(option)
    return list(dict.fromkeys(found))


def children(m: Machine, callback: Callback) -> list[Value]:
    given = callback.arguments or Arguments()
    return [each for name in _CHILDREN for each in flatten(m, given.get(name) or NONE)]


def attach(m: Machine, learning: Learn, site: Site) -> None:
    pending = list(learning.callbacks)
    for callback in pending:
        if isinstance(callback, Callback):
            pending += [each for each in children(m, callback) if each not in pending]
            _evaluate(m, callback, learning)
            run(m, callback, learning.model, site)
        elif isinstance(callback, Function):
            given = Arguments.of(site, Locals(learning.model, {"self": learning.model}), Unknown())
            protocols.run_hook(m, None, callback, given, site)
    learning.nested = pending[len(learning.callbacks) :]


def _evaluate(m: Machine, callback: Callback, learning: Learn) -> None:
    env = m.get(callback, "eval_env")
    own_step = callback.cls is not None and callback.cls.method("_on_step") is not None
    if env is None or not callback.is_a("EvalCallback") or callback.symbol is None:
        return
    for option in options(env):
        if learning.normalization and (synced := normalizing.state(m, option)):
            m.store.set(synced.layer, "#statistics", TRAINED)
    if not own_step:
        arguments = m.freeze(callback.arguments or Arguments(open=True))
        by = {"learning": learning, "callback": callback}
        driving.evaluate(m, callback.symbol, learning.model, env, arguments, learning.site, **by)


def bind(m: Machine, callback: Callback, model: Model, site: Site) -> None:
    """Give a callback what it has during a step of training."""
    env = driving.env_of(m, model)
    env = env if all(isinstance(e, VecEnv) for e in options(env)) else presumed.vec_env(site)
    known: dict[str, Value] = {"self": model, "env": env}
    if isinstance(env, VecEnv):
        turn = Turn(site, env, is_reset=False)
        turn.flags_lost = True
        episodes.record(m, turn)
        _, _, known["dones"], known["infos"] = StepResult(turn, 4).parts
    for name, value in (("model", model), ("training_env", env), ("locals", Locals(model, known))):
        m.store.set(callback, name, value)
    for name in syntax.CALLBACK_SET_UP:
        if callback.cls and (function := callback.cls.method(name)):
            functions.run(m, function, Arguments(), m.site(site.node), callback, always=True)


def run(m: Machine, callback: Callback, model: Model, site: Site) -> None:
    cls = callback.cls
    if cls is None or (callback, model, site.node) in m.memo:
        return
    m.memo[callback, model, site.node] = True
    with m.aside():
        bind(m, callback, model, site)
        for name in HOOKS[len(syntax.CALLBACK_SET_UP) :]:
            if function := cls.method(name):
                protocols.run_hook(m, callback, function, Arguments(), site)
    for function in filter(None, map(cls.method, HOOKS)):
        havoc.forget_writes(m, function)
    callback.is_shared = True


def note_interruption(m: Machine, event: Step | Evaluate) -> None:
    """In the hooks that run between two steps of training."""
    env, site = event.env, event.site
    if not isinstance(env, Env | VecEnv) or (isinstance(event, Evaluate) and event.callback):
        return
    frame = next(
        (s.frame for s in reversed([*site.stack()]) if isinstance(s.frame.receiver, Callback)), None
    )
    callback = frame.receiver if frame else None
    if (
        frame
        and frame.function
        and frame.function.name in _MID_RUN
        and isinstance(callback, Callback)
    ):
        training = options(m.get(callback, "training_env"))
        if any(isinstance(each, VecEnv) and shares_a_simulation(each, env) for each in training):
            m.emit(Interruption(site, callback, env))


def shares_a_simulation(one: VecEnv, other: Env | VecEnv) -> bool:
    """A subprocess has its own copy of the env that it is given."""

    def simulations(env: Env | VecEnv) -> set[Value]:
        is_local = isinstance(env, VecEnv) and env.core.is_a("DummyVecEnv")
        inside = env.envs if isinstance(env, VecEnv) and is_local else []
        return {env.core, *(each.core for each in inside)}

    return bool(simulations(one) & simulations(other))


def read_local(m: Machine, owner: Locals, key: Value, site: Site, *, must_exist: bool) -> Value:
    name = string(key)
    if name is not None and ("own local", name) not in m.memo:
        m.emit(LocalsRead(site, owner.model, name, must_exist))
    if name is not None and name in owner.known:
        return owner.known[name]
    return (
        Unknown("is a local variable of the algorithm", site) if must_exist else on_platform(site)
    )
