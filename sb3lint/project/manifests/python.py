"""A script's own header, as in PEP 723, and `.python-version`."""

from __future__ import annotations

import re
from dataclasses import replace

from sb3lint.project.inputs import Inputs
from sb3lint.project.manifests.declarations import Declaration, Manifest, declare_python
from sb3lint.project.manifests.toml_files import read_script_table
from sb3lint.sources.document import Document

_HEADER = re.compile(r"^# /// script[ \t]*\n((?:#(?: .*)?\n)+?)# ///[ \t]*$", re.MULTILINE)


def read_header(document: Document, root: str, recorded: Inputs) -> list[Declaration]:
    code = re.sub(r"\r\n?", "\n", document.code)
    header = _HEADER.search(code)
    if header is None:
        return []
    manifest = Manifest(str(document.path), root, recorded)
    # The blank lines keep each requirement's line number.
    above = "\n" * code.count("\n", 0, header.start(1))
    manifest.text = above + re.sub(r"(?m)^# ?", "", header[1])
    try:
        return [replace(each, is_own=True) for each in read_script_table(manifest)]
    except ValueError as error:
        manifest.warn(f"its script header is not used for versions: {error}")
        return []


def read_version_file(manifest: Manifest) -> list[Declaration]:
    """It may name a pyenv environment instead, which says nothing."""
    version = re.search(r"^(?:c?python-?)?(3\.\d+)\b", manifest.text, re.MULTILINE)
    return declare_python(version and f"=={version[1]}.*", manifest.place(1))
