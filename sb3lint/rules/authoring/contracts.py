"""Which of the project's env and callback classes are held to the libraries' contracts."""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Construct, Escape, Handover, Hook, Learn, Load, MethodCall
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import NEW_PROTOCOL, OLD_PROTOCOL, Callback, Env, Observation, Protocol
from sb3lint.doubts import NO_DOUBTS, Doubts
from sb3lint.rules.authoring import usage


def own_methods(analysis: Analysis, name: str) -> Iterator[tuple[Construct, Env, Hook]]:
    for event in analysis.events(Construct):
        env = event.instance
        if (
            isinstance(env, Env)
            and not env.is_plain
            and _may_break(analysis, env)
            and name in env.hooks
        ):
            yield event, env, env.hooks[name]


def _may_break(analysis: Analysis, env: Env) -> bool:
    """Only Gymnasium has a contract for its envs, and SB3 1.x for those of old gym."""
    return env.package == "gymnasium" or (env.package == "gym" and reaches_sb3(analysis, env))


def reaches_sb3(analysis: Analysis, env: Env, *, adapted: bool = False) -> bool:
    """Whether SB3 drives it, with no class of the project in between to adapt it."""
    return any(
        not is_only_kept(analysis, event) and (not adapted or _adapts(event))
        for event in analysis.events(Handover)
        if env is next((layer for layer in event.env.layers if layer.hooks), None)
    )


def _adapts(handover: Handover) -> bool:
    is_old = handover.env.package == "gym" or any(each.is_shim for each in handover.env.layers)
    taker = handover.symbol
    return is_old and taker.package != "stable_baselines" and taker.name != "check_env"


def is_only_kept(analysis: Analysis, handover: Handover) -> bool:
    """`load` checks an env's spaces, and leaves it alone unless the model's env is driven later."""
    models = [load.model for load in analysis.at(handover.site.node, Load)]
    if not models:
        return False
    learns = any(learn.model in models for learn in analysis.events(Learn))
    uses = any(c.receiver in models and c.name == "get_env" for c in analysis.events(MethodCall))
    return not learns and not uses


def drops_info(hook: Hook) -> bool:
    """A `reset` that takes the inner pair apart, and returns the observation alone."""
    return any(isinstance(v, Observation) and v.turn.gave_pair for v in protocols.returned(hook))


def _wraps_an_adapter(env: Env) -> bool:
    """A wrapper of the project inside it has gone back to four values."""
    inner = env.inner
    return bool(inner and inner.cls and inner.inner and inner.known_protocol.step_values == 4)


def shim_protocol(analysis: Analysis, env: Env) -> Protocol | None:
    """What SB3 2 expects of an old-gym env that it adapts: the innermost `reset` decides."""
    if env.package != "gym" or analysis.versions.sb3.version < (2,):
        return None
    reset = env.core.cls.method("reset") if env.core.cls else None
    if reset is None or not reaches_sb3(analysis, env, adapted=True):
        return None
    return NEW_PROTOCOL if "seed" in syntax.keywords(reset.node) else OLD_PROTOCOL


def lacks_only_seed(analysis: Analysis, env: Env) -> bool:
    """An old-gym env has the new protocol, and its `reset` does not tell SB3 so."""
    return shim_protocol(analysis, env) == OLD_PROTOCOL and env.known_protocol == NEW_PROTOCOL


def owes_new_protocol(analysis: Analysis, env: Env, hook: Hook | None = None) -> bool:
    if shim_protocol(analysis, env) == NEW_PROTOCOL:
        return True
    if any(layer.holds_vec_env for layer in env.layers):
        return False
    if env.package != "gymnasium" or env.cls is None or analysis.versions.sb3.version < (2,):
        return False
    if reaches_sb3(analysis, env):
        return True

    if usage.is_deliberate(analysis, env) or _wraps_an_adapter(env):
        return False
    step = env.hooks.get("step")
    returns_four = step is not None and protocols.step_size(step) == 4
    if env.is_wrapper and step and returns_four and not syntax.unpacks_into(step.function.node, 4):
        return False
    if env.is_wrapper and hook is not None and drops_info(hook):
        return False
    hooks = [hook] if hook else env.hooks.values()
    return not any(
        syntax.returns_by_setting(each.function.node, env.cls.volatile) for each in hooks
    )


def is_attached(analysis: Analysis, callback: Callback) -> bool:
    """Whether it is given to `learn`, or to code that may do so."""
    learns = analysis.events(Learn)
    escapes = any(escape.value is callback for escape in analysis.events(Escape))
    return escapes or any(callback in (*learn.callbacks, *learn.nested) for learn in learns)


def title(env: Env) -> str:
    """For an env that owes the new protocol."""
    return "a gym env that takes `seed`" if env.package == "gym" else "a Gymnasium env"


def doubts(analysis: Analysis, env: Env) -> Doubts:
    """What it takes on trust that the env is held to the contract."""
    return usage.handover_doubts(analysis, env.cls) if env.cls else NO_DOUBTS
