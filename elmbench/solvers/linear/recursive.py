"""Ridge regression that takes in a row in time quadratic in the columns, and whose penalty does not fade.

Recursive least squares updates P = (G + λI)⁻¹ and the solution β̃, for the Gram matrix G of the centred outputs. Fading
all rows by c is the same as dividing the weights of later rows by c, and the penalty too. The recursion cannot follow
that change, δ = λ/c − λ, which has full rank. But the true solution satisfies β = β̃ − δPβ, and Richardson's iteration
solves that in a few products with P.

From time to time the rows go into the QR factor, from which the recursion starts afresh. So δ stays small, and no
rounding error builds up.
"""

from copy import copy
from math import ceil, log

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.linear.least_squares import LeastSquares

#: A fresh start comes after this many rows at the latest, or after as many as there are columns.
_MOST_ROWS = 256
#: It also comes once the rows have faded to this share, before later weights can overflow.
_LEAST_SHARE = 1e-3
#: An update magnifies rounding errors by about the squared length of its row, plus that of a typical one, over λ.
#: Beyond this, the row gets a fresh start.
_MAX_MAGNIFICATION = 1e7
#: Richardson's iteration shrinks the error to this share of β.
_TOLERANCE = 1e-9
#: A fresh start takes as long as about this many products with P, and this many more for each column.
_START_PRODUCTS, _START_PRODUCTS_PER_COLUMN = 150, 0.4


class RecursiveRidge:
    """Continues a `problem` of m outputs and q targets, which it leaves as it is, at one ridge `penalty`."""

    #: β̃ (m, q), the means (m + q,) of the outputs and targets, and P, which is formed when a row first needs it.
    _rough: Array
    _mean: Array
    _inverse: Array | None
    #: c, the rows' total weight over c, and the outputs' summed variances at the start.
    _share: float
    _total: float
    _variance: float

    def __init__(self, problem: LeastSquares, penalty: float) -> None:
        self.penalty, self._m = penalty, problem.m
        self._start(problem)

    @property
    def total_weight(self) -> float:
        return self._total * self._share

    def problem(self) -> LeastSquares:
        """A new one, of all rows so far."""
        problem = copy(self._problem)
        problem.R = problem.R.copy(order="F")
        if self._rows:
            outputs, Y = np.hsplit(np.array(self._rows), [self._m])
            problem.add(outputs.T, Y, np.array(self._row_weights))
        problem.fade(self._share)
        return problem

    def fade(self, factor: float) -> None:
        """Multiply the weight of every row so far."""
        if self._share * factor >= _LEAST_SHARE:
            self._share *= factor
            return
        problem = self.problem()
        problem.fade(factor)
        self._start(problem)

    def add(self, row: Array, weight: float) -> None:
        """Take in one row's outputs and then its targets, (m + q,). The array is kept."""
        m, weight = self._m, weight / self._share
        self._rows.append(row)
        self._row_weights.append(weight)
        deviation = row - self._mean
        outputs, total = deviation[:m], self._total + weight
        centred_weight = weight * self._total / total  # as in Welford's update of a variance
        is_safe = centred_weight * (blas.ddot(outputs, outputs) + self._variance) < _MAX_MAGNIFICATION * self.penalty
        if not (is_safe and self._total) or len(self._rows) > max(_MOST_ROWS, m):
            self._start(self.problem())
            return
        if self._inverse is None:
            self._invert()
        gain = blas.dsymv(1.0, self._inverse, outputs)
        step = centred_weight / (1.0 + centred_weight * blas.ddot(outputs, gain))
        errors = deviation[m:] - outputs.dot(self._rough)
        # By position, since SciPy reads keywords slowly. Both overwrite their matrix.
        self._rough = blas.dger(step, gain, errors, 1, 1, self._rough, 0, 0, 1)
        self._inverse = blas.dsyr(-step, gain, 0, 1, 0, m, self._inverse, 1)
        self._mean = blas.daxpy(deviation, self._mean, len(row), weight / total)
        self._total = total

    def solve(self) -> tuple[Array, Array]:
        """The weights β (m, q) and the intercepts (q,), after a call to `add`."""
        weights = self._rough.copy(order="F")
        if self._share < 1 and not self._corrected(weights):
            self._start(self.problem())
            weights = self._rough.copy(order="F")
        return weights, self._mean[self._m :] - self._mean[: self._m].dot(weights)

    def _corrected(self, weights: Array) -> bool:
        """Turn β̃ into β in place, unless a fresh start would lower the mean work for a row."""
        shortfall = self.penalty / self._share - self.penalty
        reach = max(shortfall * self._inverse_norm, TINY)  # the eigenvalues of δP lie between 0 and this
        damping = 2 / (2 + reach)
        pull = -damping * shortfall
        n_steps = max(1, ceil(log(_TOLERANCE / reach) / log(reach / (2 + reach))))
        self._n_products += n_steps * weights.shape[1]
        if n_steps * weights.shape[1] * len(self._rows) > self._n_products or n_steps > _START_PRODUCTS:
            return False
        for column in range(weights.shape[1]):
            found = weights[:, column]
            aim = damping * found
            for _ in range(n_steps):
                found = blas.daxpy(aim, blas.dsymv(pull, self._inverse, found, 1 - damping, found))
            weights[:, column] = found
        return True

    def _start(self, problem: LeastSquares) -> None:
        self._problem, self._total, self._mean = problem, problem.total_weight, problem.means
        self._variance = float(np.sum(problem.centred(0.0)[:, : self._m] ** 2)) / max(self._total, TINY)
        self._factor = problem.centred(self.penalty)
        self._rough = np.asfortranarray(problem.solve(self.penalty, self._factor)[0])
        self._inverse = None
        self._share = 1.0
        #: The rows since the start, and their weights over the c of their time.
        self._rows: list[Array] = []
        self._row_weights: list[float] = []
        self._n_products = _START_PRODUCTS + _START_PRODUCTS_PER_COLUMN * self._m

    def _invert(self) -> None:
        """P's upper triangle, and a bound of its norm, which no row can raise."""
        self._inverse = upper = lapack.dpotri(self._factor[: self._m, : self._m])[0]
        self._inverse_norm = min(1 / self.penalty, float(np.sqrt(2) * np.linalg.norm(upper)))
