"""The keywords that a model's set-up, `learn` and `predict` are given, beside those they take."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sb3lint.analysis.events import Event, Learn, Predict, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Arguments,
    Class,
    Entries,
    Entry,
    External,
    Value,
    is_none,
    string,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.algorithms import (
    ADDED_KEYWORDS,
    ADDED_LEARN_KEYWORDS,
    BUFFER_ARGUMENTS_PASSED,
    POLICY_ARGUMENTS_PASSED,
    POLICY_BASES,
)
from sb3lint.knowledge.history import REMOVED_KEYWORDS
from sb3lint.knowledge.sb2 import SB2_KEYWORDS, SB2_POLICY_KEYWORDS
from sb3lint.knowledge.schema import AlgorithmFacts, Removal, Symbol, Version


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
    added: Mapping[str, Version] = field(default_factory=dict)
    neighbours: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Other places, and what they take."""


def keywords_in(arguments: Arguments, name: str) -> Arguments:
    """The dict given as `name`, as keywords."""
    value = arguments.get(name)
    if isinstance(value, Entries):
        return Arguments(
            [], {k: e for k, e in value.entries.items() if isinstance(k, str)}, value.open
        )
    return Arguments(open=not (arguments.lacks(name) or is_none(value)))


def policy_keywords(setup: Setup) -> Arguments:
    return keywords_in(setup.arguments, "policy_kwargs")


def is_sb2_keyword(slot: KeywordSlot, name: str) -> Removal | None:
    if name in slot.accepted or (slot.place, name) in REMOVED_KEYWORDS:
        return None
    if any(name in accepted for accepted in slot.neighbours.values()):
        return None
    table = {"constructor": SB2_KEYWORDS, "policy": SB2_POLICY_KEYWORDS}.get(slot.place, {})
    return table.get(name)


def _signature(cls: Value | Symbol | None) -> tuple[str, Sequence[str]] | None:
    """A class's name and keywords, if it takes no others."""
    if isinstance(cls, Class):
        own = cls.method("__init__")
        if own is None:
            return None if cls.opaque else _signature(cls.symbol)
        params = own.node.params
        names = [param.name.value for param in (*params.params[1:], *params.kwonly_params)]
        return None if params.star_kwarg else (cls.name, names)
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
            yield KeywordSlot(
                use, "learn", "learn()", given, accepted, (), ADDED_LEARN_KEYWORDS, neighbours
            )
        else:
            yield KeywordSlot(
                use, "predict", "predict()", use.arguments.keywords, facts.predict_parameters
            )


def _of_setup(setup: Setup, symbol: Symbol, facts: AlgorithmFacts) -> Iterator[KeywordSlot]:
    given = setup.arguments
    chosen = given.get("policy")
    alias = facts.policy_aliases.get(string(chosen) or "")
    policy = _signature(symbols.by_key(alias) if alias else chosen)
    added = {name: since for (key, name), since in ADDED_KEYWORDS.items() if key == symbol.key}
    neighbours = {"`policy_kwargs`": policy[1] if policy else (), "learn()": facts.learn_parameters}
    accepted = (*symbol.parameters, *symbol.keyword_only)
    yield KeywordSlot(
        setup, "constructor", symbol.name, given.keywords, accepted, (), added, neighbours
    )
    extra = policy_keywords(setup)
    if policy is not None:
        passed = POLICY_ARGUMENTS_PASSED[symbol.key]
        around = {"the algorithm's constructor": accepted}
        yield KeywordSlot(setup, "policy", policy[0], extra.keywords, policy[1], passed, {}, around)
    if extractor := _signature(extra.get("features_extractor_class")):
        options_given = keywords_in(extra, "features_extractor_kwargs").keywords
        yield KeywordSlot(setup, "extractor", extractor[0], options_given, extractor[1])
    default = (
        symbols.by_key("stable_baselines3.ReplayBuffer")
        if given.lacks("replay_buffer_class")
        else None
    )
    if not facts.on_policy and (buffer := _signature(given.get("replay_buffer_class") or default)):
        name = "replay_buffer_kwargs"
        buffer_given = keywords_in(given, name).keywords
        yield KeywordSlot(
            setup, "buffer", buffer[0], buffer_given, buffer[1], BUFFER_ARGUMENTS_PASSED[name]
        )
