"""The values that an option takes, whichever library declares it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sb3lint.analysis.domain.choices import choose
from sb3lint.analysis.domain.configuration import Setting, SettingSite
from sb3lint.analysis.domain.core import Const, Items, Unknown, string
from sb3lint.analysis.domain.program import Condition, External, Site, Value
from sb3lint.analysis.machine import Machine

_MAX_VALUES = 8
_LONGEST_SHOWN = 40
_TYPES: dict[str, type] = {
    **{f"builtins.{each.__name__}": each for each in (int, float, str, bool)},
    "click.INT": int,
    "click.FLOAT": float,
    "click.STRING": str,
    "pathlib.Path": str,
}


@dataclass
class Declaration:
    name: str
    site: Site
    default: Value | None = None
    """None if the user has to give it."""
    choices: Sequence[Value] = ()
    given_as: type | None = None
    """The type of what a user gives, where that is known."""
    is_optional: bool = False
    """No default is written, and None stands for one."""
    is_searched: bool = False
    """The program itself tries every choice."""
    is_switch: bool = False

    @property
    def key(self) -> object:
        if self.is_switch and self.default is not None:
            return self.name, self.default.kind
        return self.site.node, self.name


def type_named(converter: Value | None) -> type | None:
    return _TYPES.get(converter.name) if isinstance(converter, External) else None


def converted(value: Value, kind: type | None) -> Value:
    if isinstance(value, Const) and kind is not None:
        with suppress(TypeError, ValueError, OverflowError):
            return Const(kind(value.value), value.origin)
    return Unknown("is converted by a function of the program", value.origin)


def listed(m: Machine, value: Value | None) -> Sequence[Value]:
    """The choices in a list or a tuple."""
    content = m.content(value) if value else None
    is_whole = isinstance(content, Items) and content.exact and content.form != "range"
    return content.items if isinstance(content, Items) and is_whole else ()


def value_of(m: Machine, option: Declaration) -> Value:
    configuration = m.configuration
    setting = Setting(option.key, f"`{option.name}`", option.site, is_switch=option.is_switch)
    setting = configuration.settings.setdefault(option.key, setting)
    if not configuration.gives(option.key):
        unknown = Unknown(f"is the option `{option.name}`", option.site)
        configuration.stand_ins.setdefault(option.key, []).append(unknown)
        return unknown
    values = _tried(m, option)
    setting.has_default = option.default is not None and not (option.is_optional and not values[1:])
    setting.alternatives = [
        words(option, value, is_default=setting.has_default and index == 0)
        for index, value in enumerate(values)
    ]
    setting.words = setting.alternatives[0]
    marked = [_marked(value, setting, index) for index, value in enumerate(values)]
    if len(marked) == 1:
        return marked[0]
    selector = Condition() if option.is_searched else setting.selector or Condition()
    setting.selector = None if option.is_searched else selector
    return choose((value, frozenset({(selector, index)})) for index, value in enumerate(marked))


def _tried(m: Machine, option: Declaration) -> list[Value]:
    """Its default, its choices, and the other values that the code is seen to be ready for."""
    assert m.configuration.first is not None
    stand_ins = m.configuration.first.stand_ins.get(option.key, ())
    compared = [constant for each in stand_ins for constant in each.compared_with]
    is_tested = bool(compared) or any(each.is_tested for each in stand_ins)
    default, given = option.default, Unknown(f"is given as `{option.name}`")
    given.python_type = f"builtins.{option.given_as.__name__}" if option.given_as else None
    if option.is_optional and not is_tested:
        default = None
    others = list(option.choices) or [Const(each) for each in compared if isinstance(each, str)]
    usual = default.value if isinstance(default, Const) else ""
    if type(usual) is bool:
        others = [Const(not usual)] if is_tested else []
    elif option.is_switch and all(each.kind == Const(usual).kind for each in others):
        others = [Const("other" if isinstance(usual, str) else int(not usual))]
    elif not option.choices and (
        default is None
        or (usual is None and (is_tested or option.given_as is str))
        or (option.given_as is str and type(usual) in (int, float))
    ):
        others.append(given)
    unique: dict[object, Value] = {}
    for value in filter(None, (default, *others)):
        unique.setdefault(value.kind if isinstance(value, Const) else value, value)
    return list(unique.values())[:_MAX_VALUES]


def _marked(value: Value, setting: Setting, index: int) -> Value:
    origin = SettingSite(value.origin or setting.site, setting, index)
    if isinstance(value, Const):
        return Const(value.value, origin)
    if type(value) is Unknown and value.origin is None:
        value.origin = origin
    return value


def words(option: Declaration, value: Value, *, is_default: bool) -> str:
    name = option.name
    shown = str(value.value) if isinstance(value, Const) else None
    if shown is None or len(shown) > _LONGEST_SHOWN or not shown.isprintable():
        if is_default:
            return f"the default of `{name}`"
        kind = {"builtins.str": "a string", "builtins.float": "a float"}.get(
            value.python_type or ""
        )
        return f"`{name}`, which gives {kind}" if kind else f"`{name}`"
    shown = f'"{shown}"' if string(value) is not None else shown
    return f"`{name}` at {'its default, ' if is_default else ''}{shown}"
