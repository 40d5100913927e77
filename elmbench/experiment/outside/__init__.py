"""Methods that run outside Python: their splits go out as files, and their predictions come back."""
