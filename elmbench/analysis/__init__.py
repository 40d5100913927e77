"""From scores to findings: summaries, significance tests, and the papers' figures and claims."""
