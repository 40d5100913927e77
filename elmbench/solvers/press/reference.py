"""Algorithms 1 and 2 of Miche et al. (2011) to the letter: the yardstick for speed and the oracle for tests.

H (n, m) holds the ranked neurons' outputs and Y (n, q) the targets. Both are centred, so the
unpenalised intercept only adds 1/n to each row's leverage. `mean_slack` (n,) is 1 less that; with row weights it and
the rows are as `Design` gives them.
"""

import numpy as np
from scipy.optimize import minimize

from elmbench.solvers.arrays import Array
from elmbench.solvers.press.selection import LAMBDA_MAX, LAMBDA_MIN, Selection, best_size, gcv, loo_residuals

#: Nelder–Mead stops when ln λ is known this well, which is λ to 1%.
_LOG_TOLERANCE = 0.01


def press(H: Array, Y: Array, mean_slack: Array) -> tuple[Array, Array, Array]:
    """Miche et al., Algorithm 1 and Eq. 18: the weights (k, q), the residuals (n, q) and 1 − leverage (n, 1)."""
    C = np.linalg.inv(H.T @ H)
    P = H @ C
    weights = C @ (H.T @ Y)
    D = mean_slack - np.einsum("ij,ij->i", P, H)
    return weights, Y - H @ weights, D[:, None]


class TikhonovPress:
    """Miche et al., Algorithm 2 and Eq. 19: one SVD, after which a call gives what `press` gives, at any λ."""

    def __init__(self, H: Array, Y: Array, mean_slack: Array) -> None:
        self.Y, self.mean_slack = Y, mean_slack
        self.U, self.S, self.Vt = np.linalg.svd(H, full_matrices=False)
        self.A, self.B = H @ self.Vt.T, self.U.T @ Y

    def __call__(self, penalty: float) -> tuple[Array, Array, Array]:
        shrink = self.S / (self.S**2 + penalty)
        C = self.A * shrink
        D = self.mean_slack - np.einsum("ij,ij->i", C, self.U)
        return self.Vt.T @ (shrink[:, None] * self.B), self.Y - C @ self.B, D[:, None]


def select_unpenalised(H: Array, Y: Array, mean_slack: Array, rank: int) -> Selection:
    """OP-ELM: Algorithm 1 for every size. Neurons past `rank` are dependent and change nothing."""
    loo: Array = Y / mean_slack[:, None]
    fits, path = [], []
    for k in range(1, H.shape[1] + 1):
        if k <= rank:
            weights, residuals, slack = press(H[:, :k], Y, mean_slack)
            loo = loo_residuals(residuals, slack, loo)
            fits.append(weights)
        path.append(np.mean(loo**2, axis=0))
    return Selection(0.0, fits[best_size(np.mean(path, axis=1)) - 1], np.array(path))


def select_penalised(H: Array, Y: Array, mean_slack: Array, criterion: str) -> Selection:
    """TROP-ELM: Algorithm 2 for every size, each with its own λ."""
    loo: Array = Y / mean_slack[:, None]
    fits, scores, path = [], [], []
    for k in range(1, H.shape[1] + 1):
        model = TikhonovPress(H[:, :k], Y, mean_slack)
        penalty, score = _nelder_mead(model, criterion, loo)
        weights, residuals, slack = model(penalty)
        loo = loo_residuals(residuals, slack, loo)
        fits.append((penalty, weights))
        scores.append(score)
        path.append(np.mean(loo**2, axis=0))
    return Selection(*fits[best_size(np.array(scores)) - 1], np.array(path))


def _nelder_mead(model: TikhonovPress, criterion: str, smaller: Array) -> tuple[float, float]:
    """The λ that the downhill simplex on ln λ finds from λ = 1, and its score."""

    def score(log_penalty: Array) -> float:
        _, residuals, slack = model(float(np.exp(log_penalty[0])))
        if criterion == "gcv":
            return float(gcv(np.sum(residuals**2, axis=0), float(np.sum(1 - slack)), len(slack)).mean())
        return float(np.mean(loo_residuals(residuals, slack, smaller) ** 2))

    found = minimize(
        score,
        x0=[0.0],
        method="Nelder-Mead",
        bounds=[(np.log(LAMBDA_MIN), np.log(LAMBDA_MAX))],
        options={"initial_simplex": [[0.0], [1.0]], "xatol": _LOG_TOLERANCE, "fatol": np.inf},
    )
    return float(np.exp(found.x[0])), float(found.fun)
