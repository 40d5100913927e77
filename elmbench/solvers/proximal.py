"""Penalised paths where scikit-learn has no sound solver (Miche et al., 2011, sections 3.4.2 and 3.4.3).

Each penalty is convex with a cheap proximal map: prox(v, t) = argmin ½‖w − v‖² + t·P(w). All arrays hold a
whole path at once, one column for each strength α of the penalty.
"""

from collections.abc import Callable, Sequence

import numpy as np

from elmbench.solvers.arrays import Array, Indices

Prox = Callable[[Array, float], Array]

_CHECK_EVERY = 20


def soft_threshold(V: Array, t: float) -> Array:
    return V - np.clip(V, -t, t)


def berhu_prox(threshold: float, V: Array, t: float) -> Array:
    """Owen's reverse Huber, Eq. 16: |w| up to M, then (w² + M²)/(2M). The paper's /2 would not be continuous."""
    return np.where(np.abs(V) <= threshold + t, soft_threshold(V, t), V / (1 + t / threshold))


def cap_prox(groups: Sequence[Indices], gamma: float, V: Array, t: float) -> Array:
    """The composite absolute penalty, Eq. 13 with γ₀ = 1: the sum of the groups' γ-norms, γ in {1, 2, ∞}.

    The norms are the usual ones, without Eq. 12's 1/n, so that γ = 1 is the lasso, as the paper says it is.
    """
    if gamma == 1:
        return soft_threshold(V, t)
    W = np.empty_like(V)
    for group in groups:
        part = V[group]
        if gamma == 2:
            W[group] = part * (1 - t / np.maximum(np.linalg.norm(part, axis=0), t))
        else:  # cut the largest entries down to the level at which t is cut off in all
            totals = np.cumsum(-np.sort(-np.abs(part), axis=0), axis=0)
            level = np.maximum(((totals - t) / np.arange(1, len(group) + 1)[:, None]).max(axis=0), 0.0)
            W[group] = np.clip(part, -level, level)
    return W


def admm_path(gram: Array, moments: Array, alphas: Array, prox: Prox, iterations: int) -> Array:
    """Minimisers (m, a) of ½wᵀGw − bᵀw + α·P(w) for G (m, m), b (m,) and each of `alphas` (a,).

    A hidden layer's G is too ill-conditioned for gradient steps. ADMM solves with G + αI instead, which one
    eigendecomposition makes cheap for all α. A column stops early once it is stationary to 1e-4 of its α.
    """
    values, vectors = np.linalg.eigh(gram)
    values, rotated = np.maximum(values, 0.0)[:, None], (vectors.T @ moments)[:, None]
    solution: Array = np.zeros((len(gram), len(alphas)))
    todo, Z, U = np.arange(len(alphas)), solution.copy(), solution.copy()
    for _ in range(iterations // _CHECK_EVERY):
        if not len(todo):
            break
        pull, keep = rotated / (values + alphas[todo]), alphas[todo] / (values + alphas[todo])
        for _ in range(_CHECK_EVERY):
            U += 1.7 * (vectors @ (pull + keep * (vectors.T @ (Z - U)))) - 0.7 * Z  # over-relaxed
            Z = prox(U, 1.0)
            U -= Z
        solution[:, todo] = Z
        # U is a subgradient of P at Z.
        going = np.abs((gram @ Z - moments[:, None]) / alphas[todo] + U).max(axis=0) > 1e-4
        todo, Z, U = todo[going], Z[:, going], U[:, going]
    return solution
