"""`--unchecked`: where silence means "not understood", and what would settle it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from sb3lint import gaps
from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.cli.output import Output
from sb3lint.cli.progress import ProgressBar
from sb3lint.engine.gate import Gate
from sb3lint.engine.tasks import describe
from sb3lint.gaps import Cause, Gap, Survey
from sb3lint.project.workspace import Workspace
from sb3lint.reports.report import Report
from sb3lint.reports.text import BOLD, HELP, counted, paint, visible

_CALLS = re.compile(rf"\.\s*(?:{'|'.join(gaps.METHODS)})\b")
_ANNOTATION = "`env: gymnasium.Env`, `env: VecEnv` or `model: PPO`"
# What is wrong, and what would settle it.
_CAUSES = {
    Cause.PARAMETER: (
        "The receiver is a parameter that no known call gives a known value",
        f"Give the parameter an annotation, such as {_ANNOTATION}",
    ),
    Cause.OUTSIDE: (
        "The receiver is made outside the project",
        f"Give the variable an annotation, such as {_ANNOTATION}",
    ),
    Cause.UNKNOWN: (
        "The receiver could not be followed",
        f"Give the variable an annotation, such as {_ANNOTATION}, or name the function that makes "
        "it under [tool.sb3lint.factories]",
    ),
    Cause.PROTOCOL: (
        "The receiver is an env, but what its method returns is not known",
        "Name the class or function that makes it under [tool.sb3lint.factories], as "
        '"env" (five values from `step`) or "old-env" (four)',
    ),
    Cause.VERSION: (
        "What the env returns depends on gym's version, which the project leaves open",
        "Pin gym, name the project's environment with `--python`, or give `--gym-version`",
    ),
    Cause.UNREACHED: (
        "The analysis did not get to the call",
        "It is checked once no constant, `return` or `raise` keeps it from running. In a function "
        "that seems to have nothing to do with RL, give the receiver an annotation",
    ),
    Cause.UNREADABLE: ("The code could not be read", "Mend the error"),
    Cause.BOUND: (
        "The analysis reached one of its bounds",
        "Name the function that makes the env under [tool.sb3lint.factories], so that it need not "
        "be followed, or split the code into smaller functions",
    ),
}


def list_unchecked(invocation: Invocation) -> int:
    invocation.refuse("--unchecked", "--fix", "--diff", "--changed-since", "--statistics")
    wants_json = invocation.wants_json("--unchecked")
    output = Output(invocation)
    errors = list(invocation.found.errors)
    surveys = list(_surveys(invocation, errors))
    for error in errors:
        console.error(error)
    names = Report((), lambda _: None, invocation.base, 0)
    groups = {
        cause: found
        for cause in Cause
        if (found := [gap for each in surveys for gap in each.gaps if gap.cause is cause])
    }
    if wants_json:
        rows = [_row(gap, names) for found in groups.values() for gap in found]
        output.write(f"{json.dumps(rows, indent=2)}\n".encode())
    elif invocation.found.files or not errors:
        blocks = (_block(found, names, output.color) for found in groups.values())
        output.write("".join(blocks) + _summary(surveys))
    return 2 if errors else 0


def _surveys(invocation: Invocation, errors: list[str]) -> Iterator[Survey]:
    stdin, found = invocation.stdin_path, invocation.found
    workspace = Workspace({stdin: invocation.stdin} if stdin else None)
    gate = Gate(workspace, {})
    warnings: set[str] = set()
    with ProgressBar() as bar:
        for done, path in enumerate(found.files):
            bar.update(done, len(found.files))
            settings = invocation.configuration.for_file(str(path)).settings
            workspace.make_room(str(path))
            try:
                document = workspace.load(str(path))[0]
                project = workspace.project(document, settings)
                # A helper need not name an RL library: it is enough that its callers do.
                if (
                    path in found.named
                    or gate.passes(str(path), settings)
                    or (
                        _CALLS.search(document.code)
                        and any(gate.passes(str(e), settings) for e in project.users_of(path) or ())
                    )
                ):
                    yield gaps.survey(document, project)
                warnings.update(project.inputs.warnings)
            except OSError as error:
                errors.append(f"{path}: {error.strerror}")
            except Exception as error:
                errors.append(f"{path}: {describe(error)}")
    for warning in sorted(warnings):
        console.warning(warning)


def _remedy(found: Sequence[Gap]) -> list[str]:
    advice = _CAUSES[found[0].cause][1]
    makers = sorted({gap.maker for gap in found if gap.maker})
    if not makers:
        return [f"{advice}."]
    return [
        f"{advice}. Or say in pyproject.toml what kind of env each factory returns:",
        "  [tool.sb3lint.factories]",
        *(f'  "{maker}" = "env"' for maker in makers),
    ]


def _block(found: Sequence[Gap], names: Report, color: bool) -> str:
    places = (names.place(gap.path, gap.span).rpartition(":")[0] for gap in found)
    first, *rest = map(visible, _remedy(found))
    lines = [
        paint(f"{_CAUSES[found[0].cause][0]} ({len(found)})", BOLD, color),
        *(visible(f"  {place}: {gap.detail}") for place, gap in zip(places, found, strict=True)),
        f"  {paint('help', HELP, color)}: {first}",
        *(f"  {line}" for line in rest),
    ]
    return "\n".join(lines) + "\n\n"


def _summary(surveys: Sequence[Survey]) -> str:
    of_calls = set(Cause) - {Cause.BOUND, Cause.UNREADABLE}
    missed = sum(gap.cause in of_calls for each in surveys for gap in each.gaps)
    understood = sum(each.understood for each in surveys)
    by_callers = sum(each.by_callers for each in surveys)
    calls = counted(understood + missed, "step/reset/predict/learn call")
    through = f", {by_callers} of them through callers in other files" if by_callers else ""
    return f"Understood {understood} of {calls}{through}.\n"


def _row(gap: Gap, names: Report) -> dict[str, object]:
    return {
        "path": names.relative(gap.path),
        "cell": gap.span.cell,
        "line": gap.span.line,
        "column": gap.span.column,
        "cause": gap.cause.name.lower(),
        "message": gap.detail,
        "help": "\n".join(_remedy([gap])),
    }
