"""Options on the command line, environment variables, and the parameters that Optuna tries."""

from __future__ import annotations

from sb3lint.analysis.domain.code import Arguments, Method
from sb3lint.analysis.domain.core import Choice, Const, Unknown, is_absent, string
from sb3lint.analysis.domain.events import Event
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Class, External, Function, Site, Value
from sb3lint.analysis.libraries.settings import commands, declared, parsers
from sb3lint.analysis.libraries.settings.declared import Declaration
from sb3lint.analysis.machine import Machine

SUGGESTIONS: dict[object, type | None] = {
    **dict.fromkeys(("suggest_float", "suggest_uniform", "suggest_loguniform"), float),
    "suggest_discrete_uniform": float,
    "suggest_int": int,
    "suggest_categorical": None,
}
_RUNNERS = {"typer.run": True, "tyro.cli": False, "fire.Fire": False}
"""Each says whether it converts a default to the annotated type."""


class Options(Library):
    def __init__(self, m: Machine) -> None:
        self._m = m
        self._commands: dict[Function, bool] = {}
        self._assigned: set[str | None] = set()
        """The environment variables that the program sets."""

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        return Method(owner, name) if type(owner) is parsers.Parser else None

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        if isinstance(callee, External):
            if callee.symbol is None:
                return self._function(callee.name, arguments, site)
            return self._with_each_policy(callee, arguments, site)
        if isinstance(callee, Method) and isinstance(callee.receiver, parsers.Parser):
            return parsers.method(self._m, callee.receiver, callee.name, arguments, site)
        if isinstance(callee, Unknown) and callee.member in SUGGESTIONS:
            given = arguments.named(("name", "choices"))
            choices = declared.listed(self._m, given.get("choices"))
            name, kind = string(given.get("name")) or str(callee.member), SUGGESTIONS[callee.member]
            option = Declaration(name, site, None, choices, kind, is_searched=True)
            return declared.value_of(self._m, option)
        return None

    def _function(self, name: str, arguments: Arguments, site: Site) -> Value | None:
        m, first = self._m, arguments.first()
        if name == "argparse.ArgumentParser":
            return parsers.create(m, arguments, site)
        if name in ("os.environ.get", "os.getenv"):
            return self._variable(arguments.named(("key", "default")), site)
        if name in ("os.environ.setdefault", "os.environ.update", "dotenv.load_dotenv"):
            self._assigned.add(string(first) if name.endswith("setdefault") else None)
        elif name in _RUNNERS and isinstance(first, Function):
            self._commands[first] = _RUNNERS[name]
        elif name == "tyro.cli" and isinstance(first, Class) and first.is_record:
            is_plain = arguments.lacks("default") and arguments.lacks("args")
            return commands.of_dataclass(m, first, site) if is_plain else None
        elif name == "click.Choice":
            kind = Unknown("is a type of click's", site)
            m.memo["choices", kind] = declared.listed(m, first)
            return kind
        elif name in ("typer.Option", "typer.Argument"):
            marker, default = (
                Unknown("is an option", site),
                arguments.at(0) or arguments.get("default"),
            )
            if arguments.lacks("callback") and arguments.lacks("parser"):
                is_required = isinstance(default, Const) and default.value is ...
                m.memo["default", marker] = None if is_required else default
            return marker
        return None

    def _variable(self, given: Arguments, site: Site) -> Value | None:
        name, default = string(given.get("key")), given.get("default")
        if name is None or not isinstance(default, Const) or is_absent(default):
            return None
        usual = default if self._assigned.isdisjoint((name, None)) else None
        return declared.value_of(self._m, Declaration(f"${name}", site, usual, given_as=str))

    def _with_each_policy(self, callee: External, given: Arguments, site: Site) -> Value | None:
        m, policy = self._m, given.at(0) or given.get("policy")
        is_algorithm = callee.symbol is not None and callee.symbol.role == "algorithm"
        if not (m.configuration.is_applied and is_algorithm and isinstance(policy, Choice)):
            return None
        return m.each_argument(policy, given, lambda each: m.call(callee, each, site))

    def switch(self, name: str, value: Const, site: Site) -> Value | None:
        option = Declaration(name, site, value, is_switch=True)
        configuration = self._m.configuration
        is_one = configuration.first is not None and option.key in configuration.first.settings
        return (
            declared.value_of(self._m, option)
            if is_one and configuration.gives(option.key)
            else None
        )

    def on_store_item(self, owner: Value, key: Value, value: Value, site: Site) -> None:
        if isinstance(owner, External) and owner.name == "os.environ":
            self._assigned.add(string(key))

    def parameters(self, function: Function) -> Arguments | None:
        m = self._m
        applied = commands.decorators(m, function)
        if any(name in ("typer.Typer.command", "typer.Typer.callback") for name, _, _ in applied):
            self._commands[function] = True
        if function in self._commands:
            found = commands.of_signature(m, function, converts=self._commands[function])
        else:
            found = commands.of_click(m, applied)
        return Arguments([], found, open=True) if found else None

    def on_event(self, event: Event) -> None:
        m = self._m
        if m.configuration.is_applied:
            facts = m.configuration.facts[event] = m.store.facts.copy()
            facts.pop(m.is_main.condition, None)
