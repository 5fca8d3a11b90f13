"""Findings and their fixes, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field

LIBRARY_TITLES = {"gym": "gym", "gymnasium": "Gymnasium", "sb3": "SB3"}


@dataclass(frozen=True)
class Span:
    """A range of source text. Lines and columns count code points from 1; the end is exclusive.

    `cell` counts all of a notebook's cells from 1, and is None in a script.
    """

    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def start(self) -> tuple[int, int, int]:
        return (self.cell or 0, self.line, self.column)

    @property
    def end(self) -> tuple[int, int, int]:
        return (self.cell or 0, self.end_line, self.end_column)


@dataclass(frozen=True)
class Edit:
    """Replace `span` with `text`, which already has the file's own line ends."""

    span: Span
    text: str


@dataclass(frozen=True)
class Fix:
    """Edits to the finding's own file, applied together or not at all."""

    title: str
    safe: bool
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Related:
    """A piece of evidence: where a value was made, or where it fails."""

    path: str
    span: Span
    message: str


@dataclass(frozen=True, order=True)
class Assumption:
    """A library's version, taken to be the newest that the project admits."""

    library: str
    version: str

    @property
    def title(self) -> str:
        return f"{LIBRARY_TITLES[self.library]} {self.version}"

    @property
    def words(self) -> str:
        """As the message of a finding has it."""
        return f" (assuming {self.title}: set `--{self.library}-version` if it is older)"


@dataclass(frozen=True)
class Finding:
    """One mistake, standing on the line to change."""

    path: str
    span: Span
    code: str
    name: str
    message: str
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    doubts: tuple[str, ...] = ()
    """What keeps it unsure; nothing, for a sure finding."""
    _twins: tuple[Finding, ...] = field(default=(), compare=False, repr=False)
    """The same mistake in other files: on a helper's line, or on the calls that cause it."""
    _assumption: Assumption | None = field(default=None, compare=False, repr=False)
    _aliases: tuple[Finding, ...] = field(default=(), compare=False, repr=False)
    """Places in other files where it is not shown, but where a baseline may have recorded it."""

    @property
    def order(self) -> tuple[str, tuple[int, int, int], str, str]:
        return (self.path, self.span.start, self.code, self.message)
