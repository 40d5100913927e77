"""From a method and training rows to a fitted `Model`."""
