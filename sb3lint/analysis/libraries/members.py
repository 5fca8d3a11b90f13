"""The attributes and methods of envs, models and callbacks, and how wrappers pass them on."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Access, MethodCall
from sb3lint.analysis.libraries import (
    constructors,
    driving,
    episodes,
    giving,
    lookups,
    models,
    normalizing,
    presumed,
    spaces,
    stepping,
    vec_envs,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, functions
from sb3lint.analysis.values import (
    NO_PROTOCOL,
    NONE,
    Arguments,
    Callback,
    Const,
    Count,
    Env,
    Function,
    Generator,
    Instance,
    Method,
    Model,
    Policy,
    Unknown,
    Value,
    VecEnv,
    VectorEnv,
    Workers,
)

_ENV_METHODS = frozenset(
    {"close", "get_wrapper_attr", "render", "reset", "seed", "set_wrapper_attr", "step"}
)
_VEC_METHODS = _ENV_METHODS | {
    *("env_method", "get_attr", "get_images", "save", "set_attr", "set_options", "set_venv"),
    *("normalize_obs", "step_async", "step_wait"),
}
_MODEL_METHODS = frozenset(
    {
        *("_setup_learn", "_setup_lr_schedule", "_setup_model", "collect_rollouts", "get_env"),
        *("get_vec_normalize_env", "learn", "load", "predict", "save", "set_env", "set_logger"),
        *("load_replay_buffer", "save_replay_buffer", "set_parameters", "set_random_seed", "train"),
    }
)
_COUNTERS = ("n_calls", "num_timesteps")
_STATISTICS = ("obs_rms", "ret_rms")
_ENV_API = frozenset({"action_space", "close", "observation_space", "render", "reset", "step"})


def read(m: Machine, owner: Instance, name: str, site: Site) -> Value:
    is_own = owner is site.frame.receiver and name not in spaces.NAMES and _is_own(owner, name)
    if is_own:
        return _own_member(m, owner, name, site)
    found, holder = lookups.look_up(m, owner, name)
    m.emit(Access(site, owner, name, found, None if holder is owner else holder))
    if found is False:
        m.raises("AttributeError")
    if isinstance(owner, Env) and owner.core.runner and site.frame.receiver not in owner.layers:
        episodes.note_state_read(m, owner.core.runner, owner, name, site)
    if name in _STATISTICS and holder is not None and _is_written_into(site):
        m.store.set(holder, "#statistics", Unknown("is copied by hand"))
    if name in spaces.NAMES and not isinstance(owner, VectorEnv):
        env = driving.env_of(m, owner) if isinstance(owner, Model) else owner
        return transform(spaces.of(m, env, name, site), lambda each: spaces.read_as(each, name))
    if (own := classes.member(m, owner, name, site)) is not None:
        episodes.note_read(m, own, site)
        return own
    if (known := _library_member(m, owner, name, site)) is not None:
        return known
    if holder is not None and holder is not owner:
        return _own_member(m, holder, name, site)
    return _own_member(m, owner, name, site)


def _is_written_into(site: Site) -> bool:
    """Such as `env.obs_rms.mean = ...`."""
    return syntax.enclosing(site.document, site.node, cst.AssignTarget) is not None


def _is_own(owner: Instance, name: str) -> bool:
    return name in owner.slots or (owner.cls is not None and owner.cls.find(name) is not None)


def _own_member(m: Machine, owner: Instance, name: str, site: Site) -> Value:
    if name in _COUNTERS and isinstance(owner, Callback | Model):
        m.memo.setdefault((owner, name), Count(0))
    found = classes.attribute(m, owner, name, site)
    if name == "num_envs" and isinstance(found, Unknown) and found is m.memo.get((owner, name)):
        found.about, found.tells_kind = frozenset({owner}), True
    return found


def _library_member(m: Machine, owner: Instance, name: str, site: Site) -> Value | None:
    if owner.cls is not None and owner.cls.opaque and name in _ENV_API:
        return None
    if name == "logger" and isinstance(owner, Model | Callback):
        return presumed.logger(owner, site)
    if isinstance(owner, Env):
        return _env_member(m, owner, name, site)
    if isinstance(owner, VecEnv):
        return _vec_member(owner, name, site)
    if isinstance(owner, Model):
        if name == "n_envs" and isinstance(env := driving.env_of(m, owner), VecEnv) and env.size:
            return Const(env.size, site)
        if name == "policy" and not owner.is_sb2:
            return Policy(owner)
        return Method(owner, name) if name in _MODEL_METHODS else None
    if isinstance(owner, Callback):
        if name == "model":
            return presumed.model(site)
        return presumed.vec_env(site) if name == "training_env" else None
    return Method(owner, name) if name in ("reset", "step") else None


def _env_member(m: Machine, env: Env, name: str, site: Site) -> Value | None:
    if name == "unwrapped":
        if shim := next((layer for layer in env.layers if layer.is_shim), None):
            return shim
        if not env.core.vague:
            env.core.fetched |= env.fetched
            return env.core
        return env.core if env.core is not env else presumed.env(m, env.package, site)
    if name == "env" and env.inner is not None:
        return Unknown("is one of the wrappers that `make` adds", site) if env.made else env.inner
    if name == "np_random":
        return Generator()
    if name == "render_mode":
        return stepping.render_mode(m, env)
    if name not in _ENV_METHODS:
        return None
    inner = (layer for layer in env.layers[1:] if layer.cls and layer.cls.method(name))
    own = next(inner, None) if name == "seed" else None
    return Method(own, name, own.cls.method(name)) if own and own.cls else Method(env, name)


def _vec_member(vec: VecEnv, name: str, site: Site) -> Value | None:
    if name == "envs" and not any(layer.cls and layer.cls.declares(name) for layer in vec.layers):
        return Workers(vec)
    if name == "venv":
        return vec.inner
    if name == "unwrapped":
        return vec.core
    if name == "num_envs" and vec.size is not None:
        return Const(vec.size, site)
    if name == "load" and (layer := vec.layer("VecNormalize")):
        return Method(layer, name)
    return Method(vec, name) if name in _VEC_METHODS else None


def write(m: Machine, owner: Instance, name: str, value: Value, site: Site) -> None:
    if owner.tracked and not (isinstance(owner, Env) and owner is site.frame.receiver):
        lookups.note_write(m, owner, name, value, site)
    episodes.note_stored(value, site)
    if name in (*_STATISTICS, "training"):
        normalizing.note_managed(owner, site)
    if isinstance(owner, Env) and owner.core.runner and site.frame.receiver not in owner.layers:
        m.store.set(owner.core.runner.core, "#pending", NONE)
    if isinstance(owner, VecEnv) and name in _STATISTICS:
        m.store.set(owner, "#statistics", Unknown("is copied by hand"))
    is_setting = owner is not site.frame.receiver and not value.tracked
    if isinstance(owner, Env) and is_setting and _bears_on_episodes(owner, name):
        owner.core.limits_changed = True
        episodes.forget(m, owner)
    if isinstance(owner, Env) and name in ("step", "reset"):
        owner.protocol = NO_PROTOCOL


def _bears_on_episodes(env: Env, name: str) -> bool:
    step = env.cls.method("step") if env.cls else None
    read = syntax.names(step.origin.document, step.node).attributes if step else ()
    return name == "_max_episode_steps" or name in read


def _sets_state(method: Function) -> bool:
    return method.name != "render" and bool(
        syntax.names(method.origin.document, method.node).written
    )


def note_factory_use(m: Machine, owner: Value, name: str, site: Site) -> None:
    """An env's attribute is asked of a function or a class."""
    if name in _ENV_API and giving.makes_env(m, owner, site):
        m.emit(Access(site, owner, name, None))


