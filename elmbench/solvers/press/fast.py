"""The fast solver: the size and λ of `reference`, found by screening λ and confirmed by exact passes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.linear.design import Design
from elmbench.solvers.press.nested import NestedRidge, least_penalised
from elmbench.solvers.press.ranking import Ranking
from elmbench.solvers.press.screen import Screen
from elmbench.solvers.press.selection import LAMBDA_MAX, Selection, best_size, gcv

#: Another λ is worth trying when it may lower the criterion by this share.
_WORTHWHILE = 1e-3
_REFINEMENT_STEPS = (1 / 2, 1 / 4, 1 / 8)  # decades
#: A λ that removes fewer degrees of freedom than this, far below one, changes nothing and is not tried.
_NEGLIGIBLE_DEGREES = 0.1
#: How far the score may dip between two values of λ, as a share of its rise to a neighbour and of itself. A parabola
#: dips by at most an eighth of the rise; twice that is allowed, since the minimum over sizes has kinks.
_DIP_OF_RISE, _DIP_OF_SCORE = 1 / 4, 0.1
#: Below this PRESS of standardised targets the fit is exact, and the estimates are only rounding.
_EXACT_FIT = 1e-12
#: The most that an exact pass raises the estimates at other λ. An error of a few percent is the screen's at
#: every λ. A larger one comes from a row that it did not treat exactly, and may be absent elsewhere.
_MAX_CORRECTION = 1.1

Factory = Callable[[float], NestedRidge]
Scorer = Callable[[NestedRidge], tuple[Array, float]]


def select_unpenalised(design: Design, ranking: Ranking) -> Selection:
    """OP-ELM: one exact pass at λ = 0. Neurons past the rank are dependent and change nothing."""
    neurons = ranking.order[: ranking.rank]
    while True:
        try:
            models = NestedRidge(design, neurons, design.gram[neurons][:, neurons], 0.0)
            break
        except np.linalg.LinAlgError as error:  # LAPACK rounds otherwise than the ranking did
            neurons = neurons[: error.args[1] - 1]
    path = models.press()
    path = path[np.minimum(np.arange(len(ranking.order)), len(neurons) - 1)]
    return Selection(0.0, models.weights(best_size(path.mean(axis=1))), path)


def select_penalised(design: Design, ranking: Ranking, criterion: str) -> Selection:
    """TROP-ELM: minimise PRESS (Miche et al., Eq. 19), or GCV, over the size and λ. The path is the chosen λ's."""
    factory = partial(NestedRidge, design, ranking.order, design.gram[ranking.order][:, ranking.order])
    at_min_penalty = least_penalised(factory)
    if criterion == "gcv":
        scored = _scan(factory, at_min_penalty, partial(_gcv_scores, float(np.vdot(design.Y, design.Y))))
        models, scores = min(scored, key=lambda pair: pair[1].min())
        return Selection(models.penalty, models.weights(best_size(scores)), models.press())
    models, path = _confirm(_scan(factory, at_min_penalty, Screen(at_min_penalty)))
    return Selection(models.penalty, models.weights(best_size(path.mean(axis=1))), path)


def _gcv_scores(total: float, models: NestedRidge) -> tuple[Array, float]:
    squared_error, n = models.squared_error(total), models.design.n
    return gcv(squared_error, models.degrees(), n), float(squared_error.min()) / n


def _scan(factory: Factory, at_min_penalty: NestedRidge, scorer: Scorer) -> list[tuple[NestedRidge, Array]]:
    """Score all sizes at each decade of λ, then between decades wherever a lower minimum may lie."""
    scored: dict[float, tuple[NestedRidge, Array]] = {}
    lowest: dict[float, float] = {}

    def visit(exponent: float, models: NestedRidge | None = None) -> float:
        models = models or factory(10.0**exponent)
        scores, bound = scorer(models)
        scored[exponent], lowest[exponent] = (models, scores), float(scores.min())
        return bound

    first, last = round(np.log10(at_min_penalty.penalty)), round(np.log10(LAMBDA_MAX))
    visit(first, at_min_penalty)
    # λ·trace((HᵀH)⁻¹) bounds the degrees of freedom that λ removes.
    skipped_decades = int(np.log10(_NEGLIGIBLE_DEGREES / np.sum(at_min_penalty.inverse**2)) - first)
    for decade in range(min(first + max(skipped_decades, 1), last), last + 1):
        if visit(decade) > min(lowest.values()):
            break

    for step in _REFINEMENT_STEPS:
        for exponent in _promising(lowest, step):
            visit(exponent)
    return list(scored.values())


def _promising(lowest: dict[float, float], step: float) -> list[float]:
    """Midpoints of the gaps of two steps in which the score may dip below the best so far."""
    exponents = sorted(lowest)
    values = [lowest[exponent] for exponent in exponents]
    goal = min(values) * (1 - _WORTHWHILE)
    midpoints = []
    for i in range(len(values) - 1):
        if exponents[i + 1] - exponents[i] == 2 * step:
            low = i if values[i] <= values[i + 1] else i + 1
            rise = max(values[max(low - 1, 0) : low + 2]) - values[low]
            if values[low] - min(_DIP_OF_RISE * rise, _DIP_OF_SCORE * values[low]) < goal:
                midpoints.append(exponents[i] + step)
    return midpoints


def _confirm(scored: list[tuple[NestedRidge, Array]]) -> tuple[NestedRidge, Array]:
    """Exact passes at the most promising λ, until the estimates, corrected by the last pass, promise no gain."""
    estimates = np.array([scores for _, scores in scored]) + TINY
    exact: dict[int, Array] = {}
    predicted_press, best = estimates.min(axis=1), np.inf
    while predicted_press[choice := int(predicted_press.argmin())] < best * (1 - _WORTHWHILE):
        exact[choice] = scored[choice][0].press()
        press = exact[choice].mean(axis=1)
        best = min(best, float(press.min()))
        if best < _EXACT_FIT:
            break
        with np.errstate(over="ignore"):
            correction = np.minimum(press / estimates[choice], _MAX_CORRECTION)
        predicted_press = (estimates * correction).min(axis=1)
        predicted_press[list(exact)] = np.inf
    choice = min(exact, key=lambda index: exact[index].mean(axis=1).min())
    return scored[choice][0], exact[choice]
