"""What a build of sb3lint offers, as a set of plain statements.

To record a release, run `python -m tests.promises.surface CHECKOUT`, with a checkout of it. That
writes a folder beside this file, which is never edited again.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import yaml
from flake8.options.manager import OptionManager

from tests.promises.projects import lay_out

HERE = Path(__file__).resolve().parent
STEP = 'import gymnasium as gym\nenv = gym.make("CartPole-v1")\nenv.reset()\n'
FAULTY = STEP + "obs, reward, done, info = env.step(0)\n"
FILES = {
    "a.py": FAULTY,
    "clean.py": STEP,
    "old.py": FAULTY.replace("gymnasium as ", ""),
    "made.py": "import lab\nobs, reward, done, info = lab.make().step(0)\n",
    "quiet/code.py": FAULTY.rstrip() + "  # noqa: SB101\n",
    "quiet/prefix.py": FAULTY.rstrip() + "  # noqa: SB1\n",
    "quiet/bare.py": FAULTY.rstrip() + "  # noqa\n",
    "quiet/file.py": "# flake8: noqa\n" + FAULTY,
    "broken.py": "def (\n",
    "known.json": '{"version": 1, "findings": [{"path": "a.py", "code": "SB101", "scope": "",'
    ' "source": "obs, reward, done, info = env.step(0)", "count": 1}]}',
}
FORMATS = ("full", "concise", "json", "sarif", "rdjson", "github", "gitlab", "markdown")
COMMANDS = [
    *("a.py", "clean.py", "quiet", "broken.py", "made.py", "missing.py", "--no-such-flag"),
    *(f"a.py --output-format {name}" for name in FORMATS),
    *("a.py --fix", "a.py --diff", "a.py --fix --unsafe-fixes", "a.py --add-noqa"),
    *("a.py --select SB2", "a.py --select gym-step-unpack", "a.py --select ALL"),
    *("a.py --select SB2 --extend-select SB1", "a.py --ignore SB101", "a.py --select nope"),
    *("a.py --per-file-ignores a.py:SB101", "a.py --exclude a.py", "a.py --exit-zero"),
    *("a.py --exclude a.py --force-exclude", "a.py --extend-exclude a.py --force-exclude"),
    *("old.py --gym-version 0.21", "old.py --gym-version 0.26", "old.py --sb3-version 1.8"),
    *("a.py --gymnasium-version 0.29", "a.py --baseline known.json", "a.py --baseline no.json"),
    *("a.py --write-baseline new.json", "a.py -o report.txt", "a.py --statistics"),
    *("a.py --color always", "a.py -j 2", "a.py --no-cache", "a.py --cache-dir elsewhere"),
    *("--explain SB101", "--explain nope", "--list-rules", "--list-rules --output-format json"),
    *("a.py --show-settings", "--reveal a.py:4", "old.py --migrate", "old.py --migrate --diff"),
    *("-", "--stdin-filename a.py", "--version", "--help"),
]
SETTINGS = [
    *(("a.py", line) for line in ('select = ["SB2"]', 'ignore = ["SB101"]', "exit-zero = true")),
    *(("a.py", line) for line in ("fix = true", "diff = true", "fix = true\nunsafe-fixes = true")),
    *(("a.py", line) for line in ('baseline = "known.json"', 'output-format = "json"', "jobs = 2")),
    *(("a.py", line) for line in ("no-cache = true", 'cache-dir = "elsewhere"', "nope = 1")),
    ("a.py", 'select = ["SB2"]\nextend-select = ["SB1"]'),
    ("a.py", 'per-file-ignores = {"a.py" = ["SB101"]}'),
    ("a.py", 'force-exclude = true\nexclude = ["a.py"]'),
    ("a.py", 'force-exclude = true\nextend-exclude = ["a.py"]'),
    ("a.py", 'gymnasium-version = "0.29"'),
    ("a.py --no-fix", "fix = true"),
    ("old.py", 'gym-version = "0.21"'),
    ("old.py", 'gym-version = "0.26"'),
    ("old.py", 'sb3-version = "1.8"'),
    *(
        ("made.py", f'factories = {{"lab.make" = "{kind}"}}')
        for kind in ("env", "old-env", "vec-env", "dummy-vec-env", "subproc-vec-env", "vector-env")
    ),
]


def statements(checkout):
    """Of the sb3lint that is imported, and of the manifests in `checkout`."""
    parts = (_api(), _flags(), _flake8_options(), _rules(), _manifests(checkout), _runs())
    return sorted({statement for part in parts for statement in part})


def _api():
    package = import_module("sb3lint")
    public = {name: getattr(package, name) for name in package.__all__}
    public["codemod.FixCommand"] = import_module("sb3lint.codemod").FixCommand
    yield f"api: __version__ is a {type(package.__version__).__name__}"
    for name, value in public.items():
        if inspect.isclass(value) and issubclass(value, Exception):
            yield from (f"api: {name} is a {base.__name__}" for base in value.__mro__)
            continue
        parameters = inspect.signature(value).parameters.values()
        yield f"api: {name} requires {[p.name for p in parameters if p.default is p.empty]}"
        for index, p in enumerate(parameters):
            default = "" if p.default is p.empty else f", by default {p.default!r}"
            yield f"api: {name} takes {p.name}{default}"
            if p.kind is not p.KEYWORD_ONLY:
                yield f"api: {name} takes {p.name} at position {index}"
    findings = [dataclasses.asdict(each) for each in package.check_source(FAULTY)]
    yield from (f"api: findings{field}" for field in _fields(findings))


def _flags():
    for action in import_module("sb3lint.cli.arguments").build_parser()._actions:
        for flag in action.option_strings:
            yield f"flag: {flag}{'' if action.nargs == 0 else ' VALUE'}"
            yield from (f"flag: {flag} {choice}" for choice in action.choices or ())


def _flake8_options():
    manager = OptionManager(version="", plugin_versions="", parents=[], formatter_names=[])
    import_module("sb3lint.flake8_plugin").Plugin.add_options(manager)
    for option in manager.options:
        yield f"flake8: {option.long_option_name}, in its settings too: {option.parse_from_config}"


def _rules():
    for code, rule in import_module("sb3lint.rules.catalogue").RULES.items():
        yield f"rule: {code} is {rule.name}, {'on by default' if rule.default else 'opt-in'}"


def _manifests(checkout):
    for hook in yaml.safe_load((checkout / ".pre-commit-hooks.yaml").read_bytes()):
        yield from (f"hook: {hook['id']} runs with {word}" for word in hook["entry"].split())
        yield from (f"hook: {hook['id']} takes {kind}" for kind in hook["types_or"])
    for name, details in yaml.safe_load((checkout / "action.yml").read_bytes())["inputs"].items():
        yield f"action: {name}, by default {details['default']!r}"


def _runs():
    for command, settings in (*((each, "") for each in COMMANDS), *SETTINGS):
        with tempfile.TemporaryDirectory() as scratch:
            files = {**FILES, "pyproject.toml": f"[tool.sb3lint]\n{settings}\n"}
            for name, text in files.items():
                Path(scratch, name).parent.mkdir(exist_ok=True)
                Path(scratch, name).write_text(text)
            status, output = run(scratch, *command.split())
            edited = [
                name for name, text in files.items() if Path(scratch, name).read_text() != text
            ]
        title = f"sb3lint {command}" + (f" with {settings!r}" if settings else "")
        yield f"{title}: exits with {status}, and edits {edited}"
        with contextlib.suppress(ValueError):
            yield from (f"{title}: prints {field}" for field in _fields(json.loads(output)))


def _fields(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _fields(item, f"{path}[]")
    else:
        yield f"{path}: {type(value).__name__}"


def run(folder, *arguments):
    """The command's exit code and standard output."""
    output, before = io.StringIO(), (os.getcwd(), sys.stdin)
    os.chdir(folder)
    sys.stdin = io.TextIOWrapper(io.BytesIO(FAULTY.encode()))
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(io.StringIO()):
            status = import_module("sb3lint.cli").main(arguments)
    except SystemExit as end:
        status = end.code
    finally:
        os.chdir(before[0])
        sys.stdin = before[1]
    return status, output.getvalue()


def record(checkout):
    sys.path.insert(0, str(checkout))
    package = import_module("sb3lint")
    assert Path(package.__file__).is_relative_to(checkout)
    folder = HERE / f"release-{package.__version__}"
    folder.mkdir(exist_ok=True)
    (folder / "surface.txt").write_text("\n".join(statements(checkout)) + "\n")
    with tempfile.TemporaryDirectory() as scratch:
        assert run(lay_out(Path(scratch)), "--write-baseline", "baseline.json")[0] == 0
        shutil.copy(Path(scratch, "baseline.json"), folder)
        assert run(scratch, "--add-noqa")[0] == 0
        marked = [
            [path.relative_to(scratch).as_posix(), number, line]
            for path in sorted(Path(scratch).rglob("*.py"))
            for number, line in enumerate(path.read_text().splitlines())
            if "# noqa" in line
        ]
        (folder / "noqa.json").write_text("[\n" + ",\n".join(map(json.dumps, marked)) + "\n]\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
