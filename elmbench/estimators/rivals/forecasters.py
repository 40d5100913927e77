"""Rivals for series and streams: persistence, the seasonal naive forecast, exponential smoothing and Theta.

A forecaster reads a series y (n,) itself, with NaN in its gaps. `predict(y, horizons)[t, j]` is its forecast of
y[t + horizons[j]], and depends on no value after y[t]. With fewer than `steps_needed(season)` it cannot see the season.
"""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from elmbench.solvers.arrays import TINY, Array, Indices

#: statsmodels' first estimate of a season needs two of them, and this many values beyond one.
_VALUES_FOR_LEVEL = 10
#: A shorter series is forecast by its last value.
_FEWEST_VALUES = 4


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

    def predict(self, y: Array, horizons: Indices) -> Array:
        return np.repeat(y[:, None], len(horizons), axis=1)


class SeasonalNaive:
    """The last known value at the target's place in the season, or if there is none the value at the origin."""

    def steps_needed(self, season: int) -> int:
        return season

    def fit(self, y: Array, season: int) -> Self:
        self.season_ = season
        return self

    def predict(self, y: Array, horizons: Indices) -> Array:
        latest = pd.Series(y).groupby(np.arange(len(y)) % self.season_).ffill()
        found = _at_place_in_season(latest.to_numpy(), horizons, self.season_)
        return np.where(np.isnan(found), y[:, None], found)


class ETS:
    """statsmodels' exponential smoothing, with the kind of trend and season that has the lowest corrected AIC.

    The smoothing weights are fitted once. The states then follow each new value. A gap repeats the value before it.
    """

    #: Whether the AIC counts the starting states. Model files of format version 1 lack the attribute, and did not.
    counts_states = False

    def __init__(self) -> None:
        self.counts_states = True

    def steps_needed(self, season: int) -> int:
        return season + max(season, _VALUES_FOR_LEVEL)

    def fit(self, y: Array, season: int) -> Self:
        y = _filled(y)
        self.kind_: dict[str, Any] = {}
        if len(y) < _FEWEST_VALUES or not np.ptp(y):
            return self
        seasons: list[str | None] = [None]
        if season > 1 and len(y) >= self.steps_needed(season):
            seasons += ["add", "mul"] if y.min() > 0 else ["add"]
        self.season_ = season
        self.scale_ = float(np.abs(np.diff(y)).mean())
        kinds = [{"trend": trend, "seasonal": seasonal} for trend in (None, "add") for seasonal in seasons]
        start: dict[str, Any] = {"initialization_method": "heuristic"}
        if len(y) < _VALUES_FOR_LEVEL:
            first = y[:2] / self.scale_
            start = {"initialization_method": "known", "initial_level": first[0], "initial_trend": first[1] - first[0]}
        with warnings.catch_warnings(action="ignore"):  # a candidate that does not converge loses by its AIC
            fits = [self._model(y, kind, **start).fit(disp=False) for kind in kinds]
            best = int(np.argmin(np.nan_to_num(list(map(self._criterion, fits)), nan=np.inf)))
        model = fits[best].model
        self.kind_ = kinds[best]
        self.weights_ = fits[best].params
        self.start_ = {name: getattr(model, name) for name in ("initial_level", "initial_trend", "initial_seasonal")}
        return self

    def predict(self, y: Array, horizons: Indices) -> Array:
        if not self.kind_:
            return Persistence().predict(y, horizons)
        is_multiplied = self.kind_["seasonal"] == "mul"
        y = np.maximum(_filled(y), TINY) if is_multiplied else _filled(y)
        with warnings.catch_warnings(action="ignore"):  # about the likelihood, which is not used
            states = self._model(y, self.kind_, initialization_method="known", **self.start_).smooth(self.weights_)
        forecasts = np.repeat(np.asarray(states.level)[:, None], len(horizons), axis=1)
        if self.kind_["trend"]:
            damped = np.cumsum(states.damping_trend ** np.arange(1, horizons.max() + 1))
            forecasts += np.outer(states.slope, damped[horizons - 1])
        if self.kind_["seasonal"]:
            factors = np.nan_to_num(_at_place_in_season(states.season, horizons, self.season_), nan=int(is_multiplied))
            forecasts = forecasts * factors if is_multiplied else forecasts + factors
        return forecasts * self.scale_

    def _criterion(self, fit: Any) -> float:
        """statsmodels leaves out the starting states that it does not optimise, though they come from the data."""
        if not self.counts_states:
            return float(fit.aic)
        k = fit.df_model + 1 + fit.model.has_trend + fit.model.has_seasonal * (self.season_ - 1)
        return float(-2 * fit.llf + 2 * k * fit.nobs / max(fit.nobs - k - 1, 0.1))

    def _model(self, y: Array, kind: dict[str, Any], **start: Any) -> Any:
        from statsmodels.tsa.exponential_smoothing.ets import ETSModel

        periods = self.season_ if kind["seasonal"] else None
        return ETSModel(y / self.scale_, damped_trend=bool(kind["trend"]), seasonal_periods=periods, **kind, **start)


class Theta:
    """statsmodels' Theta method: simple exponential smoothing with half the linear trend, after any season is removed.

    Assimakopoulos and Nikolopoulos (2000), in the form of Hyndman and Billah (2003). The weight, the trend and the
    season are fitted once, and the level then follows each new value.
    """

    def steps_needed(self, season: int) -> int:
        return max(2 * season + 1, _FEWEST_VALUES)

    def fit(self, y: Array, season: int) -> Self:
        from statsmodels.tsa.forecasting.theta import ThetaModel

        y = _filled(y)
        self.alpha_, self.slope_, self.seasonal_, self.is_multiplied_ = 1.0, 0.0, np.zeros(1), False
        if len(y) < _FEWEST_VALUES or not np.ptp(y):
            return self
        scale = float(np.abs(np.diff(y)).mean())
        with warnings.catch_warnings(action="ignore"):  # about convergence
            fit = ThetaModel(y / scale, period=season, deseasonalize=1 < season < len(y) / 2).fit()
            ahead = fit.forecast_components(season).seasonal.to_numpy()
        self.alpha_, self.slope_ = float(fit.params["alpha"]), float(fit.params["b0"]) * scale
        self.is_multiplied_ = fit.model.method.startswith("mul")
        self.seasonal_ = np.roll(ahead, len(y)) * (1 if self.is_multiplied_ else scale)
        return self

    def predict(self, y: Array, horizons: Indices) -> Array:
        alpha, steps = self.alpha_, np.arange(len(y))
        seasonal, later = (self.seasonal_[it % len(self.seasonal_)] for it in (steps, steps[:, None] + horizons))
        adjusted = _filled(y / seasonal if self.is_multiplied_ else y - seasonal)
        level = pd.Series(adjusted).ewm(alpha=alpha, adjust=False).mean().to_numpy()
        lead = horizons - 1 + (1 - (1 - alpha) ** (steps[:, None] + 1)) / alpha
        forecasts = level[:, None] + self.slope_ / 2 * lead
        return forecasts * later if self.is_multiplied_ else forecasts + later


def _at_place_in_season(values: Array, horizons: Indices, season: int) -> Array:
    """For each origin and horizon (n, h), the last of the `values` (n,) with the target's place in the season."""
    places = np.arange(len(values))[:, None] - -horizons % season
    return np.where(places >= 0, np.asarray(values)[np.maximum(places, 0)], np.nan)


def _filled(y: Array) -> Array:
    return pd.Series(y).ffill().bfill().to_numpy()
