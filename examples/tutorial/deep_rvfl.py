"""The tutorial's variant: a deep random vector functional link network."""

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import RidgeCV


class DeepRVFL(RegressorMixin, BaseEstimator):
    """Stacks random tanh layers, and fits one ridge regression to the inputs and all layers' outputs."""

    def __init__(self, n_layers=2, n_neurons=50, random_state=None):
        self.n_layers = n_layers
        self.n_neurons = n_neurons
        self.random_state = random_state

    def fit(self, X, y):
        rng = np.random.RandomState(self.random_state)
        widths = [X.shape[1], *[self.n_neurons] * (self.n_layers - 1)]
        self.layers_ = [
            (rng.randn(width, self.n_neurons) / np.sqrt(width), rng.randn(self.n_neurons)) for width in widths
        ]
        self.ridge_ = RidgeCV(alphas=np.logspace(-4, 3, 15)).fit(self._features(X), y)
        return self

    def predict(self, X):
        return self.ridge_.predict(self._features(X))

    def _features(self, X):
        outputs = [X]
        for weights, biases in self.layers_:
            outputs.append(np.tanh(outputs[-1] @ weights + biases))
        return np.hstack(outputs)
