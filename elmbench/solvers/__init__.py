"""Arrays in, arrays out: the numerical core. No scikit-learn and no I/O."""
