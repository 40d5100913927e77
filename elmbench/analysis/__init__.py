"""From scores to findings: summaries, and the papers' printed figures."""
