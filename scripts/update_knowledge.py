"""Regenerate sb3lint/knowledge/data/ after a library's release.

    pip install -U -e '.[test]' 'gymnasium[box2d,mujoco]'
    python scripts/update_knowledge.py

SB3, sb3-contrib, Gymnasium and gym are taken as installed. The libraries in DOWNLOADED are
unpacked into a temporary folder, without their dependencies, and only read.
"""

from __future__ import annotations

import ast
import importlib.util
import inspect
import json
import pydoc
import re
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import gymnasium
import torch
from library_source import Definition, Libraries, stored_names

DATA = Path(__file__).parent.parent / "sb3lint" / "knowledge" / "data"
INSTALLED = ("stable_baselines3", "sb3_contrib", "gymnasium", "gym")
DOWNLOADED = {
    "stable_baselines": "stable-baselines==2.10.2",
    "sbx": "sbx-rl",
    "rl_zoo3": "rl_zoo3",
    "imitation": "imitation",
}
OLD_GYMNASIUM = "gymnasium==0.29.1"
RL_CLASSES_ONLY = ("rl_zoo3", "imitation")

ROLES = {
    "VectorEnv": "vector_env",
    "VectorListInfo": "vector_env",
    "VecEnvWrapper": "vec_wrapper",
    "VecEnv": "vec_env",
    "Wrapper": "wrapper",
    "Env": "env",
    "BaseAlgorithm": "algorithm",
    "BaseRLModel": "algorithm",
    "BasePolicy": "policy",
    "BaseFeaturesExtractor": "extractor",
    "BaseBuffer": "buffer",
    "BaseCallback": "callback",
    "Space": "space",
}
"""The first of these that is among a class's ancestors decides."""

IGNORE_DETERMINISTIC = {"TD3", "DDPG", "ARS"}
NEVER_TERMINATE = re.compile(
    "Pendulum|HalfCheetah|Swimmer|Reacher|Pusher|HumanoidStandup|Identity|InvalidAction|FakeImage"
)
SPACE_KEYWORDS = re.compile(
    r"continuous|desc|map_name|xml_file|(ex|in)clude_\w+|use_contact_forces"
    r"|n_bits|\w+_obs_space|channel_(first|last)|dim|dims|space|low|high|\w*discrete\w*"
    r"|action_dim|screen_\w+|n_channels"
)


