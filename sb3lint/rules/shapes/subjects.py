"""Which of the project's envs are tried, and what a finding about one takes on trust."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Access, Construct, Event, Handover, MethodCall
from sb3lint.analysis.libraries import spaces
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials import branches
from sb3lint.analysis.trials.envs import EnvTrial, Outside, speaks_old_protocol, try_env
from sb3lint.analysis.values import (
    Class,
    Condition,
    Const,
    Entries,
    Env,
    Instance,
    Items,
    Mutable,
    Unknown,
    Value,
)
from sb3lint.doubts import Doubt, Doubts, doubt_if
from sb3lint.knowledge.envs import WRAPPER_SPACES
from sb3lint.rules.authoring import contracts, usage

MAX_TRIALS = 8
"""For one file."""


@dataclass
class Subject:
    analysis: Analysis
    env: Env
    trial: EnvTrial
    events: list[Event]
    """The handovers of envs that are set up alike; or the making of one, if the file has none."""
    was_driven: bool

    @property
    def event(self) -> Event:
        return self.events[0]

    @property
    def is_alone(self) -> bool:
        """The file does not hand it over."""
        return not isinstance(self.event, Handover)

    @property
    def checks(self) -> list[Handover]:
        return [e for e in self.events if isinstance(e, Handover) and _is_check(e)]

    @cached_property
    def doubts(self) -> Doubts:
        """That SB3 gets the env as it was tried."""
        if not self.is_alone or self.env.cls is None:
            # A pasted fragment brings its env along, so a script that imports one is none.
            own = (each.cls.origin.document for each in self.env.layers if each.cls)
            is_imported = self.analysis.document not in own
            is_guess = is_imported and Doubt.UNIMPORTED in self.analysis.doubts
            return doubt_if(is_guess, Doubt.NOT_HANDED_OVER)
        doubts = usage.handover_doubts(self.analysis, self.env.cls)
        return doubts or doubt_if(
            _is_only_a_part(self.analysis, self.env.cls), Doubt.NOT_HANDED_OVER
        )

    def doubts_under(self, conditions: Iterable[Condition]) -> Doubts:
        """For what goes wrong only on some paths."""
        is_idle = any(
            branches.tests_form(each) or branches.tests_setting(each, self.trial.settings)
            for each in conditions
        )
        return self.doubts | doubt_if(is_idle, Doubt.UNRELATED_TESTS)

    def home(self, *sites: Site | None) -> Site:
        """Of the places that have a part in a mistake, the first in the file of the env's class."""
        found = [each for each in sites if each is not None]
        owners = (each.frame.receiver for site in found for each in site.stack())
        cls = next((each.cls for each in owners if isinstance(each, Env) and each.cls), None)
        own = (each for each in found if cls and each.document is cls.origin.document)
        return next(own, found[0])


def subjects(analysis: Analysis) -> list[Subject]:
    if subjects not in analysis.notes:
        analysis.notes[subjects] = list(_subjects(analysis))
    found: list[Subject] = analysis.notes[subjects]
    return found


def _subjects(analysis: Analysis) -> Iterator[Subject]:
    alike: dict[object, tuple[Env, dict[Env, Outside], list[Event]]] = {}
    for handover in analysis.events(Handover):
        env = handover.env
        if handover.site.context.speculative or not any(each.cls for each in env.layers):
            continue
        if not contracts.is_only_kept(analysis, handover):
            outside = _outside(analysis, handover)
            key = (likeness(env), *(_outside_likeness(each) for each in outside.values()))
            alike.setdefault(key, (env, outside, []))[2].append(handover)
    handed = {each.cls for env, _, _ in alike.values() for each in env.layers}
    for made in analysis.events(Construct):
        own = made.instance
        is_here = own.cls is not None and own.cls.origin.document is analysis.document
        is_due = is_here and own.cls not in handed and not made.site.context.speculative
        if isinstance(own, Env) and is_due and own.symbol and not speaks_old_protocol(own):
            alike.setdefault(likeness(own), (own, {}, []))[2].append(made)
    for env, outside, events in list(alike.values())[:MAX_TRIALS]:
        events.sort(key=lambda event: len(analysis.doubts_at(event)))
        site, is_checked = events[0].site, any(map(_is_check, events))
        if trial := try_env(analysis.machine, env, site, outside, is_checked=is_checked):
            yield Subject(analysis, env, trial, events, _was_driven(analysis, env, events[0]))


