"""The document, the scheme and the graph, apart from any file format."""
