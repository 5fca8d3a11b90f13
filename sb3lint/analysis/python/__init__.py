"""The meaning of Python itself: statements, expressions, calls, classes and imports."""
