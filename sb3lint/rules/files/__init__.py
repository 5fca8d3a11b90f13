"""SB0: files and comments."""
