"""Ridge regression at any penalty from one decomposition, with its leave-one-out residuals."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from elmbench.solvers.arrays import TINY, Array, Indices, row_blocks
from elmbench.solvers.linear.left_out import RidgeErrors
from elmbench.solvers.press.selection import LAMBDA_MAX, LAMBDA_MIN

#: Quarter decades over TROP-ELM's range of λ.
PENALTIES = np.geomspace(LAMBDA_MIN, LAMBDA_MAX, 49)

#: The interquartile range of a standard normal distribution, 2·Φ⁻¹(0.75).
_NORMAL_IQR = 1.349
#: A row's weight falls linearly between these robust deviations from the median residual, from and to these values.
_OUTLIER_DEVIATIONS, _OUTLIER_WEIGHTS = (2.5, 3.0), (1.0, 1e-4)
#: 1 − leverage, or a spread of standardised residuals, is rounding below this.
_ROUNDING = 1e-12
#: An eigenvalue below this share of the largest is rounding.
_EIGENVALUE_ROUNDING = 1e-15
#: `Readout` drops singular values below this share of the largest, and takes 1 − leverage below the second as 0.
_PINV_CUTOFF, _INTERPOLATED_SLACK = 1e-11, 1e-7

#: As a share of the largest eigenvalue.
_SLIGHT_PENALTY = 1e-11


class RidgePath:
    """Minimises Σ uᵢ‖tᵢ − b − fᵢW‖² + λ‖W‖² for F (n, k), T (n, q) and row weights u (n,), 1 by default.

    With the centred, weighted F rotated to orthogonal columns Q = FV of squared lengths e, the fit is
    Q·diag(1/(e + λ))·QᵀT. With `groups` (n,), a row is left out together with its group.
    """

    def __init__(self, F: Array, T: Array, row_weights: Array | None = None, groups: Indices | None = None) -> None:
        self._groups = groups
        weights = np.ones(len(F)) if row_weights is None else row_weights
        self._share, self._root = weights / weights.sum(), np.sqrt(weights)[:, None]
        self._f_mean, self._t_mean = self._share @ F, self._share @ T
        F, self._T = F - self._f_mean, (T - self._t_mean) * self._root
        F *= self._root
        if len(F) >= F.shape[1]:
            values, self._vectors = np.linalg.eigh(F.T @ F)
            self._values, self._Q = np.maximum(values, 0.0), F @ self._vectors
        else:  # FFᵀ is the smaller matrix, and has the same positive eigenvalues
            values, left = np.linalg.eigh(F @ F.T)
            positive = values > _EIGENVALUE_ROUNDING * max(values[-1], TINY)
            self._values, self._Q = values[positive], left[:, positive] * np.sqrt(values[positive])
            self._vectors = F.T @ self._Q / self._values
        self._moments = self._Q.T @ self._T

    def solve(self, penalty: float) -> tuple[Array, Array]:
        """W (k, q) and b (q,)."""
        weights = self._vectors @ (self._moments / (self._values + penalty)[:, None])
        return weights, self._t_mean - self._f_mean @ weights

    def loo_residuals(self, penalty: float) -> Array:
        """Each row's residual (n, q) under the fit that left it out, times the root of its weight."""
        return np.concatenate([block[:, 0] for block in self._left_out(np.array([penalty]))])

    def press(self, penalties: Array) -> Array:
        """The weighted MSE of the left-out rows at each penalty."""
        squares = [np.einsum("bpq,bpq->p", block, block) for block in self._left_out(np.asarray(penalties))]
        return np.sum(squares, axis=0) / self._T.size

    def best(self, penalties: Array = PENALTIES) -> tuple[float, Array]:
        """The penalty of the lowest error on left-out rows, and its `loo_residuals`."""
        if self._groups is None:
            penalty = float(penalties[self.press(penalties).argmin()])
            return penalty, self.loo_residuals(penalty)
        place, residuals = self._errors(penalties).best_by_groups(self._Q, self._T, self._share, self._groups)
        return float(penalties[place]), residuals

    def _errors(self, penalties: Array) -> RidgeErrors:
        return RidgeErrors.of(self._values, self._moments, penalties, _ROUNDING)

    def _left_out(self, penalties: Array) -> Iterator[Array]:
        """The errors (b, p, q) of each block of rows at p penalties."""
        errors = self._errors(penalties)
        if self._groups is not None:
            yield errors.by_groups(self._Q, self._T, self._share, self._groups)
            return
        for rows in row_blocks(len(self._T)):
            yield errors.by_rows(self._Q[rows], self._T[rows], self._share[rows])


