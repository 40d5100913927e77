"""Rivals for series and streams: persistence, the seasonal naive forecast and exponential smoothing.

A forecaster reads a series y (n,) itself, with NaN in its gaps. `predict(y, horizon)[t]` is its forecast of
y[t + horizon], and depends on no value after y[t]. With fewer than `steps_needed(season)` it cannot see the season.
"""

import warnings
from math import ceil
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from elmbench.solvers.arrays import TINY, Array

#: statsmodels' first estimate of a season needs two of them, and this many values beyond one.
_VALUES_FOR_LEVEL = 10


class _LastTarget(BaseEstimator):
    """For a stream: it predicts the last target that it has learnt."""

    def fit(self, X: Array, y: Any) -> Self:
        self.last_ = np.asarray(y)[-1:]
        return self

    def partial_fit(self, X: Array, y: Any, classes: Any = None) -> Self:
        return self.fit(X, y)

    def predict(self, X: Array) -> Array:
        return np.repeat(self.last_, len(X), axis=0)


class PersistenceRegressor(RegressorMixin, _LastTarget):
    """The last value."""


class PersistenceClassifier(ClassifierMixin, _LastTarget):
    """The last label."""


class Persistence:
    """The value at the origin."""

    def steps_needed(self, season: int) -> int:
        return 1

    def fit(self, y: Array, season: int) -> Self:
        return self

    def predict(self, y: Array, horizon: int) -> Array:
        return y


class SeasonalNaive:
    """The last known value at the target's place in the season, or if there is none the value at the origin."""

    def steps_needed(self, season: int) -> int:
        return season

    def fit(self, y: Array, season: int) -> Self:
        self.season_ = season
        return self

    def predict(self, y: Array, horizon: int) -> Array:
        latest = pd.Series(y).groupby(np.arange(len(y)) % self.season_).ffill()
        found = latest.shift(_steps_back(horizon, self.season_)).to_numpy()
        return np.where(np.isnan(found), y, found)


class ETS:
    """statsmodels' exponential smoothing, with the kind of trend and season that has the lowest AIC.

    The smoothing weights are fitted once. The states then follow each new value. A gap repeats the value before it.
    """

    def steps_needed(self, season: int) -> int:
        return season + max(season, _VALUES_FOR_LEVEL)

    def fit(self, y: Array, season: int) -> Self:
        y = _filled(y)
        seasons: list[str | None] = [None]
        if season > 1 and len(y) >= self.steps_needed(season):
            seasons += ["add", "mul"] if y.min() > 0 else ["add"]
        self.season_ = season
        self.scale_ = float(np.abs(np.diff(y)).mean()) or 1.0
        kinds = [{"trend": trend, "seasonal": seasonal} for trend in (None, "add") for seasonal in seasons]
        with warnings.catch_warnings(action="ignore"):  # a candidate that does not converge loses by its AIC
            fits = [self._model(y, kind, initialization_method="heuristic").fit(disp=False) for kind in kinds]
            best = int(np.argmin(np.nan_to_num([fit.aic for fit in fits], nan=np.inf)))
        model = fits[best].model
        self.kind_ = kinds[best]
        self.weights_ = fits[best].params
        self.start_ = {name: getattr(model, name) for name in ("initial_level", "initial_trend", "initial_seasonal")}
        return self

    def predict(self, y: Array, horizon: int) -> Array:
        is_multiplied = self.kind_["seasonal"] == "mul"
        y = np.maximum(_filled(y), TINY) if is_multiplied else _filled(y)
        with warnings.catch_warnings(action="ignore"):  # about the likelihood, which is not used
            states = self._model(y, self.kind_, initialization_method="known", **self.start_).smooth(self.weights_)
        forecasts = np.array(states.level)
        if self.kind_["trend"]:
            forecasts += states.slope * np.sum(states.damping_trend ** np.arange(1, horizon + 1))
        if self.kind_["seasonal"]:
            factors = pd.Series(states.season).shift(_steps_back(horizon, self.season_), fill_value=int(is_multiplied))
            forecasts = forecasts * factors.to_numpy() if is_multiplied else forecasts + factors.to_numpy()
        return forecasts * self.scale_

    def _model(self, y: Array, kind: dict[str, Any], **start: Any) -> Any:
        from statsmodels.tsa.exponential_smoothing.ets import ETSModel

        periods = self.season_ if kind["seasonal"] else None
        return ETSModel(y / self.scale_, damped_trend=bool(kind["trend"]), seasonal_periods=periods, **kind, **start)


def _steps_back(horizon: int, season: int) -> int:
    """From the origin to the last step that has the target's place in the season."""
    return season * ceil(horizon / season) - horizon


def _filled(y: Array) -> Array:
    return pd.Series(y).ffill().to_numpy()
