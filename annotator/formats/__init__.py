"""Finding, decoding, reading and writing files."""
