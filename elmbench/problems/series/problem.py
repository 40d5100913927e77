"""Series: a model forecasts from every origin in the test period, or once from each series' last."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from elmbench.config.datasets import DatasetConfig
from elmbench.config.schema import Protocol
from elmbench.data.case import Case
from elmbench.data.catalogue.entries import find_entry
from elmbench.data.dataset import Dataset
from elmbench.data.input_scaling import InputScaling
from elmbench.data.series.series import Series
from elmbench.data.splits.schemes import Scheme
from elmbench.data.splits.split import Split
from elmbench.data.splits.validation import with_groups
from elmbench.errors import InputError
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.problems.base import InSample, Problem, Walk, training
from elmbench.problems.series import splits
from elmbench.problems.series.forecaster import Forecaster, Part, horizons_of_fits
from elmbench.problems.series.scaling import Scaling
from elmbench.problems.series.short import are_short
from elmbench.problems.series.shown import shown_forecasts
from elmbench.problems.series.training import SeriesTrainer, training_origins
from elmbench.problems.series.windows import Lagged, Windows, n_own_inputs
from elmbench.results.metrics import METRICS, QUANTILES, Predicted
from elmbench.results.totals import sample_text
from elmbench.results.trace import Trace
from elmbench.solvers.arrays import Indices
from elmbench.training.model import Answers
from elmbench.training.trainer import Trainer


class SeriesProblem(Problem):
    """Its data sets are `Series`, and the prepared ones `Lagged`. With `origins: last`, one case has all horizons."""

    name = "series"
    naive_rivals = ("persistence", "seasonal-naive")

    def claims(self, entry: DatasetConfig) -> bool:
        return entry.is_series

    def scheme(self, protocol: Protocol, entry: DatasetConfig, load: Callable[[], Dataset]) -> Scheme:
        if entry.resolved_reading.origins == "last":
            splits.check_ends(cast(Series, load()), entry.accept)
            return splits.LAST_ORIGIN
        suite = None if entry.path or protocol.splits.folds else find_entry(entry.name).suite
        return splits.LAST_FIFTH if suite and suite.scheme == splits.LAST_FIFTH.name else splits.ROLLING

    def cases(self, protocol: Protocol, entry: DatasetConfig) -> list[Case]:
        if entry.missing or protocol.missing or entry.noise or protocol.noise or entry.stream:
            raise InputError(f"{entry.name} is a series, which takes no `missing`, `noise` or `stream`")
        reading = entry.resolved_reading
        horizons = [0] if reading.origins == "last" else reading.horizons or [1]
        return [Case(entry.name, horizon=horizon) for horizon in horizons]

    def prepare(self, dealt: list[Split], cases: list[Case]) -> dict[Case, list[Split]]:
        windows = splits.windows_for(dealt[0], has_one_origin=not cases[0].horizon)
        if not cases[0].horizon:
            return {cases[0]: splits.from_last_origins(dealt, windows)}
        return {case: splits.at_horizon(dealt, windows, case.horizon) for case in cases}

    def recipe(self, method: Recipes, dataset: Dataset, case: Case) -> Recipe:
        return _with_steps(method.on(dataset, case), cast(Lagged, dataset).windows.source)

    def trainer(self, dataset: Dataset, seed: int, meets_nan: bool = True) -> Trainer:
        return SeriesTrainer(cast(Lagged, dataset), seed, meets_nan)

    def shared_by(self, recipe: Recipe, split: Split) -> Hashable:
        fits = horizons_of_fits(recipe, cast(Lagged, split.dataset).windows.settings)
        return fits[0] if len(fits[0]) > 1 else None

    def test(
        self, trainer: Trainer, recipe: Recipe, tested: Sequence[Split], metrics: Sequence[str], in_sample: bool = False
    ) -> list[Walk]:
        first, tables = cast(splits.SeriesSplit, tested[0]), [cast(Lagged, split.dataset) for split in tested]
        windows, shares = tables[0].windows, QUANTILES if any(METRICS[it].needs_quantiles for it in metrics) else ()
        wanted = [table.origins[split.test] for table, split in zip(tables, tested, strict=True)]
        origins = np.unique(np.concatenate(wanted))
        fits = [it for it in horizons_of_fits(recipe, windows.settings) if set(it) & set(tables[0].horizons)]
        parts = [
            Part.fit(
                windows,
                it,
                first.last_known(max(it)),
                recipe,
                trainer.seed,
                with_intervals=bool(shares),
                meets_nan=trainer.meets_nan or len(it) > 1,
                meets_short=bool(are_short(windows, origins).any()),
                scaling=trainer.scaling,
            )
            for it in fits
        ]
        outputs, quantiles, seconds = zip(*(part.forecast(windows, origins, shares) for part in parts), strict=True)
        horizons, found = [horizon for it in fits for horizon in it], []
        for table, its_origins in zip(tables, wanted, strict=True):
            cells = np.ix_(np.searchsorted(origins, its_origins), np.searchsorted(horizons, table.horizons))
            its_quantiles = None if any(it is None for it in quantiles) else np.hstack(quantiles)[cells]
            # Horizons that share a fit share its time.
            share = len(table.horizons) / len(horizons)
            answers = Answers(np.hstack(outputs)[cells], None, None, share * sum(seconds), its_quantiles)
            fit_seconds = share * sum(part.model.fit_seconds for part in parts)
            found.append(Walk(answers, parts[0].model.described() | {"fit_seconds": fit_seconds}))
        if not in_sample or recipe.method.forecaster:  # which follows the series value by value
            return found
        table = windows.table(fits[-1], training_origins(windows, fits[-1], first.last_known(max(fits[-1]))))
        rows = np.arange(len(table.y))
        trained = table.origins[with_groups(table, rows, SeriesTrainer(table, trainer.seed).gap(rows))[0]]
        return [walk._replace(in_sample=_in_sample(parts, it, trained)) for walk, it in zip(found, tables, strict=True)]

    def test_rows(self, split: Split) -> tuple[pd.DataFrame, Any]:
        table = cast(Lagged, split.dataset)
        source, targets = table.windows.source, table.targets[split.test]
        rows = targets[targets >= 0]
        columns = {"row": source.places[rows], "time": source.shown_times(rows)}
        if source.labels:
            columns["series"] = np.array(source.labels, dtype=object)[source.numbers[rows]]
        columns["horizon"] = np.broadcast_to(table.horizons, targets.shape)[targets >= 0]
        return pd.DataFrame(columns), source.y[rows, None]

    def details(self, split: Split, predicted: Predicted) -> dict[str, Any]:
        """From one origin, the series take the place of the times in the test of two methods."""
        table = cast(Lagged, split.dataset)
        source, targets = table.windows.source, table.targets[split.test]
        rows = targets[targets >= 0]
        along = source.numbers if cast(splits.SeriesSplit, split).has_one_origin else source.times
        return {
            "trace": str(Trace.of(predicted, table.task, along[rows], bool(source.groups.size))),
            "sample": sample_text(predicted.truth, predicted.predictions),
            "forecasts": shown_forecasts(source, rows, predicted),
        }

    def facts(self, split: Split) -> dict[str, Any]:
        table = cast(Lagged, split.dataset)
        source, settings = table.windows.source, table.windows.settings
        axes = {"time": settings.time_name, "target": source.target_name, "has_dates": settings.clock.unit != "number"}
        return {"outputs": 1, "axes": axes}

    def instructions(self, dataset: Dataset) -> list[str]:
        lines = ["In a series, later test rows give away earlier targets. Predict each test row from that row alone."]
        if (settings := cast(Series, dataset).settings).differences:
            kind = "scaled changes" if settings.is_scaled else "changes"
            lines.append(f"The targets of {dataset.name} are {kind} from the last known value. Predict those.")
        return lines

    def plan_model(self, dataset: Dataset, method: Recipes, seed: int, scaling: InputScaling) -> Callable[[], Any]:
        series = cast(Series, dataset)
        windows = Windows(series, replace(Scaling.fit(series, np.ones(len(series.y), dtype=bool)), has_floor=True))
        recipe = _with_steps(method.on(series, Case(series.name)), series)
        fits = horizons_of_fits(recipe, series.settings)
        training_origins(windows, fits[-1], windows.last_steps)  # it refuses a series that is too short

        def fit_all() -> Forecaster:
            with training(recipe, series):
                parts = [
                    Part.fit(windows, it, windows.last_steps, recipe, seed, with_intervals=True, scaling=scaling)
                    for it in fits
                ]
            return Forecaster.of(windows, parts)

        return fit_all


def _in_sample(parts: Sequence[Part], table: Lagged, trained: Indices) -> InSample:
    """For the table's rows whose origins are among the `trained`."""
    rows = np.flatnonzero(np.isin(table.origins, trained))
    outputs = np.hstack([part.forecast(table.windows, table.origins[rows]).outputs for part in parts])
    columns = np.searchsorted([horizon for part in parts for horizon in part.horizons], table.horizons)
    return InSample(table, rows, Answers(outputs[:, columns], None, None, 0.0))


def _with_steps(recipe: Recipe, series: Series) -> Recipe:
    """A recurrent network is told which of its inputs are the lags."""
    if recipe.plugin or "n_steps" not in recipe.resolved:
        return recipe
    return replace(recipe, params={"n_steps": n_own_inputs(series.settings)} | recipe.params)
