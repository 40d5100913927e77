"""The adaptive ELM as a whole: fit a member for each shape, grow the most useful, blend them, and finish."""

from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import numpy as np

from elmbench.solvers.adaptive.blend import blend
from elmbench.solvers.adaptive.bumps import Bumps
from elmbench.solvers.adaptive.inputs.imputation import Filler
from elmbench.solvers.adaptive.inputs.views import View
from elmbench.solvers.adaptive.member import LOO_ROWS, Member, fit_logarithm, fit_member
from elmbench.solvers.adaptive.metric import SEARCH_ROWS, Ingredients, find_shapes, relearnt
from elmbench.solvers.adaptive.outputs.finish import Finish, fit_finish
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import TINY, Array, Indices
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import Rows, weights_at
from elmbench.solvers.threads import in_order

#: Up to this many rows, every row is a centre.
_ALL_ROWS = 700
_FIRST_NEURONS, _MAX_NEURONS = 320, 2560
#: Leaving out groups holds the outputs for all rows. This many take 1 GiB.
_MAX_HELD_CELLS = 2**28
#: A layer is doubled again if the last doubling lowered the blend's error by this share.
_WORTHWHILE = 0.01
#: A doubled layer's penalty over its parent's. The penalty also absorbs what a narrow layer cannot express.
_PENALTY_DECAY = 0.6
#: Above this skewness of the target, so many of the best members are also fitted to its logarithm.
_SKEWED, _LOGARITHM_MEMBERS = 1, 2
#: On a large set, a member with a smaller share is not worth its time in a prediction.
_WORTH_KEEPING = 0.05
#: Importances are averaged over this many rows. Every member gets this much share, so that some member counts.
_IMPORTANCE_ROWS, _MIN_SHARE = 500, 1e-6
#: Numba is worth importing from so many rows or cells to predict, and only with more centres than the light model has.
_COMPILED_ROWS, _COMPILED_CELLS, _COMPILED_CENTRES = 2000, 20_000, 256


class ScoredMember(NamedTuple):
    """A member, the index of the view that it reads, and its leave-one-out predictions."""

    view: int
    member: Member
    loo: Array


@dataclass(frozen=True)
class Ensemble:
    """Predicts Σ share × member(view(x)), through `finish`. `loo` has its predictions for the left-out `loo_rows`."""

    inputs: Filler
    members: list[tuple[float, int, Member]]
    loo_rows: Indices
    loo: Array
    importances: Array
    #: None for classes, and in released pickles.
    finish: Finish | None = None
    #: Not so in the light model, unless release 0.3.0 fitted it.
    centres_are_rows: bool = True

    @property
    def n_neurons(self) -> int:
        return sum(len(member.bumps) for _, _, member in self.members) + (self.finish.n_neurons if self.finish else 0)

    @property
    def leader(self) -> tuple[int, Member]:
        """The view and the member with the largest share, if possible of those with the Euclidean distance."""
        return max(self.members, key=lambda one: (not one[2].bumps.shape.manhattan, one[0]))[1:]

    def loops(self, X: Array) -> ModuleType | None:
        """The compiled loops, if they are installed and worth it. No fit uses them, so none depends on the extra."""
        n_centres = sum(len(member.bumps.centres) for _, _, member in self.members)
        if (len(X) < _COMPILED_ROWS and X.size < _COMPILED_CELLS) or n_centres < _COMPILED_CENTRES:
            return None
        return import_module("elmbench.solvers.adaptive.fast").loops

    def predict(self, X: Array) -> Array:
        loops = self.loops(X)
        viewed = self.inputs(X, loops)
        if self.finish is None:
            return self.blended(viewed, loops)
        for_steps = self.inputs.for_steps(X, viewed)
        return self.finish(for_steps, viewed[self.leader[0]], self.blended(viewed, loops), loops)

    def blended(self, viewed: list[Array], loops: ModuleType | None) -> Array:
        return np.sum([share * member.predict(viewed[view], loops) for share, view, member in self.members], axis=0)


