"""`--explain` and `--list-rules`."""

from __future__ import annotations

import json
import re
import sys

from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.engine.selection import find_rule
from sb3lint.reports.text import BOLD, DIM, paint
from sb3lint.rules.catalogue import RULES, RuleInfo


def explain(invocation: Invocation) -> int:
    wanted = invocation.flags.explain.upper()
    family = [rule for code, rule in RULES.items() if code.startswith(wanted)]
    if wanted and family and wanted not in RULES:
        return _list(invocation, family)
    rule = find_rule(invocation.flags.explain)
    if invocation.flags.output_format == "json":
        return _write_json(_describe(rule))
    color = console.wants_color(invocation.flags.color, sys.stdout)
    state = "On by default." if rule.default else f"Opt-in: use `--extend-select {rule.code}`."
    text = f"# {rule.code} {rule.name}\n\n{rule.summary} {state}"
    text += rule.explanation.removeprefix(rule.summary) + "\n"
    # Code blocks are matched only to keep their comments from passing for headings.
    text = re.sub(
        r"(?ms)^```.*?^```|^(#+ [^\n]*)", lambda m: paint(m[0], BOLD, color and bool(m[1])), text
    )
    console.write_text(sys.stdout, text)
    return 0


def list_rules(invocation: Invocation) -> int:
    return _list(invocation, list(RULES.values()))


def _list(invocation: Invocation, rules: list[RuleInfo]) -> int:
    if invocation.flags.output_format == "json":
        return _write_json([_describe(rule) for rule in rules])
    color = console.wants_color(invocation.flags.color, sys.stdout)
    width = max(len(rule.name) for rule in rules)
    lines = []
    for rule in rules:
        tags = [
            tag for tag, holds in (("fix", rule.has_fix), ("opt-in", not rule.default)) if holds
        ]
        marks = paint("".join(f" [{tag}]" for tag in tags), DIM, color)
        lines.append(
            f"{paint(rule.code, BOLD, color)}  {rule.name:<{width}}  {rule.summary}{marks}\n"
        )
    console.write_text(sys.stdout, "".join(lines))
    return 0


def _describe(rule: RuleInfo) -> dict[str, object]:
    return {
        "code": rule.code,
        "name": rule.name,
        "default": rule.default,
        "fix": rule.has_fix,
        "summary": rule.summary,
        "explanation": rule.explanation,
    }


def _write_json(value: object) -> int:
    console.write_text(sys.stdout, json.dumps(value, indent=2) + "\n")
    return 0
