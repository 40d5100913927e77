"""The linear algebra that the solvers share."""
