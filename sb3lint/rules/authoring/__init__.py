"""SB5: writing envs, wrappers and callbacks."""
