"""One fit, as a worker carries it out: prepare the rows, fit, predict and score."""

import json
import warnings
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from elmbench.data.encoding import encode
from elmbench.experiment.machine import describe_machine
from elmbench.experiment.metrics import checked, regression_scores
from elmbench.experiment.outcome import Outcome, Result
from elmbench.experiment.plan import Fit
from elmbench.experiment.training import Trained
from elmbench.solvers.arrays import Array
from elmbench.solvers.scaling import Scaler


def carry_out(fit: Fit) -> Result:
    """The outcome and the test predictions. Whatever the estimator raises becomes a failed outcome."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[IterativeImputer\]", ConvergenceWarning)
            values, predictions = _measure(fit)
        return Outcome("ok", values, machine=describe_machine()), predictions
    except (Exception, SystemExit) as error:
        message = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
        return Outcome("failed", message=message[:500], machine=describe_machine()), None


def _measure(fit: Fit) -> tuple[dict[str, Any], Array]:
    split, dataset = fit.trial.split, fit.trial.split.dataset
    X = np.where(fit.holes.hidden, np.nan, dataset.X) if fit.holes else dataset.X
    X_train, X_test = encode(X[split.train], X[split.test], dataset.categorical)
    Y = dataset.y.reshape(len(X), -1)
    target = Scaler.identity(1) if dataset.classes else Scaler.fit(Y[split.train])
    y_train = target.transform(Y[split.train]).reshape(dataset.y[split.train].shape)
    fit.recipe.load()
    np.random.seed(fit.trial.seed)  # for users' estimators that draw from NumPy's global stream

    start = perf_counter()
    trained = Trained(fit.recipe, fit.trial.seed, X_train, y_train.astype(np.int64) if dataset.classes else y_train)
    fitted = perf_counter()
    returned = trained.predict(X_test)
    values = {"fit_seconds": fitted - start, "predict_seconds": perf_counter() - fitted}

    truth = Y[split.test]
    predictions = target.inverse(checked(returned, truth.shape))
    if not dataset.classes:
        values |= regression_scores(predictions, truth, target)
    elif np.isin(predictions, np.arange(len(dataset.classes))).all():
        values["accuracy"] = float(np.mean(predictions == truth))
        if (loss := trained.log_loss(X_test, truth[:, 0])) is not None:
            values["log_loss"] = loss
    else:
        raise ValueError("predict returned values that are not classes")
    return values | _attributes(trained, target), predictions


def _attributes(trained: Trained, target: Scaler) -> dict[str, Any]:
    """What the fitted estimator tells of itself, where it does."""
    values: dict[str, Any] = {}
    for name in ("n_neurons", "n_secondary"):
        if isinstance(value := getattr(trained.estimator, f"{name}_", None), Real):
            values[name] = float(value)
    if trained.chosen:
        values["tuned"] = json.dumps(trained.chosen, default=repr)
    path = getattr(trained.estimator, "loo_path_", None)
    if isinstance(path, np.ndarray | list) and np.ndim(path) == 1:
        values["loo_path"] = " ".join(f"{error:.4g}" for error in np.asarray(path) * np.mean(target.scale**2))
    return values
