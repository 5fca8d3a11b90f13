"""What the whole project does with an env class that keeps another protocol than Gymnasium's."""

from __future__ import annotations

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Call, Construct, Handover, MethodCall
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import NEW_PROTOCOL, Class, Env, Value, options
from sb3lint.fixes import methods


def stacks(analysis: Analysis) -> list[Env]:
    """Every env that the library has wrapped, made or been given."""
    made = [each for call in analysis.events(Call) for each in options(call.result)]
    handed = [event.env for event in analysis.events(Handover)]
    return [*handed, *(each for each in made if isinstance(each, Env))]


def is_deliberate(analysis: Analysis, env: Env) -> bool:
    """Whether the project adapts the class, or drives it as it is with loops of its own."""
    sizes = {protocols.size_of(value) for value in protocols.returned(env.hooks.get("step"))}
    has_own_count = len(sizes) == 1 and sizes.isdisjoint({5, None})
    reset = env.cls.method("reset") if env.cls else None
    lacks_seed = reset is not None and not reset.takes("seed")
    if env.cls is None or (env.known_protocol == NEW_PROTOCOL and not lacks_seed):
        return False
    is_old = has_own_count or lacks_seed or env.known_protocol.reset_pair is False
    others = _importers(analysis, env.cls) if is_old else None
    users = [analysis, *(others or ())]
    adapters = [outer for user in users for outer in _around(user, env.cls)]
    if any(not lacks_seed or _keeps_the_seed(outer, env.cls) for outer in adapters):
        return True
    if others is None or not has_own_count or any(_hands_on(user, env.cls) for user in users):
        return False
    steps = (call for user in users for call in user.events(MethodCall) if call.name == "step")
    own = (call.site for call in steps if _has(call.receiver, env.cls))
    return any({syntax.unpacked_into(site.document, site.node)} == sizes for site in own)


def is_driven_by_a_library(analysis: Analysis, cls: Class) -> bool:
    """Some file is seen to hand it to SB3, or to one of Gymnasium's wrappers."""
    return _hands_on(analysis, cls) or any(
        _hands_on(user, cls) for user in _importers(analysis, cls) or ()
    )


def _importers(analysis: Analysis, cls: Class) -> list[Analysis] | None:
    """Scripts often hold copies of one class, so its name alone may be too common."""
    found = analysis.elsewhere(cls.name)
    return analysis.elsewhere(cls.name, cls.origin.document.path.stem) if found is None else found


def _has(value: Value, cls: Class) -> bool:
    layers = value.layers if isinstance(value, Env) else []
    return any(each.node is cls.node for layer in layers if layer.cls for each in layer.cls.mro)


def _around(user: Analysis, cls: Class) -> list[Env]:
    """The subclasses, wrappers and holders of it that keep the new protocol."""
    return [
        outer
        for event in user.events(Construct)
        if isinstance(outer := event.instance, Env) and outer.known_protocol == NEW_PROTOCOL
        if any(_has(inside, cls) for inside in (outer, *outer.slots.values()))
    ]


def _keeps_the_seed(outer: Env, cls: Class) -> bool:
    """Its own `reset` calls the next one without keywords."""
    reset = outer.cls.method("reset") if outer.cls else None
    if reset is None or (reset.owner is not None and reset.owner.node is cls.node):
        return False
    calls = methods.calls_of(reset.node, "reset")
    return any(not any(arg.keyword or arg.star for arg in call.args) for call in calls)


def _hands_on(user: Analysis, cls: Class) -> bool:
    handed = [event.env for event in user.events(Handover)]
    wrapped = [stack for stack in stacks(user) if stack.cls is None]
    return any(_has(each, cls) for each in (*handed, *wrapped))
