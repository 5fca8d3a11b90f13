"""SB4: configuring an algorithm."""
