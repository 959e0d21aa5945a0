"""Models of the relation between two mentions, learned from annotated documents (Denis & Muller 2010)."""
