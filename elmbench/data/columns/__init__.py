"""From a column's cells to numbers."""
