"""Which rules exist, read from the folder listing so that no rule has to be imported."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

_FOLDER = os.path.dirname(__file__)


@dataclass(frozen=True)
class RuleInfo:
    """The rule in `rules/<family>/<code>_<name>.py`; that module's docstring explains it."""

    code: str
    name: str
    family: str
    module: str

    @property
    def default(self) -> bool:
        """Whether the rule is on without being asked for."""
        return self.code != "SB002" and not self.code.startswith("SB9")

    @cached_property
    def explanation(self) -> str:
        """Markdown, with the summary as its first line."""
        import ast

        path = os.path.join(_FOLDER, self.family, self.module.rpartition(".")[2] + ".py")
        with open(path, "rb") as file:
            return ast.get_docstring(ast.parse(file.read())) or ""

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]

    @property
    def has_fix(self) -> bool:
        return "## Fix" in self.explanation.splitlines()


def _list_rules() -> dict[str, RuleInfo]:
    rules = {}
    with os.scandir(_FOLDER) as entries:
        families = [entry for entry in entries if entry.is_dir()]
    for family in families:
        for file_name in os.listdir(family.path):
            stem, suffix = os.path.splitext(file_name)
            code, _, name = stem.partition("_")
            if suffix == ".py" and code.startswith("sb") and code[2:].isdigit():
                module = f"{__package__}.{family.name}.{stem}"
                rules[code.upper()] = RuleInfo(
                    code.upper(), name.replace("_", "-"), family.name, module
                )
    return dict(sorted(rules.items()))


RULES: Mapping[str, RuleInfo] = _list_rules()
