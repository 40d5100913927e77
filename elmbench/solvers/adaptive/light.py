"""The light adaptive ELM: one layer of bumps, in a metric that is learnt in two rounds of small fits.

It is the model to export, so neither its centres nor its inputs' limits are any row's values.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from elmbench.solvers.adaptive.bumps import Bumps, Shape
from elmbench.solvers.adaptive.ensemble import Ensemble, ScoredMember, draw_centres, importances_of, shuffled
from elmbench.solvers.adaptive.inputs.imputation import Filler
from elmbench.solvers.adaptive.inputs.views import View
from elmbench.solvers.adaptive.member import LOO_ROWS, fit_member
from elmbench.solvers.adaptive.metric import Ingredients, Search, isotropic, relearnt
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import Rows, weights_at

_NEURONS = 200
#: The size of the small fits.
_SEARCH_ROWS, _SEARCH_NEURONS = 1500, 80
#: A full metric is tried with this many of their rows an input. No blend hedges it, so it takes more than elsewhere.
_ROWS_FOR_FULL = 30
#: A centre mixes a row with so many of its nearest among the second number of rows.
_NEIGHBOURS, _POOL_ROWS = 5, 1000
#: The row's own share is drawn from this range, so it never outweighs the others.
_OWN_SHARE = (0.4, 0.5)
#: Distances this close, as a share, are ties, which go to the earlier row on every processor.
_TIE = 1e-9
#: An input's limits are rounded outwards to this share of its standard deviation.
_LIMIT_STEP = 0.25


def fit_light(rows: Rows, rng: np.random.RandomState, use: Ingredients) -> Ensemble:
    """An ensemble of one member, for raw rows X (n, d), which may hold NaN, and standardised targets Y (n, q)."""
    order = shuffled(rows, rng)
    X, weights = rows.X[order], weights_at(rows.weights, order)
    view = View.fit(X, weights, ranked=False, guesses=False, indicators=use.even_indicators)
    view = _with_rounded_limits(view)
    sample = Sample(view(X), rows.Y[order], weights, groups_at(rows.groups, order))
    drawn = draw_centres(sample.Z, _NEURONS, sample.first(LOO_ROWS).each_weight, rng)
    member, loo = fit_member(mixed_with_neighbours(Bumps(_shape(sample, use), drawn), sample.Z, rng), sample)
    importances = importances_of([ScoredMember(0, member, loo)], np.ones(1), [view], [sample])
    return Ensemble(Filler([view], {}), [(1.0, 0, member)], order[:LOO_ROWS], loo, importances, centres_are_rows=False)


def mixed_with_neighbours(bumps: Bumps, Z: Array, rng: np.random.RandomState) -> Bumps:
    """Each centre, a row of Z (n, d), becomes a random weighted mean of that row and the nearest that differ from it.

    Added noise would not do: the seed undoes it, and so does rounding where the inputs are whole numbers.
    """
    rows, pool = bumps.centres, Z[:_POOL_ROWS]
    distances = cdist(bumps.placed(rows), bumps.placed(pool), "sqeuclidean")
    distances[distances <= _TIE**2] = np.inf
    distances *= 1 + _TIE * np.arange(len(pool))
    count = min(_NEIGHBOURS, len(pool))
    nearest = np.sort(np.argpartition(distances, count - 1, axis=1)[:, :count], axis=1)
    shares = rng.standard_gamma(2.0, nearest.shape) * np.isfinite(np.take_along_axis(distances, nearest, axis=1))
    shares *= (1 - rng.uniform(*_OWN_SHARE, (len(rows), 1))) / (shares.sum(axis=1, keepdims=True) + TINY)
    centres = rows + sum(
        share[:, None] * (pool[places] - rows) for share, places in zip(shares.T, nearest.T, strict=True)
    )
    # Means lie further in than rows, which would leave the outer rows without a neuron.
    before, after = (np.var(bumps.placed(points), axis=0).sum() + TINY for points in (rows, centres))
    middle = centres.mean(axis=0)
    return Bumps(bumps.shape, middle + (centres - middle) * np.sqrt(before / after))


def _with_rounded_limits(view: View) -> View:
    """The limits follow from an input's lowest and highest value, and would give both away."""
    lines = []
    for (knots, _), mean, scale in zip(view.lines, view.scaler.mean, view.scaler.scale, strict=True):
        step, outwards = _LIMIT_STEP * scale, np.array([-1.0, 1.0])
        ends = mean + outwards * step * np.ceil(outwards * (knots - mean) / step - _TIE) if len(knots) == 2 else knots
        lines.append((ends, ends))
    return replace(view, lines=lines)


def _shape(sample: Sample, use: Ingredients) -> Shape:
    """The first round offers a diagonal metric and a full one. The second refines the better."""
    search = Search(sample, _SEARCH_ROWS, _SEARCH_NEURONS)
    Z = search.sample.Z
    plain = search.evaluate(isotropic(Z))
    kinds = [False, True] if use.full_metric and 1 < Z.shape[1] <= len(Z) / _ROWS_FOR_FULL else [False]
    best = min((search.evaluate(relearnt(plain.member, Z, full)) for full in kinds), key=lambda one: one.error)
    return relearnt(best.member, Z, best.shape.full)
