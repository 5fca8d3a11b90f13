"""Findings written out, for layouts that no rule needs to produce."""

from sb3lint.findings import Edit, Finding, Fix, Related, Span


def at(line, column, end_column, end_line=None, cell=None):
    return Span(cell, line, column, end_line or line, end_column)


def finding(span, *related, path="a.py", code="SB101", message="wrong", fix=None):
    evidence = tuple(Related(*item) for item in related)
    return Finding(path, span, code, "some-rule", message, evidence, fix)


def fix(*edits, safe=True):
    return Fix("Mend it", safe, tuple(Edit(*edit) for edit in edits))
