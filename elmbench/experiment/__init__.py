"""From a config to scores: the plan of fits, the runner that carries it out, and what it records."""
