"""SB8: data that does not fit its space."""
