"""Where programs take their settings from: the command line, the environment, and files."""
