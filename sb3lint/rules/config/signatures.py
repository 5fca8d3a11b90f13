"""The keywords given to SB3's other callables, and to envs, beside those they take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Call, Event, MenuCall, MethodCall, Request
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Class,
    Entry,
    External,
    Instance,
    Model,
    Value,
    VecEnv,
    is_absent,
    string,
)
from sb3lint.knowledge import surface, symbols
from sb3lint.knowledge.algorithms import POLICY_BASES
from sb3lint.knowledge.envs import ENV_IDS
from sb3lint.knowledge.schema import Symbol
from sb3lint.rules.config import settings
from sb3lint.rules.config.settings import KeywordSlot
from sb3lint.rules.versions import offered
from sb3lint.rules.wording import listed

_OF_OTHER_SLOTS = ("learn", "predict", "reset", "step", "render")
_PARTS = ("env", "wrapper", "monitor", "vec_env")
_MAKES_OWN = ("apply_api_compatibility", "new_step_api", "order_enforce")


def slots(analysis: Analysis) -> Iterator[KeywordSlot]:
    for call in analysis.events(Call):
        if call.symbol.package in surface.SB3_PACKAGES and call.symbol.role != "algorithm":
            yield from _of_call(analysis, call)
    for use in analysis.events(MethodCall):
        owner = use.receiver
        if isinstance(owner, Model | VecEnv) and owner.symbol and not (owner.cls or owner.presumed):
            given = use.arguments.keywords if use.name not in _OF_OTHER_SLOTS else {}
            yield from _of_library(analysis, use, owner.symbol, given, use.name)
    for menu in analysis.events(MenuCall):
        yield from _of_menu(analysis, menu)
    for request in analysis.events(Request):
        yield from _of_request(analysis, request)


def _named(keywords: Mapping[str, Entry]) -> dict[str, Entry]:
    """Without those that were given by position, or that the library adds itself."""

    def is_named(node: cst.CSTNode) -> bool:
        if isinstance(node, cst.Arg):
            return node.keyword is not None or node.star == "**"
        return not isinstance(node, cst.Call)

    return {name: entry for name, entry in keywords.items() if is_named(entry.site.node)}


def _of_library(
    analysis: Analysis,
    event: Event,
    symbol: Symbol | None,
    keywords: Mapping[str, Entry],
    method: str = "",
    neighbours: Mapping[str, tuple[str, ...]] | None = None,
) -> Iterator[KeywordSlot]:
    given = _named(keywords)
    version = offered.version(analysis, symbol.key) if symbol and given else None
    history = surface.keywords_of(symbol.key, method, version) if symbol and version else None
    if symbol is None or version is None or history is None:
        return
    place = symbol.role if symbol.role in ("policy", "buffer") and not method else "call"
    taker = f"{method}()" if method else symbol.name + "()" * (symbol.role == "function")
    accepted = [name for name, releases in history.items() if version in releases]
    yield KeywordSlot(
        event, place, taker, given, accepted, (), (symbol.key, method), neighbours or {}
    )


def _of_call(analysis: Analysis, call: Call) -> Iterator[KeywordSlot]:
    symbol, given = call.symbol, call.arguments
    is_heir = isinstance(call.result, Instance) and call.result.cls is not None
    if is_heir and _names_a_base(call.site.node):
        return
    method = "load" if "load_path" in given.keywords and "venv" in given.keywords else ""
    makes_envs = "env_kwargs" in symbol.parameters
    around: dict[str, tuple[str, ...]] = {}
    if makes_envs:
        own = settings.signature(given.get("env_id"))
        around["`env_kwargs`"] = ("render_mode", "max_episode_steps", *(own[1] if own else ()))
    yield from _of_library(analysis, call, symbol, given.keywords, method, around)
    if makes_envs:
        inner = {name: settings.keywords_in(given, f"{name}_kwargs").keywords for name in _PARTS}
        yield from _of_own(call, given.get("env_id"), inner["env"])
        yield from _of_own(call, given.get("wrapper_class"), inner["wrapper"])
        monitor = symbols.by_key("stable_baselines3.Monitor")
        yield from _of_library(analysis, call, monitor, inner["monitor"])
        cls = given.get("vec_env_cls")
        base = cls.symbol if isinstance(cls, External) else None
        if is_absent(cls) and not given.open:
            base = symbols.by_key("stable_baselines3.DummyVecEnv")
        yield from _of_library(analysis, call, base, inner["vec_env"])


def _names_a_base(node: cst.CSTNode) -> bool:
    """`Base.__init__(self)` may skip the nearest class, whose constructor is taken to run."""
    called = syntax.dotted(syntax.callee(node)) or ""
    return called.endswith(".__init__")


def _of_own(event: Event, cls: Value | None, given: Mapping[str, Entry]) -> Iterator[KeywordSlot]:
    if isinstance(cls, Class) and cls.method("__init__") and (own := settings.signature(cls)):
        yield KeywordSlot(event, "env", own[0], given, own[1], doubts=cls.doubts)


def _of_menu(analysis: Analysis, menu: MenuCall) -> Iterator[KeywordSlot]:
    known = [each.symbol for each in menu.members if isinstance(each, External) and each.symbol]
    if len(known) == len(menu.members) and all(each.key in POLICY_BASES for each in known):
        names = list(dict.fromkeys(each.name for each in known))
        accepted = {name for each in known for name in _accepted(analysis, each)}
        given = menu.arguments.keywords
        taker = f"The algorithm, whether it is {listed(names)},"
        yield KeywordSlot(menu, "constructor", taker, given, accepted)


def _accepted(analysis: Analysis, symbol: Symbol) -> list[str]:
    history = surface.keywords_of(symbol.key, "", analysis.versions.sb3.version) or {}
    kept = [k for k, when in history.items() if offered.absence(analysis, symbol.key, when) is None]
    return [*symbol.parameters, *kept]


def _of_request(analysis: Analysis, request: Request) -> Iterator[KeywordSlot]:
    given = {k: e for k, e in _named(request.passed.keywords).items() if k not in _MAKES_OWN}
    facts = ENV_IDS.get(string(request.env_id) or "")
    if request.registration is not None:
        yield from _of_own(request, request.maker, given)
    elif facts and facts.symbol and request.package == "gymnasium":
        yield from _of_library(analysis, request, symbols.by_key(facts.symbol), given)
