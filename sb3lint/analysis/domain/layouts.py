"""What is known of the shape and the type of an array, a tensor or a number."""

from __future__ import annotations

from typing import Literal, NamedTuple

from sb3lint.analysis.domain.sizes import Dim, product, some_length

Form = Literal["number", "scalar", "array", "tensor", "list"]
"""A "number" is Python's, a "scalar" is NumPy's, and a "list" may be a tuple."""


class Layout(NamedTuple):
    dims: tuple[Dim, ...]
    """The lengths of the first axes."""
    rest: Dim | None = None
    """How many values the other axes hold together; None if there are known to be no others."""
    dtype: str | None = None
    form: Form | None = None
    length: Dim | None = None
    """With no `dims`: the length of the first axis, if there is one."""
    last: Dim | None = None
    """Where the axes are not all known: the length of the last one."""
    constants: frozenset[float] = frozenset()
    """Numbers that are known to be in it."""
    fraction_of: Literal["bytes", "chance"] | None = None
    """It holds fractions, as it was scaled down from bytes or drawn at random."""
    pieces: tuple[Dim, ...] = ()
    """The lengths of what was joined to make it."""

    @property
    def rank(self) -> int | None:
        return len(self.dims) if self.rest is None else None

    @property
    def size(self) -> Dim:
        return product(self.dims) * (1 if self.rest is None else self.rest)

    @property
    def first(self) -> Dim:
        """The length of the first axis, taking it that there is one."""
        if self.dims:
            return self.dims[0]
        return some_length() if self.length is None else self.length

    def shaped(self, *dims: Dim, rest: Dim | None = None) -> Layout:
        """The same values in another shape."""
        return self._replace(dims=dims, rest=rest, length=None, last=None, pieces=())

    def computed(self, dtype: str | None) -> Layout:
        """Other values in the same shape."""
        return self._replace(dtype=dtype, constants=frozenset(), fraction_of=None)


def unknown_layout(form: Form | None = None) -> Layout:
    return Layout((), some_length(), form=form)
