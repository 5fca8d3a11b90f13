"""`step`, `reset` and `render`, on every kind of env."""

from __future__ import annotations

from sb3lint.analysis import trust
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Render, Reset, Step
from sb3lint.analysis.libraries import episodes, protocols, spaces
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, functions
from sb3lint.analysis.values import (
    NEW_PROTOCOL,
    NO_PROTOCOL,
    NONE,
    OLD_PROTOCOL,
    Action,
    AnyEnv,
    Arguments,
    Env,
    Items,
    Method,
    Observation,
    Prediction,
    Protocol,
    ResetPair,
    StepResult,
    Turn,
    Unknown,
    Value,
    VecEnv,
    boolean,
    is_absent,
    options,
)
from sb3lint.knowledge.envs import KEYED_BY_ACTION
from sb3lint.knowledge.schema import InstalledEnv, Symbol


def _protocol(m: Machine, env: AnyEnv, method: Method, site: Site) -> Protocol:
    if isinstance(env, VecEnv):
        return _vec_protocol(m, env, method, site)
    if not isinstance(env, Env):
        # Old gym's vector envs speak whatever the envs inside them do.
        is_old = env.symbol is not None and env.symbol.package == "gym"
        return NO_PROTOCOL if is_old else NEW_PROTOCOL
    if method.function is None:
        return protocols.inherited_protocol(m, env) if method.inherited else _known(m, env)
    if env.is_plain and env.cls and method.function is env.cls.method(method.name):
        return NEW_PROTOCOL
    if not env.is_wrapper and (size := protocols.plain_size(m, method.function)) in (4, 5):
        return Protocol(size, None)
    hook = protocols.hook_for(m, env, method.function, site)
    return Protocol(protocols.step_size(hook), protocols.resets_to_pair(hook))


def _known(m: Machine, env: Env) -> Protocol:
    under_construction = env.cls is not None and env.protocol is None
    return protocols.inherited_protocol(m, env) if under_construction else env.known_protocol


def _vec_protocol(m: Machine, vec: VecEnv, method: Method, site: Site) -> Protocol:
    """SB3's, unless a class of the project among the layers says otherwise."""
    layers = vec.layers[1:] if method.inherited else vec.layers
    is_step = method.name == "step"
    for layer in layers:
        for name in ("step", "step_wait") if is_step else ("reset",):
            function = layer.cls.method(name) if layer.cls else None
            hook = protocols.hook_for(m, layer, function, site) if function else None
            values = protocols.returned(hook)
            if any(protocols.size_of(value) not in (None, 4) for value in values):
                return NEW_PROTOCOL if is_step and protocols.step_size(hook) == 5 else NO_PROTOCOL
    return OLD_PROTOCOL


def _begin(m: Machine, env: AnyEnv, site: Site, *, is_reset: bool) -> Turn:
    note_driven(m, env, site)
    turn = Turn(site, env, is_reset)
    turn.doubts = trust.doubts_of(env, m.store.exposure)
    return turn


def note_driven(m: Machine, env: Value, site: Site) -> None:
    """The env's own methods have run, so its attributes are no longer as constructed."""
    singles = env.envs if isinstance(env, VecEnv) else [env] if isinstance(env, Env) else []
    for layer in (layer for single in singles for layer in single.layers):
        if layer.cls and "#driven" not in layer.slots and layer is not site.frame.receiver:
            classes.unsettle(m, layer)
            m.store.set(layer, "#driven", NONE)


def step(m: Machine, env: AnyEnv, method: Method, arguments: Arguments, site: Site) -> Value:
    action = arguments.first() or Unknown()
    _deliver(m, env, method, action, site)
    size = _protocol(m, env, method, site).step_values
    if size is None:
        episodes.forget(m, env)
        return Unknown("comes from a `step` whose returns are not all known", env.origin)
    after, on_done = episodes.standing(m, env), episodes.reacts_to_done(m, env, site)
    turn = _begin(m, env, site, is_reset=False)
    m.emit(Step(site, turn, m.freeze(arguments), after, on_done))
    episodes.record(m, turn)
    return StepResult(turn, size)


