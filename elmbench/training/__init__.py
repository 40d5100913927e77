"""From a method and training rows to a fitted `Model`, and that model as a file. Model files name these modules."""
