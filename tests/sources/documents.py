"""Small documents, and findings in them, for the tests of this folder."""

import json
from pathlib import Path

from sb3lint.findings import Edit, Finding, Fix
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk


def script(source, encoding="utf-8"):
    return Document(Path("/p/a.py"), source.encode(encoding) if isinstance(source, str) else source)


def notebook_json(*sources, **top):
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": source.splitlines(True)}
        if isinstance(source, str)
        else source
        for source in sources
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4, **top}


def raw_notebook(data):
    return Document(Path("/p/a.ipynb"), data.encode() if isinstance(data, str) else data)


def notebook(*sources, **top):
    return raw_notebook(json.dumps(notebook_json(*sources, **top), indent=1, ensure_ascii=False))


def nodes(document, kind):
    trees = (cell.tree for cell in document.cells if cell.tree)
    return [node for tree in trees for node in walk(tree) if type(node).__name__ == kind]


def texts(document, kind, **options):
    return [document.text(document.span(node, **options)) for node in nodes(document, kind)]


def spans_of(document, name):
    return [document.span(node) for node in nodes(document, "Name") if node.value == name]


def renamed(document, old, new):
    return document.edited(Edit(span, new) for span in spans_of(document, old))


def finding(span, code="SB101", *edits, safe=True):
    fix = Fix("Mend", safe, edits) if edits else None
    return Finding("/p/a.py", span, code, "rule", "message", fix=fix)


def renames(document, old, new, code="SB101", safe=True):
    """What a rule that objects to the name `old` would report."""
    return [finding(span, code, Edit(span, new), safe=safe) for span in spans_of(document, old)]


def problems(document):
    return [(span.cell, span.line, span.column, message) for span, message in document.problems]
