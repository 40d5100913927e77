"""The torch side of the Gaussian process.

Above 800 rows gpytorch's models turn to rough iterative solves. Only its kernels are used here, and
every solve goes to the last digits, so the process is exact at any size. The likelihood needs a kernel together with
its slope, and has both in closed form.
"""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from scipy.linalg import blas, cho_solve, cholesky, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.openmp import openmp_threads
from elmbench.solvers.rivals.covariance import solve_covariance

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # gpytorch's use of torch.jit draws deprecation notices
    from gpytorch import kernels

#: For standardised data: the starting values of s and σ², and the bounds of the search.
_START_SIGNAL, _START_NOISE = 1.0, 0.1
_SCALE_BOUNDS, _SIGNAL_BOUNDS, _NOISE_BOUNDS = (1e-2, 1e3), (1e-3, 1e3), (1e-6, 10.0)
#: L-BFGS stops at this relative gain in the loss.
_TOLERANCE = 1e-5
#: A kernel makes several temporaries of its result's size, so it is evaluated on this many rows at a time.
_BLOCK_ROWS = 128


class Process:
    """A zero-mean process with covariance s·k(x, x′) + σ²·[x = x′], for standardised data.

    A row's weight divides its σ². Rows of one of the `groups` also share an effect of variance τ².
    """

    #: ln τ².
    shared = float(np.log(_START_NOISE))

    def __init__(self, kind: str, n_scales: int, n_inputs: int) -> None:
        self.kind = kind
        #: Logarithms of the length scales, then of s and σ².
        self.theta = np.log([*[np.sqrt(n_inputs)] * n_scales, _START_SIGNAL, _START_NOISE])

    def hyperparameters(self) -> tuple[Array, float, float]:
        values = np.exp(self.theta)
        return values[:-2], float(values[-2]), float(values[-1])

    def tune(self, X: Array, y: Array, weights: Array, max_iter: int, groups: Indices | None = None) -> int:
        """Maximise the marginal likelihood of X (n, d) and y (n,). Returns the iterations taken."""
        if max_iter == 0:
            return 0
        bounds = [*[_SCALE_BOUNDS] * (len(self.theta) - 2), _SIGNAL_BOUNDS, _NOISE_BOUNDS]
        start = self.theta
        if groups is not None:
            start, bounds = np.append(start, self.shared), [*bounds, _NOISE_BOUNDS]
        options, data = {"maxiter": max_iter, "ftol": _TOLERANCE}, (X, y, weights, groups)
        found = minimize(self.loss, start, data, "L-BFGS-B", jac=True, bounds=np.log(bounds), options=options)
        self.theta = found.x[: len(self.theta)]
        if groups is not None:
            self.shared = float(found.x[-1])
        return int(found.nit)

    def loss(
        self, theta: Array, X: Array, y: Array, weights: Array, groups: Indices | None = None
    ) -> tuple[float, Array]:
        """The negative log marginal likelihood a row, less a constant, and its gradient in `theta`.

        With α = K⁻¹y its derivative in K is W = (K⁻¹ − ααᵀ)/2n, and the rest is in closed form. With `groups`, `theta`
        ends in ln τ².
        """
        theta, shared = (theta, self.shared) if groups is None else (theta[:-1], theta[-1])
        n, noise, Z = len(y), np.exp(theta[-1]) / weights, X / np.exp(theta[:-2])
        K, steepness = np.zeros((n, n)), []
        for rows in row_blocks(n, _BLOCK_ROWS):
            unit, slopes = self._kernel_and_steepness(cdist(Z[rows], Z[: rows.stop], "sqeuclidean"))
            np.multiply(unit, np.exp(theta[-2]), out=K[rows, : rows.stop])
            steepness.append((rows, slopes))
        _add_noise(K, np.exp(theta[-2]), noise, groups, shared)
        factor = cholesky(K.T, overwrite_a=True, check_finite=False)
        alpha, log_determinant = cho_solve((factor, False), y, check_finite=False), 2 * np.log(factor.diagonal()).sum()
        # Only the lower triangle of 2n·W, with zeros above it.
        W = blas.dsyr(-1.0, alpha, a=lapack.dpotri(factor, overwrite_c=1)[0], overwrite_a=1).T
        on_noise = W.diagonal() @ noise
        on_shared = [] if groups is None else [np.exp(shared) * (2 * W[groups[:, None] == groups].sum() - W.trace())]
        on_signal = n - y @ alpha - on_noise - sum(on_shared)  # the trace of 2n·W·K is n − yᵀα
        for rows, slopes in steepness:
            W[rows, : rows.stop] *= slopes
        # Σ W·(z − z′)² over the pairs of rows, for each input.
        spreads = (W.sum(axis=0) + W.sum(axis=1)) @ Z**2 - 2 * np.sum(Z * (W @ Z), axis=0)
        on_scales = 2 * np.exp(theta[-2]) * (spreads if len(theta) > 3 else spreads.sum())
        return float(y @ alpha + log_determinant) / (2 * n), np.append(on_scales, [on_signal, on_noise, *on_shared]) / (
            2 * n
        )

    def condition(self, X: Array, y: Array, weights: Array, groups: Indices | None = None) -> None:
        """Solve for the posterior mean given X (n, d) and y (n,)."""
        K, covariance, noise = np.zeros((len(X), len(X))), self._covariance(), np.exp(self.theta[-1]) / weights
        for rows in row_blocks(len(X), _BLOCK_ROWS):  # only the lower half is read
            K[rows, : rows.stop] = covariance(X[rows], X[: rows.stop])
        _add_noise(K, np.exp(self.theta[-2]), noise, groups, self.shared)
        self.X, self.alpha = X, solve_covariance(K, noise, y)

    def mean(self, X: Array) -> Array:
        """The posterior mean (b,) at X (b, d)."""
        covariance = self._covariance()
        return np.concatenate([covariance(X[rows], self.X) @ self.alpha for rows in row_blocks(len(X), _BLOCK_ROWS)])

    def _covariance(self) -> Callable[[Array, Array], Array]:
        """From rows A (a, d) and B (b, d) to s·k (a, b)."""
        kernel, scales, signal = _unit_kernel(self.kind), np.exp(self.theta[:-2]), np.exp(self.theta[-2])

        def covariance(A: Array, B: Array) -> Array:
            torch.get_num_threads()  # a thread's first call sets their number, which would undo the limit
            with torch.no_grad(), openmp_threads(1):
                return signal * kernel.forward(torch.from_numpy(A / scales), torch.from_numpy(B / scales)).numpy()

        return covariance

    def _kernel_and_steepness(self, squares: Array) -> tuple[Array, Array]:
        """k(r) and −k′(r)/r, from the squares of the scaled distances r."""
        if self.kind == "rbf":
            return (kernel := np.exp(squares / -2)), kernel
        exponent = -np.sqrt(5 * squares)
        decay = np.exp(exponent)
        linear = (1 - exponent) * decay
        return linear + 5 / 3 * squares * decay, 5 / 3 * linear


def _add_noise(K: Array, signal: float, noise: Array, groups: Indices | None, shared: float) -> None:
    """To the kernel's matrix K (n, n): each row's `noise` (n,), and within `groups` the variance exp(`shared`)."""
    np.fill_diagonal(K, signal + noise)
    if groups is not None:
        for rows in row_blocks(len(K), _BLOCK_ROWS):
            K[rows] += np.exp(shared) * np.equal.outer(groups[rows], groups)


@cache
def _unit_kernel(kind: str) -> kernels.Kernel:
    kernel = (kernels.MaternKernel(nu=2.5) if kind == "matern" else kernels.RBFKernel()).double()
    kernel.lengthscale = torch.ones(1, dtype=torch.float64)
    return kernel.requires_grad_(False)
