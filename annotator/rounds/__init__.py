"""Retraining on corrections, and what a project can see of its rounds."""
