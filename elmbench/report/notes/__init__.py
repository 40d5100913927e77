"""A report's sentences."""
