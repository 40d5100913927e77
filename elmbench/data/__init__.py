"""Data sets: the catalogue, downloads, file readers and splits."""
