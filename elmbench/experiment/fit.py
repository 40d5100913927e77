"""One fit, as a worker carries it out: build a `Model` of the training rows, walk the test rows and score."""

from typing import Any

import numpy as np

from elmbench.experiment.outcome import Outcome, Result, failure_message
from elmbench.experiment.plan import Fit, Trial
from elmbench.experiment.workers.machine import describe_machine
from elmbench.problems.base import InSample
from elmbench.results.metrics import METRICS, Predicted, score
from elmbench.results.totals import totals_kind
from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.model import Answers


def carry_out(fit: Fit) -> Result:
    """Whatever the estimator raises becomes a failed outcome."""
    trials, problem = (fit.trial, *fit.others), fit.trial.problem
    try:
        splits, results = [trial.split for trial in trials], []
        trainer = fit.trial.trainer(fit.corruptions)
        tested = problem.test(trainer, fit.recipe, splits, fit.trial.on_demand, bool(fit.trial.training_metrics))
        for trial, (answers, of_model, in_sample) in zip(trials, tested, strict=True):
            values, kept = scored(trial, answers)
            values |= _training_scores(trial, in_sample)
            values |= {"predict_seconds": answers.seconds, **of_model}
            results.append(Result(Outcome("ok", values, machine=describe_machine()), kept))
        return results[0]._replace(others=tuple(results[1:]))
    except (Exception, SystemExit) as error:
        return Result(Outcome("failed", message=failure_message(error), machine=describe_machine()))


def scored(trial: Trial, answers: Answers) -> tuple[dict[str, Any], Array]:
    """The columns of scores.csv that follow from these answers for a trial's test rows, and the answers to keep."""
    split, dataset = trial.split, trial.split.dataset
    clean = dataset.y.reshape(len(dataset.y), -1)
    predictions, probabilities, scores, _, quantiles = answers
    training_sd = Scaler.fit(clean[split.train]).scale
    predicted = Predicted(
        clean[split.test], predictions, training_sd, probabilities, scores, dataset.classes, quantiles=quantiles
    )
    predicted = trial.problem.trainer(dataset, trial.seed).for_scoring(predicted, split.test, split.train)
    values: dict[str, Any] = dict.fromkeys(trial.on_demand) | score(predicted, dataset.task)
    values |= {metric.key: metric.value(predicted) for metric in trial.own_metrics}
    values[totals_kind(dataset.task)[0]] = str(predicted.totals(dataset.task))
    kept = predicted.predictions if probabilities is None else np.hstack([predictions, probabilities])
    return values | trial.problem.details(split, predicted), kept


def _training_scores(trial: Trial, in_sample: InSample | None) -> dict[str, float | None]:
    """Against the targets as the method got them, so with any noise."""
    if in_sample is None:
        return dict.fromkeys(trial.training_keys.values())
    dataset, rows, (predictions, probabilities, scores, *_) = in_sample
    truth = dataset.y[rows].reshape(len(rows), -1)
    predicted = Predicted(truth, predictions, Scaler.fit(truth).scale, probabilities, scores, dataset.classes)
    predicted = trial.problem.trainer(dataset, trial.seed).for_scoring(predicted, rows, rows)
    metrics = METRICS | {own.name: own.metric for own in trial.own_metrics}
    return {key: metrics[name].value(predicted) for name, key in trial.training_keys.items()}
