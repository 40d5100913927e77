"""The other randomized networks of the field, each of which tunes itself inside the training rows."""
