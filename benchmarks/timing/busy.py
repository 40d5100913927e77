"""A plug-in for measuring the runner."""

from time import process_time

import numpy as np


class Busy:
    """An estimator that only uses `seconds` of processor time."""

    def __init__(self, seconds=0.0, random_state=None):
        self.seconds = seconds

    def fit(self, X, y):
        end = process_time() + self.seconds
        while process_time() < end:
            pass

    def predict(self, X):
        return np.zeros(len(X))
