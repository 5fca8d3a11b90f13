"""Which modules and calls are worth following. Most code has nothing to do with envs or models.

Leaving something out is always sound: its result is unknown, and what it may change is forgotten.
"""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterable, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.focus import Focus
from sb3lint.analysis.domain.program import Frame, Site
from sb3lint.analysis.libraries import spaces
from sb3lint.analysis.libraries.settings import reach
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import imports
from sb3lint.analysis.values import (
    NONE,
    Arguments,
    Callback,
    Choice,
    Class,
    Const,
    Entries,
    Env,
    External,
    Function,
    Imported,
    Instance,
    Items,
    Locals,
    Method,
    Model,
    Module,
    Mutable,
    Partial,
    Scope,
    Space,
    Unknown,
    Value,
    VecEnv,
    instance_type,
    options,
    string,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.makers import PACKAGES
from sb3lint.knowledge.symbols import LIBRARIES
from sb3lint.project.imports import imported_names
from sb3lint.sources.document import Document

VOCABULARY = frozenset(
    {
        *("action_space", "envs", "get_env", "learn", "locals", "observation_space", "predict"),
        *("render", "reset", "seed", "step", "training_env", "unwrapped"),
    }
)

_DRIVING = VOCABULARY - {"render", "seed"}
"""In other files, fonts and random generators would make these two words match everything."""
_SPACES = frozenset(spaces.NAMES)
_RL_PACKAGES = LIBRARIES | PACKAGES
_PLAIN_RESULTS = cst.BaseNumber | cst.BaseString | cst.Comparison
_MAX_FOREIGN_WORK = 2500
"""After so many statements of other files, only calls that are given an env or a model, and
short functions that this file calls itself, are followed there."""
_MAX_REPEATS = 2
_CHEAP = 12
_CHEAP_CONSTRUCTOR = 60
_SMALL_MODULE = 3000
_FEW_FUNCTIONS = 2
_MAX_HOLDING_DEPTH = 2
_RL_TEXT = re.compile(r"gym|stable_baselines|sb3_contrib|sbx|\.envs\b|\b(?:step|reset|predict)\(")
_ENV_ID = re.compile(r"-v\d+$")


class RlFocus(Focus):
    vocabulary = VOCABULARY
    fallible = frozenset({"envs", "get_attr", "predict", "render", "reset", "seed", "step"})

    def __init__(self, m: Machine) -> None:
        self._m = m

    def matters(self, value: Value) -> bool:
        return matters(self._m, value)

    def reads(self, module: Module) -> bool:
        return is_worth_reading(self._m, module)

    def follows(
        self, function: Function, arguments: Arguments, receiver: Value | None, site: Site
    ) -> bool:
        return is_worth_following(self._m, function, arguments, receiver, site)

    def runs(self, statement: cst.CSTNode) -> bool:
        return is_worth_running(self._m, statement)

    def uses_attribute(self, name: str, site: Site, owner: Class) -> bool:
        documents = {site.document, *(each.origin.document for each in owner.mro)}
        return any(name in syntax.driven(document, None) for document in documents)


def is_worth_reading(m: Machine, module: Module) -> bool:
    """Small modules and those of constants are cheap, and often hold settings."""
    code = module.source.code
    is_cheap = len(code) < _SMALL_MODULE or code.count("def ") <= _FEW_FUNCTIONS
    return is_cheap or reach.may_declare_settings(module) or leads_to_rl(m, module)


def leads_to_rl(m: Machine, module: Module) -> bool:
    if module.is_rl is None:
        module.is_rl = False
        document = module.document or (
            m.project.document(module.path) if module.path.suffix == ".py" else None
        )
        module.is_rl = (
            document is None
            or _speaks_of_rl(document, None)
            or any(
                leads_to_rl(m, found)
                for level, name in _imports(document, None)
                if (found := imports.find(m, name, module, level))
            )
        )
    return module.is_rl


@syntax.remembered
def _speaks_of_rl(document: Document, _: None) -> bool:
    return bool(_RL_TEXT.search(document.code)) or any(name in document.code for name in PACKAGES)


@syntax.remembered
def _imports(document: Document, _: None) -> list[tuple[int, str]]:
    """Whatever may be the name of an imported module, with its number of leading dots."""
    found: set[tuple[int, str]] = set()
    for dotted in imported_names(document.code):
        name = dotted.lstrip(".")
        found.update((len(dotted) - len(name), each) for each in (name, name.rpartition(".")[0]))
    return sorted(each for each in found if each[1])


def is_worth_following(
    m: Machine, function: Function, arguments: Arguments, receiver: Value | None, site: Site
) -> bool:
    if _decides_protocol(site):
        return True
    if reach.handles_settings(m, function, arguments, site):
        return True
    is_foreign = function.origin.frame.module is not m.main
    host, depth = _host(site.frame) if is_foreign else (None, 0)
    given = (*arguments.values(), receiver or NONE)
    if host is not None and depth > 0 and receiver is not host:
        changes_it = host in given and _names(function).changed - {"self"}
        return bool(changes_it) or _needs(m, _names(function), function.closure, given, host)
    is_spent = is_foreign and m.foreign_work > _MAX_FOREIGN_WORK
    is_near = site.frame.module is m.main
    if is_foreign and not is_near and _is_a_repeat(m, function, given, site):
        return False
    if (is_near or not is_spent) and _is_cheap_and_telling(m, function, arguments, receiver, site):
        return True
    if is_spent and not any(each.tracked for each in (given if is_near else given[:-1])):
        cost = syntax.cost(function.origin.document, function.node)
        if not is_near or cost > _CHEAP_CONSTRUCTOR:
            return False
    if any(value is not host and matters(m, value) for value in arguments.values()):
        return True
    if is_foreign and isinstance(receiver, Env) and receiver.cls is not None:
        return function.name in syntax.CONSTRUCTORS or any(
            _needs(m, _names(each), each.closure, [receiver], receiver) or _sets_up(each)
            for each in receiver.cls.reach(function)
        )
    if is_foreign and _stands_alone(m, function, arguments, receiver):
        return False
    return host in given or is_relevant(m, function, receiver)


def _is_a_repeat(m: Machine, function: Function, given: Sequence[Value], site: Site) -> bool:
    """Within one call into another file, it has run often enough, given no env or model."""
    *arguments, receiver = given
    is_simulation = not receiver.tracked or (isinstance(receiver, Env) and not receiver.is_wrapper)
    if not is_simulation or any(each.tracked for each in arguments):
        return False
    if syntax.cost(function.origin.document, function.node) <= _CHEAP:
        return False
    first = site.frame
    while first.caller is not None and first.caller.frame.module is not m.main:
        first = first.caller.frame
    runs: int = m.memo.get((first, function), 0)
    m.memo[first, function] = runs + 1
    return runs >= _MAX_REPEATS


def _host(frame: Frame) -> tuple[Env | None, int]:
    """The env whose method is running, and how many calls lie between.

    What an env calls is mostly its simulation, of which another file needs to know nothing.
    """
    depth = 0
    while not isinstance(frame.receiver, Env):
        if frame.caller is None:
            return None, 0
        frame, depth = frame.caller.frame, depth + 1
    return frame.receiver, depth


def _needs(
    m: Machine, names: syntax.Names, scope: Scope, given: Sequence[Value], host: Env
) -> bool:
    """Whether the code itself names an RL library, or a tracked object other than the host."""
    values = [*given, *filter(None, map(scope.find, names.reads))]
    holders = [each for each in values if isinstance(each, Instance)]
    values += [
        each.slots[name] for each in holders for name in names.attributes & each.slots.keys()
    ]
    return any(
        each is not host and (each.tracked or (isinstance(each, External) and matters(m, each)))
        for each in values
    ) or any(name.partition(".")[0] in _RL_PACKAGES for _, name in names.imports)


def _sets_up(method: Function) -> bool:
    written = _names(method).written
    driven = syntax.driven(method.origin.document, None)
    return not (written.isdisjoint(_SPACES) and written.isdisjoint(driven))


def _is_cheap_and_telling(
    m: Machine, function: Function, arguments: Arguments, receiver: Value | None, site: Site
) -> bool:
    """Short functions often pass on settings, which is worth knowing near the checked file."""
    limit = _CHEAP_CONSTRUCTOR if function.name in syntax.CONSTRUCTORS else _CHEAP
    if syntax.cost(function.origin.document, function.node) > limit:
        return False
    if site.frame.module is m.main:
        return True
    given = list(arguments.values())
    if receiver is not None:
        return receiver.tracked or any(isinstance(each, Const) for each in given)
    return not given or not all(isinstance(each, Unknown) for each in given)


def _stands_alone(
    m: Machine, function: Function, arguments: Arguments, receiver: Value | None
) -> bool:
    """It takes and gives nothing of interest, so checking its own file says all there is to say."""
    document, names = function.origin.document, _names(function)
    results = [each.value for each in syntax.returns_in(document, function.node)]
    gives = any(not isinstance(each, _PLAIN_RESULTS) for each in results if each is not None)
    names_an_env = any(_ENV_ID.search(string(value) or "") for value in arguments.values())
    registers = "register" in names.reads or "register" in names.attributes
    starts_workers = m.runs_on_import and "Subproc" in document.code
    return not (
        receiver or gives or names_an_env or registers or starts_workers or _yields(function)
    )


def _yields(function: Function) -> bool:
    return function.binding == "context" or isinstance(function.node, cst.Lambda)


def is_worth_running(m: Machine, statement: cst.CSTNode) -> bool:
    """Whether a large statement can do more than compute things that have no bearing on RL."""
    frame = m.context.frame
    document = frame.module.source
    # Where constants choose a branch, as they often do in settings, it takes little work.
    limit = (
        _CHEAP_CONSTRUCTOR if isinstance(statement, cst.If) and frame.module is m.main else _CHEAP
    )
    if syntax.cost(document, statement) <= limit:
        return True
    names = syntax.names(document, statement)
    if names.jumps or syntax.leaves_loop(document, statement):
        return True
    is_foreign = frame.module is not m.main
    if is_foreign and (host := _host(frame)[0]) is not None:
        sets_up = names.written & (_SPACES | syntax.driven(document, None))
        return bool(sets_up) or _needs(m, names, m.context.scope, (), host)
    if not (_DRIVING if is_foreign else VOCABULARY).isdisjoint(names.attributes):
        return True
    if "add_argument" in names.attributes:
        return True
    owner = frame.receiver if isinstance(frame.receiver, Instance) else None
    for name in names.reads:
        value = m.context.scope.find(name) or _unbound(name, frame.module)
        if (value is not owner or name in names.whole) and matters(m, value):
            return True
    if owner is not None and "self" in names.reads:
        for name in names.attributes:
            method = owner.cls.method(name) if owner.cls else None
            held = owner.slots.get(name)
            if (held and matters(m, held)) or (method and is_relevant(m, method, owner)):
                return True
            if (
                isinstance(owner, Callback | Model)
                and owner.symbol
                and name in owner.symbol.attributes
            ):
                return True
    return _imports_rl(m, names, frame.module) or not syntax.driven(document, None).isdisjoint(
        names.attributes
    )


def _decides_protocol(site: Site) -> bool:
    """The result may be what an env's `step` or `reset` returns."""
    frame = site.frame
    if frame.function is None or not isinstance(frame.receiver, Env | VecEnv):
        return False
    return site.node in syntax.returned_calls(site.document, frame.function.node)


def is_relevant(m: Machine, function: Function, receiver: Value | None) -> bool:
    cls = receiver.cls if isinstance(receiver, Instance) else function.owner
    reached = cls.reach(function) if cls else [function]
    if any(_names_rl(m, each) for each in reached):
        return True
    held = receiver.slots if isinstance(receiver, Instance) else {}
    return any(
        matters(m, held[name])
        for each in reached
        for name in _names(each).attributes
        if name in held
    )


def _names(function: Function) -> syntax.Names:
    return syntax.names(function.origin.document, function.node)


def _names_rl(m: Machine, function: Function) -> bool:
    """Whether the function's own text, or a global that it reads, leads to RL code."""
    # A "no" holds only until another env or model is made: a global may then be bound to it.
    if function.is_rl or function.weighed_at == m.objects_bound:
        return function.is_rl
    function.weighed_at = m.objects_bound
    names, closure = _names(function), function.closure
    module = function.origin.frame.module
    outer = sorted(names.reads.keys() - names.bound)
    function.is_rl = (
        (module is m.main and function.name in VOCABULARY)
        or not (VOCABULARY if module is m.main else _DRIVING).isdisjoint(names.attributes)
        or _imports_rl(m, names, module)
        or any(matters(m, closure.find(name) or _unbound(name, module)) for name in outer)
    )
    return function.is_rl


def _imports_rl(m: Machine, names: syntax.Names, importer: Module) -> bool:
    return any(
        name.partition(".")[0] in _RL_PACKAGES
        or ((found := imports.find(m, name, importer, level)) and leads_to_rl(m, found))
        for level, name in sorted(names.imports)
    )


def _unbound(name: str, module: Module) -> Value:
    stars = [star for star in module.stars if not hasattr(builtins, name)]
    is_library = name in LIBRARIES or symbols.bare_name(name) is not None
    return External("gym", None) if is_library else Items("tuple", tuple(stars), None)


def matters(m: Machine, value: Value, depth: int = 0) -> bool:
    if value.tracked or isinstance(value, Space | Locals):
        return True
    if isinstance(value, Unknown | Const):
        return False
    if isinstance(value, External):
        declared = bool(m.project.settings.factories)
        return declared or value.symbol is not None or value.name.partition(".")[0] in _RL_PACKAGES
    if isinstance(value, Module):
        return leads_to_rl(m, value)
    if isinstance(value, Imported):
        return leads_to_rl(m, value.module) and matters(m, imports.resolve(m, value), depth)
    if isinstance(value, Function):
        return _names_rl(m, value)
    if isinstance(value, Class):
        members = [each for cls in value.mro for each in cls.scope.slots.values()]
        is_rl = value.symbol is not None or instance_type(None, value) is Env
        return is_rl or any(matters(m, each, depth + 1) for each in members)
    return depth < _MAX_HOLDING_DEPTH and any(matters(m, each, depth + 1) for each in _held(value))


def _held(value: Value) -> Iterable[Value]:
    if isinstance(value, Mutable):
        value = value.slots["content"]
    if isinstance(value, Choice):
        return options(value)
    if isinstance(value, Items):
        return value.items
    if isinstance(value, Entries):
        return [entry.value for entry in value.entries.values()]
    if isinstance(value, Instance):
        return [*value.slots.values(), *filter(None, [value.cls])]
    if isinstance(value, Partial):
        return [value.target, *value.arguments.values()]
    return [value.receiver, *filter(None, [value.function])] if isinstance(value, Method) else []


def holds_rl(method: Function, cls: Class) -> bool:
    """Whether a method may use an env or a model that the class's other methods store."""
    is_rl_class = instance_type(cls.symbol, cls) is not Instance
    used = _names(method).attributes
    if is_rl_class:
        return not used.isdisjoint({"env", "model", "venv", "logger"}) or method.name.startswith(
            "_on"
        )
    return not used.isdisjoint(syntax.driven(method.origin.document, None))
