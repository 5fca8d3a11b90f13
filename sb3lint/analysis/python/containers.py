"""Tuples, lists and dicts: building, indexing, changing and iterating them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import libcst as cst

from sb3lint.analysis.domain.choices import agreed, any_of, transform, transform_both
from sb3lint.analysis.domain.code import Arguments, Instance, Method
from sb3lint.analysis.domain.core import (
    NONE,
    Bundle,
    Choice,
    Const,
    Count,
    Entries,
    Entry,
    Items,
    Mutable,
    Unknown,
    integer,
    options,
    string,
)
from sb3lint.analysis.domain.program import Class, External, Function, Site, Value
from sb3lint.analysis.domain.sizes import Dim
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc, recipes

MAX_ITEMS = 64
SLICE, DEQUE = "slice", "deque"
_GROWTH = {"pop": -1, "popleft": -1, "remove": -1, "reverse": 0, "rotate": 0, "sort": 0}


def display(m: Machine, node: cst.Tuple | cst.List | cst.Set) -> Value:
    items: list[Value] = []
    exact = type(node) is not cst.Set
    spare: Dim | None = 0
    for element in node.elements:
        value = m.evaluate(element.value)
        if type(element) is cst.StarredElement:
            spread = elements(m, value, m.site(element))
            items.extend(spread.items)
            exact &= spread.exact
            spare = recipes.sum_of(spare, recipes.sum_of(spread.count, -len(spread.items)))
        else:
            items.append(value)
    form = type(node).__name__.lower()
    content = Items(form, tuple(items[:MAX_ITEMS]), len(items) if exact else None, m.site(node))
    content.counting(recipes.sum_of(spare, len(items)))
    return content if form == "tuple" else Mutable(content)


def deque(m: Machine, arguments: Arguments, site: Site) -> Value | None:
    """One with a `maxlen`, as envs keep for their last frames."""
    given = arguments.named(["iterable", "maxlen"])
    limit, start = given.get("maxlen"), given.get("iterable")
    if given.open or not (isinstance(limit, Unknown) or integer(limit) is not None):
        return None
    first = elements(m, start, site) if start else Items(DEQUE, (), 0)
    length = first.length if first.form != "range" else None
    made = Mutable(Items(DEQUE, first.items, length, site).counting(first.count))
    made.limit = recipes.size_of(limit)
    return made


def is_deque(value: Value) -> bool:
    return isinstance(value, Items) and value.form == DEQUE


def dict_display(m: Machine, node: cst.Dict) -> Value:
    entries: dict[object, Entry] = {}
    is_open = False
    for element in node.elements:
        if isinstance(element, cst.DictElement):
            key, value = m.evaluate(element.key), m.evaluate(element.value)
            if isinstance(key, Const):
                entries[key.value] = Entry(value, m.site(element))
            else:
                m.use(key, "key", m.site(element.key))
                entries[element] = Entry(value, m.site(element))
                is_open = True
        else:
            is_open |= merge_into(entries, m.content(m.evaluate(element.value)))
    return Mutable(Entries(entries, is_open, m.site(node)))


def merge_into(entries: dict[Any, Entry], other: Value) -> bool:
    """Update `entries` from a dict's contents; say whether it may have had more keys."""
    if isinstance(other, Choice):
        other = _common_entries(other)
    if isinstance(other, Entries):
        entries.update(other.entries)
    if not isinstance(other, Entries) or other.open:
        # Whatever it holds beyond that may replace what was there.
        for key, entry in entries.items():
            if not (isinstance(other, Entries) and key in other.entries):
                entries[key] = Entry(Unknown("may be replaced by `**` or `update`"), entry.site)
        return True
    return False


def _common_entries(choice: Choice) -> Value:
    dicts = [option for option in options(choice) if isinstance(option, Entries)]
    if len(dicts) < len(choice.options):
        return Unknown()
    shared = {
        key: Entry(transform(choice, partial(_entry_value, key)), entry.site)
        for key, entry in dicts[0].entries.items()
        if all(key in each.entries for each in dicts)
    }
    return Entries(shared, any(each.open or len(each.entries) > len(shared) for each in dicts))