def download(requirement: str, folder: Path) -> Path:
    command = ["pip", "install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
    target = ["--ignore-requires-python", "--target", str(folder), requirement]
    subprocess.run([sys.executable, "-m", *command, *target], check=True)
    return folder


def read_libraries(scratch: Path) -> Libraries:
    libraries = Libraries()
    for package in INSTALLED:
        libraries.modules |= libraries.read(Path(importlib.util.find_spec(package).origin).parent)
    for package, requirement in DOWNLOADED.items():
        libraries.modules |= libraries.read(download(requirement, scratch / package) / package)
    add_old_gymnasium(libraries, download(OLD_GYMNASIUM, scratch / "old") / "gymnasium")
    add_old_gym(libraries)
    return libraries


def add_old_gymnasium(libraries: Libraries, folder: Path) -> None:
    wrappers = set(libraries.modules["gymnasium.wrappers"])
    for module, names in libraries.read(folder).items():
        if not re.match(r"gymnasium\.(wrappers|vector(\.vector_env)?$)", module):
            continue
        current = libraries.modules.setdefault(module, {})
        for name, target in names.items():
            if isinstance(target, Definition):
                target.vanished = True
                if name in wrappers:
                    target = f"gymnasium.wrappers.{name}"
                elif name == "RunningMeanStd":
                    target = f"gymnasium.wrappers.utils.{name}"
            current.setdefault(name, target)


def add_old_gym(libraries: Libraries) -> None:
    """gym 0.21 has no wheel, and only these two of its classes are missing from 0.26."""
    for module, exporter, source in (
        ("gym.core", "gym", "class GoalEnv(Env):\n def compute_reward(self): ..."),
        ("gym.wrappers.monitor", "gym.wrappers", "class Monitor(Wrapper): ..."),
    ):
        node = ast.parse(source).body[0]
        names = libraries.modules.setdefault(module, {"Wrapper": "gym.Wrapper"})
        names[node.name] = Definition(libraries, module, node, vanished=True)
        libraries.modules[exporter][node.name] = f"{module}.{node.name}"


def role(definition: Definition) -> str:
    if isinstance(definition.node, ast.FunctionDef):
        return "function"
    ancestors = {cls.name for cls in definition.mro}
    return next((role for name, role in ROLES.items() if name in ancestors), "class")


def public_module(definition: Definition) -> str:
    parts = definition.module.split(".")
    modules = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    resolve = definition.library.resolve
    return next(
        module for module in modules if resolve(f"{module}.{definition.name}") is definition
    )


def assign_keys(libraries: Libraries) -> dict[Definition, str]:
    namesakes = defaultdict(list)
    for names in libraries.modules.values():
        for target in names.values():
            if not isinstance(target, Definition) or target.name.startswith("_"):
                continue
            if target.package not in RL_CLASSES_ONLY or role(target) not in ("class", "function"):
                namesakes[target.package, target.name].append(target)

    def rarity(definition: Definition) -> tuple[object, ...]:
        module = definition.module
        sideline = bool(re.search(r"\.(vector|experimental|phys2d|tabular)\b|_v[34]$", module))
        return sideline, ".common" not in module, public_module(definition).count(".")

    def qualifier(definition: Definition, group: list[Definition]) -> str:
        parts = definition.module.split(".")[1:]
        others = {part for d in group if d is not definition for part in d.module.split(".")}
        unique = [part for part in parts if part not in others]
        return unique[0] if unique else ".".join(parts)

    keys = {}
    for (package, name), group in namesakes.items():
        group.sort(key=rarity)
        for definition in group:
            keys[definition] = f"{package}.{qualifier(definition, group)}.{name}"
        if len(group) == 1 or rarity(group[0]) < rarity(group[1]):
            keys[group[0]] = f"{package}.{name}"
    return keys


def foreign_bases(definition: Definition) -> list[str]:
    bases = [base for cls in definition.mro for base in cls.bases if isinstance(base, str)]
    return [base for base in bases if not base.endswith((".ABC", ".Generic", ".object"))]


def attributes(definition: Definition) -> set[str]:
    names = set().union(*(cls.own_attributes for cls in definition.mro))
    for base in foreign_bases(definition):
        if base.startswith("torch.nn."):
            names.update(dir(torch.nn.Module()))
        elif base.startswith(("typing.", "collections.")):
            names.update(name for name in dir(pydoc.locate(base)) if not name.startswith("_"))
    return {name for name in names if not name.startswith("__")}


def signature(function: ast.FunctionDef, *, is_method: bool) -> dict[str, Any]:
    arguments = function.args
    positional = [argument.arg for argument in arguments.posonlyargs + arguments.args][is_method:]
    keyword_only = [argument.arg for argument in arguments.kwonlyargs]
    required = positional[: len(positional) - len(arguments.defaults)]
    required += [
        name
        for name, default in zip(keyword_only, arguments.kw_defaults, strict=True)
        if not default
    ]
    return {
        "parameters": " ".join(positional),
        "keyword_only": " ".join(keyword_only),
        "required": " ".join(required),
        "open_keywords": arguments.kwarg is not None,
    }


def symbol_row(definition: Definition, keys: dict[Definition, str]) -> dict[str, Any]:
    bases = [cls for cls in definition.mro[1:] if cls in keys]
    row = {
        "role": role(definition),
        "module": public_module(definition),
        "bases": " ".join(keys[base] for base in bases),
        "attributes": " ".join(sorted(attributes(definition).difference(*map(attributes, bases)))),
    }
    if isinstance(definition.node, ast.FunctionDef):
        row |= signature(definition.node, is_method=False)
    elif constructor := next(definition.methods("__init__"), None):
        row |= signature(constructor, is_method=True)
    else:
        row["open_keywords"] = bool(foreign_bases(definition) or definition.node.decorator_list)
    # A project's version of these is never known, so no keyword is certain to be wrong.
    if definition.vanished or definition.package in DOWNLOADED:
        row["open_keywords"] = True
    return {field: value for field, value in row.items() if value}


def algorithm_row(definition: Definition, keys: dict[Definition, str]) -> dict[str, Any]:
    owner, aliases = next(
        (cls, node.value)
        for cls in definition.mro
        for node in cls.node.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and "policy_aliases" in stored_names(node)
    )
    spaces = next(
        node.value.elts
        for constructor in definition.methods("__init__")
        for node in ast.walk(constructor)
        if isinstance(node, ast.keyword) and node.arg == "supported_action_spaces"
        if isinstance(node.value, ast.Tuple)
    )
    local_names = set()
    for name in ("learn", "collect_rollouts"):
        sharing = (node for node in definition.methods(name) if "locals()" in ast.unparse(node))
        if method := next(sharing, None):
            local_names |= stored_names(method) | {argument.arg for argument in method.args.args}
    learn, predict = (
        signature(next(definition.methods(name)), is_method=True) for name in ("learn", "predict")
    )
    return {
        "on_policy": all(cls.name != "OffPolicyAlgorithm" for cls in definition.mro),
        "action_spaces": " ".join(space.attr for space in spaces),
        "policy_aliases": {
            alias.value: keys[owner.resolve(policy)]
            for alias, policy in zip(aliases.keys, aliases.values, strict=True)
        },
        "learn_parameters": learn["parameters"],
        "predict_parameters": predict["parameters"],
        "locals_keys": " ".join(sorted(local_names)),
        "deterministic": definition.name in IGNORE_DETERMINISTIC,
    }


def space_row(space: gymnasium.Space[Any]) -> dict[str, Any]:
    row: dict[str, Any] = {"kind": type(space).__name__}
    if isinstance(space, gymnasium.spaces.Dict | gymnasium.spaces.Tuple):
        parts = space.items() if row["kind"] == "Dict" else enumerate(space)
        return row | {"children": {str(name): space_row(part) for name, part in parts}}
    row |= {"shape": [int(size) for size in space.shape], "dtype": str(space.dtype)}
    if isinstance(space, gymnasium.spaces.Box):
        # As text, since JSON has no infinity.
        row["bounds"] = f"{float(space.low.min())} {float(space.high.max())}"
    if isinstance(space, gymnasium.spaces.Discrete):
        row["choices"] = int(space.n)
    if isinstance(space, gymnasium.spaces.MultiDiscrete):
        row["choices"] = int(space.nvec.sum())
    return row


def env_row(definition: Definition, key: str, **keywords: Any) -> dict[str, Any]:
    row = {"symbol": key, "terminates": not NEVER_TERMINATE.match(definition.name)}
    try:
        cls = getattr(importlib.import_module(definition.module), definition.name)
        env = cls(**keywords)
    except (ImportError, gymnasium.error.DependencyNotInstalled) as error:
        print(f"no spaces for {key}: {error}", file=sys.stderr)
        return row
    env.close()
    return row | {
        "observation_space": space_row(env.observation_space),
        "action_space": space_row(env.action_space),
        "space_keywords": " ".join(
            filter(SPACE_KEYWORDS.fullmatch, inspect.signature(cls.__init__).parameters)
        ),
    }


def env_tables(libraries: Libraries, keys: dict[Definition, str]) -> dict[str, Any]:
    ids = {}
    registered = set()
    for name, spec in gymnasium.registry.items():
        if isinstance(spec.entry_point, str):
            definition = libraries.resolve(spec.entry_point.replace(":", "."))
            registered.add(definition)
            row = env_row(definition, keys[definition], **spec.kwargs)
            ids[name] = row | {"time_limit": spec.max_episode_steps}
    classes = {
        key: env_row(definition, key)
        for definition, key in keys.items()
        if definition in registered
        or (
            definition.package in ("stable_baselines3", "sb3_contrib") and role(definition) == "env"
        )
    }
    return {"ids": ids, "classes": classes}


def write(name: str, tables: dict[str, dict[str, Any]]) -> None:
    """One row a line, so that a diff shows what a release changed."""
    blocks = []
    for title, table in tables.items():
        rows = (f'"{key}":{json.dumps(table[key], separators=",:")}' for key in sorted(table))
        blocks.append(f'"{title}":{{\n' + ",\n".join(rows) + "\n}")
    (DATA / f"{name}.json").write_text("{" + ",\n".join(blocks) + "}\n")


def main() -> None:
    warnings.simplefilter("ignore")
    # Without them the spaces of most ids would be lost without a word.
    for module in ("Box2D", "mujoco"):
        importlib.import_module(module)
    with tempfile.TemporaryDirectory() as scratch:
        libraries = read_libraries(Path(scratch))
    keys = assign_keys(libraries)
    packages = {}
    for package in (*INSTALLED, *DOWNLOADED):
        modules = [module for module in libraries.modules if module.split(".")[0] == package]
        packages[package] = " ".join(sorted(modules))
        exports = {
            module: {
                name: keys[target]
                for name in sorted(libraries.modules[module])
                if (target := libraries.resolve(f"{module}.{name}")) in keys
            }
            for module in modules
        }
        symbols = {key: symbol_row(d, keys) for d, key in keys.items() if d.package == package}
        write(package, {"exports": {m: e for m, e in exports.items() if e}, "symbols": symbols})
    write("modules", {"packages": packages})
    algorithms = {
        key: algorithm_row(definition, keys)
        for definition, key in keys.items()
        if role(definition) == "algorithm"
        and public_module(definition) in ("stable_baselines3", "sb3_contrib", "sbx")
    }
    write("algorithms", {"algorithms": algorithms})
    write("envs", env_tables(libraries, keys))


if __name__ == "__main__":
    main()
