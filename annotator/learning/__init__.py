"""Fitting linear models, and the folders in which every model is stored."""
