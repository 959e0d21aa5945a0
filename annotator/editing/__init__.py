"""Edits to a document's links and spans as plain values, and the draft that they add up to. Nothing here is stored."""
