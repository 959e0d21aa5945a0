"""One document being corrected: applying requests to it, and its questions and conflicts."""
