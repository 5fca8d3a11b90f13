"""The project's env classes, and what each `step`, `reset` or `render` is called on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Construct, Hook, Load, Setup
from sb3lint.analysis.libraries import presumed, protocols
from sb3lint.analysis.values import (
    OLD_PROTOCOL,
    Class,
    Entries,
    Env,
    External,
    Function,
    Info,
    Instance,
    Items,
    Super,
    Unknown,
    Value,
    VecEnv,
    VectorEnv,
)
from sb3lint.migrate.era import Era
from sb3lint.migrate.survey import Survey, method_name
from sb3lint.migrate.time_limit import TimeLimitKey
from sb3lint.sources.document import Document


class Receiver(Enum):
    SINGLE = auto()
    """An env that will follow Gymnasium's protocol."""
    BATCHED = auto()
    VECTOR = auto()
    """Gym's own vector env, whose protocol changed too."""
    FOREIGN = auto()
    """A third party's env, whose protocol does not change with the project."""
    MIXED = auto()
    UNKNOWN = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Member:
    """A method, and an env class that has it."""

    cls: Class
    function: Function
    node: cst.FunctionDef

    @property
    def document(self) -> Document:
        return self.function.origin.document


def is_wrapper(cls: Class) -> bool:
    return cls.symbol is not None and cls.symbol.role == "wrapper"


class Envs:
    def __init__(self, survey: Survey, era: Era) -> None:
        self.survey = survey
        self.era = era
        self.time_limit_key = TimeLimitKey(survey)
        made: list[Setup | Load] = [*survey.events(Setup), *survey.events(Load)]
        self._sb2_models = {each.site.node for each in made if each.model.is_sb2}
        self._returned: dict[cst.CSTNode, list[Value]] = {}
        instances: list[Instance | None] = [each.instance for each in survey.events(Construct)]
        for hook in survey.events(Hook):
            instances.append(hook.instance)
            self._returned.setdefault(hook.function.node, []).extend(protocols.returned(hook))
        found = (each.cls for each in instances if isinstance(each, Env) and each.cls)
        self.classes = list({cls.node: cls for cls in found if _is_ours(cls)}.values())
        self.steps = {m.node: m for m in self.members("step") if self._is_old_step(m)}
        self.resets: dict[cst.CSTNode, Member] = {
            m.node: m for m in self.members("reset") if self._is_old_reset(m)
        }

    def members(self, name: str) -> Iterator[Member]:
        """Each definition of a method, those of mixins and base classes included."""
        seen = set()
        for cls in sorted(self.classes, key=lambda each: len(each.mro)):
            for owner in cls.mro:
                function = owner.scope.slots.get(name)
                if isinstance(function, Function) and function.node not in seen:
                    seen.add(function.node)
                    if isinstance(function.node, cst.FunctionDef):
                        yield Member(cls, function, function.node)

    def is_old(self, cls: Class) -> bool:
        """Whether the class follows the protocol of gym before 0.26."""
        for owner in cls.mro:
            step = owner.scope.slots.get("step")
            if isinstance(step, Function) and (sizes := self._sizes(step)):
                return 5 not in sizes
        return not is_gymnasium(cls) and self.era.is_old(cls.origin.document)

    def _sizes(self, step: Function) -> set[int]:
        written = [each.value for each in syntax.returns(step.node)]
        sizes = {len(each.elements) for each in written if isinstance(each, cst.Tuple | cst.List)}
        if not sizes:
            built = (each for each in self._returned.get(step.node, ()) if isinstance(each, Items))
            sizes = {each.length or 0 for each in built}
        return sizes & {4, 5}

    def _is_old_step(self, step: Member) -> bool:
        sizes = self._sizes(step.function)
        return 4 in sizes if sizes else self.is_old(step.cls)

    def _is_old_reset(self, reset: Member) -> bool:
        written = [each.value for each in syntax.returns(reset.node) if each.value]
        all_pairs = bool(written) and all(syntax.tuple_size(each) == 2 for each in written)
        if self.is_old(reset.cls):
            return not (all_pairs and reset.function.takes("seed"))
        return not reset.function.takes("seed") and not syntax.is_stub(reset.node)

    def gives_pair(self, reset: Member) -> bool:
        """Whether a `reset` that needs other work already returns `(observation, info)`."""
        written = [each.value for each in syntax.returns(reset.node) if each.value]
        if not written or any(syntax.tuple_size(each) != 2 for each in written):
            return False
        pairs = [each for each in self._returned.get(reset.node, ()) if isinstance(each, Items)]
        has_info = any(isinstance(each.items[-1], Entries | Info) for each in pairs if each.items)
        return has_info or not self.is_old(reset.cls)

    def owners(self, call: cst.Call) -> list[Value]:
        """What a method is called on. What callers were seen to give outweighs an annotation."""
        seen = self.survey.values_at(call.func)
        values = [env for each in seen for env in self._stands_for(each)]
        known = [each for each in values if self._kind(each) is not Receiver.UNKNOWN]
        definite = [each for each in known if not getattr(each, "presumed", False)]
        envs = [each for each in definite if self._kind(each) is not Receiver.OTHER]
        return envs or known

    def _stands_for(self, value: Value) -> list[Value]:
        if isinstance(value, Super):
            return [value.receiver]
        is_whole = isinstance(value, Unknown) and value.whole is None
        if is_whole and value.origin and value.origin.node in self._sb2_models:
            # SB2 vectorized a model's env for some algorithms. SB3 does for all.
            return [presumed.vec_env(value.origin)]
        return [*shed(self.survey, value)[0]] or [value]

    def receiver(self, call: cst.Call) -> Receiver:
        kinds = {self._kind(each) for each in self.owners(call)}
        kinds = kinds - {Receiver.OTHER} or kinds
        return Receiver.MIXED if len(kinds) > 1 else next(iter(kinds), Receiver.UNKNOWN)

    def _kind(self, value: Value) -> Receiver:
        if isinstance(value, Env):
            return Receiver.FOREIGN if _is_foreign(value) else Receiver.SINGLE
        if isinstance(value, VecEnv):
            return Receiver.BATCHED
        if isinstance(value, VectorEnv):
            return Receiver.VECTOR
        if isinstance(value, Class | External):
            is_env = value.symbol is not None and value.symbol.role in ("env", "wrapper")
            return Receiver.SINGLE if is_env else Receiver.OTHER
        if isinstance(value, Instance) and value.cls is not None and not value.cls.opaque:
            return Receiver.OTHER
        is_open = isinstance(value, Unknown | Instance) or value.origin is None
        return Receiver.UNKNOWN if is_open else Receiver.OTHER

    def deciding_resets(self, document: Document, call: cst.Call) -> list[Function | bool]:
        """For each env here: the project's `reset`, or else whether the library's is old."""
        seen = self.survey.values_at(call.func)
        after = next((each.after for each in seen if isinstance(each, Super)), None)
        return [self._deciding_reset(document, each, after) for each in self.owners(call)]

    def _deciding_reset(
        self, document: Document, owner: Value, after: Class | None
    ) -> Function | bool:
        if not isinstance(owner, Env):
            own = owner.method("reset") if isinstance(owner, Class) else None
            symbol = getattr(owner, "symbol", None)
            is_new = symbol is not None and symbol.package == "gymnasium"
            return own or (not is_new and self.era.is_old(document))
        for layer in owner.layers:
            if layer.cls is not None:
                start = next((c for c in layer.cls.mro if after and c.node is after.node), None)
                if own := layer.cls.method("reset", start):
                    return own
        core = owner.core
        if core.package == "gym" and core.protocol is not None and not core.presumed:
            return core.protocol == OLD_PROTOCOL or (core.cls is not None and self.is_old(core.cls))
        return core.package != "gymnasium" and self.era.is_old(document)

    def is_single_call(self, node: cst.CSTNode | None, method: str) -> bool:
        return (
            isinstance(node, cst.Call)
            and method_name(node) == method
            and self.receiver(node) is Receiver.SINGLE
        )


