"""The researcher's side of the marker-choice study."""
