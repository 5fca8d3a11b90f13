"""SB2: vectorized envs."""
