"""Data sets: the catalogue, downloads, file readers, split schemes and corruptions."""
