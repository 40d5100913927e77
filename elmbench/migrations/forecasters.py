"""The models of series in format version 1, which had plain windows, and a model and one width for each horizon."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.problems.series.forecaster import Forecaster, Part
from elmbench.problems.series.intervals import Intervals
from elmbench.problems.series.scaling import Scaling


@dataclass(frozen=True)
class Horizons:
    """The `models` by their horizons, and the steps of the `shortest` training series."""

    models: dict[int, Any]
    log_target: bool
    shortest: int

    def upgraded(self, settings: Any) -> Forecaster:
        parts = []
        for horizon, model in self.models.items():
            # With several series, each one's width followed its mean change.
            powers, errors = (
                np.array([0, 0, bool(settings.groups), 0, 0.0]),
                model.margins.errors * model.target.scaler.scale,
            )
            parts.append(
                Part((horizon,), model, Intervals(powers, errors, errors, (1 + model.margins.levels) / 2, errors))
            )
        estimator = parts[0].model.estimator
        wanted = estimator.steps_needed(settings.season) if hasattr(estimator, "steps_needed") else 0
        return Forecaster(Scaling(), tuple(parts), max(settings.lags, min(wanted, self.shortest)), self.log_target)
