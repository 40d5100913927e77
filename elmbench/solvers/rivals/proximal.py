"""Penalised paths where scikit-learn has no sound solver (Miche et al., 2011, sections 3.4.2 and 3.4.3).

Each penalty is convex with a cheap proximal map: prox(v, t) = argmin ½‖w − v‖² + t·P(w). All arrays hold a
whole path at once, one column for each strength α of the penalty.
"""

from collections.abc import Callable, Sequence

import numpy as np

from elmbench.solvers.arrays import Array, Indices

Prox = Callable[[Array, float], Array]

#: Every so many iterations, the columns whose optimality conditions hold to this share of their α are done.
_CHECK_EVERY, _TOLERANCE = 20, 1e-4
#: Over-relaxation, which speeds ADMM up: 1 is none, and it converges below 2.
_RELAXATION = 1.7


def soft_threshold(V: Array, t: float) -> Array:
    """The proximal map of the lasso's Σ|w| (Miche et al., Eq. 8)."""
    return V - np.clip(V, -t, t)


def berhu_prox(threshold: float, V: Array, t: float) -> Array:
    """Owen's reverse Huber (Miche et al., Eq. 16): |w| up to M, then (w² + M²)/(2M).

    The paper prints /2, which would not be continuous.
    """
    return np.where(np.abs(V) <= threshold + t, soft_threshold(V, t), V / (1 + t / threshold))


def cap_prox(groups: Sequence[Indices], gamma: float, V: Array, t: float) -> Array:
    """The composite absolute penalty (Miche et al., Eq. 13) with γ₀ = 1: the sum of the groups' γ-norms.

    γ is 1, 2 or ∞. The norms are the usual ones, without the 1/n of Miche et al., Eq. 12, so that γ = 1 is the
    lasso, as the paper says it is.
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
    eigendecomposition makes cheap for all α. A column stops early once it is stationary.
    """
    values, vectors = np.linalg.eigh(gram)
    values, rotated = np.maximum(values, 0.0)[:, None], (vectors.T @ moments)[:, None]
    solution: Array = np.zeros((len(gram), len(alphas)))
    active, Z, U = np.arange(len(alphas)), solution.copy(), solution.copy()
    for _ in range(iterations // _CHECK_EVERY):
        if not len(active):
            break
        ridge_fit, shrinkage = rotated / (values + alphas[active]), alphas[active] / (values + alphas[active])
        for _ in range(_CHECK_EVERY):
            W = vectors @ (ridge_fit + shrinkage * (vectors.T @ (Z - U)))
            U += _RELAXATION * W - (_RELAXATION - 1) * Z
            Z = prox(U, 1.0)
            U -= Z
        solution[:, active] = Z
        # U is a subgradient of P at Z.
        unconverged = np.abs((gram @ Z - moments[:, None]) / alphas[active] + U).max(axis=0) > _TOLERANCE
        active, Z, U = active[unconverged], Z[:, unconverged], U[:, unconverged]
    return solution
