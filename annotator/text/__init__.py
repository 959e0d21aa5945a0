"""Plain-text tools that need no language model."""
