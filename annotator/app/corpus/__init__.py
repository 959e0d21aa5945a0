"""The Corpus screen: search, likely mistakes, statistics and the release."""
