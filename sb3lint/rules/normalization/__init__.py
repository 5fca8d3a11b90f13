"""SB6: normalization and evaluation."""
