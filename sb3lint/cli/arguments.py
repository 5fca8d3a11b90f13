"""The flags, and `--help`."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from sb3lint import __version__
from sb3lint.errors import UsageError
from sb3lint.project.settings import did_you_mean
from sb3lint.reports import FORMATS

_EPILOG = """\
Settings of the same names go under [tool.sb3lint] in pyproject.toml.
Exit codes: 0 clean or all fixed, 1 findings remain, 2 wrong usage or an error."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"unrecognized arguments:.*? (--?[\w-]+)", message):
            hint = did_you_mean(unknown[1], self._option_string_actions) or "; see `--help`"
            message = f"unknown option `{unknown[1]}`{hint}"
        raise UsageError(message)


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """A flag that was not given is None."""
    parser = build_parser()
    flags, rest = parser.parse_known_args(argv)
    # Paths may come between flags, and after `--` they may begin with a dash.
    split = rest.index("--") if "--" in rest else len(rest)
    if unknown := [word for word in rest[:split] if word.startswith("-") and word != "-"]:
        parser.error(f"unrecognized arguments: {unknown[0]}")
    flags.paths = [*flags.paths, *rest[:split], *rest[split + 1 :]]
    if flags.update_pins and not flags.migrate:
        parser.error("--update-pins goes with --migrate")
    return flags


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="sb3lint",
        usage="sb3lint [OPTIONS] [PATH ...]",
        description="Find and fix mistakes in code that uses Stable-Baselines3.",
        epilog=_EPILOG,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, max_help_position=32),
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="scripts, notebooks, Markdown files, folders (default: .); - reads standard input",
    )
    for add_group in (_fixing, _rules, _versions, _files, _new_only, _output, _speed, _actions):
        add_group(parser)
    return parser


def _fixing(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("fixing")
    _switch(group, "--fix", "apply the safe fixes")
    _switch(group, "--unsafe-fixes", "with --fix or --diff, also fixes that may change behaviour")
    _switch(group, "--diff", "show the changes as a diff, and write nothing")
    group.add_argument(
        "--update-pins", action="store_true", help="with --migrate, also edit the requirements"
    )


def _rules(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "rules", "RULES are codes (SB101), prefixes (SB2), names or ALL, separated by commas."
    )
    _list(group, "--select", "RULES", "check only these rules")
    _list(group, "--extend-select", "RULES", "check these too; SB9 turns on the advice")
    _list(group, "--ignore", "RULES", "do not check these")
    _list(group, "--per-file-ignores", "PATTERN:RULES", "do not check these in matching files")
    _switch(group, "--unsure", "also show the findings that take something on trust")


def _versions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "library versions",
        "By default they come from the project's dependency files and environment.",
    )
    group.add_argument(
        "--python", metavar="PATH", help="the project's interpreter or environment; never run"
    )
    for library, example in (("sb3", "1.8"), ("gym", "0.21"), ("gymnasium", "0.29")):
        group.add_argument(f"--{library}-version", metavar="VERSION", help=f"such as {example}")


def _files(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("files")
    _list(group, "--exclude", "PATTERNS", "skip these, in place of the `exclude` setting")
    _list(group, "--extend-exclude", "PATTERNS", "skip these too")
    _switch(group, "--force-exclude", "skip excluded files even when they are named")
    _switch(group, "--markdown", "in folders, check the code in Markdown files too")
    group.add_argument("--stdin-filename", metavar="PATH", help="the file that stdin stands for")


def _new_only(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("only what is new")
    group.add_argument("--baseline", metavar="FILE", help="hide the findings recorded in FILE")
    group.add_argument(
        "--changed-since", metavar="REV", help="report only findings that are new since git's REV"
    )


def _output(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "--output-format", metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: full)"
    )
    group.add_argument("-o", "--output-file", metavar="FILE", help="write the report to FILE")
    group.add_argument("--statistics", action="store_true", help="count the findings of each rule")
    group.add_argument(
        "--color", choices=("auto", "always", "never"), metavar="WHEN", help="auto, always or never"
    )
    _switch(group, "--exit-zero", "exit with 0 even if there are findings")


def _speed(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("speed")
    group.add_argument(
        "-j", "--jobs", type=int, metavar="N", help="use N processes (default: by code size)"
    )
    group.add_argument(
        "--no-cache", action="store_true", default=None, help="neither read nor write the cache"
    )
    group.add_argument(
        "--cache-dir", metavar="FOLDER", help="where the cache is (default: .sb3lint_cache)"
    )


def _actions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("instead of reporting").add_mutually_exclusive_group()
    add = group.add_argument
    switch = partial(add, action="store_true", default=None)
    add("--explain", metavar="RULE", help="explain a rule, given by code or name")
    add(
        "--explain-error",
        metavar="FILE",
        help="explain the traceback in FILE; - reads standard input",
    )
    switch("--list-rules", help="list all rules")
    switch("--show-settings", help="show the settings and versions in force for PATH")
    add(
        "--reveal",
        metavar="FILE:LINE",
        help="show what the values on a line are, and why; in a notebook, FILE:CELL:LINE",
    )
    switch(
        "--unchecked", help="list the calls that were not understood, and what would settle each"
    )
    switch("--server", help="run the language server for editors; needs sb3lint[server]")
    switch("--migrate", help="port old gym, SB3 1.x or SB2 code to Gymnasium and the newest SB3")
    switch("--add-noqa", help="put a `noqa` comment on every finding")
    add("--write-baseline", metavar="FILE", help="record the current findings in FILE")
    add("-V", "--version", action="version", version=f"sb3lint {__version__}")
    add("-h", "--help", action="help", help="show this help")


def _switch(group: argparse._ArgumentGroup, flag: str, text: str) -> None:
    """With a `--no-` twin, to override the setting of that name."""
    action = group.add_argument(flag, action="store_true", default=None, help=text)
    twin = f"--no-{flag[2:]}"
    group.add_argument(
        twin, action="store_false", default=None, dest=action.dest, help=argparse.SUPPRESS
    )


def _list(group: argparse._ArgumentGroup, flag: str, metavar: str, text: str) -> None:
    group.add_argument(flag, action="extend", type=_split, metavar=metavar, help=text)


def _split(text: str) -> list[str]:
    return [word for word in map(str.strip, text.split(",")) if word]