def _entry_value(key: Any, entries: Value) -> Value:
    assert isinstance(entries, Entries)
    return entries.entries[key].value


def elements(m: Machine, value: Value, site: Site) -> Items:
    """What iterating over `value` gives."""
    value = m.content(value)
    if isinstance(value, Items):
        return value
    if isinstance(value, Choice):
        each = [elements(m, option, site) for option in options(value)]
        if all(not items.tracked for items in each) and not any(i.items for i in each):
            return Items("iterator", (), None)
        first = transform(value, lambda option: _sample(elements(m, option, site)))
        lengths = {items.length for items in each}
        return Items("iterator", (first,), lengths.pop() if len(lengths) == 1 else None)
    if isinstance(value, Bundle):
        m.use(value, "part", site)
        return Items("tuple", value.parts, len(value.parts))
    if isinstance(value, Entries):
        keys = tuple(_key_value(key, entry) for key, entry in value.entries.items())
        return Items("iterator", keys, None if value.open else len(keys))
    if value.tracked and (row := m.libraries.element(value, site)):
        return Items("iterator", (row,), None)
    sample = Unknown(value.why, value.origin) if isinstance(value, Unknown) else Unknown()
    sample.about = value.about if isinstance(value, Unknown) else sample.about
    if not (m.thorough and isinstance(value, Unknown)):
        return Items("iterator", (sample,), None)
    count = m.libraries.length(value, site)
    # There are two, so that what differs from item to item is seen to.
    samples = (sample, value.part(object()))
    noted = tuple(recipes.note(m, each, recipes.ITEM, site, value, Count(0)) for each in samples)
    found = Items("iterator", noted, None)
    return found.counting(recipes.size_of(count) if count else recipes.length_of(value))


def _key_value(key: object, entry: Entry) -> Value:
    return Unknown() if isinstance(key, cst.CSTNode) else Const(key, entry.site)


def _sample(items: Items) -> Value:
    return items.items[0] if items.items and not isinstance(items.items[0], Const) else Unknown()


def _one_of(m: Machine, values: Sequence[Value], key: Value) -> Value:
    """What a container gives for a key that is not known."""
    values = [m.store.live(value) for value in values]
    if values and all(isinstance(value, (External, Class)) for value in values):
        return m.libraries.common_class(values) or any_of(values, frozenset({key}))
    if values and all(value.tracked for value in values):
        return agreed(values, "is one of several things in a container")
    if len(values) == 1 and not isinstance(values[0], Const | Mutable | Unknown):
        return values[0]
    m.unfollowed.update(each.node for each in values if isinstance(each, (Function, Class)))
    found = Unknown("comes from a container, by a key that is not known")
    found.may_be = tuple(each for each in values if isinstance(each, Mutable))
    return recipes.one_of(m, found, values, None) if m.thorough and values else found


def _any_item(m: Machine, owner: Entries, values: Sequence[Value], key: Value) -> Value:
    found = _one_of(m, values, key)
    if owner.open and isinstance(found, Unknown) and found not in values:
        found.forget_recipe()
    return found


def key_of(m: Machine, node: cst.Subscript) -> Value:
    """The key of a subscript. Slices and tuples of indices are `Items`."""
    parts: list[Value] = []
    for element in node.slice:
        part = element.slice
        if isinstance(part, cst.Index):
            parts.append(m.evaluate(part.value))
        elif isinstance(part, cst.Slice):
            bounds = (part.lower, part.upper, part.step)
            parts.append(Items(SLICE, tuple(m.evaluate(b) if b else NONE for b in bounds), 3))
    several = len(parts) > 1 or type(node.slice[0].comma) is cst.Comma
    return Items("tuple", tuple(parts), len(parts)) if several else parts[0]


def item(m: Machine, owner: Value, key: Value, site: Site) -> Value:
    """`owner[key]`."""
    if string(key) is not None:
        m.see(site, owner)
    return transform_both(m.content(owner), key, lambda one, k: _item(m, one, k, site))


