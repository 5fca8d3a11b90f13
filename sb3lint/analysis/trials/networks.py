"""A policy or an extractor in a trial: it is built as SB3 builds it, and given one batch."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.domain.sizes import Dim, some_length
from sb3lint.analysis.libraries import spaces, vec_envs, wrapped_spaces
from sb3lint.analysis.libraries.shapes.library import array_like
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, functions, recipes
from sb3lint.analysis.trials.bench import bench, refuel, thawed
from sb3lint.analysis.trials.modules import Clash, Modules
from sb3lint.analysis.values import (
    NONE,
    Arguments,
    Class,
    Condition,
    Entries,
    Entry,
    Function,
    Instance,
    Items,
    Method,
    Mutable,
    Space,
    Unknown,
    Value,
)

_ACTOR_CRITICS = ("ActorCriticPolicy", "MaskableActorCriticPolicy")
_PASSES = ("_predict", "evaluate_actions", "extract_features", "forward", "get_distribution")
_BUILDERS = ("_build", "make_features_extractor", "make_actor", "make_critic", "make_q_net")


class Output(NamedTuple):
    """What a `forward` gives, beside the width that the object declares for it."""

    function: Function
    returned: Site
    value: Value
    name: str
    declared: Value


class EarlyRead(NamedTuple):
    name: str
    site: Site


@dataclass
class NetworkTrial:
    space: Value
    batch: Value
    clashes: list[Clash] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    policy: Instance | None = None
    heads: Instance | None = None
    """The `mlp_extractor` that the policy's own method builds."""
    shares_features: bool | None = True
    head_attributes: frozenset[str] = frozenset()
    early_reads: list[EarlyRead] = field(default_factory=list)
    """Attributes that are read while SB3's constructor runs, and are not there yet."""
    writes: dict[str, Site] = field(default_factory=dict)


def has_own_passes(policy: Class | None) -> bool:
    return policy is not None and (policy.opaque or any(map(policy.find, _PASSES + _BUILDERS)))


def try_extractor(finished: Machine, cls: Class, site: Site) -> NetworkTrial:
    """With any space and any arguments."""
    space = Unknown("is a space that is not known")
    trial = NetworkTrial(space, _batch(space, site))
    with bench(
        finished, site, lambda m: Modules(m, trial.clashes), lambda m: _Policies(m, trial)
    ) as m:
        here = m.site(site.node)
        _extract(m, trial, cls, Arguments([Entry(space, here)], open=True), here, is_checked=True)
    return trial


def try_policy(
    finished: Machine, given: Arguments, space: Value, actions: Value, site: Site
) -> NetworkTrial:
    """`given` are an algorithm's arguments, frozen and by name."""
    space = wrapped_spaces.as_models_see(space)
    trial = NetworkTrial(space, _batch(space, site))
    with bench(
        finished, site, lambda m: Modules(m, trial.clashes), lambda m: _Policies(m, trial)
    ) as m:
        here, policy = m.site(site.node), given.get("policy")
        extra = vec_envs.keywords_in(m, thawed(given), "policy_kwargs")
        if isinstance(policy, Class):
            extra.positional = Arguments.of(here, _copy(space), actions, Unknown()).positional
            classes.instantiate(m, policy, extra, here)
        else:
            _features(m, trial, extra, here, is_checked=not isinstance(policy, Unknown))
    return trial


def _copy(space: Value) -> Value:
    """Reading a Dict's `spaces` makes it forget its keys."""
    if not isinstance(space, Space):
        return space
    return Space(
        space.facts, space.package, space.origin, space.children, space.layout, space.choices
    )


def _batch(space: Value, site: Site, rows: Dim | None = None) -> Value:
    """What SB3 gives to the extractor: floats, with each choice among `n` as `n` places."""
    rows = some_length() if rows is None else rows
    layout = Layout((rows,), some_length())
    if isinstance(space, Space) and space.children is not None:
        parts = {k: Entry(_batch(each, site, rows), site) for k, each in space.children.items()}
        return Mutable(Entries(parts))
    if isinstance(space, Space) and space.facts.kind in ("Box", "MultiBinary") and space.layout:
        layout = Layout((rows, *space.layout.dims), space.layout.rest)
    elif isinstance(space, Space) and space.facts.kind == "MultiDiscrete" and space.choices:
        layout = Layout((rows, space.choices))
    elif isinstance(space, Space) and space.facts.kind == "Discrete" and space.choices:
        # A buffer's batch has an axis of length 1 before it, and a step's has not.
        layout = Layout((rows,), space.choices, last=space.choices)
    return array_like(layout._replace(form="tensor"), None, "is a batch of observations")


def _features(
    m: Machine, trial: NetworkTrial, given: Arguments, site: Site, *, is_checked: bool
) -> tuple[Value, Value]:
    """The extractor's output, and its `features_dim`."""
    cls = given.get("features_extractor_class")
    if not isinstance(cls, Class):
        return Unknown(), Unknown("is the width of the features")
    extra = vec_envs.keywords_in(m, given, "features_extractor_kwargs")
    extra.positional = [Entry(_copy(trial.space), site)]
    return _extract(m, trial, cls, extra, site, is_checked=is_checked)


