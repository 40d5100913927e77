"""Hidden outputs for incomplete rows when few rows are complete.

One mean and covariance of the inputs, estimated by EM from every observed cell, stand in for all the
secondary ELMs. They give each neuron's sum a normal distribution given a row's known inputs, and the
neuron's output is averaged over it. Memory is O(d²) however many patterns there are.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elmbench.solvers.arrays import Array, Indices, row_blocks, thinned
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.samples.scaling import Scaler

#: Gauss–Hermite quadrature, exact for polynomials up to degree 17.
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
#: EM stops once no covariance of the standardised inputs moves by the tolerance.
_MAX_ITERATIONS, _TOLERANCE = 60, 1e-3
_MAX_ROWS = 20_000
_BLOCK_CELLS = 2**20


@dataclass(frozen=True)
class InputModel:
    """A normal distribution of the inputs as `scaler` standardises them: `mean` (d,) and `precision` (d, d)."""

    scaler: Scaler
    mean: Array
    precision: Array

    @classmethod
    def fit(cls, X: Array) -> "InputModel":
        """Expectation maximisation on raw rows X (n, d) with NaN."""
        X = thinned(X, _MAX_ROWS)
        n, d = X.shape
        covariance = np.eye(d)
        model = cls(Scaler.fit(X), np.zeros(d), covariance)
        for _ in range(_MAX_ITERATIONS):
            # One pseudo-row of independent inputs keeps the covariance invertible.
            total, products = np.zeros(d), np.eye(d)
            for _, columns, centres, covariances in model.conditionals(X, width=d):
                total += centres.sum(axis=0)
                products += centres.T @ centres
                cells = (columns[:, :, None] * d + columns[:, None, :]).ravel()
                products += np.bincount(cells, covariances.ravel(), d * d).reshape(d, d)
            previous, covariance = covariance, (products - np.outer(total, total) / n) / (n + 1)
            model = cls(model.scaler, total / n, np.linalg.inv(covariance))
            if np.abs(covariance - previous).max() < _TOLERANCE:
                break
        return model

    def conditionals(self, X: Array, width: int) -> Iterator[tuple[Indices, Indices, Array, Array]]:
        """For blocks of b rows with r missing values each: the rows (b,), their missing values' columns (b, r), and the
        mean (b, d) and the missing values' covariance (b, r, r) given the known inputs.

        Blocks are small enough for the caller to hold `width` numbers for each missing value.
        """
        missing = np.isnan(X)
        counts = missing.sum(axis=1)
        for r in np.unique(counts).tolist():
            members = np.flatnonzero(counts == r)
            for block in row_blocks(len(members), max(1, _BLOCK_CELLS // (max(r, 1) * max(r, width)))):
                rows = members[block]
                columns = np.nonzero(missing[rows])[1].reshape(len(rows), r)
                offsets = np.nan_to_num(self.scaler.transform(X[rows]) - self.mean)
                covariances = np.linalg.inv(self.precision[columns[:, :, None], columns[:, None, :]])
                coupling = np.take_along_axis(offsets @ self.precision, columns, axis=1)
                np.put_along_axis(offsets, columns, -(covariances @ coupling[:, :, None])[:, :, 0], axis=1)
                yield rows, columns, offsets + self.mean, covariances

    def expected_outputs(self, layer: HiddenLayer, X: Array) -> Array:
        """The mean (n, m) of each neuron's output given the known inputs, by Gauss–Hermite quadrature.

        An RBF neuron, whose argument is not linear in the inputs, gets that argument's mean.
        """
        d = X.shape[1]
        stretch = self.scaler.scale / layer.scaler.scale
        is_rbf = layer.weights[:, -1:] != 0
        slopes = np.where(is_rbf, 0.0, layer.weights[:, :d] * stretch).T
        outputs = np.empty((len(X), len(layer)))
        for rows, columns, centres, covariances in self.conditionals(X, width=max(len(layer), d)):
            Z = layer.scaler.transform(self.scaler.inverse(centres))
            square = np.vecdot(Z, Z) + np.vecdot(np.diagonal(covariances, axis1=1, axis2=2), stretch[columns] ** 2)
            mean = layer.weights @ np.column_stack([Z, np.ones(len(Z)), square]).T
            deviation = np.sqrt(np.maximum(np.sum(slopes[columns] * (covariances @ slopes[columns]), axis=1), 0.0)).T
            terms = (
                weight * layer.activate(mean + node * deviation) for node, weight in zip(_NODES, _WEIGHTS, strict=True)
            )
            outputs[rows] = np.transpose(sum(terms)) / _WEIGHTS.sum()
        return outputs
