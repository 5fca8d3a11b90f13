"""SB706 for the attributes of the libraries' classes and objects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from sb3lint.analysis.events import Access, Lack
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Callback, Env, Instance, Model, Space, Value, VecEnv
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.knowledge import surface, symbols
from sb3lint.knowledge.algorithms import ALGORITHMS
from sb3lint.knowledge.envs import ADDED_BY_MAKE
from sb3lint.knowledge.generated import tables
from sb3lint.knowledge.history import REMOVED_ATTRIBUTES
from sb3lint.knowledge.schema import Symbol
from sb3lint.rules.base import Report
from sb3lint.rules.versions import additions, offered
from sb3lint.rules.wording import listed

_ADDED_BY_A_MODEL = "stable_baselines3.VecTransposeImage"
_OF_OTHER_RULES: dict[type, str] = {Env: "seed", VecEnv: "envs"}
_RELATED_ROLES = {
    "algorithm": ("algorithm",),
    "space": ("space",),
    "env": ("vec_env", "vec_wrapper", "wrapper"),
    "wrapper": ("vec_env", "vec_wrapper", "wrapper"),
    "vec_env": ("vec_env", "vec_wrapper"),
    "vec_wrapper": ("vec_env", "vec_wrapper"),
    "buffer": ("buffer",),
    "callback": ("callback",),
}
_MOST_NAMED = 3


def reports(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        owner = access.owner
        is_missing = access.found is False and not (access.written or access.holder)
        is_mine = _OF_OTHER_RULES.get(type(owner)) != access.name
        # A model of no one algorithm has whatever any of them has.
        is_mine &= not isinstance(owner, Model) or owner.facts is not None
        if is_missing and is_mine and isinstance(owner, Callback | Env | Model | VecEnv):
            yield from _judged(analysis, access, _classes(owner))
    for lack in analysis.events(Lack):
        yield from _judged(analysis, lack, [lack.symbol])


def _layers(owner: Value) -> Sequence[Instance]:
    if isinstance(owner, Env | VecEnv):
        return owner.layers
    return [owner] if isinstance(owner, Instance) else []


def _classes(owner: Instance) -> list[Symbol | None]:
    """The library classes that answer for it, the one to name first."""
    found = [layer.symbol for layer in _layers(owner)]
    if isinstance(owner, Env):
        found = [each and _gymnasium_base(each) for each in reversed(found)]
        if any(layer.made for layer in owner.layers):
            found += [symbols.by_key(f"gymnasium.{name}") for name in ADDED_BY_MAKE]
    elif isinstance(owner, VecEnv):
        found.append(symbols.by_key(_ADDED_BY_A_MODEL))
    return found


def _gymnasium_base(symbol: Symbol) -> Symbol | None:
    """What SB3's wrappers and envs inherit goes by Gymnasium's releases."""
    keys = (key for key in (symbol.key, *symbol.bases) if key.startswith("gymnasium."))
    return symbols.by_key(next(keys, ""))


def _judged(
    analysis: Analysis, event: Access | Lack, classes: Sequence[Symbol | None]
) -> Iterator[Report]:
    owner, name = event.owner, event.name
    known = [each for each in classes if each and surface.attributes_of(each.key)]
    if name.startswith("__") or len(known) < len(classes):
        return
    answers = [_absence(analysis, each, name) for each in known]
    if None in answers:
        return
    others = _having(analysis, known[0], name)
    # Of a project's class, only a mix-up with another library class is this rule's business.
    is_own = any(layer.cls for layer in _layers(owner))
    if (is_own and not (others and isinstance(owner, Env | Model))) or _is_set(analysis, event):
        return
    title = _title(owner, known[0])
    doubts = offered.fork_doubts(analysis, known[0].key)
    if when := next(filter(None, answers), None):
        message = f"{title}'s `{name}` {when}"
    elif (hint := _hint(analysis, known, name, others)) or others:
        message = f"{title} has no `{name}`{hint}"
    else:
        message = f"{title} has no `{name}`"
        doubts |= offered.private_fork_doubts(analysis, known[0].key)
    # Code that serves several classes tells them apart by tests that may not be readable.
    is_tested = event.last_test > getattr(owner, "serial", 0)
    yield Report(
        event.site,
        event,
        message,
        raises="AttributeError",
        subject=owner if isinstance(owner, Instance) and owner.tracked else None,
        basis=(event.site.node, owner),
        evidence=[(owner.origin, "the space is made here")] if isinstance(owner, Space) else (),
        doubts=doubts | doubt_if(others and is_tested, Doubt.UNRELATED_TESTS),
    )


def _absence(analysis: Analysis, symbol: Symbol, name: str) -> str | None:
    now = offered.version(analysis, symbol.key)
    if now is None or (symbol.key, name) in REMOVED_ATTRIBUTES:
        return None
    releases = surface.attributes_of(symbol.key).get(name, surface.NEVER)
    if now not in surface.releases_of(symbol.key):
        return None if releases else ""
    return offered.absence(analysis, symbol.key, releases)


def _is_set(analysis: Analysis, event: Access | Lack) -> bool:
    """A loaded model has the attributes of the one that was saved, and those given to `load`."""
    owner = event.owner
    if not (isinstance(owner, Model) and owner.loaded):
        return additions.is_set(analysis, event.name)
    is_given = owner.arguments is None or not owner.arguments.lacks(event.name)
    has_heir = any(
        f"({base})" in document.code
        for document in (analysis.document, *analysis.project.documents_mentioning(event.name))
        for base in (owner.class_name, "OnPolicyAlgorithm", "OffPolicyAlgorithm")
    )
    return is_given or additions.is_set(analysis, event.name, by_classes_too=has_heir)


def _title(owner: Value, symbol: Symbol) -> str:
    if isinstance(owner, Env):
        return owner.core.class_name or symbol.name
    return (owner.class_name if isinstance(owner, Instance) else None) or symbol.name


@cache
def _of_role(role: str) -> list[Symbol]:
    rows = (tables(package)["symbols"] for package in (*surface.SB3_PACKAGES, "gymnasium"))
    keys = [key for table in rows for key, row in table.items() if row["role"] == role]
    return [
        s for s in map(symbols.by_key, keys) if s and (role != "algorithm" or s.key in ALGORITHMS)
    ]


def _having(analysis: Analysis, symbol: Symbol, name: str) -> list[Symbol]:
    """The related classes that have the attribute, without those that only inherit it."""
    related = (each for role in _RELATED_ROLES.get(symbol.role, ()) for each in _of_role(role))
    found = {each.key: each for each in related if name in _present(analysis, each)}
    return [each for each in found.values() if found.keys().isdisjoint(each.bases)]


def _present(analysis: Analysis, symbol: Symbol) -> list[str]:
    now = offered.version(analysis, symbol.key) or ()
    return [name for name, when in surface.attributes_of(symbol.key).items() if now in when]


def _may_be_meant(analysis: Analysis, other: Symbol, name: str) -> bool:
    """Private names, and the state of the many env wrappers, match a project's own by chance."""
    if name.startswith("_"):
        return False
    return other.role != "wrapper" or other.name in analysis.document.code


def _hint(
    analysis: Analysis, classes: Sequence[Symbol], name: str, others: Sequence[Symbol]
) -> str:
    if meant := [each.name for each in others if _may_be_meant(analysis, each, name)]:
        named = [*meant[:_MOST_NAMED], *["others"] * (len(meant) > _MOST_NAMED)]
        return f". It belongs to {listed(named, 'and')}"
    near = offered.nearest(name, (each for cls in classes for each in _present(analysis, cls)))
    return f". Did you mean `{near}`?" if near else ""
