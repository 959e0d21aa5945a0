"""Interval relations, the three algebras over them, and reasoning with them."""
