"""A method fitted to a series, with its intervals. Runs and `fit` both get theirs here."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from elmbench.data.columns.kinds import SeriesSchema
from elmbench.data.input_scaling import STANDARD, InputScaling
from elmbench.methods.recipe import Recipe
from elmbench.problems.series.intervals import Intervals
from elmbench.problems.series.scaling import Scaling
from elmbench.problems.series.short import are_short, cut_short
from elmbench.problems.series.training import FEWEST_WINDOWS, ForecasterModel, SeriesTrainer, training_origins
from elmbench.problems.series.windows import Windows
from elmbench.solvers.arrays import Array, Fold, Indices
from elmbench.training.model import Model

#: The errors for the intervals come from the later half of the training windows, in at most so many folds. With
#: the second number of errors, the coverage is known to about a point, and the latest fold is enough.
_FOLDS, _ENOUGH_ERRORS = 3, 1000
#: A season matters from this share of its profile on, which is then known well enough after so many seasons.
_TRUST_THAT_MATTERS, _SEASONS_NEEDED = 0.6, 4


class Forecasts(NamedTuple):
    """A method's `outputs` (b, h), those at some quantiles (b, h, k) if it has intervals, and its time."""

    outputs: Array
    quantiles: Array | None
    seconds: float


@dataclass(frozen=True)
class Part:
    """One model, and the `horizons` that it forecasts. The `short_intervals` are for series that `are_short`."""

    horizons: tuple[int, ...]
    model: Model
    intervals: Intervals | None = None
    short_intervals: Intervals | None = None

    @classmethod
    def fit(
        cls,
        windows: Windows,
        horizons: tuple[int, ...],
        last_known: Indices,
        recipe: Recipe,
        seed: int,
        *,
        with_intervals: bool,
        meets_nan: bool = True,
        meets_short: bool = True,
        scaling: InputScaling = STANDARD,
    ) -> "Part":
        """To the values up to each series' `last_known` step (g,)."""
        table = windows.table(horizons, training_origins(windows, horizons, last_known))
        trainer, rows = SeriesTrainer(table, seed, meets_nan, scaling), np.arange(len(table.y))
        model = trainer.fit(recipe, rows)
        if not with_intervals:
            return cls(horizons, model)
        # Series that are counted in steps need not share a calendar.
        ends = (
            last_known[windows.numbers[table.origins]] if windows.settings.clock.unit == "number" else table.times.max()
        )
        before_the_end = ends - table.times
        folds = _later_folds(before_the_end, max(horizons))
        outputs = [trainer.refit(recipe, model, train).answer(table, held).predictions for train, held in folds]
        if not outputs:
            return cls(horizons, model)
        intervals = Intervals.fit(table, np.concatenate([held for _, held in folds]), np.vstack(outputs))
        if not meets_short or (short := cut_short(table)) is None:
            return cls(horizons, model, intervals)
        rows = np.arange(len(short.y))
        # A classical forecaster is fitted anew whenever it answers, and its time is that of the last answer.
        return cls(horizons, model, intervals, Intervals.fit(short, rows, copy(model).answer(short, rows).predictions))

    def forecast(self, windows: Windows, origins: Indices, shares: Sequence[float] = ()) -> Forecasts:
        table, rows = windows.table(self.horizons, origins), np.arange(len(origins))
        answers = self.model.answer(table, rows)
        quantiles = None
        if shares and self.intervals and self.intervals.supports(min(shares)):
            quantiles = self.intervals.quantiles(table, rows, answers.predictions, shares)
            if self.short_intervals and (short := rows[are_short(windows, origins)]).size:
                quantiles[short] = self.short_intervals.quantiles(table, short, answers.predictions[short], shares)
        return Forecasts(answers.predictions, quantiles, answers.seconds)


@dataclass(frozen=True)
class Forecaster:
    """What a series' model file holds. A history must have `steps_needed` for the forecasts to be as in training."""

    scaling: Scaling
    parts: tuple[Part, ...]
    steps_needed: int
    log_target: bool

    @classmethod
    def of(cls, windows: Windows, parts: Sequence[Part]) -> "Forecaster":
        settings, model = windows.settings, parts[0].model
        ends = windows.starts + windows.last_steps - windows.steps[windows.starts]
        if isinstance(model, ForecasterModel):
            wanted = model.estimator.steps_needed(settings.season)
        else:
            is_seasonal = settings.is_scaled and np.median(windows.history.trust[ends]) >= _TRUST_THAT_MATTERS
            wanted = max(settings.lags, _SEASONS_NEEDED * settings.season * is_seasonal)
        return cls(
            windows.scaling,
            tuple(parts),
            int(min(wanted, np.median(windows.ages[ends] + 1))),
            windows.source.log_target,
        )


def horizons_of_fits(recipe: Recipe, settings: SeriesSchema) -> list[tuple[int, ...]]:
    """All in one fit, if the method has several outputs. But an input that is known ahead differs for each."""
    if recipe.method.forecaster or (recipe.takes_outputs and not settings.known_ahead):
        return [settings.horizons]
    return [(horizon,) for horizon in settings.horizons]


def _later_folds(before_the_end: Indices, horizon: int) -> list[Fold]:
    """Folds of the rows (n,) that end so many steps before their series does.

    No target that trains lies after an origin that is held out, unless the series are too short for that.
    """
    reach = np.unique(before_the_end[before_the_end <= np.median(before_the_end)])
    folds: list[Any] = []
    for steps in np.array_split(reach, min(_FOLDS, len(reach))):
        earlier = np.sort(before_the_end[before_the_end > steps[-1]])
        if len(earlier) < FEWEST_WINDOWS or sum(len(held) for _, held in folds) >= _ENOUGH_ERRORS:
            break
        enough = max(FEWEST_WINDOWS, len(earlier) // 4)
        train = before_the_end >= min(steps[-1] + horizon, earlier[-enough])
        folds.append((np.flatnonzero(train), np.flatnonzero(np.isin(before_the_end, steps))))
    return folds
