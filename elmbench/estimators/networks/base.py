"""What these networks share: every setting that is "auto" is chosen by the error on rows that were left out."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.estimator import (
    MultiOutputRegressor,
    check_auto_or_positive,
    check_choice,
    check_count,
    tuning_rows,
)
from elmbench.estimators.base.search import staged_search
from elmbench.solvers.arrays import SEED_LIMIT, Array
from elmbench.solvers.networks.readout import LeftOut, Predictor
from elmbench.solvers.samples.rows import Rows

AUTO = "auto"
#: A doubled size above this share of `max_neurons` is too near it to be worth a trial.
_LAST_STEP = 0.75


class NetworkRegressor(MultiOutputRegressor):
    """A subclass gives `_train` and its `_stages`."""

    tune_rows: int | None = None
    alpha: float | str = AUTO
    max_neurons: int | None = None
    #: Grids, searched one after the other. A setting that waits for its stage has its first value.
    _stages: ClassVar[Sequence[Mapping[str, Sequence[Any]]]] = ()
    #: What `alpha` is chosen among.
    _penalty_grid: ClassVar[Array]
    #: The setting that `max_neurons` bounds.
    _size_setting = "n_neurons"
    _min_rows = 2

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_auto_or_positive("alpha", self.alpha)
        check_count("max_neurons", self.max_neurons, others=(None,))
        for name, values in (item for stage in self._stages for item in stage.items()):
            if isinstance(values[0], str):
                check_choice(name, getattr(self, name), (AUTO, *values))
            elif isinstance(values[0], int):
                check_count(name, getattr(self, name), others=(AUTO,))
            else:
                check_auto_or_positive(name, getattr(self, name))

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Predictor, LeftOut]:
        """The network at these settings, for rows whose inputs are scaled and whose targets are centred."""
        raise NotImplementedError

    def _validate(self, rows: Rows, rng: RandomState, **settings: Any) -> LeftOut:
        """What the search judges the settings by, which may take less than a whole fit."""
        return self._train(rows, rng, **settings)[1]

    def _fit(self, rows: Rows, rng: RandomState) -> None:
        rows, seed = rows._replace(X=self._scaled(rows.X)), rng.randint(SEED_LIMIT)
        sample = rows.centred_part(tuning_rows(len(rows.Y), self.tune_rows, rng))
        stages = [{name: self._tried(name, values) for name, values in stage.items()} for stage in self._stages]
        # Every setting meets the same random numbers.
        self.best_params_ = staged_search(
            lambda settings: self._validate(sample, RandomState(seed), **settings).error(sample), stages
        )
        self.network_, left_out = self._train(rows, RandomState(seed), **self.best_params_)
        self.n_neurons_ = len(self.network_)
        if self._keeps_left_out:
            self._left_out = left_out

    def _tried(self, name: str, values: Sequence[Any]) -> Sequence[Any]:
        """What the search tries of a setting whose grid has these values."""
        if getattr(self, name) != AUTO:
            return [getattr(self, name)]
        if name != self._size_setting or self.max_neurons is None:
            return values
        sizes = [size for size in values if size < self.max_neurons]
        while sizes and 2 * max(sizes) < _LAST_STEP * self.max_neurons:
            sizes.append(2 * max(sizes))
        return [*sizes, self.max_neurons]

    def _predict(self, X: Array) -> Array:
        return self.network_.predict(self._scaled(X))

    def _scaled(self, X: Array) -> Array:
        """Without the constant inputs, unless all are."""
        Z, used = self.input_scaler_.transform(X), self.input_scaler_.used
        return Z[:, used] if used.any() else Z[:, :1]

    @property
    def _penalties(self) -> Array:
        return self._penalty_grid if self.alpha == AUTO else np.array([float(self.alpha) / self._weight_unit])