def _item(m: Machine, owner: Value, key: Value, site: Site) -> Value:
    if isinstance(owner, Entries):
        m.use(key, "key", _key_site(site))
        if isinstance(key, Const):
            return m.store.live(owner.get(key.value) or _missing(m, owner, key))
        return _any_item(m, owner, [entry.value for entry in owner.entries.values()], key)
    if isinstance(owner, Items):
        m.use(key, "number", site)
        return _index(m, owner, key, site)
    if isinstance(owner, Instance) and owner.cls and owner.cls.method("__getitem__"):
        return m.call(m.attribute(owner, "__getitem__", site), Arguments.of(site, key), site)
    if (found := m.libraries.item(owner, key, site)) is not None:
        return found
    if isinstance(owner, Unknown):
        plain = isinstance(key, Const) and not owner.is_array
        part = owner.part(key.kind if plain else object())
        is_telling = owner.recipe or owner.layout or (m.thorough and not plain)
        if is_telling and part.recipe is None:
            recipes.note(m, part, recipes.ITEM, site, owner, key)
        return part
    if isinstance(owner, External | Class):
        return owner if isinstance(owner, Class) or owner.symbol else _typing_form(owner)
    return Unknown()


def _typing_form(owner: External) -> Value:
    is_form = owner.name.startswith(("typing.", "typing_extensions."))
    return owner if is_form else Unknown(f"comes from `{owner.name}`, which is outside the project")


def _missing(m: Machine, owner: Entries, key: Const) -> Value:
    found: Value = m.memo.setdefault((owner, key.kind), Unknown(f"`{key.value}` was not stored"))
    return found


def _key_site(site: Site) -> Site:
    node = site.node
    if isinstance(node, cst.Subscript) and isinstance(node.slice[0].slice, cst.Index):
        return site.at(node.slice[0].slice.value)
    return site


def _index(m: Machine, owner: Items, key: Value, site: Site) -> Value:
    if isinstance(key, Items) and key.form == SLICE:
        content = Items(owner.form, owner.items, None, site)
        if owner.count is not None:
            content.counting(recipes.sliced(owner.count, key.items))
        if owner.exact and all(isinstance(bound, Const) for bound in key.items):
            with suppress(TypeError, ValueError):
                kept = owner.items[slice(*(b.value for b in key.items if isinstance(b, Const)))]
                content = Items(owner.form, kept, len(kept), site)
        return Mutable(content) if owner.form == "list" else content
    index = integer(key)
    if index is not None and owner.exact and -len(owner.items) <= index < len(owner.items):
        return m.store.live(owner.items[index])
    if index == 0 and owner.items and owner.form == "tuple":
        return m.store.live(owner.items[0])
    if index == -1 and owner.items and owner.items[-1].tracked:
        return m.store.live(owner.items[-1])
    return _one_of(m, owner.items, key)


def store_item(m: Machine, owner: Value, key: Value, value: Value, site: Site) -> None:
    """`owner[key] = value`."""
    if string(key) is not None:
        m.see(site, owner)

    def changed(content: Value) -> Value:
        if isinstance(content, Entries):
            m.use(key, "key", _key_site(site))
            slot = key.value if isinstance(key, Const) else site.node
            entries = dict(content.entries)
            if not isinstance(key, Const):
                merge_into(entries, Unknown())
            entries[slot] = Entry(value, site)
            return Entries(entries, content.open or slot is site.node, content.origin)
        index = integer(key)
        if not isinstance(content, Items):
            return content
        if index is not None and content.exact and 0 <= index < len(content.items):
            items = (*content.items[:index], value, *content.items[index + 1 :])
            return Items(content.form, items, content.length, content.origin)
        havoc.havoc(m, [value], site, may_change=False)
        return recipes.overwritten(Unknown() if isinstance(key, Items) else content)

    for target in options(owner):
        if isinstance(target, Mutable):
            _update(m, target, changed, certain=target is owner)
        elif isinstance(target, Method):
            m.patched.add(target.name)
        elif isinstance(target, External) and target.name == "sys.modules":
            if (alias := string(key)) and isinstance(value, External):
                m.aliases[alias] = value.name
        else:
            m.libraries.on_store_item(target, key, value, site)
        if isinstance(target, Unknown):
            target.parts.pop(key.kind, None)
            recipes.note_change(m, target, resizes=string(key) is not None)
            havoc.forget_aliases(m, target)
            havoc.havoc(m, [value], site, may_change=False)


