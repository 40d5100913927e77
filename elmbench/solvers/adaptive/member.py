"""One layer of bumps with its output weights: ridge regression, at the penalty of lowest leave-one-out error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from types import ModuleType
from typing import NamedTuple

import numpy as np

from elmbench.solvers.adaptive.bumps import Bumps, stretched
from elmbench.solvers.adaptive.features import Features
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.linear.left_out import RidgeErrors
from elmbench.solvers.linear.triangular import lower_times, sure_inverse_factor
from elmbench.solvers.threads import in_order

#: The weights rest on all rows, but only this many, the first, are left out in turn.
LOO_ROWS = 20_000

#: From this many further rows, those are only partly whitened, and the second number of them at a time.
_MANY_MORE_ROWS, _LONG_BLOCK_ROWS = 20_000, 2048

_PENALTIES = np.logspace(-5, 3, 17)
#: Single precision cannot resolve the smallest penalties.
_SINGLE_PENALTIES = np.logspace(-3.5, 3, 14)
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

    def predict(self, Z: Array, loops: ModuleType | None = None) -> Array:
        T = self.bumps.weighted(Z, self.weights, loops) + Z @ self.slopes + self.bias
        return self.logarithm.inverse(T) if self.logarithm else T

    def gradients(self, Z: Array) -> Array:
        return self.bumps.gradients(Z, self.weights, self.slopes)


def fit_logarithm(bumps: Bumps, sample: Sample) -> tuple[Member, Array]:
    logarithm = Logarithm.fit(sample.Y)
    member, loo = fit_member(bumps, sample._replace(Y=logarithm.forward(sample.Y)))
    return replace(member, logarithm=logarithm), logarithm.inverse(loo)


def fit_member(bumps: Bumps, sample: Sample, penalty: float | None = None) -> tuple[Member, Array]:
    """The fit to the sample, and its exact leave-one-out predictions for the first `LOO_ROWS` rows.

    Given a `penalty`, a Cholesky factor takes the place of the eigenvectors, at a fraction of their cost.
    """
    penalties = _SINGLE_PENALTIES if sample.precision is np.float32 else _PENALTIES
    features = Features(bumps, sample.Z, sample.precision)
    sums = _Sums(features, sample)

    if penalty is None:
        values, vectors = np.linalg.eigh(sums.gram)
        errors = RidgeErrors.of(np.maximum(values, 0), vectors.T @ sums.moments, penalties, _MIN_SLACK)
    else:
        vectors, penalties = sure_inverse_factor(sums.gram, penalty).T, np.array([penalty])
        errors = RidgeErrors(np.ones((len(vectors), 1)), (vectors.T @ sums.moments)[:, None], _MIN_SLACK)
    best, residuals = sums.best(errors, vectors, triangular=penalty is not None)

    weights, m, n_loo = vectors @ errors.path[:, best], len(bumps.centres), min(len(residuals), LOO_ROWS)
    bias = sums.y_mean - (sums.origin + sums.offset) @ weights
    slopes = stretched(weights[m:].T, features.linear_map.T).T
    member = Member(bumps, features.whitener.T @ weights[:m], slopes, bias, float(penalties[best]))
    return member, sample.Y[:n_loo] - residuals[:n_loo] / sums.root[:n_loo]


class _Sums:
    """The centred `gram` and `moments` of a sample's features, with each row multiplied by the `root` of its weight.

    The features' mean is `origin` + `offset`. Those of the first `LOO_ROWS` rows are kept for a second pass, or
    with groups those of all rows.
    """

    def __init__(self, features: Features, sample: Sample) -> None:
        n, weights, self._groups = len(sample.Y), sample.each_weight, sample.groups
        self._n_kept = n_kept = min(n, LOO_ROWS) if sample.groups is None else n
        self._dtype, self._weighted, self._shares = features.dtype, sample.weights is not None, weights / weights.sum()
        self.y_mean, self.root = self._shares @ sample.Y, np.sqrt(weights)[:, None]
        self._Y = (sample.Y - self.y_mean) * self.root
        self._kept: list[tuple[slice, Array]] = []

        blocks = list(row_blocks(n_kept))
        first = features(sample.Z[blocks[0]])
        self.origin = np.average(first, 0, weights[blocks[0]].astype(self._dtype) if self._weighted else None)
        partly = features.in_part(sample.Z[blocks[0]], first) if n - n_kept >= _MANY_MORE_ROWS else None
        if partly is None:
            blocks += _shifted(row_blocks(n - n_kept), n_kept)
        self.gram, self.moments, total = self._summed(
            lambda block: features(sample.Z[block]) if block.start else first, self.origin, blocks
        )
        if partly is not None:
            rest = _shifted(row_blocks(n - n_kept, _LONG_BLOCK_ROWS), n_kept)
            sums = self._summed(lambda block: partly(sample.Z[block]), partly.undone(self.origin), rest)
            self.gram += partly.completed(partly.completed(sums[0]).T)
            self.moments += partly.completed(sums[1])
            total += partly.completed(sums[2][:, None])[:, 0]
        self.offset = total / weights.sum()
        self.gram -= np.outer(total, self.offset)

    def _summed(self, features: Callable[[slice], Array], origin: Array, blocks: list[slice]) -> list[Array]:
        """FᵀF, FᵀY and the weighted sum of F, where F is the `features` of these blocks of rows, less `origin`."""

        def visit(block: slice) -> tuple[Array, list[Array]]:
            F, root = features(block), self.root[block].astype(self._dtype)
            F -= origin
            if self._weighted:
                F *= root
            return F, [F.T @ F, F.T @ self._Y[block].astype(self._dtype), root[:, 0] @ F]

        sums: list[Array] = []
        for block, (F, terms) in zip(blocks, in_order(visit, blocks), strict=True):
            sums = sums or [np.zeros(term.shape) for term in terms]
            for total, term in zip(sums, terms, strict=True):
                total += term
            if block.start < self._n_kept:
                self._kept.append((block, F))
        return sums

    def best(self, errors: RidgeErrors, vectors: Array, triangular: bool) -> tuple[int, Array]:
        """The place of the best penalty, and its left-out errors (n, q) times `root`. Q is the features × `vectors`."""
        rotation, offset = vectors.astype(self._dtype), (self.offset @ vectors).astype(self._dtype)

        def rotated(kept: tuple[slice, Array]) -> Array:
            block, F = kept
            Q = lower_times(rotation.T, F.T).T if triangular else F @ rotation
            Q -= self.root[block].astype(self._dtype) * offset if self._weighted else offset
            return Q

        def by_rows(kept: tuple[slice, Array]) -> Array:
            return errors.by_rows(rotated(kept), self._Y[kept[0]], self._shares[kept[0]])

        if self._groups is not None:
            Q = np.concatenate(list(in_order(rotated, self._kept)))
            return errors.best_by_groups(Q, self._Y, self._shares, self._groups)
        residuals = np.concatenate(list(in_order(by_rows, self._kept)))
        best = int(np.einsum("npq,npq->p", residuals, residuals).argmin())
        return best, residuals[:, best]


def _shifted(blocks: Iterable[slice], rows: int) -> list[slice]:
    return [slice(block.start + rows, block.stop + rows) for block in blocks]
