"""scikit-learn estimators: the ELMs, thin over `solvers`, and the baselines they are compared with."""
