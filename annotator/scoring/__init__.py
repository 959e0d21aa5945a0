"""Measures of how well labels and graphs match a reference."""
