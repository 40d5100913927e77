"""What a user asks for: the config, its loader, and the options of a run."""
