"""Multi-ELM: an ELM for rows with missing inputs."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from elmbench.errors import ParameterError
from elmbench.models.base import TakesNaN, check_choice, check_count
from elmbench.models.elm import ELMRegressor
from elmbench.solvers.arrays import Array, Indices, Mask
from elmbench.solvers.gaussian import InputModel
from elmbench.solvers.layer import Columns
from elmbench.solvers.secondary import SIZES, PrintedELM, ResidualELM, Secondaries, choose_size_and_penalty, known_part

FORMS: dict[str, type[ResidualELM | PrintedELM]] = {"residual": ResidualELM, "paper": PrintedELM}

#: Secondary ELMs learn from at most this many complete rows.
MAX_COMPLETE_ROWS = 2000
#: The weights of the commonest patterns are kept up to this size; the others are learnt again when needed.
KEPT_BYTES = 32 * 2**20
_PROBES = 6


class MultiELMRegressor(TakesNaN, ELMRegressor):
    """The Multi-ELM of Chi et al. (2021). X may hold NaN; on complete data this is `ELMRegressor`.

    The primary hidden layer's outputs for an incomplete row are H = Hᶜ + Hᵐ (Eq. 3): the part that the
    known inputs give, plus a secondary ELM's estimate of the rest. It has `ELMRegressor`'s parameters and
    attributes, and draws the same layer from the same seed.

    Parameters
    ----------
    n_secondary : neurons of each secondary ELM, or "auto" to choose by leave-one-out error.
    form : "residual" defines Hᵐ as H − Hᶜ; "paper" is Eq. 2 as printed, which needs a linear activation to hold.
    learn_from : "complete" rows, by a secondary ELM for each pattern of holes; or "all" rows, by one normal
        model of the inputs. "auto" takes "complete" if a tenth of the rows, and 10 for each input, are
        complete and span the range of the others; the printed form needs only 10 complete rows.
    n_jobs : threads that build secondary ELMs. It changes no result.

    Attributes
    ----------
    learn_from_ : "complete" or "all".
    n_secondary_ : the secondary ELMs' size; 0 if there are none.
    empty_columns_ : the inputs never observed in training. Nothing is known of them, so `predict` ignores them.
    """

    # Long blocks, since a pattern that is not kept is learnt again for each block that has it.
    _block_rows = 65_536

    def __init__(
        self,
        n_neurons: int | str = 100,
        *,
        n_secondary: int | str = "auto",
        form: str = "residual",
        learn_from: str = "auto",
        activation: str = "sigmoid",
        init: str = "paper",
        standardize: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_neurons, activation=activation, init=init, standardize=standardize, random_state=random_state
        )
        self.n_secondary = n_secondary
        self.form = form
        self.learn_from = learn_from
        self.n_jobs = n_jobs

    def check_params(self) -> None:
        super().check_params()
        check_count("n_secondary", self.n_secondary, others=("auto", None))
        check_choice("form", self.form, FORMS)
        check_choice("learn_from", self.learn_from, ("auto", "complete", "all"))
        if self.n_jobs not in (None, -1):
            check_count("n_jobs", self.n_jobs)
        if self.form == "paper" and self.learn_from == "all":
            raise ParameterError("form", "form='paper' learns from complete rows, so learn_from cannot be 'all'")
        if self.form == "paper" and self.activation == "rbf":
            raise ParameterError("form", "form='paper' splits a weighted sum, which an 'rbf' neuron does not have")

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        self.empty_columns_ = np.flatnonzero(np.isnan(X).all(axis=0))
        X = self._without_empty_columns(X)
        self.layer_ = self._drawn = self._draw(X, rng)
        self._kept: dict[bytes, Array] = {}
        self._helper = self._prepare(X, rng)
        self.learn_from_ = "all" if isinstance(self._helper, InputModel) else "complete"
        self.n_secondary_ = 0 if isinstance(self._helper, InputModel) else self._helper.size
        if np.isnan(X).any():
            self._fit_output(Columns(len(self._drawn)), self._hidden(X, keep=True), Y)
        else:
            self._fit_output(self._drawn, X, Y)

    def _outputs(self, X: Array) -> Array:
        return self._hidden(self._without_empty_columns(X))[:, : self.n_neurons_]

    def _without_empty_columns(self, X: Array) -> Array:
        if self.empty_columns_.size:
            X = X.copy()
            X[:, self.empty_columns_] = 0.0
        return X

    def _prepare(self, X: Array, rng: np.random.RandomState) -> Secondaries | InputModel:
        missing = np.isnan(X)
        complete = np.flatnonzero(~missing.any(axis=1))
        if self.learn_from == "all" or (self.learn_from == "auto" and not self._suffice(X, complete)):
            return InputModel.fit(X)
        if len(complete) < 2:
            raise ValueError(f"learn_from='complete' needs 2 complete rows, and X has {len(complete)}; use 'auto'.")
        rows = X[rng.permutation(complete)[:MAX_COMPLETE_ROWS]].astype(np.float64)
        sizes = SIZES if isinstance(self.n_secondary, str | None) else (int(self.n_secondary),)
        largest = Secondaries(self._drawn, rows, int(rng.randint(2**31 - 1)), max(sizes), 0.0)
        patterns = missing[missing.any(axis=1)] if missing.any() else np.eye(X.shape[1], dtype=bool)
        size, penalty = choose_size_and_penalty(largest, patterns[rng.permutation(len(patterns))[:_PROBES]], sizes)
        return replace(largest, size=size, penalty=penalty)

    def _suffice(self, X: Array, complete: Indices) -> bool:
        """Whether the complete rows can teach the secondary ELMs."""
        if self.form == "paper":
            if len(complete) < min(10, len(X)):
                warnings.warn(
                    f"form='paper' cannot learn from {len(complete)} complete rows; all rows are used.", stacklevel=2
                )
            return len(complete) >= max(2, min(10, len(X)))
        if len(complete) < max(len(X) / 10, 10 * X.shape[1]):
            return False
        # Where holes go with extreme values of another input, the complete rows never show those values.
        beyond = (X[complete].min(axis=0) > X) | (X[complete].max(axis=0) < X)
        return bool(beyond.sum(axis=0).max() <= (len(X) - len(complete)) / 10)

    def _hidden(self, X: Array, keep: bool = False) -> Array:
        """H* (n, m): exact for complete rows, estimated for the others."""
        shared, layer = self._helper, self._drawn
        if isinstance(shared, InputModel):
            H, incomplete = known_part(layer, X), np.isnan(X).any(axis=1)
            H[incomplete] = shared.expected_outputs(layer, X[incomplete])
            return H
        X = shared.within_range(X)
        H = known_part(layer, X)

        def estimate(pattern: Mask, rows: Indices) -> tuple[bytes, Array, Indices, Array]:
            secondary, key = FORMS[self.form](shared, pattern), pattern.tobytes()
            weights = self._kept[key] if key in self._kept else secondary.train()
            return key, weights, rows, secondary.missing_part(X[rows], weights)

        room = KEPT_BYTES if keep else 0
        threads = Parallel(self.n_jobs, require="sharedmem", return_as="generator")
        for key, weights, rows, missing_part in threads(delayed(estimate)(*group) for group in _patterns(X)):
            H[rows] += missing_part
            if (room := room - weights.nbytes) >= 0:
                self._kept[key] = weights
        return H


def _patterns(X: Array) -> Iterator[tuple[Mask, Indices]]:
    """Each pattern of holes in X with its rows, commonest first."""
    missing = np.isnan(X)
    groups: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(missing.any(axis=1)).tolist():
        groups.setdefault(missing[row].tobytes(), []).append(row)
    for rows in sorted(groups.values(), key=len, reverse=True):
        yield missing[rows[0]], np.array(rows)
