"""From a table's columns to a checked data set."""
