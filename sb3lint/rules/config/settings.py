"""The keywords that a model's set-up, `learn` and `predict` are given, beside those they take."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.configuration import SettingSite
from sb3lint.analysis.events import Call, Event, Learn, Predict, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Arguments,
    Choice,
    Class,
    Entries,
    Entry,
    External,
    Model,
    Value,
    is_none,
    options,
    string,
)
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts, doubt_if
from sb3lint.knowledge import symbols
from sb3lint.knowledge.algorithms import (
    BUFFER_ARGUMENTS_PASSED,
    POLICY_ARGUMENTS_PASSED,
    POLICY_BASES,
)
from sb3lint.knowledge.history import REMOVED_KEYWORDS
from sb3lint.knowledge.sb2 import SB2_KEYWORDS, SB2_POLICY_KEYWORDS
from sb3lint.knowledge.schema import AlgorithmFacts, Removal, Symbol

_E = TypeVar("_E", bound=Setup | Call | Learn)

_EXTRACTORS = {
    "MlpPolicy": "FlattenExtractor",
    "CnnPolicy": "NatureCNN",
    "MultiInputPolicy": "CombinedExtractor",
}


@dataclass
class KeywordSlot:
    event: Event
    place: str
    """As in the table of removed keywords."""
    taker: str
    given: Mapping[str, Entry]
    accepted: Collection[str]
    passed: Collection[str] = ()
    """Those that the algorithm gives it itself."""
    source: tuple[str, str] | None = None
    """The key of a library's symbol and its method, whose keywords differ by release."""
    neighbours: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Other places, and what they take."""
    doubts: Doubts = NO_DOUBTS


def keywords_in(arguments: Arguments, name: str) -> Arguments:
    """The dict given as `name`, as keywords."""
    value = arguments.get(name)
    if isinstance(value, Entries):
        return Arguments(
            [], {k: e for k, e in value.entries.items() if isinstance(k, str)}, value.open
        )
    return Arguments(open=not (arguments.lacks(name) or is_none(value)))


def is_stock(model: Model) -> bool:
    """Whether the model is set up as the library's algorithm is, even if it is of a subclass."""
    own = ("_setup_model", "policy_aliases", "predict")
    return model.cls is None or not (model.cls.opaque or any(map(model.cls.find, own)))


def fork_doubts(analysis: Analysis) -> Doubts:
    """A fork may take other policies and keywords than the release does."""
    return doubt_if(analysis.versions.sb3.is_fork, Doubt.STOCK_LIBRARY)


def is_left_to_options(analysis: Analysis, setup: Setup) -> bool:
    """Whether options choose the algorithm too, and so pair it with the right env or policy."""
    algorithms = {each.model.class_name for each in analysis.events(Setup)}
    return len(algorithms) > 1 or bool(setup.site.context.controls)


def alternatives(analysis: Analysis, setup: Setup) -> list[Setup]:
    """The same construction, with each env that it may be given."""
    return [each for each in analysis.at(setup.site.node, Setup) if each.model is setup.model]


def with_each_value(event: _E) -> Iterator[_E]:
    """The call, and the same with each of the values that an option brings to one argument."""
    yield event
    for entry in event.arguments.keywords.values():
        for value in options(entry.value) if isinstance(entry.value, Choice) else ():
            if isinstance(value.origin, SettingSite):
                variant = copy.copy(event)
                variant.arguments = event.arguments.replacing(entry.value, value)
                yield variant


def policy_keywords(setup: Setup) -> Arguments:
    return keywords_in(setup.arguments, "policy_kwargs")


def is_sb2_keyword(slot: KeywordSlot, name: str) -> Removal | None:
    if name in slot.accepted or (slot.place, name) in REMOVED_KEYWORDS:
        return None
    if any(name in accepted for accepted in slot.neighbours.values()):
        return None
    table = {"constructor": SB2_KEYWORDS, "policy": SB2_POLICY_KEYWORDS}.get(slot.place, {})
    return table.get(name)


