"""Running a tuned encoder and its heads, for the tagger and the link model that share them."""
