"""Parsing. This is the only package that imports spaCy, and it does so on first use."""
