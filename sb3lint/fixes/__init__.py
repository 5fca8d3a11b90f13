"""Building edits, and applying them safely."""
