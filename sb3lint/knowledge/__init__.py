"""What the RL libraries are, as tables."""
