"""From a pasted traceback to the rule, and the finding, that explain it."""
