"""The shapes and dtypes of what NumPy and torch compute. Whatever is not modelled is unknown."""

from sb3lint.analysis.libraries.shapes import computing, making, matrices, rearranging
from sb3lint.analysis.libraries.shapes.deriving import layout_of

__all__ = ["computing", "layout_of", "making", "matrices", "rearranging"]
