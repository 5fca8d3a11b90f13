"""SB3: using a model."""