def signature(cls: Value | Symbol | None) -> tuple[str, Sequence[str]] | None:
    """A class's name and keywords, if it takes no others."""
    if isinstance(cls, Class):
        own = cls.method("__init__")
        if own is None:
            return None if cls.opaque else signature(cls.symbol)
        names = syntax.keywords(own.node)[1:]
        return None if own.node.params.star_kwarg else (cls.name, names)
    symbol = cls.symbol if isinstance(cls, External) else cls
    if not isinstance(symbol, Symbol) or symbol.open_keywords:
        return None
    return symbol.name, (*symbol.parameters, *symbol.keyword_only)


def keyword_slots(analysis: Analysis) -> Iterator[KeywordSlot]:

    for setup in analysis.events(Setup):
        symbol, facts = setup.model.symbol, setup.model.facts
        if symbol is not None and facts is not None and symbol.key in POLICY_BASES:
            yield from _of_setup(setup, symbol, facts)
    for use in (*analysis.events(Learn), *analysis.events(Predict)):
        symbol, facts = use.model.symbol, use.model.facts
        if symbol is None or facts is None or symbol.key not in POLICY_BASES or use.model.presumed:
            continue
        neighbours = {"the constructor": symbol.parameters}
        if isinstance(use, Learn):
            given, accepted = use.arguments.keywords, facts.learn_parameters
            source = (symbol.key, "learn")
            yield KeywordSlot(use, "learn", "learn()", given, accepted, (), source, neighbours)
        else:
            yield KeywordSlot(
                use, "predict", "predict()", use.arguments.keywords, facts.predict_parameters
            )


def _of_setup(setup: Setup, symbol: Symbol, facts: AlgorithmFacts) -> Iterator[KeywordSlot]:
    given = setup.arguments
    chosen = given.get("policy")
    alias = facts.policy_aliases.get(string(chosen) or "")
    policy = signature(symbols.by_key(alias) if alias else chosen)
    source = (symbol.key, "")
    passed = POLICY_ARGUMENTS_PASSED[symbol.key]
    in_policy = [name for name in (policy[1] if policy else ()) if name not in passed]
    neighbours = {"`policy_kwargs`": in_policy, "learn()": facts.learn_parameters}
    accepted = (*symbol.parameters, *symbol.keyword_only)
    yield KeywordSlot(
        setup, "constructor", symbol.name, given.keywords, accepted, (), source, neighbours
    )
    extra = policy_keywords(setup)
    if policy is not None:
        around = {"the algorithm's constructor": accepted}
        yield KeywordSlot(
            setup, "policy", policy[0], extra.keywords, policy[1], passed, None, around
        )
    stock = (
        _EXTRACTORS.get(string(chosen) or "") if extra.lacks("features_extractor_class") else None
    )
    if extractor := signature(extra.get("features_extractor_class") or _sb3(stock)):
        options_given = keywords_in(extra, "features_extractor_kwargs").keywords
        yield KeywordSlot(setup, "extractor", extractor[0], options_given, extractor[1])
    kind = "rollout_buffer" if facts.on_policy else "replay_buffer"
    stock = (
        None
        if not given.lacks(f"{kind}_class")
        else "RolloutBuffer"
        if facts.on_policy
        else "ReplayBuffer"
    )
    if f"{kind}_kwargs" in accepted and (
        buffer := signature(given.get(f"{kind}_class") or _sb3(stock))
    ):
        extras, passed = (
            keywords_in(given, f"{kind}_kwargs"),
            BUFFER_ARGUMENTS_PASSED[f"{kind}_kwargs"],
        )
        yield KeywordSlot(setup, "buffer", buffer[0], extras.keywords, buffer[1], passed)


def _sb3(name: str | None) -> Symbol | None:
    return symbols.by_key(f"stable_baselines3.{name}")
