"""Hidden layers, Multi-ELM and learning in batches."""
