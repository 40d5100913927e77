"""Rivals that are no randomized networks."""