def robust_weights(residuals: Array, weights: Array | None = None) -> Array:
    """The dᵢ of Miche et al., Eq. 17: 1 up to 2.5 robust deviations from the median, 1e-4 from 3, linear between."""
    # One-sided outliers shift the first fit, and with it every clean residual.
    method: Literal["linear", "inverted_cdf"] = "linear" if weights is None else "inverted_cdf"
    low, middle, high = np.percentile(residuals, [25, 50, 75], weights=weights, method=method)
    if high - low < _ROUNDING:
        return np.ones_like(residuals)
    deviation = (high - low) / _NORMAL_IQR
    return np.interp(np.abs(residuals - middle) / deviation, _OUTLIER_DEVIATIONS, _OUTLIER_WEIGHTS)


def gram_root(gram: Array, penalty: float) -> Array:
    """R (k, k) with RᵀR = `gram` + λI."""
    values, vectors = np.linalg.eigh(gram)
    return np.sqrt(np.maximum(values, 0.0) + penalty)[:, None] * vectors.T


class Readout(NamedTuple):
    """A fit to rows of total weight n: some of its centred rows (b, k), R with RᵀR = G + λI, and its weights (k, q)."""

    centred: Array
    root: Array
    weights: Array
    n: float

    def loo_residuals(self, residuals: Array, row_weights: Array) -> Array:
        """From those rows' residuals (b, q) and weights (b,): e / (1 − leverage).

        Where the fit passes through a row that is 0/0. Its limit as λ → 0 is hᵀG†w / ‖G†h‖², which is what a
        minimum-norm refit gives.
        """
        inverse = np.linalg.pinv(self.root, _PINV_CUTOFF)
        whitened = self.centred @ inverse
        slack = 1.0 - row_weights * (1.0 / self.n + np.vecdot(whitened, whitened))
        loo, through = residuals / np.maximum(slack, _INTERPOLATED_SLACK)[:, None], slack <= _INTERPOLATED_SLACK
        solved = whitened[through] @ inverse.T
        loo[through] = (
            solved @ self.weights / np.maximum(row_weights[through] * np.vecdot(solved, solved), TINY)[:, None]
        )
        return loo

    def group_residuals(self, residuals: Array, row_weights: Array, groups: Indices) -> Array:
        """As `loo_residuals`, for all rows, each left out with its group. A slight penalty stands for the limit."""
        _, lengths, vectors = np.linalg.svd(self.root)
        values, root = lengths**2, np.sqrt(row_weights)[:, None]
        penalty = np.array([_SLIGHT_PENALTY * values.max() + TINY])
        errors = RidgeErrors.of(values, values[:, None] * (vectors @ self.weights), penalty, _ROUNDING)
        Q, T = root * (self.centred @ vectors.T), root * (residuals + self.centred @ self.weights)
        weighted = errors.by_groups(Q, T, row_weights / self.n, groups)[:, 0]
        return np.divide(weighted, root, out=residuals.copy(), where=root > 0)


def kernel_press(
    K: Array, T: Array, penalties: Array, weights: Array | None = None, groups: Indices | None = None
) -> Array:
    """Leave-one-out MSE of kernel ridge regression on K (n, n) at each penalty: residual i is αᵢ/(K + λI)⁻¹ᵢᵢ.

    With `groups`, the MSE of left-out groups at the best penalty, and infinity at the others.
    """
    if weights is not None:
        root = np.sqrt(weights)[:, None]
        K, T = root * K * root.T, root * T
    values, vectors = np.linalg.eigh(K)
    if groups is not None:
        values = np.maximum(values, 0.0)
        Q = vectors * np.sqrt(values)
        best, errors = RidgeErrors.of(values, Q.T @ T, penalties, _ROUNDING).best_by_groups(
            Q, T, np.zeros(len(T)), groups
        )
        return np.where(np.arange(len(penalties)) == best, np.mean(errors**2), np.inf)
    shrink = 1.0 / (np.maximum(values, 0.0) + penalties[:, None])
    moments, diagonals = vectors.T @ T, shrink @ (vectors**2).T
    pairs = zip(shrink, diagonals, strict=True)
    return np.array([np.mean((vectors @ (s[:, None] * moments) / diagonal[:, None]) ** 2) for s, diagonal in pairs])
