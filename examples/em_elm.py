"""A worked plug-in: an error-minimised ELM (EM-ELM), which grows its hidden layer a group at a time.

elmbench run examples/em-elm.yaml
elmbench compare em-elm --baseline trop
"""

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state


class EMELMRegressor(RegressorMixin, BaseEstimator):
    """Adds `group_size` random tanh neurons at a time, and updates the fit instead of starting again.

    The published method grows until the training error reaches a target that the user sets. This one needs
    no target: it stops when `patience` groups have not lowered the leave-one-out error, and keeps the best
    size. elmbench hands it standardised inputs and targets, sets `random_state`, and records `n_neurons_`.
    """

    def __init__(self, max_neurons=200, group_size=5, patience=5, random_state=None):
        self.max_neurons = max_neurons
        self.group_size = group_size
        self.patience = patience
        self.random_state = random_state

    def fit(self, X, y):
        n, d = X.shape
        rng = check_random_state(self.random_state)
        limit = max(1, min(self.max_neurons, n - 2))
        weights, biases = rng.standard_normal((d, limit)) / np.sqrt(d), rng.standard_normal(limit)

        basis = np.full((n, 1), n**-0.5)  # orthonormal columns that span the intercept and the neurons so far
        residual, leverage = y - y.mean(), np.full(n, 1 / n)
        best_error, self.n_neurons_ = np.inf, 0
        for start in range(0, limit, self.group_size):
            size = min(start + self.group_size, limit)
            new = np.tanh(X @ weights[:, start:size] + biases[start:size])
            for _ in range(2):  # the second pass removes what rounding left
                new = np.linalg.qr(new - basis @ (basis.T @ new))[0]
            basis = np.hstack([basis, new])
            residual = residual - new @ (new.T @ residual)
            leverage = leverage + np.sum(new**2, axis=1)
            error = np.mean((residual / np.maximum(1 - leverage, 1e-9)) ** 2)
            if error < best_error:
                best_error, self.n_neurons_ = error, size
            elif size - self.n_neurons_ >= self.patience * self.group_size:
                break

        self.weights_, self.biases_ = weights[:, : self.n_neurons_], biases[: self.n_neurons_]
        self.coef_ = np.linalg.lstsq(self._hidden(X), y)[0]
        return self

    def predict(self, X):
        return self._hidden(X) @ self.coef_

    def _hidden(self, X):
        return np.column_stack([np.ones(len(X)), np.tanh(X @ self.weights_ + self.biases_)])
