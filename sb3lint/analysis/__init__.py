"""The abstract interpreter: works out what each value is, and emits events."""
