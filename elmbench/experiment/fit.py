"""One fit, as a worker carries it out: build a `Model` of the training rows, walk the test rows and score."""

from numbers import Real
from typing import Any

import numpy as np

from elmbench.data.digest import to_json
from elmbench.experiment.outcome import Outcome, Result, failure_message
from elmbench.experiment.plan import Fit, Trial
from elmbench.experiment.workers.machine import describe_machine
from elmbench.results.metrics import Predicted, score
from elmbench.results.totals import totals_kind
from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.model import Answers, Model
from elmbench.training.targets import Numbers


def carry_out(fit: Fit) -> Result:
    """The outcome and the test predictions. Whatever the estimator raises becomes a failed outcome."""
    try:
        values, predictions = _measure(fit)
        return Outcome("ok", values, machine=describe_machine()), predictions
    except (Exception, SystemExit) as error:
        return Outcome("failed", message=failure_message(error), machine=describe_machine()), None


def _measure(fit: Fit) -> tuple[dict[str, Any], Array]:
    trial = fit.trial
    trainer = trial.trainer(fit.corruptions)
    model = trainer.fit(fit.recipe, trial.split.train)
    answers, more = trial.problem.walk(model, trainer.dataset, trial.split)
    values, kept = scored(trial, answers)
    seconds = {"fit_seconds": model.fit_seconds, "predict_seconds": answers.seconds}
    return seconds | more | values | _attributes(model), kept


def scored(trial: Trial, answers: Answers) -> tuple[dict[str, Any], Array]:
    """The columns of scores.csv that follow from these answers for a trial's test rows, and the answers to keep."""
    split, dataset = trial.split, trial.split.dataset
    clean = dataset.y.reshape(len(dataset.y), -1)
    predictions, probabilities, scores, _ = answers
    training_sd = Scaler.fit(clean[split.train]).scale
    predicted = Predicted(clean[split.test], predictions, training_sd, probabilities, scores, dataset.classes)
    predicted = trial.problem.trainer(dataset, trial.seed).for_scoring(predicted, split.test, split.train)
    values: dict[str, Any] = dict(score(predicted, dataset.task))
    values |= {metric.key: metric.value(predicted) for metric in trial.own_metrics}
    values[totals_kind(dataset.task)[0]] = str(predicted.totals(dataset.task))
    kept = predicted.predictions if probabilities is None else np.hstack([predictions, probabilities])
    return values | trial.problem.details(split, predicted), kept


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
