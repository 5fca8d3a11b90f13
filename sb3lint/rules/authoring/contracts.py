"""Which of the project's env and callback classes are held to the libraries' contracts."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Call, Construct, Escape, Handover, Hook, Learn, Load, MethodCall
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import NEW_PROTOCOL, Callback, Env, Observation, Value, options


def own_methods(analysis: Analysis, name: str) -> Iterator[tuple[Construct, Env, Hook]]:
    for event in analysis.events(Construct):
        env = event.instance
        if isinstance(env, Env) and not env.is_plain and name in env.hooks:
            yield event, env, env.hooks[name]


def stacks(analysis: Analysis) -> list[Env]:
    """Every env that the library has wrapped, made or been given."""
    made = [each for call in analysis.events(Call) for each in options(call.result)]
    handed = [event.env for event in analysis.events(Handover)]
    return [*handed, *(each for each in made if isinstance(each, Env))]


def reaches_sb3(analysis: Analysis, env: Env) -> bool:
    """Whether SB3 drives it, with no class of the project in between to adapt it."""
    return any(
        env is next((layer for layer in event.env.layers if layer.hooks), None)
        for event in analysis.events(Handover)
        if not _is_only_kept(analysis, event)
    )


def _is_only_kept(analysis: Analysis, handover: Handover) -> bool:
    """`load` checks an env's spaces, and leaves it alone unless the model's env is driven later."""
    models = [load.model for load in analysis.at(handover.site.node, Load)]
    learns = any(learn.model in models for learn in analysis.events(Learn))
    uses = any(c.receiver in models and c.name == "get_env" for c in analysis.events(MethodCall))
    return bool(models) and not learns and not uses


def drops_info(hook: Hook) -> bool:
    """A `reset` that takes the inner pair apart, and returns the observation alone."""
    return any(isinstance(v, Observation) and v.turn.gave_pair for v in protocols.returned(hook))


def _is_adapted(analysis: Analysis, env: Env) -> bool:
    """Whether a subclass or a wrapper turns this class's old protocol into the new one."""
    if env.known_protocol == NEW_PROTOCOL:
        return False
    built = (event.instance for event in analysis.events(Construct))
    return any(
        other.known_protocol == NEW_PROTOCOL and layer.cls is not None and env.cls in layer.cls.mro
        for other in built
        if isinstance(other, Env)
        for layer in other.layers
    )


def _has_its_own_protocol(analysis: Analysis, env: Env) -> bool:
    """Only the project's own loops drive the class, and they take what its `step` gives."""
    returned = protocols.returned(env.hooks.get("step"))
    sizes = {protocols.size_of(value) for value in returned}
    if env.cls is None or env.is_wrapper or len(sizes) != 1 or sizes & {5, None}:
        return False
    own, others = env.cls.node, analysis.elsewhere(env.cls.name)

    def has_it(value: Value) -> bool:
        layers = value.layers if isinstance(value, Env) else []
        return any(each.node is own for layer in layers if layer.cls for each in layer.cls.mro)

    users = [analysis, *(others or ())]
    handed = [event.env for user in users for event in user.events(Handover)]
    wrapped = [stack for user in users for stack in stacks(user) if stack.cls is None]
    if others is None or any(map(has_it, (*handed, *wrapped))):
        return False
    steps = [c for user in users for c in user.events(MethodCall) if c.name == "step"]
    return any(has_it(c.receiver) and {_targets(c.site)} == sizes for c in steps)


def _targets(call: Site) -> int | None:
    """How many names the result is unpacked into."""
    statement = call.document.parent(call.node)
    if not isinstance(statement, cst.Assign):
        return None
    return syntax.tuple_size(statement.targets[0].target)


def owes_new_protocol(analysis: Analysis, env: Env, hook: Hook | None = None) -> bool:
    if env.package != "gymnasium" or env.cls is None or analysis.versions.sb3.version < (2,):
        return False
    if reaches_sb3(analysis, env):
        return True
    if _is_adapted(analysis, env) or _has_its_own_protocol(analysis, env):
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
