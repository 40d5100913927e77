"""Stored results: the manifest, the scores, the table of metrics, baselines and migrations."""
