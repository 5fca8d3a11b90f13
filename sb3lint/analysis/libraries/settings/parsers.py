"""argparse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from sb3lint.analysis.domain.choices import choose
from sb3lint.analysis.domain.code import Arguments, Instance
from sb3lint.analysis.domain.configuration import Setting, SettingSite
from sb3lint.analysis.domain.core import (
    FALSE,
    NONE,
    TRUE,
    Const,
    Entries,
    Entry,
    Items,
    Record,
    Unknown,
    boolean,
    is_absent,
    is_none,
    string,
)
from sb3lint.analysis.domain.program import External, Guards, Site, Value
from sb3lint.analysis.libraries.settings import declared
from sb3lint.analysis.libraries.settings.declared import Declaration
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import containers

_CASES = {"builtins.str.lower": str.lower, "builtins.str.upper": str.upper}
_FLAGS = {"store_true": FALSE, "store_false": TRUE}


@dataclass
class _Option:
    destination: str
    flags: list[str]
    arguments: Arguments
    site: Site


@dataclass
class _Commands:
    destination: str | None
    site: Site
    parsers: dict[str, Parser] = field(default_factory=dict)


class Parser(Instance):
    """A parser, a group of its options, or the holder of its subcommands."""

    def __init__(self, origin: Site) -> None:
        super().__init__(origin, None)
        self.options: list[_Option] = []
        self.defaults: dict[str, Entry] = {}
        self.commands: _Commands | None = None


def create(m: Machine, arguments: Arguments, site: Site) -> Parser:
    parser = Parser(site)
    parser.is_shared = not all(map(arguments.lacks, ("argument_default", "prefix_chars")))
    for parent in declared.listed(m, arguments.get("parents")):
        if isinstance(parent, Parser):
            parser.options += parent.options
            parser.defaults |= parent.defaults
        parser.is_shared |= not isinstance(parent, Parser) or parent.is_shared
    return parser


def method(m: Machine, parser: Parser, name: str, arguments: Arguments, site: Site) -> Value:
    if name == "add_argument":
        _add(parser, arguments, site)
    elif name in ("add_argument_group", "add_mutually_exclusive_group"):
        return parser
    elif name == "set_defaults":
        parser.defaults |= arguments.keywords
        parser.is_shared |= arguments.open
    elif name == "add_subparsers":
        parser.commands = _Commands(string(arguments.get("dest")), site)
        return parser
    elif name == "add_parser":
        command = create(m, arguments, site)
        if parser.commands and (word := string(arguments.first())):
            parser.commands.parsers[word] = command
        return command
    elif name in ("error", "exit"):
        return m.call(External("sys.exit", None), arguments, site)
    elif name in ("parse_args", "parse_intermixed_args"):
        return _parse(m, parser, arguments.named(("args", "namespace")), site)
    elif name == "parse_known_args":
        parsed = _parse(m, parser, arguments.named(("args", "namespace")), site)
        return Items("tuple", (parsed, Unknown("is the rest of the command line")), 2, site)
    return Unknown(f"comes from the parser's `{name}`", site)


def _add(parser: Parser, arguments: Arguments, site: Site) -> None:
    flags = [string(entry.value) or "" for entry in arguments.positional]
    flags.sort(key=lambda flag: not flag.startswith("--"))
    named = flags[0].lstrip("-").replace("-", "_") if flags else ""
    if destination := string(arguments.get("dest")) if "dest" in arguments.keywords else named:
        parser.options.append(_Option(destination, flags or [destination], arguments, site))


def _parse(m: Machine, parser: Parser, arguments: Arguments, site: Site) -> Value:
    result = Unknown("comes from the command line", site)
    words = m.content(arguments.get("args") or NONE)
    is_sealed = isinstance(words, Items) and words.exact
    is_unclear = not (is_sealed or is_none(words) or type(words) is Unknown) or "argv" in m.patched
    if parser.is_shared or is_unclear or not is_absent(arguments.get("namespace")):
        return result
    entries = _given(m, parser, declared.listed(m, words)) if is_sealed else _entries(m, parser)
    if entries is None:
        return result
    if m.configuration.is_applied:
        return Record(Entries(entries, False, site), is_mapping=False)
    result.parts.update((k, e.value) for k, e in entries.items() if isinstance(e.value, Unknown))
    return result


def _declaration(m: Machine, parser: Parser, option: _Option) -> Declaration:
    given, name = option.arguments, option.flags[0]
    first = next(each for each in parser.options if each.destination == option.destination)
    preset = parser.defaults.get(option.destination)
    default = preset.value if preset else first.arguments.get("default")
    action = string(given.get("action")) or ("store" if given.lacks("action") else "")
    chosen = given.get("action")
    is_required = boolean(given.get("required"), False) is not False or not (
        name.startswith("-") or string(given.get("nargs")) == "?"
    )
    if action in _FLAGS:
        unset = _FLAGS.get(string(first.arguments.get("action")) or "", NONE)
        return Declaration(name, option.site, None if is_required else default or unset)
    if isinstance(chosen, External) and chosen.name == "argparse.BooleanOptionalAction":
        return Declaration(name, option.site, default)
    if isinstance(default, External) and default.name == "argparse.SUPPRESS":
        return Declaration(name, option.site)
    is_single = given.lacks("nargs") or string(given.get("nargs")) == "?"
    kind = str if given.lacks("type") else declared.type_named(given.get("type"))
    # Only a default that is a string goes through `type`.
    is_kept = string(default) is None and isinstance(m.content(default or NONE), Const | Items)
    if default is not None and not (is_kept or given.lacks("type")):
        default = _through(given.get("type"), default)
    if action != "store" or not is_single:
        return Declaration(name, option.site, None if is_required else default)
    offered = m.content(given.get("choices") or NONE)
    choices = containers.elements(m, offered, option.site)
    return Declaration(
        name,
        option.site,
        None if is_required else default or NONE,
        [each for each in declared.listed(m, choices) if isinstance(each, Const)],
        kind,
        is_optional=default is None,
    )


def _through(converter: Value | None, default: Value) -> Value:
    text = string(default)
    name = converter.name if isinstance(converter, External) else ""
    if text is not None and name in _CASES:
        return Const(_CASES[name](text), default.origin)
    return declared.converted(default, declared.type_named(converter))


def _entries(m: Machine, parser: Parser) -> dict[str, Entry]:
    entries = dict(parser.defaults)
    for option in {each.destination: each for each in reversed(parser.options)}.values():
        value = declared.value_of(m, _declaration(m, parser, option))
        entries[option.destination] = Entry(value, option.site)
    if parser.commands is not None:
        entries |= _of_commands(m, parser.commands, entries)
    return entries


def _of_commands(m: Machine, commands: _Commands, own: dict[str, Entry]) -> dict[str, Entry]:
    name, site = commands.destination or "command", commands.site
    option = Declaration(name, site, choices=[Const(word) for word in commands.parsers])
    word = declared.value_of(m, option)
    selector = m.configuration.settings[option.key].selector
    found = [{} if each.is_shared else _entries(m, each) for each in commands.parsers.values()]
    ways: dict[str, list[tuple[Value, Guards]]] = {key: [] for each in found for key in each}
    for index, entries in enumerate(found):
        for key, way in ways.items():
            if entry := entries.get(key) or own.get(key):
                way.append((entry.value, frozenset({(selector, index)} if selector else ())))
    if not m.configuration.is_applied:
        # One unknown stands for the option of that name in every command.
        for key, way in ways.items():
            for stand_ins in m.configuration.stand_ins.values():
                if any(value is stand_ins[-1] for value, _ in way):
                    stand_ins.extend(each for each, _ in way[:1] if isinstance(each, Unknown))
            ways[key] = way[:1]
    elif selector is None and len(found) > 1:
        ways = {key: [(Unknown("depends on the command"), frozenset())] for key in ways}
    sites = {key: entry.site for each in found for key, entry in each.items()}
    merged = {key: Entry(choose(way), sites[key]) for key, way in ways.items()}
    return merged | ({commands.destination: Entry(word, site)} if commands.destination else {})


def _given(m: Machine, parser: Parser, words: Sequence[Value]) -> dict[str, Entry] | None:
    """The program writes the command line itself. None unless it has only plain options."""
    entries, pending = dict(parser.defaults), list(words)
    given: dict[str, Value] = {}
    while pending:
        flag, equals, text = (string(word := pending.pop(0)) or "").partition("=")
        option = next((each for each in parser.options if flag in each.flags), None)
        if option is None or not flag.startswith("-") or not option.arguments.lacks("nargs"):
            return None
        action = string(option.arguments.get("action"))
        if action in _FLAGS:
            given[option.destination] = Const(not _FLAGS[action].value, word.origin)
        elif option.arguments.lacks("action") and (equals or pending):
            value = Const(text, word.origin) if equals else pending.pop(0)
            given[option.destination] = declared.converted(
                value, _declaration(m, parser, option).given_as
            )
        else:
            return None
    for option in parser.options:
        usual = _declaration(m, parser, option)
        setting = Setting(usual.key, f"`{usual.name}`", option.site)
        m.configuration.settings.setdefault(usual.key, setting)
        value = given.get(option.destination) or usual.default or Unknown()
        if not m.configuration.gives(usual.key):
            value = Unknown(f"is the option `{usual.name}`", option.site)
        elif isinstance(value, Const):
            is_default = option.destination not in given
            setting.words = declared.words(usual, value, is_default=is_default)
            at = value.origin if is_default and value.origin else option.site
            value = Const(value.value, SettingSite(at, setting))
        entries[option.destination] = Entry(value, option.site)
    return entries if parser.commands is None else None
