"""The light adaptive ELM: one layer of bumps, in a metric that is learnt in two rounds of small fits."""

import numpy as np

from elmbench.solvers.adaptive.bumps import Bumps, Shape
from elmbench.solvers.adaptive.ensemble import Ensemble, ScoredMember, draw_centres, importances_of, shuffled
from elmbench.solvers.adaptive.holes import Filler
from elmbench.solvers.adaptive.member import LOO_ROWS, fit_member
from elmbench.solvers.adaptive.metric import Ingredients, Search, isotropic, relearnt
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.adaptive.views import View
from elmbench.solvers.groups import groups_at
from elmbench.solvers.rows import Rows, weights_at

_NEURONS = 200
#: The size of the small fits.
_SEARCH_ROWS, _SEARCH_NEURONS = 1500, 80
#: A full metric is tried with this many of their rows an input. No blend hedges it, so it takes more than elsewhere.
_ROWS_FOR_FULL = 30


def fit_light(rows: Rows, rng: np.random.RandomState, use: Ingredients) -> Ensemble:
    """An ensemble of one member, for raw rows X (n, d), which may hold NaN, and standardised targets Y (n, q)."""
    order = shuffled(rows, rng)
    X, weights = rows.X[order], weights_at(rows.weights, order)
    view = View.fit(X, weights, ranked=False, guesses=False, indicators=use.even_indicators)
    sample = Sample(view(X), rows.Y[order], weights, groups_at(rows.groups, order))
    centres = draw_centres(sample.Z, _NEURONS, sample.first(LOO_ROWS).each_weight, rng)
    member, loo = fit_member(Bumps(_shape(sample, use), centres), sample)
    importances = importances_of([ScoredMember(0, member, loo)], np.ones(1), [view], [sample])
    return Ensemble(Filler([view], {}), [(1.0, 0, member)], order[:LOO_ROWS], loo, importances)


def _shape(sample: Sample, use: Ingredients) -> Shape:
    """The first round offers a diagonal metric and a full one. The second refines the better."""
    search = Search(sample, _SEARCH_ROWS, _SEARCH_NEURONS)
    Z = search.sample.Z
    plain = search.evaluate(isotropic(Z))
    kinds = [False, True] if use.full_metric and 1 < Z.shape[1] <= len(Z) / _ROWS_FOR_FULL else [False]
    best = min((search.evaluate(relearnt(plain.member, Z, full)) for full in kinds), key=lambda one: one.error)
    return relearnt(best.member, Z, best.shape.full)
