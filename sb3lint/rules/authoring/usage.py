"""What the whole project does with one of its env or callback classes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.events import Draw
from sb3lint.analysis.events import (
    Call,
    Construct,
    Escape,
    Given,
    Handover,
    Learn,
    MethodCall,
    Reset,
    Seeding,
    Setup,
    Step,
    Vectorize,
)
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    NEW_PROTOCOL,
    Callback,
    Class,
    Env,
    Instance,
    Value,
    VecEnv,
    is_absent,
    options,
    string,
)
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts, doubt_if
from sb3lint.fixes import methods

_CALLING_BACK = ("on_training_start", "update_locals")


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
    users = list(_users(analysis, env.cls)) if is_old else [analysis]
    adapters = [outer for user in users for outer in _around(user, env.cls)]
    if any(not lacks_seed or _keeps_the_seed(outer, env.cls) for outer in adapters):
        return True
    if not has_own_count or any(_hands_on(user, env.cls) for user in users):
        return False
    steps = (call for user in users for call in user.events(MethodCall) if call.name == "step")
    own = (call.site for call in steps if _has(call.receiver, env.cls))
    return any({syntax.unpacked_into(site.document, site.node)} == sizes for site in own)


def is_driven_by_a_library(analysis: Analysis, cls: Class) -> bool:
    """Some file is seen to hand it to SB3, or to one of Gymnasium's wrappers."""
    return any(_hands_on(user, cls) for user in _users(analysis, cls))


def handover_doubts(analysis: Analysis, cls: Class) -> Doubts:
    """What it takes on trust that a library calls this env class's methods as they are written."""
    key = (handover_doubts, cls.node)
    if key not in analysis.notes:
        analysis.notes[key] = _handover_doubts(analysis, cls)
    found: Doubts = analysis.notes[key]
    return found


def _handover_doubts(analysis: Analysis, cls: Class) -> Doubts:
    is_handed_over = False
    for user in _users(analysis, cls):
        given = [e for e in user.events(Handover) if _has(e.env, cls)]
        if given and all(_only_carries_statistics(user, event.env) for event in given):
            continue
        is_handed_over |= bool(given)
        if any(Doubt.ESCAPED not in user.doubts_at(event) for event in given):
            return NO_DOUBTS
        if not given and (_hands_on(user, cls) or _registers(user, cls)):
            return NO_DOUBTS
    if is_handed_over:
        return frozenset({Doubt.ESCAPED})
    return doubt_if(has_training_code(analysis), Doubt.NOT_HANDED_OVER)


def _only_carries_statistics(user: Analysis, env: Env) -> bool:
    """It is there so that a VecNormalize can be loaded, whose `normalize_obs` is called by hand."""

    def holds(value: Value) -> bool:
        return any(isinstance(each, VecEnv) and env in each.envs for each in options(value))

    calls = {call.name for call in user.events(MethodCall) if holds(call.receiver)}
    takers = (each for each in user.events(Given) if each.symbol.name != "VecNormalize")
    others = chain(
        (each.value for each in takers),
        (each.value for each in user.events(Escape)),
        (each.env for each in (*user.events(Reset), *user.events(Step))),
    )
    return "normalize_obs" in calls and not any(map(holds, others))


def is_seeded_globally(analysis: Analysis, cls: Class, draws: Iterable[Draw]) -> bool:
    """Each file that gives it to SB3 seeds the generators it draws from, and none its `reset`."""
    modules = {draw.module for draw in draws}
    is_seeded = False
    for user in _users(analysis, cls) if None not in modules else ():
        resets = (each for each in user.events(Reset) if _has(each.env, cls))
        if any(not is_absent(each.arguments.get("seed")) for each in resets):
            return False
        takers = {each.symbol.name for each in user.events(Handover) if _has(each.env, cls)}
        if takers - {"check_env"}:
            if _runs_in_workers(user, cls) or not modules <= _seeded_modules(user):
                return False
            is_seeded = True
    return is_seeded


def _runs_in_workers(user: Analysis, cls: Class) -> bool:
    vecs = (each.vec for each in user.events(Vectorize) if not each.vec.is_a("DummyVecEnv"))
    return any(_has(env, cls) for vec in vecs for env in vec.envs)


def _seeded_modules(user: Analysis) -> set[str]:
    """SB3's `set_random_seed`, which a model's `seed=` calls, seeds both global generators."""
    if any(call.symbol.name == "set_random_seed" for call in user.events(Call)) or any(
        not is_absent(each.arguments.get("seed")) for each in user.events(Setup)
    ):
        return {"random", "numpy.random"}
    return {each.name.removesuffix(".seed") for each in user.events(Seeding)}


def _registers(user: Analysis, cls: Class) -> bool:
    return any(
        (isinstance(entry, Class) and entry.node is cls.node)
        or (string(entry) or "").endswith(f":{cls.name}")
        for entry in _entry_points(user)
    )


def has_training_code(analysis: Analysis) -> bool:
    others = analysis.project.documents_importing("stable_baselines3", "learn")
    return bool(analysis.events(Learn)) or any(
        "learn" in syntax.names(document, None).attributes for document in others
    )


def callback_doubts(analysis: Analysis, callback: Value | None) -> Doubts:
    """Whether the training loop that calls it is the library's."""
    cls = callback.cls if isinstance(callback, Callback) else None
    users = _users(analysis, cls) if cls else [analysis]
    is_replaced = False
    for user in users:
        for learn in user.events(Learn):
            given = (getattr(each, "cls", None) for each in (*learn.callbacks, *learn.nested))
            if cls is None or any(each and each.node is cls.node for each in given):
                own = learn.model.cls
                if own is None or not (own.opaque or own.find("collect_rollouts")):
                    return NO_DOUBTS
                is_replaced = True
    calls_back = any(
        word in syntax.names(document, None).attributes
        for word in _CALLING_BACK
        for document in (analysis.document, *analysis.project.documents_mentioning(word))
    )
    return doubt_if(is_replaced or calls_back, Doubt.STOCK_LIBRARY)


def _users(analysis: Analysis, cls: Class) -> Iterator[Analysis]:
    """This file, and the others that do anything with the class."""
    others = analysis.users_with(cls.origin.document, _classes_used, (cls.node, cls.name))
    return chain([analysis], (each for each in others if each is not analysis))


def _classes_used(user: Analysis) -> Iterator[object]:
    """Their nodes, or the name of one that is registered by a string."""
    made = [each.instance for each in user.events(Construct)]
    objects = chain(
        stacks(user),
        made,
        (held for each in made for held in each.slots.values()),
        (each.receiver for each in user.events(MethodCall)),
        (each.env for each in user.events(Reset)),
        (each for learn in user.events(Learn) for each in (*learn.callbacks, *learn.nested)),
    )
    for each in objects:
        for layer in each.layers if isinstance(each, Env) else [each]:
            if isinstance(layer, Instance) and layer.cls:
                yield from (base.node for base in layer.cls.mro)
    for entry in _entry_points(user):
        yield entry.node if isinstance(entry, Class) else (string(entry) or "").rpartition(":")[2]


def _entry_points(user: Analysis) -> Iterator[Value]:
    return (v for each in user.registrations for v in options(each.get("entry_point")))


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
