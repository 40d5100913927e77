"""A plug-in that predicts a shrunken mean."""

import numpy as np


class Shrunk:
    def __init__(self, factor=1.0):
        self.factor = factor

    def fit(self, X, y):
        self.level_ = self.factor * np.median(y)

    def predict(self, X):
        return np.full(len(X), self.level_)
