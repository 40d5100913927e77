"""Missing values and noise that a config adds."""
