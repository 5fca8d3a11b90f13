"""A script, a notebook or a Markdown page: its text, its trees, and the way back to its bytes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sb3lint.findings import Edit, Span
from sb3lint.sources import limits
from sb3lint.sources.bindings import ANYTHING, bound_names
from sb3lint.sources.block import Block
from sb3lint.sources.decoding import Decoded, decode_script, decode_text
from sb3lint.sources.masked import UNKNOWN
from sb3lint.sources.stack import run_deep
from sb3lint.sources.text import EditError, Splice, Text, Unreadable

if TYPE_CHECKING:
    import libcst as cst

    from sb3lint.sources.markdown import Page
    from sb3lint.sources.notebook import CodeCell
    from sb3lint.sources.notebook_layout import Layout
    from sb3lint.sources.outputs import SavedRun
    from sb3lint.sources.positions import Positions

__all__ = ["Cell", "Document", "EditError"]

MARKDOWN_SUFFIXES = (".md", ".markdown")


class Cell(NamedTuple):
    """A notebook's code cell. `number` is None for a script, and for each piece of a page."""

    number: int | None
    # None if it does not parse. Magics are masked so that positions hold.
    tree: cst.Module | None
    # Names that become unknown before the cell runs; "*" stands for any name.
    may_bind: frozenset[str]


