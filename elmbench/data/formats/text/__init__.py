"""Delimited and white-space tables."""
