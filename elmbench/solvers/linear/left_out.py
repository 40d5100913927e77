"""Ridge regression's errors on rows that are left out, one by one or a group at a time, without fitting again.

The features are centred, each row is multiplied by the root of its weight, and the columns are rotated to be
orthogonal: that is Q (n, k), with the squared lengths e. With c the root of each row's share of the weights, the hat
matrix is

    H = ccᵀ + Q·diag(1/(e + λ))·Qᵀ.

Left out, a row i has the error rᵢ/(1 − Hᵢᵢ), and a group g has the errors (I − H_gg)⁻¹r_g, where r are the residuals.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.samples.groups import fold_of_groups

#: The work grows with a group's size. If a row's group has more rows than this on average, groups go in a few folds.
_LARGE_GROUP = 16
#: Groups of one size are treated together, in temporaries of up to about this many cells.
_BATCH_CELLS = 2**19
#: The search for a penalty starts from at most this many.
_COARSE_POINTS = 7


class _Batch(NamedTuple):
    """g groups of s `rows` (g, s), their F = [c, Q] (g, s, 1 + k), and for large groups FᵀF."""

    rows: Indices
    F: Array
    gram: Array | None


@dataclass(frozen=True)
class RidgeErrors:
    """The fits at p penalties: `shrink` (k, p) is 1/(e + λ), and `path` (k, p, q) has the weights on Q.

    `min_slack` is the rounding error of 1 − Hᵢᵢ.
    """

    shrink: Array
    path: Array
    min_slack: float

    @classmethod
    def of(cls, values: Array, moments: Array, penalties: Array, min_slack: float) -> "RidgeErrors":
        """From e (k,) and QᵀT (k, q), for the centred, weighted targets T."""
        shrink = 1.0 / (values[:, None] + penalties)
        return cls(shrink, shrink[:, :, None] * moments[:, None], min_slack)

    def by_rows(self, Q: Array, T: Array, shares: Array) -> Array:
        """The errors (b, p, q) of any b rows, each left out by itself. `shares` (b,) is c²."""
        slack = 1.0 - shares[:, None] - np.square(Q) @ self.shrink.astype(Q.dtype, copy=False)
        return self._residuals(Q, T) / np.maximum(slack, self.min_slack)[:, :, None]

    def by_groups(self, Q: Array, T: Array, shares: Array, groups: Indices) -> Array:
        """The errors (n, p, q) of all rows, each left out with its group."""
        return self._by_batches(Q, T, _batches(Q, shares, groups, self.shrink.shape[1]))

    def best_by_groups(self, Q: Array, T: Array, shares: Array, groups: Indices) -> tuple[int, Array]:
        """The place of the penalty with the lowest error on left-out groups, and its errors (n, q)."""
        batches = _batches(Q, shares, groups, min(self.shrink.shape[1], _COARSE_POINTS))
        found: dict[int, Array] = {}

        def squared_errors(places: list[int]) -> Array:
            some = replace(self, shrink=self.shrink[:, places], path=self.path[:, places])
            errors = some._by_batches(Q, T, batches)
            found.update(zip(places, errors.transpose(1, 0, 2), strict=True))
            return np.einsum("npq,npq->p", errors, errors)

        best = lowest(squared_errors, self.shrink.shape[1])
        return best, found[best]

    def _residuals(self, Q: Array, T: Array) -> Array:
        k, p, q = self.path.shape
        return T[:, None] - (Q @ self.path.reshape(k, p * q).astype(Q.dtype, copy=False)).reshape(len(Q), p, q)

    def _by_batches(self, Q: Array, T: Array, batches: list[_Batch]) -> Array:
        errors = self._residuals(Q, T)
        for rows, F, gram in batches:
            residuals = errors[rows].transpose(0, 2, 1, 3)
            solved = self._through_rows(F, residuals) if gram is None else self._through_features(F, gram, residuals)
            errors[rows] = solved.transpose(0, 2, 1, 3)
        return errors

    @property
    def _gains(self) -> Array:
        """`shrink` (p, 1 + k), after the unpenalised intercept's 1."""
        return np.vstack([np.ones(self.shrink.shape[1]), self.shrink]).T

    def _through_rows(self, F: Array, residuals: Array) -> Array:
        """(I − H_gg)⁻¹r_g for g groups of s rows, from their residuals (g, p, s, q)."""
        g, s, width = F.shape
        scaled = F[:, None] * self._gains.astype(F.dtype)[:, None]
        hat = (scaled.reshape(g, -1, width) @ F.transpose(0, 2, 1)).reshape(g, -1, s, s)
        return np.linalg.solve((1.0 + self.min_slack) * np.eye(s) - hat, residuals)

    def _through_features(self, F: Array, gram: Array, residuals: Array) -> Array:
        """The same by Woodbury's identity, which takes systems of the features' size: for groups of many rows."""
        moments = F.transpose(0, 2, 1)[:, None] @ residuals
        solved = [
            np.linalg.solve(np.diag((1.0 + self.min_slack) / gains) - gram, moments[:, place])
            for place, gains in enumerate(self._gains)
        ]
        return residuals + F[:, None] @ np.stack(solved, axis=1)


def lowest(errors_at: Callable[[list[int]], Array], count: int) -> int:
    """The place of the lowest of `count` errors that vary smoothly: an even few are tried, then halfway to the best."""
    step = 1
    while count > step * _COARSE_POINTS:
        step *= 2
    errors: dict[int, float] = {}
    places = list(range(count - 1, -1, -step))
    while True:
        if places:
            errors |= zip(places, np.nan_to_num(errors_at(places), nan=np.inf).tolist(), strict=True)
        best = min(errors, key=errors.__getitem__)
        if not (step := step // 2):
            return best
        places = [place for place in (best + step, best - step) if 0 <= place < count]


def _batches(Q: Array, shares: Array, groups: Indices, n_penalties: int) -> list[_Batch]:
    sizes = np.bincount(groups)
    if sizes @ sizes > _LARGE_GROUP * len(groups):
        groups = fold_of_groups(groups)
        sizes = np.bincount(groups)
    order, roots, batches = np.argsort(groups, kind="stable"), np.sqrt(shares).astype(Q.dtype), []
    for size in np.unique(sizes[sizes > 0]):
        of_size = order[sizes[groups[order]] == size].reshape(-1, size)
        for part in row_blocks(len(of_size), _BATCH_CELLS // (size * (Q.shape[1] + 1) * n_penalties) + 1):
            rows = of_size[part]
            F = np.concatenate([roots[rows, None], Q[rows]], axis=2)
            batches.append(_Batch(rows, F, F.transpose(0, 2, 1) @ F if 2 * size > Q.shape[1] else None))
    return batches
