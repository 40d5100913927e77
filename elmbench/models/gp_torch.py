"""The torch side of the Gaussian process.

Above 800 rows gpytorch's models turn to rough iterative solves. Only its kernels are used here, and
every solve is an explicit Cholesky factorisation, so the process is exact at any size.
"""

import warnings

import numpy as np
import torch
from scipy.optimize import minimize

from elmbench.solvers.arrays import Array, row_blocks

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # gpytorch's use of torch.jit draws deprecation notices
    from gpytorch import kernels

#: For standardised data: the starting values of s and σ², and the bounds of the search.
_START_SIGNAL, _START_NOISE = 1.0, 0.1
_SCALE_BOUNDS, _SIGNAL_BOUNDS, _NOISE_BOUNDS = (1e-2, 1e3), (1e-3, 1e3), (1e-6, 10.0)
#: L-BFGS stops at this relative gain in the loss.
_TOLERANCE = 1e-5
#: A kernel makes several temporaries of its result's size, so it is evaluated on this many rows at a time.
_BLOCK_ROWS = 256


class Process:
    """A zero-mean process with covariance s·k(x, x′) + σ²·[x = x′], for standardised data.

    A row's weight divides its σ².
    """

    def __init__(self, kind: str, n_scales: int, n_inputs: int) -> None:
        self.kind = kind
        #: Logarithms of the length scales, then of s and σ².
        self.theta = np.log([*[np.sqrt(n_inputs)] * n_scales, _START_SIGNAL, _START_NOISE])

    def hyperparameters(self) -> tuple[Array, float, float]:
        values = np.exp(self.theta)
        return values[:-2], float(values[-2]), float(values[-1])

    def tune(self, X: Array, y: Array, weights: Array, max_iter: int) -> int:
        """Maximise the marginal likelihood of X (n, d) and y (n,). Returns the iterations taken."""
        if max_iter == 0:
            return 0
        bounds = np.log([*[_SCALE_BOUNDS] * (len(self.theta) - 2), _SIGNAL_BOUNDS, _NOISE_BOUNDS])
        options = {"maxiter": max_iter, "ftol": _TOLERANCE}
        found = minimize(self.loss, self.theta, (X, y, weights), "L-BFGS-B", jac=True, bounds=bounds, options=options)
        self.theta = found.x
        return int(found.nit)

    def loss(self, theta: Array, X: Array, y: Array, weights: Array) -> tuple[float, Array]:
        """The negative log marginal likelihood a row, less a constant, and its gradient in `theta`.

        With α = K⁻¹y its derivative in K is (K⁻¹ − ααᵀ)/2, so autograd need not go through the factor.
        """
        logs, inputs, targets = torch.tensor(theta, requires_grad=True), torch.tensor(X), torch.tensor(y)
        K = self._covariance(logs, inputs, inputs) + torch.diag(logs[-1].exp() / torch.tensor(weights))
        factor = torch.linalg.cholesky(K.detach())
        inverse = torch.cholesky_inverse(factor)
        alpha = inverse @ targets
        K.backward(inverse.addr_(alpha, alpha, alpha=-1.0).div_(2 * len(y)))
        return float(targets @ alpha / 2 + factor.diagonal().log().sum()) / len(y), logs.grad.numpy()

    def condition(self, X: Array, y: Array, weights: Array) -> None:
        """Solve for the posterior mean given X (n, d) and y (n,)."""
        self.X = X
        K = torch.empty((len(X), len(X)), dtype=torch.float64)
        for rows in row_blocks(len(X), _BLOCK_ROWS):
            K[rows] = self._against_training(X[rows])
        K.diagonal().add_(torch.tensor(np.exp(self.theta[-1]) / weights))
        self.alpha = torch.cholesky_solve(torch.tensor(y)[:, None], torch.linalg.cholesky(K))[:, 0].numpy()

    def mean(self, X: Array) -> Array:
        """The posterior mean (b,) at X (b, d)."""
        return np.concatenate(
            [self._against_training(X[rows]).numpy() @ self.alpha for rows in row_blocks(len(X), _BLOCK_ROWS)]
        )

    def _against_training(self, X: Array) -> torch.Tensor:
        with torch.no_grad():
            return self._covariance(torch.tensor(self.theta), torch.tensor(X), torch.tensor(self.X))

    def _covariance(self, logs: torch.Tensor, A: torch.Tensor, B: torch.Tensor) -> torch.Tensor:
        kernel = (kernels.MaternKernel(nu=2.5) if self.kind == "matern" else kernels.RBFKernel()).double()
        kernel.lengthscale = torch.ones(1, dtype=torch.float64)
        kernel.requires_grad_(False)
        scales = logs[:-2].exp()
        return logs[-2].exp() * kernel.forward(A / scales, B / scales)