def _update(m: Machine, target: Mutable, change: Callable[[Value], Value], certain: bool) -> None:
    content = transform(m.content(target), change) if certain else Unknown("may have been changed")
    m.store.set(target, "content", content)


def method(m: Machine, owner: Mutable, name: str, arguments: Arguments, site: Site) -> Value:
    """A method of a list or a dict."""
    content = m.content(owner)
    first = arguments.at(0) or Unknown()
    if name in ("get", "pop", "setdefault") and isinstance(options(content)[0], Entries):
        default = arguments.at(1) or NONE
        found = transform(content, lambda each: _get(m, each, first, default, site))
        if name == "setdefault":
            store_item(m, owner, first, found, site)
        elif name == "pop":
            remove_key(m, owner, first)
        return found
    if name in ("add", "discard") and isinstance(site.node, cst.Call) and site.node.args:
        m.use(first, "key", site.at(site.node.args[0].value))
    if name == "copy":
        return transform(content, lambda c: Mutable(c) if isinstance(c, Items | Entries) else c)
    if name in ("keys", "values", "items"):
        return transform(content, lambda each: _view(each, name))
    if owner.limit is not None and name in ("append", "appendleft", "extend", "extendleft"):
        added = m.store.live(owner.slots["content"])
        grown = transform(added, lambda each: _changed(m, each, name, arguments, site))
        m.store.set(owner, "content", grown)
    elif name not in ("count", "index"):
        # The copy of a deque has a limit too, which is not known.
        is_plain = owner.limit is not None or not any(map(is_deque, options(content)))
        _update(m, owner, lambda each: _changed(m, each, name, arguments, site), is_plain)
    if name == "pop" and isinstance(content, Items):
        return _one_of(m, content.items, Unknown())
    return Unknown()


def remove_key(m: Machine, owner: Mutable, key: Value) -> None:
    def without(content: Value) -> Value:
        if not (isinstance(content, Entries) and isinstance(key, Const)):
            return Unknown("has had items removed")
        kept = {name: entry for name, entry in content.entries.items() if name != key.value}
        return Entries(kept, content.open, content.origin)

    _update(m, owner, without, certain=True)


def _get(m: Machine, content: Value, key: Value, default: Value, site: Site) -> Value:
    if not isinstance(content, Entries):
        return Unknown()
    if isinstance(key, Const) and key.value not in content.entries and not content.open:
        return default
    call = site.node
    at = site.at(call.args[0].value) if isinstance(call, cst.Call) and call.args else site
    return item(m, content, key, at)


def _view(content: Value, name: str) -> Value:
    if not isinstance(content, Entries):
        return Unknown()
    pairs = [(_key_value(key, entry), entry.value) for key, entry in content.entries.items()]
    items = [
        Items("tuple", pair, 2) if name == "items" else pair[name == "values"] for pair in pairs
    ]
    return Items("iterator", tuple(items), None if content.open else len(items))


def _changed(m: Machine, content: Value, name: str, arguments: Arguments, site: Site) -> Value:
    if isinstance(content, Entries) and name == "update":
        entries = dict(content.entries)
        more = [merge_into(entries, m.content(entry.value)) for entry in arguments.positional]
        entries.update(arguments.keywords)
        return Entries(entries, content.open or arguments.open or any(more), content.origin)
    if not isinstance(content, Items):
        return Unknown("has been changed")
    if name == "clear" and m.thorough:
        return Items(content.form, (), 0, content.origin)
    added = Items("tuple", tuple(entry.value for entry in arguments.positional[-1:]), 1)
    if name in ("extend", "extendleft"):
        added = elements(m, arguments.at(0) or Unknown(), site)
    elif name not in ("append", "appendleft", "insert", "add"):
        count = recipes.sum_of(content.count, _GROWTH.get(name))
        return Items(content.form, content.items, None, content.origin).counting(count)
    known = name in ("add", "append", "extend") and None not in (content.length, added.length)
    length = (content.length or 0) + (added.length or 0) if known else None
    longer = Items(content.form, (content.items + added.items)[:MAX_ITEMS], length, content.origin)
    return longer.counting(recipes.sum_of(content.count, added.count))
