"""Ranking neurons, and choosing their number and penalty by PRESS, the leave-one-out error."""
