"""Weights, duplicates, groups, scales and ranges of the training rows."""
