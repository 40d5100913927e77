"""The other randomized networks of the field, at given settings. docs/reference/rivals.md has their sources."""
