"""The papers' ELMs and their close relatives."""
