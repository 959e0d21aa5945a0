"""Moved to `formats.corpus`."""

from annotator.formats.corpus import Content, Note, corpus_files, read_passages

__all__ = ["Content", "Note", "corpus_files", "read_passages"]
