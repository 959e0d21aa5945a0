"""Searching, counting, mending and releasing a whole corpus."""
