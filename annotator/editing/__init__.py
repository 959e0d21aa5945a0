"""Edits to a document's links as plain values, and the draft that they add up to. Nothing here is stored."""
