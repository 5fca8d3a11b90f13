"""Gym, Gymnasium, SB3 and their kin, which hand their objects to each other, as one library."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Evaluate, Event, Step
from sb3lint.analysis.libraries import (
    callbacks,
    constructors,
    episodes,
    flags,
    fragments,
    giving,
    goals,
    introspection,
    makers,
    members,
    models,
    names,
    presumed,
    results,
    spaces,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    NONE,
    Arguments,
    Batch,
    Class,
    Condition,
    Const,
    Env,
    External,
    Flags,
    Function,
    Guards,
    Info,
    Instance,
    Locals,
    Menu,
    Method,
    Model,
    Mutable,
    NoEnv,
    Partial,
    Policy,
    Space,
    Text,
    Unknown,
    Value,
    VecEnv,
    instance_type,
    is_none,
    on_platform,
    options,
    string,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.algorithms import ALGORITHMS
from sb3lint.knowledge.schema import Symbol

_REGISTRIES = ("gym.envs.registry", "gymnasium.envs.registry", "gymnasium.registry")


class Reinforcement(Library):
    packages = symbols.LIBRARIES
    fixed_attributes = frozenset(spaces.NAMES)

    def __init__(self, m: Machine) -> None:
        self._m = m

    def external(self, name: str, site: Site, origin: Site) -> Value | None:
        return names.external(self._m, name, site, origin)

    def starred(self, module: External, name: str) -> Value | None:
        return names.starred(module, name)

    def unbound(self, name: str, site: Site) -> Value | None:
        return fragments.library_name(self._m, name, site)

    def outer_variable(self, value: Value, site: Site) -> Value | None:
        if not isinstance(value, Model):
            return None
        node = list(site.stack())[-1].node
        # Notebooks keep dead functions for the algorithms that they have commented out.
        is_dead = isinstance(node, cst.FunctionDef) and not syntax.is_named(
            self._m.main.source, node.name.value
        )
        return presumed.model(value.origin) if is_dead else None

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        if isinstance(owner, Unknown):
            # An env that is not known says there what kind it is.
            return on_platform(site) if name == "metadata" else None
        if isinstance(owner, Instance):
            return members.read(self._m, owner, name, site) if owner.tracked else None
        if isinstance(owner, (External, Class, Function, Partial)):
            members.note_factory_use(self._m, owner, name, site)
        elif owner.tracked or isinstance(owner, Space | Locals | NoEnv):
            return results.attribute(self._m, owner, name, site)
        return None

    def item(self, owner: Value, key: Value, site: Site) -> Value | None:
        return results.item(self._m, owner, key, site)

    def element(self, value: Value, site: Site) -> Value | None:
        return results.row(self._m, value, site)

    def unpack(self, value: Value, count: int, starred: bool, site: Site) -> Sequence[Value] | None:
        return results.unpack(self._m, value, count, starred, site)

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        m = self._m
        if (declared := makers.declared_factory(m, callee, site)) is not None:
            return declared
        if isinstance(callee, Method):
            return self._call_method(callee, arguments, site)
        if isinstance(callee, External):
            if callee.name == "builtins.getattr" and (menu := self._any_algorithm(arguments)):
                return menu
            if callee.name.endswith(".register_policy"):
                m.patched.add("policy_aliases")
            return (
                makers.third_party(m, callee, arguments, site)
                or constructors.call(m, callee, arguments, site)
                or (on_platform(site) if callee.name.startswith(_REGISTRIES) else None)
            )
        if isinstance(callee, Unknown) and isinstance(name := callee.member, str):
            if name == "predict" and isinstance(callee.whole, Policy):
                return models.method(m, callee.whole.model, name, arguments, site)
            if name in ("reset", "step"):
                giving.note_unknown_env(m, callee.whole, site)
            elif name == "predict":
                fragments.note_unset_observation(m, arguments, site)
            results.note_unknown_receiver(m, name, arguments, site)
        return None

    def _any_algorithm(self, arguments: Arguments) -> Value | None:
        """`getattr(stable_baselines3, name)`, for a name that is not known."""
        package, name = arguments.at(0), arguments.at(1)
        if not (isinstance(package, External) and isinstance(name, Unknown)) or arguments.at(2):
            return None
        keys = (key for key in ALGORITHMS if key.rpartition(".")[0] == package.name)
        return self.common_class([External(key, symbols.by_key(key)) for key in keys])

    def _call_method(self, method: Method, arguments: Arguments, site: Site) -> Value | None:
        m, receiver = self._m, method.receiver
        if isinstance(receiver, Instance) and receiver.tracked:
            return members.call(m, receiver, method, arguments, site)
        if method.function is not None or isinstance(receiver, Mutable | Const | Text):
            return None
        if isinstance(receiver, Instance) and receiver.symbol and method.name == "__init__":
            constructors.initialise(m, receiver, receiver.symbol, arguments, site)
            return NONE
        if isinstance(receiver, External | Class):
            return constructors.call_on_class(m, receiver, method.name, arguments, site)
        return results.call(m, receiver, method.name, arguments, site)

    def unary(self, operator: str, value: Value, site: Site) -> Value | None:
        if isinstance(value, Flags) and operator == "BitInvert":
            return flags.inverted(value)
        return value if isinstance(value, Batch) else None

    def binary(self, operator: str, left: Value, right: Value, site: Site) -> Value | None:
        if not (left.tracked or right.tracked):
            return None
        return goals.combined(left, right) or flags.binary(operator, left, right)

    def compare(self, operator: str, left: Value, right: Value, site: Site) -> Value | None:
        if operator != "Is" and (batch := goals.combined(left, right)):
            return batch
        if operator == "In":
            is_library = isinstance(right, External) and right.name.startswith("gym")
            if isinstance(right, Locals) or is_library:
                # Whether a key is there depends on the library's version, and on the moment.
                return on_platform()
            if isinstance(right, Info) and string(left) is not None:
                self._m.use(right, "mapping", site, left)
        return flags.compare(operator, left, right)

    def as_number(self, value: Value, site: Site) -> Value | None:
        return results.as_number(self._m, value, site)

    def reduced(self, items: Sequence[Value]) -> Value | None:
        return flags.reduced(items)

    def length(self, value: Value, site: Site) -> Value | None:
        return introspection.length(value, site)

    def is_instance(self, value: Value, cls: External) -> bool | None:
        return introspection.is_instance(value, cls)

    def is_foreign_to(self, value: Value, cls: External) -> bool | None:
        return introspection.is_foreign_to(value, cls)

    def has_attribute(self, value: Value, name: str) -> bool | None:
        return introspection.has_attribute(self._m, value, name)

    def is_callable(self, value: Value) -> bool | None:
        return False if isinstance(value, Env | VecEnv) else None

    def differs_by_version(self, value: Value) -> bool | None:
        is_own = isinstance(value, External) and value.name.partition(".")[0] in self.packages
        return is_own or isinstance(value, Policy) or None

    def defies_annotations(self, value: Value) -> bool | None:
        return (value.tracked and any(isinstance(v, VecEnv) for v in options(value))) or None

    def instance_type(self, cls: Class) -> type[Instance] | None:
        return instance_type(cls.symbol, cls)

    def annotated(self, symbol: Symbol, site: Site) -> Instance | None:
        return presumed.instance_of(self._m, symbol, site)

    def common_class(self, classes: Sequence[Value]) -> Value | None:
        """A table of algorithms is a menu: nothing says that each is meant for every env."""
        kinds = [instance_type(getattr(each, "symbol", None)) for each in classes]
        if len(kinds) < 2 or any(kind is not Model for kind in kinds):
            return None
        return Menu(classes, symbols.by_key("stable_baselines3.BaseAlgorithm"))

    def common_instance(self, instances: Sequence[Value], site: Site) -> Value | None:
        return presumed.model(site) if all(isinstance(v, Model) for v in instances) else None

    def on_create(self, instance: Instance) -> None:
        constructors.prepare(self._m, instance)

    def on_complete(self, instance: Instance) -> None:
        presumed.complete(self._m, instance)

    def on_read(self, value: Value, site: Site) -> None:
        episodes.note_read(self._m, value, site)

    def on_store(self, value: Value, site: Site) -> None:
        episodes.note_stored(value, site)

    def on_write(self, owner: Instance, name: str, value: Value, site: Site) -> None:
        if owner.tracked or value.tracked:
            members.write(self._m, owner, name, value, site)

    def on_store_item(self, owner: Value, key: Value, value: Value, site: Site) -> None:
        results.store_item(self._m, owner, key, site)

    def on_event(self, event: Event) -> None:
        if isinstance(event, (Step, Evaluate)):
            callbacks.note_interruption(self._m, event)

    def on_assume(self, guards: Guards) -> None:
        episodes.write_down(self._m, guards)

    def on_test(self, conditions: Sequence[Condition], site: Site) -> None:
        episodes.notice(self._m, conditions, site)

    def on_escape(self, instance: Instance, site: Site) -> None:
        m = self._m
        unseen = Unknown("was handed to code that the analysis does not follow", site)
        if isinstance(instance, Env | VecEnv):
            episodes.forget(m, instance)
        for layer in instance.layers if isinstance(instance, VecEnv) else ():
            for key in (
                ("training", "norm_obs", "#statistics") if layer.is_a("VecNormalize") else ()
            ):
                m.store.set(layer, key, unseen)
        if isinstance(instance, Model):
            m.store.set(instance, "#learned", unseen)
            if is_none(instance.slots.get("env")):
                m.store.set(instance, "env", unseen)
