"""The two papers' printed figures and claims, beside a run's."""
