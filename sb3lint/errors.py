"""The error that callers are meant to handle."""


class UsageError(Exception):
    """Wrong usage or a wrong setting. The message is one line, for the user; the exit code is 2."""
