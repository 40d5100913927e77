"""A model for each horizon of a series, which forecasts past the end of a user's table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data.dataset import Dataset
from elmbench.data.lags import series_numbers, with_lags
from elmbench.data.tables.formats import as_file
from elmbench.data.tables.future import Future, read_future
from elmbench.data.tables.schema import NewRows
from elmbench.data.tables.settings import Reading
from elmbench.data.tables.surprises import surprises
from elmbench.errors import InputError
from elmbench.methods.plugins import Plugin, running
from elmbench.notices import log
from elmbench.solvers.arrays import Array
from elmbench.training import model_file
from elmbench.training.contents import for_prediction, training_data_in
from elmbench.training.forecasting import ForecasterModel
from elmbench.training.model import Model
from elmbench.training.table_model import TableModel
from elmbench.training.targets import Numbers

#: With several series, each one's interval is scaled by its mean change, which so many steps give to about 15%.
_STEPS_FOR_SPREAD = 30


@dataclass(frozen=True)
class Horizons:
    """What the model file holds: the `models` by their horizons, and the steps of the `shortest` training series."""

    models: dict[int, Model]
    log_target: bool
    shortest: int

    @classmethod
    def of(cls, models: dict[int, Model], dataset: Dataset) -> "Horizons":
        steps = pd.Series(dataset.times).groupby(series_numbers(dataset))
        return cls(models, dataset.log_target, int((steps.max() - steps.min()).min()) + 1)


class SeriesModel(TableModel):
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
        super().__init__(header, next(iter(horizons.models.values())), plugin)
        self._horizons = horizons

    def __repr__(self) -> str:
        steps = ", ".join(map(str, self._horizons.models))
        target = self.schema.targets[0].label
        return f"<{self.method} for {target!r}, {steps} step(s) ahead, fitted to {self.header.rows} rows>"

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

    def read(
        self, data: Any, reading: Reading | None = None, with_targets: bool = False, as_text: Sequence[str] = ()
    ) -> NewRows:
        raise InputError("this model forecasts a series, whose rows cannot be taken one by one")

    def tabulate(self, data: Any, reading: Reading, level: float | None, keep: Sequence[str | int]) -> pd.DataFrame:
        if keep:
            raise InputError("forecasts lie past the end of the file, so there are no columns to keep")
        if level is not None:
            self._check_level(level)
        future = read_future(self.schema, self._horizons.log_target, as_file(data), reading, self._steps_needed(level))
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
        """Beyond the lags, never more than training had."""
        series, model = self.schema.series, next(iter(self._horizons.models.values()))
        assert series is not None
        wanted = model.estimator.steps_needed(series.season) if isinstance(model, ForecasterModel) else 0
        if level is not None and series.groups:
            wanted = max(wanted, _STEPS_FOR_SPREAD)
        return max(series.lags, min(wanted, self._horizons.shortest))

    def _labelled(self, future: Future) -> list[pd.Series]:
        series = self.schema.series
        assert series is not None
        times = series.clock.shown(future.dataset.moments[future.targets.ravel()])
        columns = [
            pd.Series(times, name=series.time.name or "time"),
            pd.Series(np.tile(series.horizons, len(future.targets)), name="horizon"),
        ]
        if series.groups and future.labels is not None:
            labels = future.labels.repeat(len(series.horizons)).reset_index(drop=True)
            columns.insert(0, labels.rename(series.groups.name or "group"))
        return columns

    def _forecasts(self, model: Model, table: Dataset, level: float | None) -> Array:
        """Shape (g, 1), or with a `level` (g, 3)."""
        lagged, rows = table.lagged, np.arange(len(table.y))
        assert lagged is not None
        try:
            with running(self.plugin):
                outputs = model.answer(table, rows).predictions
        except Exception as error:  # a plug-in may raise anything
            raise InputError(f"{self.method} failed to forecast: {type(error).__name__}: {error}") from error
        if level is None:
            return model.floored(lagged.levels(outputs, rows))
        assert model.margins is not None
        assert isinstance(model.target, Numbers)
        margin = model.margins.at(level) * model.target.scaler.scale * lagged.spreads(rows)
        if np.isinf(margin).any():
            raise InputError(f"{self.header.rows} training rows are too few for an interval at {level:g}; lower it")
        return model.floored(np.hstack([lagged.levels(outputs + side * margin, rows) for side in (0, -1, 1)]))
