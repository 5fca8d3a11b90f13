"""`--explain-error`."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.cli.output import Output
from sb3lint.crashes import tracebacks
from sb3lint.crashes.causes import Explainer, Explanation
from sb3lint.errors import UsageError
from sb3lint.project.text import decode
from sb3lint.project.workspace import Workspace
from sb3lint.reports import full
from sb3lint.reports import json as json_report
from sb3lint.reports.report import Report
from sb3lint.reports.text import BOLD, ERROR, HELP, paint, visible
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document

_MAX_BYTES = 100_000_000
_MAX_CRASHES = 20


def explain_error(invocation: Invocation) -> int:
    invocation.refuse("--explain-error", "--fix", "--diff", "--changed-since", "--stdin-filename")
    if invocation.stdin_path:
        raise UsageError("to read the traceback from standard input, use `--explain-error -`")
    wants_json, output = invocation.wants_json("--explain-error"), Output(invocation)
    name = invocation.flags.explain_error
    data = _read(name)
    own = Path(os.path.abspath("<stdin>" if name == "-" else name))
    if own.suffix.lower() == ".ipynb":
        text = "\n".join(run.traceback for run in Document(own, data).saved_runs.values())
    else:
        # A question holds its code beside the traceback.
        text, own = decode(data), own if own.suffix == ".md" else own.with_name(f"{own.name}.md")
    crashes = tracebacks.read(text)[:_MAX_CRASHES]
    if not crashes:
        where = "standard input" if name == "-" else name
        raise UsageError(f"{where} holds no traceback, nor a line such as `ValueError: ...`")
    pasted = {own: data} if own.suffix != ".md" or "```" in text else {}
    workspace = Workspace(pasted)

    def files() -> list[Path]:
        if invocation.flags.paths:
            return [*pasted, *invocation.found.files]
        root = workspace.roots.of(str(invocation.base))
        return [*pasted, *map(Path, workspace.index(root).files)]

    if invocation.flags.paths and invocation.found.errors:
        raise UsageError(invocation.found.errors[0])
    explainer = Explainer(invocation.configuration, workspace, files)
    found = explainer.first_known(crashes)
    report = Report((), workspace.document, invocation.base, 0, color=output.color)
    if wants_json:
        output.write(f"{json.dumps(_as_json(found, report), indent=2)}\n".encode())
    else:
        output.write("\n\n".join(_paragraphs(found, report)) + "\n")
    return 0


def _read(name: str) -> bytes:
    try:
        if name != "-":
            with open(name, "rb") as file:
                data = file.read(_MAX_BYTES + 1)
        elif sys.stdin is None:
            raise UsageError("standard input is closed")
        else:
            if console.is_terminal(sys.stdin):
                key = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
                console.note(f"Paste the traceback, then press {key} on an empty line.")
            data = sys.stdin.buffer.read(_MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        hint = "; --explain-error takes a file, or - for standard input" if " " in name else ""
        raise UsageError(f"{name}: {getattr(error, 'strerror', None) or error}{hint}") from None
    if len(data) > _MAX_BYTES:
        raise UsageError("the traceback is larger than 100 MB: give only the end of the log")
    return data


def _paragraphs(found: Explanation, report: Report) -> Iterator[str]:
    color = report.color
    yield paint(visible(found.crash.text), ERROR, color)
    if not found.causes:
        yield "The cause of this error is not known to sb3lint."
        if found.crash.is_lost_worker:
            yield (
                "It says only that a worker process ended. The worker's own error is above it,\n"
                "or in the terminal that runs Jupyter: include that, or run with DummyVecEnv."
            )
        elif not found.crash.frames:
            yield "The lines above the error may settle it: give the whole traceback."
        return
    first, *others = found.causes
    label = "Cause" if first.finding else "Likely cause"
    yield f"{paint(label, HELP, color)}: {_named(first.code, color)}"
    if first.finding:
        settled = ["The crash settles the doubt."] if first.finding.doubts else []
        yield "\n".join([*full.block(report, first.finding), *settled])
    else:
        yield f"{paint('For example', HELP, color)}:\n\n{_section(first.code, 'Example')}"
        yield f"{paint('The usual fix', HELP, color)}:\n\n{_section(first.code, 'Use instead')}"
    for other in others:
        yield f"{paint('Also possible', HELP, color)}: {_named(other.code, color)}"
        if other.finding:
            yield "\n".join(full.block(report, other.finding))
    yield _closing(found, report)


def _named(code: str, color: bool) -> str:
    return f"{paint(f'{code} {RULES[code].name}', BOLD, color)}. {RULES[code].summary}"


def _section(code: str, heading: str) -> str:
    """Of the rule's page, with its code indented in place of the fences."""
    text = RULES[code].explanation.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]

    def indented(block: re.Match[str]) -> str:
        return "\n".join(f"    {line}".rstrip() for line in block[1].split("\n"))

    return re.sub(r"(?ms)^```\w*\n(.*?)\n```", indented, text).strip("\n")


def _closing(found: Explanation, report: Report) -> str:
    more = f"`sb3lint --explain {found.causes[0].code}` says more."
    if found.causes[0].finding:
        return more
    if found.checked:
        names = visible(", ".join(map(report.relative, found.checked)))
        return f"This is from the traceback alone: no finding in {names} confirms it.\n{more}"
    return f"This is from the traceback alone: run it in the project to find the line.\n{more}"


def _as_json(found: Explanation, report: Report) -> dict[str, object]:
    return {
        "error": found.crash.error,
        "message": found.crash.message,
        "causes": [
            {
                "code": cause.code,
                "name": RULES[cause.code].name,
                "summary": RULES[cause.code].summary,
                "finding": json_report.as_object(report, cause.finding) if cause.finding else None,
            }
            for cause in found.causes
        ],
    }