def shed(survey: Survey, value: Value) -> tuple[list[Env], int]:
    """For `gym.make(...).env`, the usual way to lose the time limit: the envs, and the `.env`s.

    For the `.unwrapped` of that: the innermost envs, and 0.
    """
    if isinstance(value, Unknown) and value.whole is not None and value.member == "unwrapped":
        return [each.core for each in shed(survey, value.whole)[0]], 0
    depth = 1
    while isinstance(value, Unknown) and value.whole is not None and value.member == "env":
        value, depth = value.whole, depth + 1
    is_whole = isinstance(value, Unknown) and value.whole is None
    node = value.origin.node if is_whole and value.origin else None
    if not isinstance(node, cst.Attribute) or node.attr.value != "env":
        return [], 0
    return [each for each in survey.values_at(node) if isinstance(each, Env) and each.made], depth


def is_gymnasium(cls: Class) -> bool:
    return cls.symbol is not None and cls.symbol.package == "gymnasium"


def _is_ours(cls: Class) -> bool:
    """Not so if a third party's class decides its protocol."""
    return cls.symbol is not None or not cls.opaque


def _is_foreign(env: Env) -> bool:
    core = env.core
    if core.cls is not None:
        return not _is_ours(core.cls)
    is_made = any(layer.made for layer in env.layers)
    by_a_maker = core.symbol is None and not is_made and not core.presumed
    return by_a_maker and not any(layer.cls for layer in env.layers)
