"""The two papers' experiments, each returning its tables with our figures beside theirs."""
