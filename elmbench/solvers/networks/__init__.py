"""The other randomized networks of the field, at given settings. docs/rivals.md has their sources."""
