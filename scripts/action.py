"""The GitHub Action: install this checkout, annotate the run and write the job summary."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
FINDINGS, ERROR = 1, 2


class ActionError(Exception):
    pass


def main() -> int:
    try:
        fail_on_findings = boolean_input("fail-on-findings")
        # Settings must not mend the job's checkout and so hide the findings. `args` still may.
        options = ["--no-fix", "--no-diff", *list_input("args")]
        if revision := text_input("changed-since"):
            options.append(f"--changed-since={revision}")
        status = check(options, list_input("paths") or ["."])
    except ActionError as error:
        message = str(error).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
        print(f"::error title=sb3lint::{message}")
        add_to_summary(b"## sb3lint\n\nThe check did not finish. The job's log says why.\n")
        return ERROR
    return status if fail_on_findings else 0


def text_input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def list_input(name: str) -> list[str]:
    """Split as a shell would split words, with nothing expanded."""
    words = shlex.shlex(text_input(name), posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or os.environ.get("RUNNER_OS") == "Windows":
        words.escape = ""  # there, a backslash separates folders
    try:
        return list(words)
    except ValueError as error:
        raise ActionError(f"cannot read the input `{name}`: {error}") from error


def boolean_input(name: str) -> bool:
    value = text_input(name).lower()
    if value not in ("true", "false"):
        raise ActionError(f"the input `{name}` must be true or false, not {value!r}")
    return value == "true"


def check(options: list[str], paths: list[str]) -> int:
    program = install()

    def run(*output: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([program, *options, *output, "--", *paths], capture_output=True)

    def succeeded(result: subprocess.CompletedProcess[bytes]) -> bytes:
        # Python's own crashes also exit with 1, but leave a traceback.
        if result.returncode not in (0, FINDINGS) or b"Traceback (most" in result.stderr:
            raise ActionError(result.stderr.decode(errors="replace").strip() or "sb3lint failed")
        return result.stdout

    annotated = run("--output-format=github")
    sys.stdout.buffer.write(annotated.stdout)
    sys.stdout.flush()
    succeeded(annotated)
    sys.stderr.buffer.write(annotated.stderr)
    if sarif_file := text_input("sarif-file"):
        succeeded(run("--output-format=sarif", f"--output-file={sarif_file}"))
    add_to_summary(succeeded(run("--output-format=markdown")))
    return annotated.returncode


def install() -> Path:
    """Into an environment of its own, so the job's Python stays as it is. Once a job."""
    environment = Path(os.environ["RUNNER_TEMP"], "sb3lint-action")
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    marker = environment / "installed-from"
    if not marker.exists() or marker.read_bytes() != os.fsencode(CHECKOUT):
        for command in (
            [sys.executable, "-I", "-m", "venv", "--clear", str(environment)],
            [str(programs / "python"), "-I", "-m", "pip", "install", "--quiet", str(CHECKOUT)],
        ):
            if subprocess.run(command).returncode:
                raise ActionError("could not install sb3lint")
        marker.write_bytes(os.fsencode(CHECKOUT))
    return programs / "sb3lint"


def add_to_summary(markdown: bytes) -> None:
    with open(os.environ["GITHUB_STEP_SUMMARY"], "ab") as summary:
        summary.write(markdown)


if __name__ == "__main__":
    sys.exit(main())
