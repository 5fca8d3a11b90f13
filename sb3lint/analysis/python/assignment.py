"""Assigning to names, attributes, items and tuples of them."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Instance
from sb3lint.analysis.domain.core import Const, Items, Mutable, Unknown, options
from sb3lint.analysis.domain.events import Unpack
from sb3lint.analysis.domain.program import External, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import attributes, containers, names, operators, recipes


def assign(m: Machine, target: cst.BaseExpression, value: Value) -> None:
    site = m.site(target)
    if m.watched and target in m.watched:
        m.watched[target].append(value)
    if type(target) is cst.Name:
        names.bind(m, target.value, value, site)
    elif type(target) is cst.Attribute:
        attributes.write(m, m.evaluate(target.value), target.attr.value, value, site)
    elif type(target) is cst.Subscript:
        owner = m.evaluate(target.value)
        containers.store_item(m, owner, containers.key_of(m, target), value, site)
    elif type(target) is cst.Tuple or type(target) is cst.List:
        _assign_parts(m, target.elements, value, site)


def _assign_parts(m: Machine, targets: Sequence[cst.BaseElement], value: Value, site: Site) -> None:
    m.see(site, value)
    parts = m.each(m.content(value), lambda one: _unpack(m, targets, one, site))
    for index, target in enumerate(targets):
        if m.alive:
            assign(m, target.value, _part(m, parts, index))


def _part(m: Machine, parts: Value, index: int) -> Value:
    def pick(option: Value) -> Value:
        return option.items[index] if isinstance(option, Items) else Unknown()

    return m.store.live(transform(parts, pick))


def _unpack(m: Machine, targets: Sequence[cst.BaseElement], value: Value, site: Site) -> Items:
    """One value for each target."""
    count = len(targets)
    star = next((i for i, t in enumerate(targets) if type(t) is cst.StarredElement), None)
    parts: Sequence[Value] | None = None
    if isinstance(value, Items):
        parts = value.items if value.exact else None
    elif isinstance(value, Instance) and value.cls and value.cls.is_record:
        parts = [m.get(value, name) or Unknown() for name in value.cls.fields]
    elif value.tracked:
        parts = m.libraries.unpack(value, count, star is not None, site)
        m.emit(Unpack(site, value, count, star is not None, parts or ()))
    if parts is not None and star is not None and len(parts) >= count - 1:
        end = len(parts) - (count - 1 - star)
        parts = [*parts[:star], m.new_list(parts[star:end], end - star, site), *parts[end:]]
    if parts is None or len(parts) != count:
        source = value if isinstance(value, Unknown) else Unknown("is unpacked from a container")
        parts = [source.part(object()) for _ in targets]
        if m.thorough and star is None:
            m.libraries.on_unpack(value, count, site)
            for index, part in enumerate(parts):
                recipes.note(m, part, recipes.ITEM, site, value, Const(index))
    return Items("tuple", tuple(parts), count)


def annotated(m: Machine, node: cst.AnnAssign) -> None:
    if node.value is not None:
        value = m.evaluate(node.value)
        # An object that is imported from outside the project is known only by its name.
        given = Unknown() if isinstance(value, External) and value.symbol is None else value
        refined = m.refine(given, node.annotation, m.site(node.target))
        assign(m, node.target, value if refined is given else refined)


def augmented(m: Machine, node: cst.AugAssign) -> None:
    site = m.site(node)
    old, change = m.evaluate(node.target), m.evaluate(node.value)
    name = type(node.operator).__name__.removesuffix("Assign")
    if isinstance(old, Mutable) and name == "Add" and _may_add_itself(change):
        containers.method(m, old, "extend", Arguments.of(site, Unknown()), site)
        assign(m, node.target, Unknown("is a list that an array was added to", site))
    elif isinstance(old, Mutable) and name in ("Add", "BitOr"):
        method = "extend" if name == "Add" else "update"
        containers.method(m, old, method, Arguments.of(site, change), site)
    else:
        new = operators.binary(m, name, old, change, site)
        if isinstance(new, Unknown) and new.recipe and new.recipe.name == name:
            new.recipe = new.recipe._replace(name=recipes.IN_PLACE + name)
        if isinstance(old, Unknown):
            recipes.note_change(m, old, resizes=False)
        assign(m, node.target, new)


def _may_add_itself(value: Value) -> bool:
    """In `a_list += value`, an array's `__radd__` goes first, and gives the sum as an array."""
    recipe = value.recipe if isinstance(value, Unknown) else None
    return value.is_array or (recipe is not None and recipe.name.startswith("numpy."))


def delete(m: Machine, target: cst.BaseExpression) -> None:
    if isinstance(target, cst.Tuple | cst.List):
        for element in target.elements:
            delete(m, element.value)
    elif type(target) is cst.Name:
        names.bind(m, target.value, Unknown("was deleted", m.site(target)), m.site(target))
    elif type(target) is cst.Subscript:
        for owner in options(m.evaluate(target.value)):
            if isinstance(owner, Mutable):
                containers.remove_key(m, owner, containers.key_of(m, target))
