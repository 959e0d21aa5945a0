"""Signing in, and the check that every request passes."""
