"""SB9: advice, opt-in."""
