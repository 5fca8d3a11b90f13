"""Reading, locating and writing source files."""
