"""A model with one hidden layer as plain arrays, and those as C or for Matlab."""
