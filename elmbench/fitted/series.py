"""A model for each horizon of a series, which forecasts past the end of a user's table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data.columns.kinds import SeriesSchema
from elmbench.data.formats.reader import as_file
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.surprises import surprises
from elmbench.errors import InputError
from elmbench.fitted import model_file
from elmbench.fitted.base import FittedModel
from elmbench.fitted.contents import for_prediction, training_data_in
from elmbench.methods.plugins import Plugin, running
from elmbench.notices import log
from elmbench.problems.series.future import Future, read_future
from elmbench.problems.series.lags import Lagged, with_lags
from elmbench.problems.series.training import ForecasterModel, Horizons
from elmbench.solvers.arrays import Array
from elmbench.training.margins import Margins
from elmbench.training.model import Model
from elmbench.training.targets import Numbers

#: With several series, each one's interval is scaled by its mean change, which so many steps give to about 15%.
_STEPS_FOR_SPREAD = 30


class SeriesModel(FittedModel):
    """What `elmbench.fit` with `lags` returns.

    Each method takes the series so far as `data`, a DataFrame or a file's path, and forecasts from its last value:
    for each series in turn, at each of the horizons. `estimator_` is that of the first horizon.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"week": range(60), "sales": range(100, 220, 2)})
    >>> model = elmbench.fit(table, time="week", lags=3, horizons=[1, 5], method="ridge")
    >>> model.forecast(table).round()
       week  horizon  prediction
    0    60        1       220.0
    1    64        5       228.0
    """

    def __init__(self, header: model_file.Header, horizons: Horizons, plugin: Plugin | None = None) -> None:
        super().__init__(header, plugin)
        self._horizons = horizons

    def __repr__(self) -> str:
        steps = ", ".join(map(str, self._horizons.models))
        target = self.schema.targets[0].label
        return f"<{self.method} for {target!r}, {steps} step(s) ahead, fitted to {self.header.rows} rows>"

    @property
    def first_model(self) -> Model:
        return next(iter(self._horizons.models.values()))

    @property
    def _series(self) -> SeriesSchema:
        return cast(SeriesSchema, self.schema.series)

    def _to_save(self) -> tuple[object, set[str]]:
        models = {horizon: for_prediction(model) for horizon, model in self._horizons.models.items()}
        return replace(self._horizons, models=models), set().union(*map(training_data_in, models.values()))

    def forecast(self, data: Any, level: float | None = None) -> pd.DataFrame:
        """A row for each forecast: any group, time, `horizon`, `prediction`; with a `level`, `lower` and `upper`."""
        return self.tabulate(data, Reading(), level, ())

    def predict(self, data: Any) -> NDArray[Any]:
        """The forecasts alone, in the order of `forecast`."""
        return np.asarray(self.forecast(data).iloc[:, -1])

    def predict_interval(self, data: Any, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper bounds, shaped like the predictions, that hold this share of the later values."""
        lower, upper = self.forecast(data, level).iloc[:, -2:].to_numpy().T
        return lower, upper

    def tabulate(self, data: Any, reading: Reading, level: float | None, keep: Sequence[str | int]) -> pd.DataFrame:
        if keep:
            raise InputError("forecasts lie past the end of the file, so there are no columns to keep")
        if level is not None:
            self._check_level(level)
        future = read_future(
            self.schema, self._series, self._horizons.log_target, as_file(data), reading, self._steps_needed(level)
        )
        # The target may leave its training range, since methods see its changes.
        for surprise in surprises(self.schema, replace(future.rows, inputs=future.rows.inputs[:-1])):
            log.warning("%s", surprise)
        parts = [
            self._forecasts(model, with_lags(future.dataset, horizon, targets), level)
            for (horizon, model), targets in zip(self._horizons.models.items(), future.targets.T, strict=True)
        ]
        names = ["prediction"] if level is None else ["prediction", "lower", "upper"]
        forecasts = pd.DataFrame(np.stack(parts, axis=1).reshape(-1, len(names)), columns=names)
        return pd.concat([*self._labelled(future), forecasts], axis=1)

    def _steps_needed(self, level: float | None) -> int:
        """How many past steps a forecast needs. At most the length of the shortest training series."""
        series, model = self._series, self.first_model
        wanted = model.estimator.steps_needed(series.season) if isinstance(model, ForecasterModel) else 0
        if level is not None and series.groups:
            wanted = max(wanted, _STEPS_FOR_SPREAD)
        return max(series.lags, min(wanted, self._horizons.shortest))

    def _labelled(self, future: Future) -> list[pd.Series]:
        series = self._series
        times = series.clock.shown(future.dataset.moments[future.targets.ravel()])
        columns = [
            pd.Series(times, name=series.time.name or "time"),
            pd.Series(np.tile(series.horizons, len(future.targets)), name="horizon"),
        ]
        if series.groups and future.labels is not None:
            labels = future.labels.repeat(len(series.horizons)).reset_index(drop=True)
            columns.insert(0, labels.rename(series.groups.name or "group"))
        return columns

    def _forecasts(self, model: Model, lagged: Lagged, level: float | None) -> Array:
        """Shape (g, 1), or with a `level` (g, 3)."""
        rows = np.arange(len(lagged.y))
        try:
            with running(self.plugin):
                outputs = model.answer(lagged, rows).predictions
        except Exception as error:  # a plug-in may raise anything
            raise InputError(f"{self.method} failed to forecast: {type(error).__name__}: {error}") from error
        if level is None:
            return model.floored(lagged.levels(outputs, rows))
        margin = (
            cast(Margins, model.margins).at(level) * cast(Numbers, model.target).scaler.scale * lagged.spreads(rows)
        )
        if np.isinf(margin).any():
            raise InputError(f"{self.header.rows} training rows are too few for an interval at {level:g}; lower it")
        return model.floored(np.hstack([lagged.levels(outputs + side * margin, rows) for side in (0, -1, 1)]))
