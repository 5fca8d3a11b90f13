"""What the RL libraries and NumPy do to values, read off the tables in `knowledge`."""
