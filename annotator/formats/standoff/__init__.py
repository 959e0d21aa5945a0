"""Reading annotation that is kept apart from its text, as other tools and JSON lines keep it."""
