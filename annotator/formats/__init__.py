"""Finding, reading and writing files, in whatever encoding and format they come."""
