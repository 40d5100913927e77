"""A Matlab function as a method. It runs in Matlab or Octave, and one call both trains and predicts."""