class Document:
    """One file's content. Bad content never raises: it shows in `problems`.

    All work is done on first use, and only `cells`, `problems`, `span` and `parent` load LibCST.
    """

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data
        self.is_notebook = path.suffix.lower() == ".ipynb"
        self.facts: dict[object, dict[Any, Any]] = defaultdict(dict)
        """What others have worked out from its nodes, by the function that did."""
        self.is_markdown = path.suffix.lower() in MARKDOWN_SUFFIXES

    @cached_property
    def code(self) -> str:
        """The source, with all code cells joined; a best guess if it cannot be decoded."""
        if self.is_markdown:
            return self._page.code
        return "\n".join(block.value for block in self.blocks.values())

    @cached_property
    def blocks(self) -> dict[int | None, Block]:
        """The source by cell number."""
        if self.is_markdown:
            return {None: self._page}
        if not self.is_notebook:
            return {None: Block(self._decoded.text)}
        return {number: Block(cell.source, number) for number, cell in self._notebook[0].items()}

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The code cells in order, parsed."""
        if self._unreadable is not None:
            return () if self.is_notebook else (Cell(None, None, frozenset({ANYTHING})),)
        return run_deep(self._parse)

    @cached_property
    def problems(self) -> tuple[tuple[Span, str], ...]:
        """What could not be read or parsed: where, and why."""
        if self._unreadable is not None:
            return ((self._file.point(self._unreadable.offset), str(self._unreadable)),)
        if self.is_markdown:
            return self._page.problems
        failed = (self.blocks[cell.number] for cell in self.cells if cell.tree is None)
        return tuple(
            (block.point(block.parsed.offset), str(block.parsed))
            for block in failed
            if isinstance(block.parsed, Unreadable)
        )

    @cached_property
    def is_surely_valid(self) -> bool:
        """Does the running Python compile it all? If not, only `problems` can tell."""
        if self.is_markdown:
            return not self.problems
        return self._unreadable is None and run_deep(
            lambda: all(block.compiles for block in self.blocks.values())
        )

    @cached_property
    def pip_installs(self) -> tuple[str, ...]:
        """The requirements that a notebook's or a page's `pip` and `conda` commands name."""
        if self.is_markdown:
            return self._page.requirements
        if not self.is_notebook:
            return ()
        from sb3lint.sources import installs

        return tuple(
            requirement
            for block in self.blocks.values()
            if "install" in block.value
            for command in block.masked.shell_commands
            for requirement in installs.requirements(command)
        )

    @property
    def pieces(self) -> Sequence[Block]:
        """The source of each of `cells`."""
        return self._page.pieces if self.is_markdown else list(self.blocks.values())

    @cached_property
    def saved_runs(self) -> dict[int, SavedRun]:
        """By cell; none if the notebook was saved without outputs."""
        cells = self._notebook[0].values() if self.is_notebook else ()
        runs = {c.number: c.run for c in cells if c.run.has_output or c.run.is_counted}
        return runs if any(run.has_output for run in runs.values()) else {}

    def span(self, node: cst.CSTNode, *, parentheses: bool = False) -> Span:
        """Where `node` is in the original text, without the comma or semicolon after it.

        A compound statement ends with its last statement, and a decorated one starts at `def`.
        """
        return run_deep(self._span, node, parentheses)

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        """The parent of a node that `walk` yields; None for a module."""
        owner = self._owner(node)
        return owner[1].parent(node) if owner else None

    def text(self, span: Span) -> str:
        """The original text of `span`."""
        source = self._source(span.cell)
        start, end = source.offsets(span)
        return source.value[start:end]

    def line(self, cell: int | None, number: int) -> str:
        """A line without its ending; empty if there is no such line."""
        return self._source(cell).line(number)

    def newline(self, cell: int | None, number: int) -> str:
        """That line's own ending, else the file's usual one."""
        line = self._source(cell).whole_line(number)
        return line[len(line.rstrip("\r\n")) :] or self._usual_newline

    def file_span(self, span: Span) -> Span:
        """Where `span` is in the file on disk, which for a notebook is its JSON."""
        if span.cell is None:
            return span
        cell = self._notebook[0][span.cell]
        offsets = self.blocks[span.cell].offsets(span)
        return self._file.span(*self._layout.offsets(cell, *offsets))

    def splices(self, edits: Iterable[Edit]) -> list[tuple[Span, str]]:
        """The edits as replacements in the file on disk, in order. Raises `EditError`."""
        return [(self._file.span(start, end), text) for start, end, text in self._splices(edits)]

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file with the edits made and no other byte changed. Raises `EditError`."""
        return self._decoded.edited(self._splices(edits))

    def is_broken_by(self, edited: Document) -> bool:
        """Is any code that is sound here no longer sound in `edited`, a later state of the file?"""
        if edited._unreadable is not None:
            return self._unreadable is None
        if self.is_markdown:
            return self._page.is_broken_by(edited._page)
        if self.blocks.keys() != edited.blocks.keys():
            return True
        pairs = zip(self.blocks.values(), edited.blocks.values(), strict=True)
        return any(
            old.compiles or (old.parses and not new.parses)
            for old, new in pairs
            if old.value != new.value and not new.compiles
        )

    @cached_property
    def _decoded(self) -> Decoded:
        is_script = not (self.is_notebook or self.is_markdown)
        return decode_script(self.data) if is_script else decode_text(self.data)

    @cached_property
    def _page(self) -> Page:
        from sb3lint.sources.markdown import Page

        return Page(self._decoded.text)

    @cached_property
    def _file(self) -> Text:
        return Text(self._decoded.text) if self.is_notebook else self.blocks[None]

    @cached_property
    def _notebook(self) -> tuple[dict[int, CodeCell], Unreadable | None]:
        from sb3lint.sources.notebook import read_cells

        try:
            # The text is not kept: it can be 100 MB of images, and few notebooks need it again.
            decoded = decode_text(self.data)
            if decoded.problem:
                raise decoded.problem
            cells = run_deep(read_cells, decoded.text)
        except Unreadable as problem:
            return {}, problem
        return {cell.number: cell for cell in cells}, None

    @cached_property
    def _layout(self) -> Layout:
        from sb3lint.sources.notebook_layout import Layout

        return Layout(self._decoded.text, is_unicode=self._decoded.is_unicode)

    @cached_property
    def _unreadable(self) -> Unreadable | None:
        """The problem that keeps the whole file from being checked."""
        try:
            limits.check_size(self.code)
        except Unreadable as problem:
            return problem
        return self._notebook[1] if self.is_notebook else self._decoded.problem

    @cached_property
    def _usual_newline(self) -> str:
        code = "".join(block.value for block in self.blocks.values())
        both = code.count("\r\n")
        counts = {"\n": code.count("\n") - both, "\r\n": both, "\r": code.count("\r") - both}
        return max(counts, key=counts.__getitem__)

    def _parse(self) -> tuple[Cell, ...]:
        cells = []
        left_over: frozenset[str] = frozenset()
        for block in self.pieces:
            number = block.cell
            may_bind = left_over | block.masked.may_bind
            left_over = block.masked.local_names
            if not isinstance(block.parsed, Unreadable):
                cells.append(Cell(number, block.parsed, may_bind))
            elif block.is_interactive:
                cells.append(Cell(number, None, may_bind | bound_names(block.masked.code)))
            else:
                cells.append(Cell(number, None, frozenset({ANYTHING})))
        return tuple(cells)

    def _source(self, cell: int | None) -> Text:
        return self._file if cell is None else self.blocks.get(cell) or Text("")

    def _indexed(self) -> Iterator[tuple[Block, Positions]]:
        for cell, block in zip(self.cells, self.pieces, strict=False):
            if cell.tree is not None and block.positions is not None:
                yield block, block.positions

    def _owner(self, node: cst.CSTNode) -> tuple[Block, Positions] | None:
        return next((owner for owner in self._indexed() if node in owner[1]), None)

    def _span(self, node: cst.CSTNode, parentheses: bool) -> Span:
        if owner := self._owner(node):
            return owner[0].span(*owner[1].offsets(node, parentheses=parentheses))
        for block, positions in self._indexed():
            if offsets := positions.punctuation_offsets(node):
                return block.span(*offsets)
        raise ValueError(f"this {type(node).__name__} is not part of {self.path}")

    def _splices(self, edits: Iterable[Edit]) -> list[Splice]:
        ordered = sorted(edits, key=lambda edit: (edit.span.start, edit.span.end))
        if any(first.span.end > second.span.start for first, second in pairwise(ordered)):
            raise EditError("edits overlap")
        splices: list[Splice] = []
        for edit in ordered:
            cell = edit.span.cell
            if cell not in self.blocks:
                raise EditError(f"there is no code cell {cell}")
            if UNKNOWN in edit.text and UNKNOWN not in self.code and cell is not None:
                raise EditError("an edit would write out the mask of a magic")
            splice = Splice(*self.blocks[cell].offsets(edit.span), edit.text)
            if splice.start > splice.end:
                raise EditError("an edit ends before it starts")
            if cell is not None:
                floor = splices[-1].end if splices else 0
                splice = self._layout.splice(self._notebook[0][cell], splice, floor)
            elif self.is_markdown:
                splice = self._page.splice(splice)
            splices.append(splice)
        return splices
