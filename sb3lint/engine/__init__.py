"""Running the checker over many files: settings, the gate, the cache and the workers."""
