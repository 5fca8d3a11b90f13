"""Runs the sb3lint command, once for many small projects, and sorts the findings by file."""

from __future__ import annotations

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from sb3lint.rules.catalogue import RULES

COMMAND = (sys.executable, "-c", "import sys; from sb3lint.cli import main; sys.exit(main())")


def lint(files: Mapping[Path, str], *flags: str) -> dict[Path, list[dict]]:
    """Check each file with the default rules, and with the rule whose code it maps to."""
    batches = defaultdict(list)
    for path, code in files.items():
        batches[() if RULES[code].default else ("--extend-select", code)].append(path)
    findings = {path: [] for path in files}
    for selection, paths in batches.items():
        folder = paths[0].parent.parent
        arguments = ["--no-cache", "--output-format", "json", *selection, *flags]
        arguments += [str(path.relative_to(folder)) for path in paths]
        done = subprocess.run(
            [*COMMAND, *arguments], cwd=folder, capture_output=True, encoding="utf-8"
        )
        assert done.stdout.startswith("["), done.stderr
        batch = json.loads(done.stdout)
        # A crash on one file is an SB001 there: let that file's test fail, not every test.
        crashed = any(finding["code"] == "SB001" for finding in batch)
        assert done.returncode in (0, 1) or crashed, done.stderr
        for finding in batch:
            findings[folder / finding["path"]].append(finding)
    return findings


def describe(findings: list[dict]) -> str:
    lines = [f"{each['line']}: {each['code']} {each['message']}" for each in findings]
    return "\n".join(lines) or "no findings"
