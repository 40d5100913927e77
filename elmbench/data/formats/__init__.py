"""From a user's file to cells."""
