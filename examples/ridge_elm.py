"""A worked plug-in for the suites: an ELM for classes, whose penalty and size ridge-elm.yaml tunes."""

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin


class RidgeELM(ClassifierMixin, BaseEstimator):
    def __init__(self, n_neurons=100, C=1.0, balanced=False, random_state=None):
        self.n_neurons = n_neurons
        self.C = C
        self.balanced = balanced
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        rng = np.random.RandomState(self.random_state)
        self.weights_ = rng.standard_normal((X.shape[1], self.n_neurons)) / np.sqrt(X.shape[1])
        self.biases_ = rng.standard_normal(self.n_neurons)
        H, T = expit(X @ self.weights_ + self.biases_), 2 * np.eye(len(sizes))[codes] - 1
        weighted = H.T * (sizes.mean() / sizes[codes] if self.balanced else 1)
        self.beta_ = np.linalg.solve(weighted @ H + np.eye(self.n_neurons) / self.C, weighted @ T)
        return self

    def decision_function(self, X):
        return expit(X @ self.weights_ + self.biases_) @ self.beta_

    def predict(self, X):
        return self.classes_[self.decision_function(X).argmax(axis=1)]
