"""What surrounds a file: its root, settings, library versions and other modules."""
