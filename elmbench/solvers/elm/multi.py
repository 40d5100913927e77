"""Multi-ELM's main algorithm (Chi et al., 2021, section 2.2.2): the primary layer's outputs for incomplete rows.

1. `fit_missing_model` decides what to learn from: the complete rows, as in the paper, or all rows.
2. `hidden_outputs` gives H* = Hᶜ + Ĥᵐ, with a secondary ELM's estimate Ĥᵐ for each pattern of missing values.

The output weights are then a plain ELM's, by least squares or ridge regression on H*.
"""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from elmbench.solvers.arrays import SEED_LIMIT, Array, Indices, Mask
from elmbench.solvers.elm.gaussian import InputModel
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.elm.secondary import (
    SIZES,
    PrintedELM,
    ResidualELM,
    Secondaries,
    choose_size_and_penalty,
    known_part,
)
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.threads import in_order

FORMS: dict[str, type[ResidualELM | PrintedELM]] = {"residual": ResidualELM, "paper": PrintedELM}

#: Secondary ELMs learn from at most this many complete rows.
MAX_COMPLETE_ROWS = 2000
#: The weights of the commonest patterns are kept up to this size; the others are learnt again when needed.
KEPT_BYTES = 32 * 2**20

#: The secondary ELMs share one size and penalty, tuned on this many sampled patterns.
_TUNING_PATTERNS = 6
#: The residual form wants one row in this many complete, and so many complete rows for each input.
_ROWS_PER_COMPLETE_ROW, _COMPLETE_ROWS_PER_INPUT = 10, 10
#: In each input, one incomplete row in this many may lie outside the complete rows' range.
_ROWS_PER_OUTLYING_ROW = 10
#: The printed form is asked for to reproduce the paper, so it is given up only below this many complete rows.
_MIN_ROWS_AS_PRINTED = 10


def fit_missing_model(
    layer: HiddenLayer,
    X: Array,
    form: str,
    learn_from: str,
    sizes: tuple[int, ...] | None,
    rng: np.random.RandomState,
    groups: Indices | None = None,
) -> Secondaries | InputModel:
    """What estimates the missing part of `layer`'s outputs, from raw rows X (n, d) with NaN.

    `sizes` are the secondary ELMs' sizes to choose from; None stands for `SIZES`.
    """
    missing = np.isnan(X)
    complete = np.flatnonzero(~missing.any(axis=1))
    if learn_from == "all" or (learn_from == "auto" and not _complete_rows_suffice(X, complete, form)):
        return InputModel.fit(X)
    if len(complete) < 2:
        raise ValueError(f"learn_from='complete' needs 2 complete rows, and X has {len(complete)}; use 'auto'.")

    sizes = sizes or SIZES
    chosen = rng.permutation(complete)[:MAX_COMPLETE_ROWS]
    rows = X[chosen].astype(np.float64)
    largest = Secondaries(layer, rows, seed=int(rng.randint(SEED_LIMIT)), size=max(sizes), penalty=0.0)
    if form == "paper" and len(sizes) == 1:  # it has no penalty, so nothing is left to choose
        return largest
    # Without missing values in training, prepare for rows that lack a single input.
    patterns = missing[missing.any(axis=1)] if missing.any() else np.eye(X.shape[1], dtype=bool)
    sampled = patterns[rng.permutation(len(patterns))[:_TUNING_PATTERNS]]
    size, penalty = choose_size_and_penalty(largest, sampled, sizes, groups_at(groups, chosen))
    return replace(largest, size=size, penalty=penalty)


def as_printed(shared: Secondaries, pairs_per_neuron: int | None) -> Secondaries:
    """For the printed form. A trial in single precision is wasted where it fails, so one pattern decides for all.

    That pattern lacks a single input, which leaves the features nearest to dependence.
    """
    shared = replace(shared, pairs_per_neuron=pairs_per_neuron)
    pattern = np.arange(shared.complete.shape[1]) == 0
    return replace(shared, tries_single=PrintedELM(shared, pattern).train_in_single() is not None)


def hidden_outputs(
    layer: HiddenLayer,
    model: Secondaries | InputModel,
    X: Array,
    form: str,
    kept: dict[bytes, Array],
    *,
    keep: bool = False,
) -> Array:
    """H* (n, m) for raw rows X (n, d): exact for complete rows, estimated for the others.

    `kept` holds trained secondary ELMs' output weights by pattern. With `keep`, up to `KEPT_BYTES` are added to it.
    """
    if isinstance(model, InputModel):
        H, incomplete = known_part(layer, X), np.isnan(X).any(axis=1)
        H[incomplete] = model.expected_outputs(layer, X[incomplete])
        return H
    X = model.within_range(X)
    H = known_part(layer, X)

    def estimate(group: tuple[Mask, Indices]) -> tuple[bytes, Array, Indices, Array]:
        pattern, rows = group
        secondary, key = FORMS[form](model, pattern), pattern.tobytes()
        weights = kept[key] if key in kept else secondary.train()
        return key, weights, rows, secondary.missing_part(X[rows], weights)

    total_bytes = 0
    for key, weights, rows, missing_part in in_order(estimate, rows_by_pattern(X)):
        H[rows] += missing_part
        total_bytes += weights.nbytes
        if keep and total_bytes <= KEPT_BYTES:
            kept[key] = weights
    return H


def rows_by_pattern(X: Array) -> Iterator[tuple[Mask, Indices]]:
    """Each pattern of missing values in X with its rows, commonest first."""
    missing = np.isnan(X)
    groups: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(missing.any(axis=1)).tolist():
        groups.setdefault(missing[row].tobytes(), []).append(row)
    for rows in sorted(groups.values(), key=len, reverse=True):
        yield missing[rows[0]], np.array(rows)


def _complete_rows_suffice(X: Array, complete: Indices, form: str) -> bool:
    """Whether the complete rows can teach the secondary ELMs."""
    n, d = X.shape
    if form == "paper":
        if len(complete) < min(_MIN_ROWS_AS_PRINTED, n):
            warnings.warn(
                f"form='paper' cannot learn from {len(complete)} complete rows; all rows are used.", stacklevel=2
            )
            return False
        return len(complete) >= 2
    if len(complete) < max(n / _ROWS_PER_COMPLETE_ROW, _COMPLETE_ROWS_PER_INPUT * d):
        return False
    # Where missing values go with extreme values of another input, the complete rows never show those values.
    outlying = (X[complete].min(axis=0) > X) | (X[complete].max(axis=0) < X)
    return bool(outlying.sum(axis=0).max() <= (n - len(complete)) / _ROWS_PER_OUTLYING_ROW)