def fit_ensemble(rows: Rows, rng: np.random.RandomState, use: Ingredients, finished: bool) -> Ensemble:
    """For raw rows X (n, d), which may hold NaN, and standardised targets Y (n, q)."""
    order = shuffled(rows, rng)
    X, Y, weights = rows.X[order], rows.Y[order], weights_at(rows.weights, order)
    groups = groups_at(rows.groups, order)
    fit_view = partial(View.fit, X, weights, indicators=use.even_indicators)
    views = list(in_order(fit_view, (False, True) if use.ranks else (False,)))
    inputs = Filler.fit(views, X, Y, groups)
    samples = [Sample(Z, Y, weights, groups) for Z in inputs(X)]
    small, scored = len(X) <= _ALL_ROWS, samples[0].first(LOO_ROWS)

    layers = []
    for view, shapes in enumerate(list(in_order(partial(find_shapes, use=use), samples))):
        draw = partial(draw_centres, samples[view].Z, _ALL_ROWS if small else _FIRST_NEURONS, scored.each_weight, rng)
        shared = draw() if small else None
        layers += [(view, Bumps(shape, draw() if shared is None else shared)) for shape in shapes]
    candidates = list(in_order(lambda layer: ScoredMember(layer[0], *fit_member(layer[1], samples[layer[0]])), layers))
    if use.growth and not small:
        _grow(candidates, samples, rng, use)
    if use.logarithm and small and Y.shape[1] == 1 and abs(np.average(Y[:, 0] ** 3, weights=weights)) > _SKEWED:
        for view, member, _ in sorted(candidates, key=lambda one: scored.error(one.loo))[:_LOGARITHM_MEMBERS]:
            candidates.append(ScoredMember(view, *fit_logarithm(member.bumps, samples[view])))

    shares, loo = _blended(candidates, scored)
    importances = importances_of(candidates, shares, views, samples)
    if not small:
        candidates = [candidate for share, candidate in zip(shares, candidates, strict=True) if share >= _WORTH_KEEPING]
        shares, loo = _blended(candidates, scored)
    members = [
        (float(share), candidate.view, candidate.member)
        for share, candidate in zip(shares, candidates, strict=True)
        if share > 0
    ]
    ensemble = Ensemble(inputs, members, order[:LOO_ROWS], loo, importances)
    if not finished:
        return ensemble
    (view, leader), for_steps = ensemble.leader, inputs.for_steps(X[:LOO_ROWS], [scored.Z])
    finish, loo = fit_finish(for_steps, samples[view].first(LOO_ROWS), leader.bumps.shape.metric, loo, rng, use)
    return replace(ensemble, finish=finish, loo=loo)


def shuffled(rows: Rows, rng: np.random.RandomState) -> Indices:
    """A random order. Among the rows that compare shapes the heavy tend to be first, where they become centres."""
    order = rng.permutation(len(rows.Y))
    if rows.weights is not None:
        first = order[:SEARCH_ROWS]
        first[:] = first[np.argsort(rng.exponential(size=len(first)) / rows.weights[first])]
    return order


def _grow(candidates: list[ScoredMember], samples: list[Sample], rng: np.random.RandomState, use: Ingredients) -> None:
    """Double the member with the largest share while that pays, drawing centres where the errors are large."""
    scored = samples[0].first(LOO_ROWS)
    shares, loo = _blended(candidates, scored)
    view, member, _ = candidates[int(shares.argmax())]
    sample = samples[view]
    most = _MAX_NEURONS if sample.groups is None else min(_MAX_NEURONS, _MAX_HELD_CELLS // len(sample.Y))
    while (size := len(member.bumps.centres)) < most:
        errors, shape = np.linalg.norm(loo - scored.Y, axis=1), member.bumps.shape
        # Half the mean error is added, so that rows which are fitted well keep a chance.
        odds = (errors + errors.mean() / 2) * scored.each_weight + TINY
        centres = draw_centres(sample.Z, min(2 * size, most), odds, rng)
        if len(centres) <= size:
            break
        if not shape.manhattan and (use.input_scales or shape.full):
            shape = relearnt(member, sample.Z, shape.full)
        candidates.append(
            ScoredMember(view, *fit_member(Bumps(shape, centres), sample, _PENALTY_DECAY * member.penalty))
        )
        member, before, loo = candidates[-1].member, scored.error(loo), _blended(candidates, scored)[1]
        if scored.error(loo) >= before * (1 - _WORTHWHILE):
            break


def draw_centres(Z: Array, count: int, weights: Array, rng: np.random.RandomState) -> Array:
    """Up to `count` distinct rows from the first len(weights), drawn without replacement in proportion to them."""
    drawn = Z[np.argsort(rng.exponential(size=len(weights)) / weights)[: 2 * count]]
    return drawn[np.sort(np.unique(drawn, axis=0, return_index=True)[1])[:count]]


def _blended(candidates: list[ScoredMember], scored: Sample) -> tuple[Array, Array]:
    predictions = [candidate.loo for candidate in candidates]
    shares = blend(predictions, scored.Y, scored.each_weight)
    return shares, np.tensordot(shares, predictions, 1)


def importances_of(candidates: list[ScoredMember], shares: Array, views: list[View], samples: list[Sample]) -> Array:
    """Mean squared gradients along the standardised inputs, of the members that have simple ones, summing to 1."""
    total = np.full(samples[0].Z.shape[1], TINY)
    for share, (view, member, _) in zip(shares, candidates, strict=True):
        if not member.bumps.shape.manhattan and not member.logarithm:
            gradients = member.gradients(samples[view].Z[:_IMPORTANCE_ROWS])
            if (gains := views[view].gains) is not None:
                gradients *= gains
            total += (share + _MIN_SHARE) * np.mean(gradients**2, axis=0)
    return total / total.sum()
