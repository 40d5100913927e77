"""A model of a series, which forecasts past the end of a user's table."""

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
from elmbench.errors import InputError, listed
from elmbench.fitted import model_file
from elmbench.fitted.base import FittedModel
from elmbench.fitted.contents import for_prediction, training_data_in
from elmbench.methods.plugins import Plugin, running
from elmbench.migrations.forecasters import Horizons
from elmbench.notices import log
from elmbench.problems.series.forecaster import Forecaster, Part
from elmbench.problems.series.future import Future, read_future
from elmbench.problems.series.short import FEWEST_VALUES
from elmbench.problems.series.training import ForecasterModel
from elmbench.problems.series.windows import Windows
from elmbench.solvers.arrays import Array, Indices
from elmbench.training.model import Model


class SeriesModel(FittedModel):
    """What `elmbench.fit` with `horizons` or `lags` returns.

    Each method takes the series so far as `data`, a DataFrame or a file's path, and forecasts from its last value:
    for each series in turn, at each of the horizons. `estimator_` is the one that forecasts the first horizon.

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

    def __init__(self, header: model_file.Header, fitted: Forecaster | Horizons, plugin: Plugin | None = None) -> None:
        super().__init__(header, plugin)
        self._forecaster = fitted if isinstance(fitted, Forecaster) else fitted.upgraded(self._settings)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "_horizons" in state:
            self._forecaster = self.__dict__.pop("_horizons").upgraded(self._settings)

    def __repr__(self) -> str:
        steps, target = ", ".join(map(str, self._settings.horizons)), self.schema.targets[0].label
        return f"<{self.method} for {target!r}, {steps} step(s) ahead, fitted to {self.header.rows} rows>"

    @property
    def first_model(self) -> Model:
        return self._forecaster.parts[0].model

    @property
    def _settings(self) -> SeriesSchema:
        return cast(SeriesSchema, self.schema.series)

    @property
    def _has_intervals(self) -> bool:
        return all(part.intervals for part in self._forecaster.parts)

    def _to_save(self) -> tuple[object, set[str]]:
        parts = tuple(replace(part, model=for_prediction(part.model)) for part in self._forecaster.parts)
        return replace(self._forecaster, parts=parts), set().union(*(training_data_in(part.model) for part in parts))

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
        return self.beside_history(data, reading, level)[0]

    def beside_history(self, data: Any, reading: Reading, level: float | None) -> tuple[pd.DataFrame, Future]:
        """The table of `forecast`, and the history as it was read."""
        if level is not None:
            self._check_level(level)
        forecaster = self._forecaster
        future = read_future(
            self.schema, self._settings, forecaster.log_target, as_file(data), reading, forecaster.steps_needed
        )
        # The target may leave its training range, since methods see its changes.
        for surprise in surprises(self.schema, replace(future.rows, inputs=future.rows.inputs[:-1])):
            log.warning("%s", surprise)
        windows = Windows(future.dataset, forecaster.scaling.for_history(future.dataset))
        origins = np.flatnonzero(np.isin(windows.rows, future.origins))
        shares = () if level is None else ((1 - level) / 2, (1 + level) / 2)
        values = np.hstack([self._forecasts(part, windows, origins, shares) for part in forecaster.parts])
        names = ["prediction"] if level is None else ["prediction", "lower", "upper"]
        forecasts = pd.DataFrame(values.reshape(-1, len(names)), columns=names)
        self._point_out(windows, origins, values[..., 0])
        # One or two values of a series tell nothing of its spread.
        are_new = (windows.ages[origins] + 1 < FEWEST_VALUES) & bool(self._settings.groups)
        forecasts.loc[np.repeat(are_new, values.shape[1]), names[1:]] = np.nan
        table = pd.concat([*self._labelled(future), forecasts], axis=1)
        return table[future.wanted.ravel()].reset_index(drop=True), future

    def _point_out(self, windows: Windows, origins: Indices, forecasts: Array) -> None:
        series, floors = windows.source, windows.floors(origins)
        is_plain = isinstance(self.first_model, ForecasterModel)
        found = {
            "the last value is far from the others, and is taken for a spike": (
                windows.last_values(origins) != windows.values[origins]
            )
            & (not is_plain),
            "the forecast would fall to 0, and is held above it, as the series has always been": (
                (forecasts <= floors) & (floors > 0)
            ).any(axis=1),
        }
        for text, where in found.items():
            if where.any():
                names = [repr(series.labels[number]) for number in windows.numbers[origins[where]] if series.labels]
                log.warning("in %s, %s", listed(names) or series.name, text)

    def _labelled(self, future: Future) -> list[pd.Series]:
        settings, series, rows = self._settings, future.dataset, future.targets.ravel()
        columns = [
            pd.Series(series.shown_times(rows), name=settings.time_name or "time"),
            pd.Series(np.tile(settings.horizons, len(future.targets)), name="horizon"),
        ]
        if settings.groups:
            labels = pd.Series(series.labels, name=settings.groups.name or "group")
            columns.insert(0, labels.iloc[series.numbers[rows]].reset_index(drop=True))
        return columns

    def _forecasts(self, part: Part, windows: Windows, origins: Indices, shares: Sequence[float]) -> Array:
        """Shape (g, h, 1), or with the bounds' two `shares` (g, h, 3)."""
        try:
            with running(self.plugin):
                outputs, bounds, _ = part.forecast(windows, origins, shares)
        except Exception as error:  # a plug-in may raise anything
            raise InputError(f"{self.method} failed to forecast: {type(error).__name__}: {error}") from error
        if shares and bounds is None:
            level = shares[1] - shares[0]
            raise InputError(f"{self.header.rows} training rows are too few for an interval at {level:g}; lower it")
        table, rows = windows.table(part.horizons, origins), np.arange(len(origins))
        each = [outputs, *(() if bounds is None else np.moveaxis(bounds, -1, 0))]
        return np.stack([table.levels(it, rows) for it in each], axis=-1)
