"""From a config to scores: the plan of fits, the workers that carry it out, and the stored results."""