def call(m: Machine, receiver: Instance, method: Method, arguments: Arguments, site: Site) -> Value:
    name, function = method.name, method.function
    if name == "__init__" and function is None:
        # `gym.Env.__init__(self)` may be called on a class that does not derive from it.
        if receiver.symbol is not None:
            constructors.initialise(m, receiver, receiver.symbol, arguments, site)
        return NONE
    is_helper = function is not None and receiver is site.frame.receiver and name != "render"
    if not method.inherited and not is_helper:
        m.emit(MethodCall(site, receiver, name, m.freeze(arguments), function))
    if isinstance(receiver, Env | VecEnv | VectorEnv) and name in ("step", "reset"):
        advance = stepping.step if name == "step" else stepping.reset
        return advance(m, receiver, method, arguments, site)
    if function is not None:
        if isinstance(receiver, Env) and not is_helper and _sets_state(function):
            # It may well start an episode in its own way.
            episodes.forget(m, receiver)
        return functions.call(m, function, arguments, site, receiver)
    if isinstance(receiver, Model):
        return models.method(m, receiver, name, arguments, site)
    if isinstance(receiver, VecEnv) and name == "load" and receiver.symbol is not None:
        return constructors.load_statistics(m, receiver.symbol, arguments, site)
    if isinstance(receiver, VecEnv):
        return vec_envs.method(m, receiver, name, arguments, site)
    if isinstance(receiver, Env) and name == "render":
        if arguments.first() is not None and stepping.rejects_render_argument(receiver):
            m.raises("TypeError")
        stepping.note_render(m, receiver, site)
    return Unknown(f"comes from the library's `{name}`", site)
