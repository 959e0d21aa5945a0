"""A document's events under their dates: working that out, changing it, and writing it for a report."""
