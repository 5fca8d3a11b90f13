"""The built-in and standard-library functions that carry values along."""

from sb3lint.analysis.python.standard import built_in, library, paths
from sb3lint.analysis.python.standard.paths import text_method
from sb3lint.analysis.python.standard.table import FUNCTIONS

__all__ = [
    "FUNCTIONS",
    "HARMLESS",
    "KEEPING_METHODS",
    "LOGGING_METHODS",
    "built_in",
    "library",
    "paths",
    "text_method",
]

HARMLESS = ("builtins.", "logging.", "math.", "matplotlib.", "os.", "pprint.", "time.", "warnings.")
"""Functions that neither keep nor drive what they are given."""
LOGGING_METHODS = frozenset({"debug", "error", "info", "record", "warning"})


KEEPING_METHODS = frozenset({"add", "append", "extend", "insert", "put"})
"""Whatever has such a method is taken for a container."""
