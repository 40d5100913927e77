"""Multiresponse sparse regression (MRSR, Similä and Tikka): OP-ELM's ranking of neurons."""

from typing import NamedTuple

import numpy as np

from elmbench.solvers.arrays import TINY, Array, Indices

#: A neuron is dependent when the ranked ones leave less than this share of its variance unexplained.
DEPENDENT = 1e-11
#: A few rounding errors: keeps the entry level finite for a neuron whose correlation falls as fast as the active ones'.
_MIN_DENOMINATOR = 1e-15


class Ranking(NamedTuple):
    """`order` (m,) lists all neurons, best first. The first `rank` are linearly independent."""

    order: Indices
    rank: int


def mrsr(gram: Array, moments: Array) -> Ranking:
    """Rank the columns of a centred, unit-variance H from HᵀH (m, m) and HᵀY (m, q).

    With one output this is least angle regression without drops. Along the path all active neurons
    have correlations with the residual of the same length c, and neuron j has

        rⱼ + c·dⱼ,    r = Hᵀ(Y − least-squares fit on the active set),    d = HᵀHₐ (HₐᵀHₐ)⁻¹ s,

    where s holds the active correlations' unit directions. The next to enter is the neuron for which
    ‖rⱼ + c·dⱼ‖ = c has the largest root. Each step adds a row to the Cholesky factor of HₐᵀHₐ, taken
    against all m neurons, which updates r and d in O(m) a target. Dependent neurons go last, and
    constant ones after them.
    """
    m, q = moments.shape
    single = q == 1
    residual = moments[:, 0].copy() if single else moments.T.copy()
    drift = np.zeros_like(residual)
    factor = np.zeros((m, m))
    variance = gram.diagonal()
    unexplained, floor = variance.copy(), DEPENDENT * variance
    closed = variance <= 0
    order: list[int] = []
    dependent: list[int] = []

    for k in range(m):
        level = _entry_level(residual, drift) if single else _joint_entry_level(residual, drift)
        level[closed] = -1.0
        while level[j := int(level.argmax())] >= 0 and unexplained[j] <= floor[j]:
            dependent.append(j)
            closed[j], level[j] = True, -1.0
        if closed[j]:
            break
        order.append(j)
        closed[j] = True

        row = gram[j] - factor[:k, j] @ factor[:k]
        pivot = float(unexplained[j]) ** 0.5
        row = np.divide(row, pivot, out=factor[k])
        unexplained -= row * row
        if single:
            drift += row * (((1.0 if residual[j] >= 0 else -1.0) - drift[j]) / pivot)
            residual -= row * (residual[j] / pivot)
        else:
            drift += np.outer(residual[:, j] / (max(level[j], TINY) * pivot), row)
            residual -= np.outer(residual[:, j] / pivot, row)

    constant = np.flatnonzero(variance <= 0).tolist()
    return Ranking(np.array(order + dependent + constant, dtype=np.intp), len(order))


def _entry_level(residual: Array, drift: Array) -> Array:
    """The root c ≥ 0 of |r + c·d| = c for one output: all of shape (m,)."""
    return np.abs(residual) / np.maximum(1.0 - np.sign(residual) * drift, _MIN_DENOMINATOR)


def _joint_entry_level(residual: Array, drift: Array) -> Array:
    """The root (m,) of ‖r + c·d‖ = c for r and d of shape (q, m), in the form that does not cancel."""
    rr, rd, dd = (np.einsum("qm,qm->m", a, b) for a, b in ((residual, residual), (residual, drift), (drift, drift)))
    root = np.sqrt(np.maximum(rd * rd + rr * (1.0 - dd), 0.0))
    return rr / np.maximum(root - rd, _MIN_DENOMINATOR * np.sqrt(rr) + TINY)
