"""Finding events, times and signals in text."""
