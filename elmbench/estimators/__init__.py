"""scikit-learn estimators: the ELMs, thin over `solvers`, and the rivals that they are compared with."""
