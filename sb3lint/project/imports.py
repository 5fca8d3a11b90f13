"""What a file may import, read from its text without parsing it."""

from __future__ import annotations

import re
from collections.abc import Iterator

_IMPORT = re.compile(r"import\b[ \t\f]*(\((?:[^()#]|#[^\n]*\n)*\)|[^\n;#]*)")
_BEFORE_IMPORT = re.compile(r"(?:^|[;:]|%\w+ )\s*(?:lazy\s+)?(?:from\b([\w.\s]+))?$")
_NAME_IN_QUOTES = re.compile(r"""["']([^\W\d][\w.]*)(?=["':])""")
_BY_NAME = ("import_module", "__import__", "entry_point", "run_module")


def imported_names(code: str) -> set[str]:
    """Dotted names, with the dots of a relative import; `from a import b` gives `a.b`."""
    if "\r" in code:
        code = code.replace("\r\n", "\n").replace("\r", "\n")
    names = set(_in_statements(code.replace("\\\n", " ")))
    if any(word in code for word in _BY_NAME):
        names.update(_NAME_IN_QUOTES.findall(code))
    return names


def imports_package(code: str, package: str) -> bool:
    return package in code and any(n.partition(".")[0] == package for n in imported_names(code))


def _in_statements(code: str) -> Iterator[str]:
    for match in _IMPORT.finditer(code):
        start = match.start()
        before = code[code.rfind("\n", 0, start) + 1 : start][-300:]
        statement = _BEFORE_IMPORT.search(before)
        if statement is None or before.lstrip().startswith(("#", ">>>")):
            continue
        module = "".join((statement[1] or "").split())
        prefix = module if not module or module.endswith(".") else f"{module}."
        for clause in re.sub(r"#.*|[()]", " ", match[1]).split(","):
            if name := re.match(r"\s*([\w.]+|\*)", clause):
                yield prefix + name[1]
