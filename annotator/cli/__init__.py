"""The `tlinker` command. Each command imports its workflow when it runs, so that the others start quickly."""
