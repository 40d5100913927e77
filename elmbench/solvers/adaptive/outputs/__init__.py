"""From the adaptive ELM's blend to predictions, probabilities and intervals."""
