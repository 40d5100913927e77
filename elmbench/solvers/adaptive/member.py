"""One layer of bumps with its output weights: ridge regression, at the penalty of lowest leave-one-out error."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from elmbench.solvers.adaptive.bumps import Bumps, inverse_factor, lower_product
from elmbench.solvers.arrays import Array, row_blocks

#: The weights rest on all rows, but only this many, the first, are left out in turn.
LOO_ROWS = 20_000

_PENALTIES = np.logspace(-5, 3, 17)
#: Single precision is twice as fast, and is used from this many rows; it cannot resolve the smallest penalties.
_SINGLE_FROM, _SINGLE_PENALTIES = 1000, np.logspace(-3.5, 3, 14)
#: The floor of 1 − leverage: about ten rounding errors in single precision.
_MIN_SLACK = 1e-6
#: The logarithm's pole lies this many standard deviations beyond the target's extreme on its short side.
_POLE_MARGIN = 0.2
#: A predicted logarithm may pass the largest one in training by this much.
_CEILING_MARGIN = 0.5


class Logarithm(NamedTuple):
    """The map y ↦ ln(sign·y − floor) for a skewed target. Its inverse stops at `ceiling`, so it cannot explode."""

    sign: float
    floor: float
    ceiling: float

    @classmethod
    def fit(cls, Y: Array) -> "Logarithm":
        sign = float(np.sign(np.sum(Y**3)))
        floor = float((sign * Y).min()) - _POLE_MARGIN
        return cls(sign, floor, float(np.log((sign * Y).max() - floor)) + _CEILING_MARGIN)

    def forward(self, Y: Array) -> Array:
        return np.log(self.sign * Y - self.floor)

    def inverse(self, T: Array) -> Array:
        return self.sign * (np.exp(np.minimum(T, self.ceiling)) + self.floor)


@dataclass(frozen=True)
class Member:
    """Predicts bumps·`weights` (m, q) + z·`slopes` (d, q) + `bias` (q,), of the target or of its `logarithm`."""

    bumps: Bumps
    weights: Array
    slopes: Array
    bias: Array
    penalty: float
    logarithm: Logarithm | None = None

    def predict(self, Z: Array) -> Array:
        T = self.bumps.outputs(Z) @ self.weights + Z @ self.slopes + self.bias
        return self.logarithm.inverse(T) if self.logarithm else T

    def gradients(self, Z: Array) -> Array:
        return self.bumps.gradients(Z, self.weights, self.slopes)


def fit_logarithm(bumps: Bumps, Z: Array, Y: Array) -> tuple[Member, Array]:
    logarithm = Logarithm.fit(Y)
    member, loo = fit_member(bumps, Z, logarithm.forward(Y))
    return replace(member, logarithm=logarithm), logarithm.inverse(loo)


def fit_member(bumps: Bumps, Z: Array, Y: Array, penalty: float | None = None) -> tuple[Member, Array]:
    """The fit to Y (n, q), and its exact leave-one-out predictions for the first `LOO_ROWS` rows.

    This is `RidgePath`'s formula, in blocks of rows and at all penalties at once. Given a `penalty`, a
    Cholesky factor takes the place of the eigenvectors, at a fraction of their cost.
    """
    (n, q), width = Y.shape, len(bumps)
    dtype: Any
    dtype, penalties = (np.float32, _SINGLE_PENALTIES) if n >= _SINGLE_FROM else (np.float64, _PENALTIES)
    whitener = bumps.whitener()
    working, y_mean, n_loo = whitener.astype(dtype), Y.mean(axis=0), min(n, LOO_ROWS)
    rest = (slice(block.start + n_loo, block.stop + n_loo) for block in row_blocks(n - n_loo))

    gram, moments, total, kept = np.zeros((width, width)), np.zeros((width, q)), np.zeros(width), []
    for block in chain(row_blocks(n_loo), rest):
        features = bumps.features(Z[block], working)
        if block.start == 0:
            origin = features.mean(axis=0)
        features -= origin
        gram += features.T @ features
        moments += features.T @ (Y[block] - y_mean).astype(dtype)
        total += features.sum(axis=0)
        if block.start < n_loo:
            kept.append((block, features))
    gram -= np.outer(total, total / n)

    if penalty is None:
        values, vectors = np.linalg.eigh(gram)
        shrink = 1 / (np.maximum(values, 0)[:, None] + penalties)
    else:
        vectors, shrink, penalties = inverse_factor(gram, penalty).T, np.ones((width, 1)), np.array([penalty])
    path = shrink[:, :, None] * (vectors.T @ moments)[:, None, :]

    rotation, offset, flat = (array.astype(dtype) for array in (vectors, total / n @ vectors, path.reshape(width, -1)))
    residuals = np.empty((n_loo, len(penalties), q))
    for block, features in kept:
        Q = features @ rotation if penalty is None else lower_product(features, rotation.T)
        Q -= offset
        fitted = (Q @ flat).reshape(len(Q), -1, q)
        slack = np.maximum(1 - 1 / n - np.square(Q, out=Q) @ shrink.astype(dtype), _MIN_SLACK)
        residuals[block] = ((Y[block] - y_mean)[:, None] - fitted) / slack[:, :, None]
    best = int(np.einsum("npq,npq->p", residuals, residuals).argmin())

    weights, m = vectors @ path[:, best], len(bumps.centres)
    bias = y_mean - (origin + total / n) @ weights
    member = Member(bumps, whitener.T @ weights[:m], bumps.shape.metric @ weights[m:], bias, float(penalties[best]))
    return member, Y[:n_loo] - residuals[:, best]
