"""The named data sets, and their downloads."""
