"""The times and the settings of a user's series."""