def _extract(
    m: Machine, trial: NetworkTrial, cls: Class, given: Arguments, site: Site, *, is_checked: bool
) -> tuple[Value, Value]:
    extractor, forward = classes.instantiate(m, cls, given, site), cls.method("forward")
    if not (m.alive and isinstance(extractor, Instance) and forward):
        return Unknown(), Unknown()
    width = m.attribute(extractor, "features_dim", site)
    refuel(m)
    result, frame = functions.run(m, forward, Arguments.of(site, trial.batch), site, extractor)
    if is_checked and frame is not None and len(frame.returns) == 1:
        trial.outputs.append(Output(forward, frame.returns[0][0], result, "features_dim", width))
    return result, width


class _Policies(Library):
    """The constructors of SB3's extractors and policies, which call the project's methods."""

    def __init__(self, m: Machine, trial: NetworkTrial) -> None:
        self._m, self._trial = m, trial
        self._is_building = False

    def _lacks(self, owner: Value, name: str) -> bool:
        policy = self._trial.policy
        if not (self._is_building and policy and owner is policy and policy.cls and policy.symbol):
            return False
        is_inherited = name in policy.symbol.attributes or name.startswith("__")
        is_there = name in policy.slots or policy.cls.find(name) or is_inherited
        return not (is_there or policy.cls.is_dynamic or policy.is_shared)

    def has_attribute(self, value: Value, name: str) -> bool | None:
        return False if self._lacks(value, name) else None

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        if self._lacks(owner, name):
            is_plain = not any(isinstance(each, Condition) for each in self._m.store.facts)
            if is_plain and not site.catches("AttributeError"):
                self._trial.early_reads.append(EarlyRead(name, site))
            return Unknown(f"`{name}` is not set yet", site)
        is_extractor = isinstance(owner, Instance) and owner.is_a("BaseFeaturesExtractor")
        if name == "features_dim" and is_extractor and isinstance(owner, Instance):
            is_own = owner.cls is not None and owner.cls.declares(name)
            return None if is_own else self._m.get(owner, "_features_dim")
        return None

    def on_write(self, owner: Instance, name: str, value: Value, site: Site) -> None:
        if owner is self._trial.policy:
            self._trial.writes.setdefault(name, site)

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        if not (isinstance(callee, Method) and callee.name == "__init__" and not callee.function):
            return None
        owner = callee.receiver
        if not (isinstance(owner, Instance) and owner.symbol and owner.cls):
            return None
        given = arguments.named(owner.symbol.parameters)
        if owner.symbol.name == "BaseFeaturesExtractor":
            self._m.store.set(owner, "_features_dim", given.get("features_dim") or Unknown())
            self._m.store.set(owner, "_observation_space", given.get("observation_space"))
            return NONE
        if owner.symbol.role == "policy" and self._trial.policy is None:
            self._trial.policy = owner
            self._build(owner, owner.cls, given, site)
            return NONE
        return None

    def _build(self, policy: Instance, cls: Class, given: Arguments, site: Site) -> None:
        m, trial = self._m, self._trial
        own = cls.method("_build_mlp_extractor") if policy.is_a(*_ACTOR_CRITICS) else None
        is_stock = not has_own_passes(cls)
        features: Value = Unknown()
        width: Value = Unknown()
        if is_stock and given.get("observation_space") is not None:
            if isinstance(given.get("observation_space"), Space) and not _is_same(given, trial):
                return
            features, width = _features(m, trial, given, site, is_checked=own is None)
        if own is None or cls.find("_build") or cls.opaque:
            return
        trial.shares_features = given.truth("share_features_extractor", True)
        for name in spaces.NAMES:
            m.store.set(policy, name, given.get(name))
        is_flat = given.lacks("features_extractor_class") and policy.symbol is not None
        if is_flat and policy.symbol and policy.symbol.name in _ACTOR_CRITICS:
            size = wrapped_spaces.flat_size(trial.space)
            width = recipes.as_value(size)
            features = array_like(Layout((some_length(), size), form="tensor"), None)
        m.store.set(policy, "features_dim", width)
        self._is_building = True
        functions.call(m, own, Arguments(), site, policy)
        self._is_building = False
        heads = m.get(policy, "mlp_extractor")
        if m.alive and isinstance(heads, Instance) and heads.cls and not heads.is_shared:
            trial.heads, trial.head_attributes = heads, frozenset(heads.slots)
            if is_stock and not policy.is_a("RecurrentActorCriticPolicy"):
                self._run_heads(heads, heads.cls, features, site)

    def _run_heads(self, heads: Instance, cls: Class, features: Value, site: Site) -> None:
        m = self._m
        for method, names in (("forward", ("pi", "vf")), ("forward_critic", ("vf",))):
            if (function := cls.method(method)) is None:
                continue
            result, frame = functions.run(m, function, Arguments.of(site, features), site, heads)
            parts = result.items if isinstance(result, Items) and result.exact else (result,)
            if frame is not None and len(frame.returns) == 1 and len(parts) == len(names):
                for part, name in zip(parts, names, strict=True):
                    declared = m.get(heads, f"latent_dim_{name}") or Unknown()
                    output = Output(
                        function, frame.returns[0][0], part, f"latent_dim_{name}", declared
                    )
                    self._trial.outputs.append(output)


def _is_same(given: Arguments, trial: NetworkTrial) -> bool:
    """The policy passes on the space that it was given."""
    passed = given.get("observation_space")
    return isinstance(passed, Space) and passed.origin is trial.space.origin
