"""One fit, as a worker carries it out: build a `Model` of the training rows, walk the test rows and score."""

from dataclasses import replace
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.digest import to_json
from elmbench.data.splits import Split
from elmbench.experiment.outcome import Outcome, Result, failure_message
from elmbench.experiment.plan import Fit
from elmbench.experiment.workers.machine import describe_machine
from elmbench.results.metrics import Predicted, score
from elmbench.results.tally import sample_text, tally_kind
from elmbench.results.trace import Trace
from elmbench.solvers.arrays import Array
from elmbench.solvers.scaling import Scaler
from elmbench.training.build import Trainer
from elmbench.training.forecasting import in_own_units
from elmbench.training.model import Model, stacked
from elmbench.training.targets import Numbers


def carry_out(fit: Fit) -> Result:
    """The outcome and the test predictions. Whatever the estimator raises becomes a failed outcome."""
    try:
        values, predictions = _measure(fit)
        return Outcome("ok", values, machine=describe_machine()), predictions
    except (Exception, SystemExit) as error:
        return Outcome("failed", message=failure_message(error), machine=describe_machine()), None


def _measure(fit: Fit) -> tuple[dict[str, Any], Array]:
    split, dataset = fit.trial.split, fit.trial.damaged(fit.damage)
    meets_nan = bool(np.isnan(dataset.X).any())
    model = Trainer(fit.recipe, dataset, fit.trial.seed, meets_nan, is_streamed=bool(split.block)).fit(split.train)
    answers, seconds = _walk(model, dataset, split)
    values, kept = scored(fit, *answers)
    return seconds | values | _attributes(model), kept


def scored(
    fit: Fit, predictions: Array, probabilities: Array | None, scores: Array | None
) -> tuple[dict[str, Any], Array]:
    """The fit's columns of scores.csv that follow from these answers for its test rows, and the answers to keep."""
    split, dataset = fit.trial.split, fit.trial.split.dataset
    clean = dataset.y.reshape(len(dataset.y), -1)
    training_sd = Scaler.fit(clean[split.train]).scale
    predicted = Predicted(clean[split.test], predictions, training_sd, probabilities, scores, dataset.classes)
    predicted = in_own_units(replace(predicted, positive=dataset.positive), dataset, split.test, split.train)
    values: dict[str, Any] = dict(score(predicted, dataset.task))
    values |= {metric.key: metric.value(predicted) for metric in fit.own_metrics}
    values[tally_kind(dataset.task)[0]] = str(predicted.tally(dataset.task))
    if dataset.lagged or split.block:
        has_groups = bool(dataset.source.groups.size)
        values["trace"] = str(Trace.of(predicted, dataset.task, dataset.times[split.test], has_groups))
    if dataset.lagged:
        first = dataset.lagged.series_of(split.test) == dataset.lagged.shown_series
        values["sample"] = sample_text(predicted.truth[first], predicted.predictions[first], consecutive=True)
    elif not dataset.classes:
        values["sample"] = sample_text(predicted.truth, predictions)
    kept = predicted.predictions if probabilities is None else np.hstack([predictions, probabilities])
    return values, kept


def _walk(model: Model, dataset: Dataset, split: Split) -> tuple[list[Any], dict[str, float]]:
    """Predict the test rows, block by block if the model then learns each. Gives the answers, and the times."""
    answers, updates = [], []
    for rows in split.blocks() if model.learns else [split.test]:
        answers.append(model.answer(dataset, rows))
        if model.learns:
            start = perf_counter()
            model.update(dataset.X[rows], dataset.y[rows])
            updates.append(perf_counter() - start)
    *parts, predicting = zip(*answers, strict=True)
    seconds = {"fit_seconds": model.fit_seconds, "predict_seconds": sum(predicting)}
    if updates:
        seconds["update_seconds"] = float(np.mean(updates))
    return list(map(stacked, parts)), seconds


def _attributes(model: Model) -> dict[str, Any]:
    """What the fitted estimator tells of itself, where it does."""
    values: dict[str, Any] = {}
    for name in ("n_neurons", "n_secondary"):
        if isinstance(value := getattr(model.estimator, f"{name}_", None), Real):
            values[name] = float(value)
    if model.chosen:
        values["tuned"] = to_json(model.chosen)
        values |= model.effort._asdict()
    path = getattr(model.estimator, "loo_path_", None)
    if isinstance(path, np.ndarray | list) and np.ndim(path) == 1:
        variance = np.mean(model.target.scaler.scale**2) if isinstance(model.target, Numbers) else 1.0
        values["loo_path"] = " ".join(f"{error:.4g}" for error in np.asarray(path) * variance)
    return values
