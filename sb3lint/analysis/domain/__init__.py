"""What a value of any Python program can be known to be, and the state along a path."""
