"""The actions that lint: reporting, fixing, adding `noqa` comments and writing a baseline."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.cli.only_new import OnlyNew
from sb3lint.cli.output import FORMATS_FOR_PEOPLE, Output
from sb3lint.cli.progress import ProgressBar
from sb3lint.cli.recovery import settle_interrupted_runs
from sb3lint.engine.rewriters import AddNoqa, ApplyFixes, Filter
from sb3lint.engine.runner import Result, Runner
from sb3lint.errors import UsageError
from sb3lint.reports.text import counted


def check(invocation: Invocation) -> int:
    flags = invocation.flags
    if flags.changed_since is not None:
        # The old findings would be fixed too, in files that the change never touched.
        invocation.refuse("--changed-since", "--fix", "--diff")
    diff = flags.diff if flags.fix else invocation.option("diff") and flags.changed_since is None
    fix = invocation.option("fix") and flags.changed_since is None and not diff
    _check_diff_format(invocation)
    output = Output(invocation, source_on_stdout=bool(fix and invocation.stdin_path))

    only_new = OnlyNew(invocation)
    fixer = partial(ApplyFixes, bool(invocation.option("unsafe-fixes")))
    result, runner = _run(invocation, only_new, fixer if fix or diff else None, write=not diff)
    only_new.apply(result, runner)

    _tell_problems(result)
    if diff:
        output.diff(result)
        console.note(
            f"Would fix {counted(result.settled, 'finding')} in "
            f"{counted(len(result.changes), 'file')}, and leave {len(result.findings)}."
        )
    elif invocation.found.files or not result.errors:
        output.report(result, runner.document)
    return _exit_code(invocation, result, bool(result.findings or (diff and result.changes)))


def add_noqa(invocation: Invocation) -> int:
    invocation.refuse("--add-noqa", "--fix", "--changed-since")
    _check_diff_format(invocation)
    diff = invocation.option("diff")
    output = Output(invocation, source_on_stdout=bool(invocation.stdin_path and not diff))
    only_new = OnlyNew(invocation)
    result, runner = _run(invocation, only_new, AddNoqa, write=not diff)
    only_new.apply(result, runner)

    _tell_problems(result)
    console.note(
        f"{'Would silence' if diff else 'Silenced'} {counted(result.settled, 'finding')} in "
        f"{counted(len(result.changes), 'file')}."
    )
    if diff:
        output.diff(result)
    elif result.findings or invocation.output_format not in FORMATS_FOR_PEOPLE:
        result.changes = []
        output.report(result, runner.document)
    return _exit_code(invocation, result, bool(result.findings or (diff and result.changes)))


def write_baseline(invocation: Invocation) -> int:
    from sb3lint.changes import baseline

    invocation.refuse("--write-baseline", "--fix", "--diff", "--baseline", "--changed-since")
    # pre-commit names every file, and a named file's syntax is checked.
    invocation.found = replace(invocation.found, named=frozenset(invocation.found.files))
    result, runner = _run(invocation, None, None, write=False)
    _tell_problems(result)
    if result.errors:
        raise UsageError("the baseline was not written, because it would be incomplete")
    name = invocation.flags.write_baseline
    count = baseline.write(
        invocation.base / name,
        result.findings,
        runner.document,
        invocation.found.files,
        [*result.unsure, *result.echoes],
    )
    console.note(f"Recorded {counted(count, 'finding')} in {name}.")
    return 0


def _run(
    invocation: Invocation,
    only_new: OnlyNew | None,
    make_rewriter: Callable[[Filter | None], ApplyFixes | AddNoqa] | None,
    *,
    write: bool,
) -> tuple[Result, Runner]:
    settle_interrupted_runs(invocation)
    found = invocation.found
    with ProgressBar() as bar:
        runner = invocation.runner(bar.update)
        keep = only_new.keep(runner) if only_new and make_rewriter else None
        rewriter = make_rewriter(keep) if make_rewriter else None
        if rewriter is None:
            result = runner.check(found.files, found.named)
        else:
            to_disk = write and invocation.stdin_path is None
            result = runner.rewrite(
                found.files, found.named, rewriter, rewriter.concerns, write=to_disk
            )
    if rewriter and write and invocation.stdin_path:
        source = result.changes[0].after if result.changes else invocation.stdin
        console.write_bytes(sys.stdout, source)
    result.errors[:0] = found.errors
    result.warnings[:0] = found.warnings
    return result, runner


def _check_diff_format(invocation: Invocation) -> None:
    name = invocation.flags.output_format
    if name and invocation.option("diff") and invocation.output_format not in FORMATS_FOR_PEOPLE:
        raise UsageError(f"--diff cannot be combined with --output-format {name}")


def _tell_problems(result: Result) -> None:
    for warning in result.warnings:
        console.warning(warning)
    for error in result.errors:
        console.error(error)


def _exit_code(invocation: Invocation, result: Result, findings_remain: bool) -> int:
    if result.errors:
        return 2
    return int(findings_remain and not invocation.option("exit-zero"))
