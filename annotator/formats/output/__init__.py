"""The formats in which all the documents of a batch are written to one file, in a scheme's own labels."""
