"""The TimeML codec: a reader that keeps every byte, and a writer that changes only what was edited."""
