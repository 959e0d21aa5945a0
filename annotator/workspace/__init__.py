"""The workspace: imported bytes and an append-only log of edits. All SQL is in this package."""
