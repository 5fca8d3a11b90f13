"""Read what libraries define from their source, for update_knowledge.py.

Nothing is imported, so a library that needs TensorFlow 1 or JAX can be read like any other.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SKIPPED = re.compile(r"\.(run_\w+|experiments|main|__main__|assets)(\.|$)")


@dataclass(eq=False)
class Definition:
    library: Libraries
    module: str
    node: ast.ClassDef | ast.FunctionDef
    vanished: bool = False

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    def resolve(self, expression: ast.expr) -> Definition | str:
        if isinstance(expression, ast.Subscript):
            expression = expression.value
        return self.library.resolve(f"{self.module}.{ast.unparse(expression)}")

    @cached_property
    def bases(self) -> list[Definition | str]:
        """A string is a class from outside the libraries that were read."""
        return [self.resolve(base) for base in getattr(self.node, "bases", ())]

    @cached_property
    def _stand_in(self) -> type:
        bases = tuple(base._stand_in for base in self.bases if isinstance(base, Definition))
        return type(self.name, bases, {"definition": self})

    @cached_property
    def mro(self) -> list[Definition]:
        return [vars(cls)["definition"] for cls in self._stand_in.__mro__[:-1]]

    def methods(self, name: str) -> Iterator[ast.FunctionDef]:
        """Its own and the inherited ones, nearest first."""
        for cls in self.mro:
            for node in reversed(cls.node.body):
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    yield node

    @cached_property
    def own_attributes(self) -> set[str]:
        if not isinstance(self.node, ast.ClassDef):
            return set()
        names = set()
        for statement in self.node.body:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                names.add(statement.name)
            else:
                names |= stored_names(statement)
        for node in ast.walk(self.node):
            match node:
                case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                    names.add(node.attr)
        return names


def stored_names(tree: ast.AST) -> set[str]:
    return {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.Try):
            yield from _top_level(statement.body + statement.orelse)
        elif isinstance(statement, ast.If):
            if not re.search("TYPE_CHECKING|__main__", ast.unparse(statement.test)):
                yield from _top_level(statement.body)
        else:
            yield statement


Namespace = dict[str, Definition | str]
"""A name to what it defines, or to the dotted name that it stands for."""


class Libraries:
    def __init__(self) -> None:
        self.modules: dict[str, Namespace] = {}

    def read(self, folder: Path) -> dict[str, Namespace]:
        modules: dict[str, Namespace] = {}
        stars = []
        for path in sorted(folder.rglob("*.py")):
            parts = path.relative_to(folder.parent).with_suffix("").parts
            module = ".".join(parts).removesuffix(".__init__")
            if SKIPPED.search(module):
                continue
            names = modules[module] = {}
            for node in _top_level(ast.parse(path.read_bytes()).body):
                match node:
                    case ast.ClassDef() | ast.FunctionDef():
                        names[node.name] = Definition(self, module, node)
                    case ast.Import():
                        for alias in node.names:
                            root = alias.name.partition(".")[0]
                            names[alias.asname or root] = alias.name if alias.asname else root
                    case ast.ImportFrom():
                        anchor = parts[: -node.level] if node.level else ()
                        origin = ".".join(filter(None, (*anchor, node.module)))
                        for alias in node.names:
                            if alias.name == "*":
                                stars.append((names, origin))
                            else:
                                names[alias.asname or alias.name] = f"{origin}.{alias.name}"
                    case ast.Assign(targets=[ast.Name(name)], value=ast.Name(other)):
                        names[name] = f"{module}.{other}"
                    case ast.Assign(targets=[ast.Name("_wrapper_to_class")]):
                        # Gymnasium imports these on first use.
                        for name, origin in ast.literal_eval(node.value).items():
                            names[name] = f"{module}.{origin}.{name}"
        for names, origin in stars:
            names.update({name: f"{origin}.{name}" for name in modules.get(origin, ())})
        return modules

    def resolve(self, dotted: str) -> Definition | str:
        parts = dotted.split(".")
        for cut in range(len(parts) - 1, 0, -1):
            module = ".".join(parts[:cut])
            if module in self.modules:
                target = self.modules[module].get(parts[cut])
                rest = parts[cut + 1 :]
                if isinstance(target, Definition) and not rest:
                    return target
                if isinstance(target, str) and target != f"{module}.{parts[cut]}":
                    return self.resolve(".".join((target, *rest)))
                break
        return dotted
