"""SB7: names and behaviour that depend on library versions."""
