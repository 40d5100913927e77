"""The adaptive ELM."""
