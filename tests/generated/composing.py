"""Ways to pass a value around a project, whatever the value is.

A carrier takes an expression, and gives another for the same value. A home takes the statements
that use a value, and puts them in a function, a method or another module. Templates write `$name`
for a fresh name, `$it` for the value and `$body` for the statements.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from random import Random
from string import Template

MAIN = "main"

# definition (of `$f`), statements, expression
CARRIERS = {
    "variable": ("", "$a = $it", "$a"),
    "two targets": ("", "$a = $b = $it", "$b"),
    "walrus": ("", "assert ($a := $it) is not None", "$a"),
    "swap": ("", "$a, $b = $it, None\n$a, $b = $b, $a", "$b"),
    "rebinding": ("", "$a = None\n$a = $it", "$a"),
    "list": ("", "$a = [None, $it]", "$a[1]"),
    "append": ("", "$a = []\n$a.append($it)", "$a[-1]"),
    "pop": ("", "$a = [$it]", "$a.pop()"),
    "overwritten item": ("", "$a = [gym.make('Acrobot-v1')]\n$a[0] = $it", "$a[0]"),
    "tuple": ("", "$a = ($it, 1)\n$b, _ = $a", "$b"),
    "starred": ("", "$a, *$b = [0, $it]", "$b[0]"),
    "dict": ("", "$a = {'train': $it, 'n': 1}", "$a['train']"),
    "dict get": ("", "$a = dict(train=$it)", "$a.get('train')"),
    "dict update": ("", "$a = {'env': gym.make('Acrobot-v1')}\n$a.update(env=$it)", "$a['env']"),
    "dict merge": ("", "$a = {**{'env': None}, **{'env': $it}}", "$a['env']"),
    "setdefault": ("", "$a = {}\n$a.setdefault('env', $it)", "$a['env']"),
    "comprehension": ("", "$a = [each for each in [$it]]", "$a[0]"),
    "for target": ("", "for $a in [$it]:\n    pass", "$a"),
    "namespace": ("", "$a = SimpleNamespace(env=$it)", "$a.env"),
    "or": ("", "$a = None", "($a or $it)"),
    "default if none": ("", "$a = None\nif $a is None:\n    $a = $it", "$a"),
    "try": ("", "try:\n    $a = $it\nexcept ImportError:\n    $a = None", "$a"),
    "same on both arms": (
        "",
        "$b = $it\nif len(sys.argv) > 9:\n    $a = $b\nelse:\n    $a = [$b][0]",
        "$a",
    ),
    "printed": ("", "$a = $it\nprint(len(repr($a)) > 0)", "$a"),
    "lambda": ("", "$b = $it\n$a = lambda: $b", "$a()"),
    "identity": ("def $f(thing):\n    return thing", "", "$f($it)"),
    "keyword": ("def $f(n=0, *, thing=None):\n    return thing", "", "$f(thing=$it)"),
    "varargs": ("def $f(*things):\n    return things[0]", "", "$f($it)"),
    "kwargs": ("def $f(**things):\n    return things['env']", "", "$f(env=$it)"),
    "pair": ("def $f(thing):\n    return 1, thing", "_, $a = $f($it)", "$a"),
    "partial": ("def $f(thing, n):\n    return thing", "$a = functools.partial($f, $it)", "$a(1)"),
    "out parameter": (
        "def $f(box, thing):\n    box['env'] = thing",
        "$a = {'env': gym.make('Acrobot-v1')}\n$f($a, $it)",
        "$a['env']",
    ),
    "closure": (
        "def $f(thing):\n    def get():\n        return thing\n    return get",
        "$a = $f($it)",
        "$a()",
    ),
    "nonlocal": (
        "def $f(thing):\n    kept = gym.make('Acrobot-v1')\n    def put():\n"
        "        nonlocal kept\n        kept = thing\n    put()\n    return kept",
        "",
        "$f($it)",
    ),
    "global": (
        "$b = None\n\ndef $f(thing=None):\n    global $b\n    if thing is not None:\n"
        "        $b = thing\n    return $b",
        "$f($it)",
        "$f()",
    ),
    "generator": ("def $f(thing):\n    yield thing", "", "next($f($it))"),
    "attribute": (
        "class $f:\n    def __init__(self, env):\n        self.env = env",
        "$a = $f($it)",
        "$a.env",
    ),
    "attribute set later": (
        "class $f:\n    def __init__(self):\n        self.env = gym.make('Acrobot-v1')\n\n"
        "    def use(self, env):\n        self.env = env",
        "$a = $f()\n$b = $a\n$b.use($it)",
        "$a.env",
    ),
    "class attribute": ("class $f:\n    env = None", "$f.env = $it", "$f().env"),
    "setattr": ("class $f:\n    pass", "$a = $f()\nsetattr($a, 'env', $it)", "getattr($a, 'env')"),
    "property": (
        "class $f:\n    def __init__(self, env):\n        self._env = env\n\n"
        "    @property\n    def env(self):\n        return self._env",
        "",
        "$f($it).env",
    ),
    "classmethod": (
        "class $f:\n    @classmethod\n    def of(cls, env):\n        made = cls()\n"
        "        made.env = env\n        return made",
        "",
        "$f.of($it).env",
    ),
    "dataclass": ("@dataclass\nclass $f:\n    env: object\n    n: int = 1", "", "$f($it).env"),
    "named tuple": ("class $f(NamedTuple):\n    n: int\n    env: object", "", "$f(1, $it).env"),
}

# definition (of `$f`), statements. The body uses `env`.
HOMES = {
    "inline": ("", "env = $it\n$body"),
    "loop": ("", "env = $it\nfor _round in range(2):\n    $body"),
    "while": ("", "env = $it\nwhile True:\n    $body\n    break"),
    "loop over envs": ("", "for env in [$it]:\n    $body"),
    "branch": ("", "env = $it\nif len(sys.argv) < 9:\n    $body"),
    "finally": ("", "env = $it\ntry:\n    $body\nfinally:\n    env.close()"),
    "with": ("", "with contextlib.closing($it) as env:\n    $body"),
    "nested function": ("", "env = $it\ndef $a():\n    $body\n$a()"),
    "function": ("def $f(env):\n    $body", "$f($it)"),
    "function by keyword": ("def $f(n=1, env=None):\n    $body", "$f(env=$it)"),
    "annotated as an env": ("def $f(env: gym.Env):\n    $body", "$f($it)"),
    "annotated as a VecEnv": ("def $f(env: VecEnv):\n    $body", "$f($it)"),
    "function in a table": ("def $f(env):\n    $body", "$a = {'run': $f}\n$a['run']($it)"),
    "decorated function": (
        "def $b(function):\n    @functools.wraps(function)\n    def inner(*args, **kwargs):\n"
        "        return function(*args, **kwargs)\n    return inner\n\n"
        "@$b\ndef $f(env):\n    $body",
        "$f($it)",
    ),
    "method": (
        "class $f:\n    def __init__(self, env):\n        self.env = env\n\n"
        "    def run(self):\n        env = self.env\n        $body",
        "$f($it).run()",
    ),
    "inherited method": (
        "class $b:\n    def run(self):\n        env = self.env\n        $body\n\n"
        "class $f($b):\n    def __init__(self, env):\n        self.env = env",
        "$f($it).run()",
    ),
    "static method": (
        "class $f:\n    @staticmethod\n    def run(env):\n        $body",
        "$f.run($it)",
    ),
    "callable object": ("class $f:\n    def __call__(self, env):\n        $body", "$f()($it)"),
}

STANDARD_IMPORTS = {
    "sys": "import sys",
    "contextlib": "import contextlib",
    "functools": "import functools",
    "dataclass": "from dataclasses import dataclass",
    "SimpleNamespace": "from types import SimpleNamespace",
    "NamedTuple": "from typing import NamedTuple",
    "gym": "import gymnasium as gym",
    "np": "import numpy as np",
    "VecEnv": "from stable_baselines3.common.vec_env import VecEnv",
}


class Composer:
    """A project under construction. `imports` has the statement that brings in each name."""

    def __init__(self, random: Random, imports: Mapping[str, str]):
        self.random = random
        self.imports = STANDARD_IMPORTS | dict(imports)
        self.modules = {MAIN: []}
        self.statements = []
        self.traits = []
        self._of_main = set()
        self._serial = 0

    def pick(self, what, table):
        name = self.random.choice(list(table))
        self.traits.append(f"{what}: {name}")
        return table[name]

    def add(self, definition, statements, expression="", **given):
        """Add the first two templates, and return the third, all with the same fresh names."""
        self._serial += 1
        names = {key: f"{key}{self._serial}" for key in "abf"} | given
        if definition:
            names["f"] = self._define(names["f"], fill(definition, names))
        if statements:
            self.statements.append(fill(statements, names))
        return fill(expression, names)

    def carry(self, expression):
        return self.add(*self.pick("carrier", CARRIERS), it=expression)

    def use(self, expression, body, *, annotated=True):
        """An annotation is drawn blindly, so it may be untrue."""
        homes = {k: v for k, v in HOMES.items() if annotated or not k.startswith("annotated")}
        self.add(*self.pick("home", homes), it=expression, body=body)

    def files(self):
        script = "\n".join(self.statements)
        if self.random.random() < 0.5:
            script = fill(
                'def main():\n    $body\n\nif __name__ == "__main__":\n    main()', {"body": script}
            )
        modules = self.modules | {MAIN: [*self.modules[MAIN], script]}
        return {f"{name}.py": self._with_imports(parts) for name, parts in modules.items()}

    def _define(self, name, text):
        """Put it in main.py or in a module of its own, and return what to call it."""
        style = self.random.choice(["here"] * 4 + ["from", "module", "re-export", "star"])
        if style == "here" or self._of_main & _words(text):
            self._of_main.add(name)
            self.modules[MAIN].append(text)
            return name
        self.traits.append(f"import: {style}")
        module = f"{name}_module"
        self.modules[module] = [text]
        if style == "module":
            self.imports[module] = f"import {module}"
            return f"{module}.{name}"
        if style == "re-export":
            self.modules[f"{name}_package/__init__"] = [f"from {module} import {name} as it"]
            self.imports[f"{name}_alias"] = f"from {name}_package import it as {name}_alias"
            return f"{name}_alias"
        self.imports[name] = f"from {module} import {'*' if style == 'star' else name}"
        return name

    def _with_imports(self, parts):
        text = "\n\n".join(parts)
        own = set(re.findall(r"^(?:def|class|from \w+ import) (\w+)", text, re.MULTILINE))
        if text.startswith("from "):
            return text + "\n"
        needed = _words(text) - own
        lines = dict.fromkeys(line for name, line in self.imports.items() if name in needed)
        return "\n".join([*lines, "", text, ""])


def fill(template, names):
    """A value of several lines takes the indentation of a placeholder that stands alone."""

    def block(match):
        return textwrap.indent(names[match[2]].replace("$", "$$"), match[1])

    return Template(re.sub(r"^( *)\$(\w+)$", block, template, flags=re.M)).substitute(names)


def _words(text):
    return set(re.findall(r"(?<![.\w])\w+", text))
