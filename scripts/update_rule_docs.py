#!/usr/bin/env python3
"""Write a page for each rule, and their index, from the rules' docstrings."""

from __future__ import annotations

import argparse
import re
import sys
from itertools import groupby
from pathlib import Path

from sb3lint.rules.catalogue import RULES, RuleInfo

PAGES = Path(__file__).resolve().parent.parent / "docs" / "rules"
NOTICE = "<!-- Written by scripts/update_rule_docs.py. Edit the rule's docstring instead. -->"
FAMILIES = {
    "files": "Files and comments",
    "single_env": "Driving a single env",
    "vec_env": "Vectorized envs",
    "model": "Using a model",
    "config": "Configuring an algorithm",
    "authoring": "Writing envs, wrappers and callbacks",
    "normalization": "Normalization and evaluation",
    "versions": "Library versions",
    "shapes": "Shapes, spaces, networks and saved models",
    "advice": "Advice",
}
INTRODUCTION = """\
# Rules

`sb3lint --explain CODE` prints a rule's page in the terminal. Rules are on by default unless marked
opt-in; add those with `--extend-select CODE`. `--fix` applies the safe fixes, and
`--fix --unsafe-fixes` the others too: each page says which its fix is."""


def link_other_rules(text: str, own_code: str) -> str:
    """Link the codes that the prose mentions, leaving code and existing links as they are."""

    def link(match: re.Match[str]) -> str:
        word = match[0]
        return f"[{word}]({word}.md)" if word in RULES and word != own_code else word

    return re.sub(r"```.*?```|`[^`]*`|\[[^\]]*\]\([^)]*\)|\bSB\d{3}\b", link, text, flags=re.DOTALL)


def page(rule: RuleInfo) -> str:
    state = "On by default" if rule.default else f"Opt-in: `--extend-select {rule.code}`"
    parts = (
        NOTICE,
        f"# {rule.code}: {rule.name}",
        f"[All rules](README.md) · {FAMILIES[rule.family]} · {state}",
        link_other_rules(rule.explanation.strip(), rule.code),
    )
    return "\n\n".join(parts) + "\n"


def row(rule: RuleInfo) -> str:
    summary = rule.summary.replace("|", r"\|") + ("" if rule.default else " Opt-in.")
    fix = f"[yes]({rule.code}.md#fix)" if rule.has_fix else ""
    return f"| [{rule.code}]({rule.code}.md) | {rule.name} | {summary} | {fix} |"


def index() -> str:
    parts = [NOTICE, INTRODUCTION]
    for family, rules in groupby(RULES.values(), key=lambda rule: rule.family):
        table = ["| Code | Name | Finds | Fix |", "|---|---|---|---|", *map(row, rules)]
        parts += [f"## {FAMILIES[family]}", "\n".join(table)]
    return "\n\n".join(parts) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if out of date")
    parser.add_argument("--dir", type=Path, default=PAGES, help="default: docs/rules")
    options = parser.parse_args()

    wanted = {options.dir / f"{code}.md": page(rule) for code, rule in RULES.items()}
    wanted[options.dir / "README.md"] = index()
    present = {
        path: path.read_text(encoding="utf-8")
        for path in (*options.dir.glob("SB[0-9][0-9][0-9].md"), *options.dir.glob("README.md"))
    }
    stale = sorted(path for path in wanted | present if wanted.get(path) != present.get(path))

    if options.check:
        for path in stale:
            print(f"{path} is out of date: run scripts/update_rule_docs.py", file=sys.stderr)
        return 1 if stale else 0
    options.dir.mkdir(parents=True, exist_ok=True)
    for path in stale:
        if path in wanted:
            path.write_text(wanted[path], encoding="utf-8", newline="\n")
        else:
            path.unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
