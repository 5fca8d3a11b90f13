"""Settings files that the program opens: JSON, TOML, YAML, and OmegaConf's and Hydra's configs."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Method
from sb3lint.analysis.domain.configuration import Setting, SettingSite
from sb3lint.analysis.domain.core import (
    NONE,
    TRUE,
    Const,
    Entries,
    Entry,
    Items,
    Mutable,
    Record,
    Unknown,
    is_absent,
    options,
    string,
)
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import External, Function, Site, Value
from sb3lint.analysis.libraries.settings import commands, hydra, records
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc, imports
from sb3lint.project import data_files
from sb3lint.project.data_files import UNREAD, Datum, Format

_LOADERS: dict[str, Format] = {
    **dict.fromkeys(("json.load", "json.loads"), "json"),
    **{
        f"{each}.{name}": "toml"
        for each in ("toml", "tomli", "tomllib")
        for name in ("load", "loads")
    },
    **{f"yaml.{name}load": "pyyaml" for name in ("", "safe_", "full_", "unsafe_")},
    "omegaconf.OmegaConf.load": "omegaconf",
}
_TAKE_A_PATH = ("toml.load", "omegaconf.OmegaConf.load")
_YAML_LOADER = re.compile(r"yaml\.(loader\.)?C?(Safe|Full|Unsafe)?Loader")
_ATTRIBUTE_DICTS = frozenset(
    {"easydict.EasyDict", "box.Box", "munch.munchify", "addict.Dict", "omegaconf.DictConfig"}
    | {"omegaconf.OmegaConf.create"}
)
_PACKAGE_HEADER = re.compile(rb"^#\s*@package\s+(\S+)", re.MULTILINE)
_RESOLVER = "add_implicit_resolver"
_HEADER_BYTES = 500
_SUFFIXES = (".json", ".toml", ".yaml", ".yml")


class _File(Value):
    """A file that is open for reading, or the text in it."""

    def __init__(self, path: Value) -> None:
        self.path = path


class SettingsFiles(Library):
    def __init__(self, m: Machine) -> None:
        self._m = m
        self._written: set[str | None] = set()
        self._has_moved = False
        """The program has changed its working directory."""

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        if type(owner) is Record:
            return records.attribute(self._m, owner, name, site)
        return Method(owner, name) if type(owner) is _File else None

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        if isinstance(callee, External):
            return None if callee.symbol else self._function(callee.name, arguments, site)
        if isinstance(callee, Method) and type(callee.receiver) is Const:
            if callee.name in ("open", "read_text"):
                mode = arguments.at(0) or arguments.get("mode") if callee.name == "open" else None
                return self._open(callee.receiver, mode)
            if callee.name == "write_text":
                self._written.add(string(callee.receiver))
            return self._is_there(callee.receiver) if callee.name in ("exists", "is_file") else None
        if isinstance(callee, Method) and type(callee.receiver) is _File:
            return callee.receiver if callee.name == "read" else Unknown("comes from a file", site)
        return None

    def _function(self, name: str, arguments: Arguments, site: Site) -> Value | None:
        m, first = self._m, arguments.first()
        if first is None:
            is_empty = name == "omegaconf.OmegaConf.from_cli" and m.configuration.is_applied
            return Record(Entries({}, False, site), is_mapping=True) if is_empty else None
        if type(first) is Record and (known := records.built_in(m, name, first, arguments, site)):
            return known
        if name in ("builtins.open", "io.open"):
            return self._open(first, arguments.at(1) or arguments.get("mode"))
        if name in _LOADERS:
            return self._load(name, first, arguments, site)
        if name in ("os.path.exists", "os.path.isfile"):
            return self._is_there(first)
        self._has_moved |= name == "os.chdir"
        return (
            self._of_configs(name, first, arguments, site) if m.configuration.is_applied else None
        )

    def _of_configs(self, name: str, first: Value, given: Arguments, site: Site) -> Value | None:
        m = self._m
        if name in _ATTRIBUTE_DICTS and isinstance(first, Mutable) and not given.positional[1:]:
            return records.rebuilt(m, first, True)
        if type(first) is not Record:
            return None
        if name in ("omegaconf.OmegaConf.to_container", "omegaconf.OmegaConf.to_object"):
            return records.rebuilt(m, first, None)
        if name == "omegaconf.OmegaConf.merge" and not given.open:
            for entry in given.positional[1:]:
                first = records.merged(m, first, entry.value)
            return records.rebuilt(m, first, True)
        if name == "omegaconf.OmegaConf.update":
            havoc.loosen(m, first, removes=True)
            return NONE
        if name in ("hydra.utils.instantiate", "hydra.utils.call"):
            return self._instantiate(first, given, site)
        return None

    def _open(self, path: Value, mode: Value | None) -> Value | None:
        names = set(map(string, options(path)))
        if mode is None or string(mode) in ("r", "rb", "rt"):
            return None if names == {None} else _File(path)
        self._written |= names
        return None

    def _is_there(self, path: Value) -> Value | None:
        name = string(path) or ""
        is_wanted = self._m.configuration.is_applied and name.endswith(_SUFFIXES)
        return TRUE if is_wanted and self._located(name) else None

    def _located(self, name: str) -> str | None:
        """A script may be started in its own folder or any above it, so only one may hold it."""
        m = self._m
        root, folder = m.project.root, m.main.path.absolute().parent
        above = [] if m.main.source.is_notebook else folder.parents
        bases = [folder, *(each for each in above if each.is_relative_to(root))]
        if name in self._written or (self._has_moved and not os.path.isabs(name)):
            return None
        paths = dict.fromkeys(os.path.normpath(base / name) for base in bases)
        inside = (path for path in paths if path.startswith(os.path.join(root, "")))
        found = [path for path in inside if data_files.exists(path, m.project.inputs)]
        return found[0] if len(found) == 1 else None

    def _load(self, name: str, source: Value, arguments: Arguments, site: Site) -> Value | None:
        m = self._m
        path = transform(source, lambda each: _path_of(each, name in _TAKE_A_PATH))
        loader = arguments.at(1) or arguments.get("Loader")
        is_stock = isinstance(loader, External) and _YAML_LOADER.fullmatch(loader.name)
        if isinstance(path, Unknown) or not (is_stock or len(list(arguments.values())) == 1):
            return None

        def load(one: Value) -> Value:
            found = self._located(text) if (text := string(one)) else None
            if found is None:
                return Unknown("comes from a file that was not found", site)
            form = _LOADERS[name]
            if form == "pyyaml" and (
                _RESOLVER in m.main.source.code or m.project.files_mentioning(_RESOLVER)
            ):
                return Unknown("is read by a YAML loader that the project changes", site)
            return self._content(found, form, site, lambda: self._read(found, form))

        return transform(m.store.live(path), load)

    def _read(self, path: str, form: Format) -> Datum | None:
        return data_files.read(path, form, self._m.project.inputs)

    def _content(
        self, path: str, form: Format, at: Site, read: Callable[[], Datum | None]
    ) -> Value:
        configuration = self._m.configuration
        if not configuration.is_applied:
            configuration.settings[path] = Setting(path, os.path.basename(path), at)
            return Unknown(f"comes from {os.path.basename(path)}", at)
        datum = read()
        if datum is None:
            return Unknown(f"comes from {os.path.basename(path)}, which cannot be read", at)
        datum = hydra.interpolated(datum) if form == "omegaconf" else datum
        return self._value(datum, (), form, at, {}).value

    def _value(
        self, datum: Datum, keys: Sequence[object], form: Format, at: Site, made: dict[int, Value]
    ) -> Entry:
        """`made` keeps the dicts that aliases share."""
        m, data = self._m, datum.value
        name = next((key for key in reversed(keys) if isinstance(key, str)), "")
        shown = f"`{name}` in " if name.isprintable() and name else ""
        words = f"{shown}{os.path.basename(datum.path)}, line {datum.span.line}"
        if form == "pyyaml" and isinstance(data, str) and data_files.looks_like_a_float(data):
            words += "; PyYAML needs a dot and a signed exponent in a float, as in `3.0e-4`"
        setting = Setting((datum.path, *keys), words, at, (datum.path, datum.span))
        site = SettingSite(at, setting)
        if id(data) in made:
            return Entry(made[id(data)], site)
        if isinstance(data, dict):
            entries = {k: self._value(v, (*keys, k), form, at, made) for k, v in data.items()}
            content = Entries(entries, False, site)
            made[id(data)] = Record(content, True) if form == "omegaconf" else Mutable(content)
        elif isinstance(data, list):
            items = (self._value(v, (*keys, i), form, at, made) for i, v in enumerate(data))
            made[id(data)] = Mutable(Items("list", tuple(e.value for e in items), len(data), site))
        else:
            m.configuration.settings[setting.key] = setting
            is_known = data is not UNREAD and m.configuration.gives(setting.key)
            return Entry(Const(data, site) if is_known else Unknown(f"is {words}", site), site)
        return Entry(made[id(data)], site)

    def parameters(self, function: Function) -> Arguments | None:
        """Hydra gives its config to the function that `hydra.main` decorates."""
        applied = (
            each for each in commands.decorators(self._m, function) if each[0] == "hydra.main"
        )
        _, arguments, site = next(applied, ("", Arguments(), function.origin))
        given = arguments.named(("config_path", "config_name"))
        name = string(given.get("config_name"))
        below = "" if is_absent(given.get("config_path")) else string(given.get("config_path"))
        if name is None or below is None:
            return None
        folder = function.origin.document.path.absolute().parent / below

        def located(config: str) -> str | None:
            return self._located(str(folder / (config.removesuffix(".yaml") + ".yaml")))

        def read(config: str) -> tuple[Datum, str | None] | None:
            path = located(config)
            datum = self._read(path, "omegaconf") if path else None
            if path is None or datum is None:
                return None
            header = _PACKAGE_HEADER.search(
                (self._m.project.inputs.read(path) or b"")[:_HEADER_BYTES]
            )
            return datum, header[1].decode(errors="replace") if header else None

        path = located(name)
        if path is None:
            return None
        config = self._content(path, "omegaconf", site, lambda: hydra.compose(name, read))
        return Arguments([Entry(config, site)], open=True)

    def _instantiate(self, config: Record, given: Arguments, site: Site) -> Value | None:
        m, content = self._m, self._m.content(config)
        target = string(content.get("_target_")) if isinstance(content, Entries) else None
        if target is None or not isinstance(content, Entries):
            return None
        keywords = {key: e for key, e in content.entries.items() if isinstance(key, str)}
        keywords |= given.keywords
        if not keywords.keys().isdisjoint(("_partial_", "_args_", "_recursive_")):
            return None
        path, _, name = target.rpartition(".")
        module = imports.find(m, path, site.frame.module)
        callee = (
            imports.member(m, module, name, site) if module else imports.external(m, target, site)
        )
        passed = {
            key: entry._replace(value=Unknown()) if _has_target(m.frozen(entry.value)) else entry
            for key, entry in keywords.items()
            if key not in ("_target_", "_convert_")
        }
        return m.call(
            callee, Arguments(given.positional[1:], passed, content.open or given.open), site
        )


def _has_target(value: Value) -> bool:
    """Hydra builds an object in its place, or somewhere inside it."""
    if isinstance(value, Entries):
        return "_target_" in value.entries or any(
            _has_target(e.value) for e in value.entries.values()
        )
    return isinstance(value, Items) and any(map(_has_target, value.items))


def _path_of(source: Value, may_be_a_path: bool) -> Value:
    return source.path if isinstance(source, _File) else source if may_be_a_path else Unknown()
