import json

import pytest

from sb3lint.reports import FORMATS
from tests.integrations.scratch import FAULTY, THREE_MISTAKES, notebook, sb3lint, write
from tests.reports.consumers import apply_rdjson, apply_sarif, read_rdjson, read_sarif

WIDE = THREE_MISTAKES.replace("env.step(action)", 'env.step(action); print("é😀")').replace(
    "obs = env.reset()", 'print("é😀"); obs = env.reset()'
)
PROGRAMS = {
    "plain.py": THREE_MISTAKES,
    "windows.py": "\ufeff" + WIDE.replace("\n", "\r\n"),
    "unterminated.py": THREE_MISTAKES.replace("    ", "\t").rstrip(),
    "cells.ipynb": notebook("%matplotlib inline", *WIDE.split("\n\n")),
    "minified.ipynb": notebook(WIDE, indent=None),
}


@pytest.mark.parametrize("options", [[], ["--unsafe-fixes"]])
def test_applying_the_suggestions_gives_the_bytes_of_fix(tmp_path, options):
    write(tmp_path, PROGRAMS)
    diagnostics = read_rdjson(sb3lint(tmp_path, "--output-format=rdjson", *options).stdout)
    results = read_sarif(sb3lint(tmp_path, "--output-format=sarif", *options).stdout)["results"]
    sb3lint(tmp_path, "--fix", *options)

    for name, text in PROGRAMS.items():
        fixed = (tmp_path / name).read_bytes()
        assert fixed != text.encode()
        own = [item for item in diagnostics if item["location"]["path"] == name]
        assert apply_rdjson(text.encode(), own) == fixed
        own = [
            item
            for item in results
            if item["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == name
        ]
        assert apply_sarif(text.encode(), own) == fixed


@pytest.mark.parametrize("format", FORMATS)
def test_output_file_holds_what_would_be_printed(tmp_path, format):
    write(tmp_path, {"é.py": THREE_MISTAKES})
    printed = sb3lint(tmp_path, "--output-format", format)
    written = sb3lint(tmp_path, "--output-format", format, "--output-file", "out/report")
    assert printed.returncode == written.returncode == 1
    assert (tmp_path / "out/report").read_text(encoding="utf-8") == printed.stdout
    assert all(code in printed.stdout for code in ("SB101", "SB102", "SB204"))


def test_full_is_the_default_and_underlines_the_evidence(tmp_path):
    rows = sb3lint(write(tmp_path, {"a.py": FAULTY})).stdout.splitlines()
    assert rows[1] == " --> a.py:5:1"
    assert "---" in rows[rows.index('3 | env = gym.make("CartPole-v1")') + 1]
    assert "^^^" in rows[rows.index("5 | obs, reward, done, info = env.step(0)") + 1]


def test_statistics_count_by_rule(tmp_path):
    result = sb3lint(write(tmp_path, {"a.py": THREE_MISTAKES, "b.py": FAULTY}), "--statistics")
    counts = [row.split()[:2] for row in result.stdout.splitlines()[:3]]
    assert counts == [["2", "SB101"], ["1", "SB102"], ["1", "SB204"]]
    assert result.returncode == 1


def test_exit_zero_forgives_findings_but_not_errors(tmp_path):
    result = sb3lint(write(tmp_path, {"a.py": FAULTY}), "--exit-zero", "--output-format=json")
    assert (result.returncode, len(json.loads(result.stdout))) == (0, 1)
    assert sb3lint(tmp_path, "--exit-zero", "--baseline=missing.json").returncode == 2
