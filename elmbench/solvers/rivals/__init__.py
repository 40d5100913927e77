"""The mathematics of the rivals that are no randomized networks."""
