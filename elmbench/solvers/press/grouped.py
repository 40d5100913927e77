"""The number of neurons and λ where rows come in groups. Folds of whole groups take the place of PRESS's single rows.

The fit without a fold has the Gram matrix of all rows less that fold's. As in `nested`, one Cholesky factor of it gives
every size. The fold's squared errors need only its own Gram matrix, so no step after the first depends on the rows.
"""

from functools import cache, partial

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.linear.design import Design
from elmbench.solvers.linear.left_out import lowest
from elmbench.solvers.press.nested import NestedRidge, least_penalised
from elmbench.solvers.press.selection import LAMBDA_MAX, LAMBDA_MIN, Selection, best_size
from elmbench.solvers.samples.groups import fold_of_groups, information_shares

#: Half decades.
_PENALTIES = np.geomspace(LAMBDA_MIN, LAMBDA_MAX, 25)
#: Chosen by simulation.
_FLATTERY = 0.5


class FoldErrors:
    """Of the models on the first 1, 2, ..., m of `neurons`. The intercept goes before them, and is not penalised."""

    def __init__(self, design: Design, neurons: Indices, groups: Indices) -> None:
        fold_of, gain = fold_of_groups(groups), design.gain[neurons, None]
        self._n, self._width = design.n, 1 + len(neurons)

        def grams_of(rows: slice, centred: Array) -> Array:
            columns = np.vstack([design.roots(rows), centred * gain, design.Y[rows].T])
            parts = (columns[:, fold_of[rows] == fold] for fold in range(fold_of.max() + 1))
            return np.array([part @ part.T for part in parts])

        grams = np.sum(list(design.map_centred(grams_of, neurons)), axis=0)
        self._folds = [(grams.sum(axis=0) - gram, _root(gram)) for gram in grams]

    def __call__(self, penalty: float) -> Array:
        """The mean squared error (m, q) of every size on the rows that it left out."""
        width, total = self._width, np.zeros(())
        for others, held in self._folds:
            factor = _factor(others[:width, :width], penalty)
            solved = blas.dtrsm(1.0, factor, np.hstack([others[:width, width:], held[:width]]), lower=1)
            t, Z = np.hsplit(solved, [len(others) - width])
            errors = held[width:] - np.cumsum(t[:, :, None] * Z[:, None], axis=0)
            total = total + np.vecdot(errors, errors)[1:]
        return total / self._n


def select_by_groups(design: Design, neurons: Indices, groups: Indices, penalised: bool) -> Selection:
    """The size, and if `penalised` the λ, of the lowest error on the folds.

    The ranking has seen the folds too, which flatters each further neuron. As in Akaike's final prediction error, the
    errors are raised by a share of the neurons divided by the independent rows that the groups amount to.
    """
    errors_at, sizes = cache(FoldErrors(design, neurons, groups)), np.arange(1, len(neurons) + 1)

    def select(flattery: Array) -> tuple[NestedRidge, Selection]:
        def scores(penalty: float) -> Array:
            return flattery * errors_at(penalty).mean(axis=1)

        penalty = LAMBDA_MIN
        if penalised:
            best = lowest(lambda places: np.array([scores(it).min() for it in _PENALTIES[places]]), len(_PENALTIES))
            penalty = _PENALTIES[best]
        kept = neurons[: best_size(scores(penalty))]
        models = least_penalised(partial(NestedRidge, design, kept, design.gram[kept][:, kept]), penalty)
        return models, Selection(float(models.penalty), models.weights(len(kept)), errors_at(penalty))

    # Rows are dependent as far as their errors are alike. What the inputs explain of a group does not count.
    models, first = select(np.ones(len(sizes)))
    weights = first.weights * design.gain[models.neurons, None]
    residuals = design.map_centred(
        lambda rows, H: (design.Y[rows] - H.T @ weights) / design.roots(rows)[:, None], models.neurons
    )
    shares = information_shares(groups, np.vstack(list(residuals)), total=first.loo_path[len(weights) - 1])
    return select(1 + _FLATTERY * sizes / shares.sum())[1]


def _root(gram: Array) -> Array:
    """R (w, r) with RRᵀ = `gram`, of its rank r. Its columns stand in for the fold's rows."""
    factor, order, rank, _ = lapack.dpstrf(gram, lower=1)
    return np.tril(factor)[np.argsort(order), :rank]


def _factor(gram: Array, penalty: float) -> Array:
    """With the penalty raised if rounding requires it."""
    while True:
        factor, failed = lapack.dpotrf(gram + np.diag([LAMBDA_MIN, *[penalty] * (len(gram) - 1)]), lower=1)
        if not failed:
            return factor
        if (penalty := 10 * penalty) > 10 * LAMBDA_MAX:
            raise np.linalg.LinAlgError("the Gram matrix without a fold is singular")
