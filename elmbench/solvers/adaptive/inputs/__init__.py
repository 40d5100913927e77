"""The adaptive ELM's inputs: scaled, ranked and imputed."""