def _is_check(event: Event) -> bool:
    return isinstance(event, Handover) and event.symbol.name == "check_env"


def likeness(value: Value) -> object:
    """Equal for two values that give an env the same shapes."""
    if isinstance(value, Env):
        if value.cls is None and WRAPPER_SPACES.get(value.class_name or "") == ("same", "same"):
            return likeness(value.inner) if value.inner else None
        given = value.given or value.arguments
        keywords = tuple(given.keywords) if given else ()
        # The wrapped env is an argument too. Counted twice, each layer would double the work.
        passed, layers = given.values() if given and not value.made else (), value.layers
        arguments = tuple(
            ("layer", layers.index(each)) if each in layers else likeness(each) for each in passed
        )
        name = value.cls or value.class_name
        return (name, keywords, arguments, value.inner and likeness(value.inner))
    if isinstance(value, Items):
        return (value.length, *map(likeness, value.items))
    if isinstance(value, Entries):
        return tuple((key, likeness(entry.value)) for key, entry in value.entries.items())
    return value.kind if isinstance(value, Const) else None if isinstance(value, Unknown) else value


def _outside_likeness(outside: Outside) -> object:
    return frozenset(outside.attributes), frozenset(outside.methods or ())


def _outside(analysis: Analysis, handover: Handover) -> dict[Env, Outside]:
    layers = handover.env.layers
    accesses = [
        each
        for each in analysis.before(handover, Access)
        if each.owner in layers and each.site.frame.receiver not in layers
    ]
    calls = [each for each in analysis.before(handover, MethodCall) if each.receiver in layers]
    return {
        layer: Outside(
            {each.name for each in accesses if _may_change(layer, each)},
            {
                method
                for call in calls
                if call.name not in ("reset", "step") and call.site.frame.receiver not in layers
                if (method := layer.cls.method(call.name))
            },
        )
        for layer in layers
        if layer.cls is not None
    }


def _may_change(layer: Env, access: Access) -> bool:
    held = layer.slots.get(access.name)
    is_open = isinstance(held, Mutable | Instance) and not isinstance(held, Env)
    return access.written is not None or (is_open and access.name not in spaces.NAMES)


def _was_driven(analysis: Analysis, env: Env, event: Event) -> bool:
    calls = analysis.before(event, MethodCall)
    return any(each.receiver in env.layers and each.name in ("reset", "step") for each in calls)


def _is_only_a_part(analysis: Analysis, cls: Class) -> bool:
    """SB3 is seen to get the class only as a base of others, or inside what may mend it."""
    users = [analysis, *analysis.users(cls.origin.document)]
    stacks = [each for user in users for each in usage.stacks(user)]
    handed = [each.env for user in users for each in user.events(Handover)]
    layers = [(env, layer) for env in handed or stacks for layer in env.layers if layer.cls]
    own = [(env, layer) for env, layer in layers if layer.cls and layer.cls.node is cls.node]
    if own:
        return not any(all(map(_keeps_data, env.layers[: env.layers.index(at)])) for env, at in own)
    heirs = (each for user in users for each in user.classes if each.node is not cls.node)
    return any(base.node is cls.node for heir in heirs for base in heir.mro)


def _keeps_data(wrapper: Env) -> bool:
    return wrapper.cls is None and WRAPPER_SPACES.get(wrapper.class_name or "") == ("same", "same")
