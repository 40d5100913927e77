"""The adaptive ELM as a whole: fit a member for each shape, grow the most useful, and blend them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from elmbench.solvers.adaptive.blend import blend
from elmbench.solvers.adaptive.bumps import Bumps
from elmbench.solvers.adaptive.holes import Filler
from elmbench.solvers.adaptive.member import LOO_ROWS, Member, fit_logarithm, fit_member
from elmbench.solvers.adaptive.metric import Ingredients, find_shapes, relearnt
from elmbench.solvers.adaptive.views import View
from elmbench.solvers.arrays import Array, Indices

#: Up to this many rows, every row is a centre.
_ALL_ROWS = 700
_FIRST_NEURONS, _MAX_NEURONS = 320, 2560
#: A layer is doubled again if the last doubling lowered the blend's error by this share.
_WORTHWHILE = 0.01


class Part(NamedTuple):
    view: int
    member: Member
    loo: Array


@dataclass(frozen=True)
class Ensemble:
    """Predicts Σ share × member(view(x)). `loo` has its leave-one-out predictions for the rows `loo_rows`."""

    inputs: Filler
    members: list[tuple[float, int, Member]]
    loo_rows: Indices
    loo: Array
    importances: Array

    def predict(self, X: Array) -> Array:
        seen = self.inputs(X)
        return np.sum([share * member.predict(seen[view]) for share, view, member in self.members], axis=0)


def fit_ensemble(X: Array, Y: Array, rng: np.random.RandomState, use: Ingredients) -> Ensemble:
    """For raw rows X (n, d), which may hold NaN, and standardised targets Y (n, q)."""
    order = rng.permutation(len(X))
    X, Y = X[order], Y[order]
    inputs = Filler.fit([View.fit(X, ranked) for ranked in (False, True)[: 1 + use.ranks]], X, Y)
    seen = inputs(X)
    small, scored = len(X) <= _ALL_ROWS, Y[:LOO_ROWS]

    parts = []
    for view, Z in enumerate(seen):
        for shape in find_shapes(Z, Y, use):
            centres = _centres(Z, _ALL_ROWS if small else _FIRST_NEURONS, np.ones(len(scored)), rng)
            parts.append(Part(view, *fit_member(Bumps(shape, centres), Z, Y)))
    if use.growth and not small:
        _grow(parts, seen, Y, rng, use)
    if use.logarithm and small and Y.shape[1] == 1 and abs(np.mean(Y**3)) > 1:
        for part in sorted(parts, key=lambda part: _error(part.loo, scored))[:2]:
            parts.append(Part(part.view, *fit_logarithm(part.member.bumps, seen[part.view], Y)))

    shares, loo = _blended(parts, scored)
    members = [(float(share), part.view, part.member) for share, part in zip(shares, parts, strict=True) if share > 0]
    return Ensemble(inputs, members, order[:LOO_ROWS], loo, _importances(parts, shares, seen))


def _grow(parts: list[Part], seen: list[Array], Y: Array, rng: np.random.RandomState, use: Ingredients) -> None:
    """Double the member with the largest share while that pays, drawing centres where the errors are large."""
    scored = Y[:LOO_ROWS]
    shares, loo = _blended(parts, scored)
    view, member, _ = parts[int(shares.argmax())]
    while (size := len(member.bumps.centres)) < _MAX_NEURONS:
        misses, shape = np.linalg.norm(loo - scored, axis=1), member.bumps.shape
        centres = _centres(seen[view], min(2 * size, _MAX_NEURONS), misses + misses.mean() / 2 + 1e-300, rng)
        if len(centres) <= size:
            break
        if not shape.boxy and (use.input_scales or shape.full):
            shape = relearnt(member, seen[view], shape.full)
        # The penalty also absorbs what a narrow layer cannot express, so a wider one needs less.
        parts.append(Part(view, *fit_member(Bumps(shape, centres), seen[view], Y, 0.6 * member.penalty)))
        member, before, loo = parts[-1].member, _error(loo, scored), _blended(parts, scored)[1]
        if _error(loo, scored) >= before * (1 - _WORTHWHILE):
            break


def _centres(Z: Array, count: int, odds: Array, rng: np.random.RandomState) -> Array:
    """Up to `count` distinct rows from the first len(odds), drawn without replacement."""
    drawn = Z[np.argsort(rng.exponential(size=len(odds)) / odds)[: 2 * count]]
    return drawn[np.sort(np.unique(drawn, axis=0, return_index=True)[1])[:count]]


def _error(loo: Array, Y: Array) -> float:
    return float(np.mean((loo - Y) ** 2))


def _blended(parts: list[Part], Y: Array) -> tuple[Array, Array]:
    predictions = [part.loo for part in parts]
    shares = blend(predictions, Y)
    return shares, np.tensordot(shares, predictions, 1)


def _importances(parts: list[Part], shares: Array, seen: list[Array]) -> Array:
    """Mean squared gradients along the standardised inputs, of the members that have simple ones, summing to 1."""
    total = np.full(seen[0].shape[1], 1e-300)
    for share, (view, member, _) in zip(shares, parts, strict=True):
        if not member.bumps.shape.boxy and not member.logarithm:
            total += (share + 1e-6) * np.mean(member.gradients(seen[view][:500]) ** 2, axis=0)
    return total / total.sum()