def _deliver(m: Machine, env: AnyEnv, method: Method, action: Value, site: Site) -> None:
    """Follow a prediction into the env, which may take it apart or choke on it."""
    note_action(m, action, site)
    worth_following = [
        each
        for each in options(action)
        if isinstance(each, Prediction) or (isinstance(each, Action) and each.is_scalar_array)
    ]
    if not (worth_following and isinstance(env, Env)):
        return
    function = method.function
    for layer in env.layers:
        if layer is not env:
            function = layer.cls.method("step") if layer.cls else None
        if function is not None:
            with m.aside():
                classes.unsettle(m, layer)
                functions.call(m, function, Arguments.of(site, action), m.site(site.node), layer)
            return
        if layer.is_a("ActionWrapper") or (layer.cls and layer.cls.opaque):
            return
        if layer.is_a(*KEYED_BY_ACTION):
            m.use(action, "key", site)


def note_action(m: Machine, action: Value, site: Site) -> None:
    m.use(action, "action", site)
    batch = m.content(action)
    if isinstance(batch, Items) and batch.form == "list":
        for item in batch.items:
            for option in options(item):
                if isinstance(option, Prediction):
                    m.use(option, "action", site)


def reset(m: Machine, env: AnyEnv, method: Method, arguments: Arguments, site: Site) -> Value:
    is_pair = _protocol(m, env, method, site).reset_pair
    if is_pair is False and isinstance(env, Env) and "return_info" in arguments.keywords:
        # From gym 0.22 to 0.25, the caller chooses.
        is_pair = boolean(arguments.get("return_info"))
    after, on_done = episodes.standing(m, env), episodes.reacts_to_done(m, env, site)
    turn = _begin(m, env, site, is_reset=True)
    pending = m.get(env.core, "#pending") is not None
    m.emit(Reset(site, turn, m.freeze(arguments), after, on_done, pending))
    if site.context.passes and site.context.controls[site.context.passes[-1].controls :]:
        m.note_cut()
    episodes.record(m, turn)
    own = method.function
    if isinstance(env, VecEnv):
        m.store.set(env.core, "#pending", None)
        if arguments.first() is not None and not resets_with_arguments(env):
            m.raises("TypeError")
    elif "seed" in arguments.keywords and not (own.takes("seed") if own else is_pair is not False):
        m.raises("TypeError")
    if is_pair is None:
        return Unknown("comes from a `reset` whose returns are not all known", env.origin)
    turn.gave_pair = is_pair
    turn.observation_space = spaces.of(m, env, "observation_space", site)
    return ResetPair(turn) if is_pair else Observation(turn, int(turn.batched))


def resets_with_arguments(vec: VecEnv) -> bool:
    """Whether a VecEnv's `reset` may take more than SB3's does."""
    own = vec.cls.method("reset") if vec.cls else None
    if own is not None:
        return own.takes_arguments
    return vec.custom or bool(vec.cls and vec.cls.opaque)


def render_mode(m: Machine, env: Env) -> Value | None:
    """The env's `render_mode`; None if that is not known."""
    if protocols.of_package(m, env.package) is not NEW_PROTOCOL:
        return None
    if assigned := next(filter(None, (m.get(each, "render_mode") for each in env.layers)), None):
        return assigned
    for layer in env.layers:
        if layer.cls is not None and (shared := layer.cls.find("render_mode")) is not None:
            return shared
        if layer.is_a("HumanRendering", "RenderCollection") or layer.vague:
            return layer.render_mode
        if layer.cls is not None and (layer.cls.is_dynamic or layer.cls.declares("render_mode")):
            return None
        if layer.render_mode is not None and not layer.core.cls:
            return layer.render_mode
    core = env.core
    is_given = any(not is_absent(layer.render_mode) for layer in env.layers)
    is_plain = core.symbol is not None and core.symbol.key == "gymnasium.Env"
    return NONE if core.cls and is_plain and not (is_given or core.presumed) else None


def note_render(m: Machine, env: Value, site: Site, recorder: Symbol | None = None) -> None:
    for single in env.envs if isinstance(env, VecEnv) else [env]:
        if isinstance(single, Env):
            m.emit(Render(site, single, render_mode(m, single), recorder))


def rejects_render_argument(env: Env) -> bool:
    """Whether the env's `render` is known to take nothing."""
    own = env.cls.method("render") if env.cls else None
    if own is not None:
        return not own.takes_arguments
    if (env.cls is not None and env.cls.opaque) or isinstance(env.symbol, InstalledEnv):
        return False
    if env.inner is not None and env.package == "gymnasium":
        return True
    if env.inner is not None:
        # Old gym's wrappers pass on whatever they are given.
        return rejects_render_argument(env.inner)
    return env.known_protocol == NEW_PROTOCOL and not (env.vague and env.package == "gym")
