"""SB1: driving a single env."""
