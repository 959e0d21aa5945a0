"""The formats other than TimeML in which documents are written, in a scheme's own labels."""
