"""One fit, as a worker carries it out: prepare the rows, fit, predict and score."""

import warnings
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from elmbench.data.digest import to_json
from elmbench.data.encoding import encode
from elmbench.data.task import CLASSIFICATION
from elmbench.experiment.outcome import Outcome, Result
from elmbench.experiment.plan import Fit
from elmbench.experiment.training import Trained, checked, tune, tuning_folds
from elmbench.experiment.workers.machine import describe_machine
from elmbench.results.metrics import Predicted, score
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
    split, dataset = fit.trial.split, fit.trial.damaged(fit.damage)
    X_train, X_test = encode(dataset.X[split.train], dataset.X[split.test], dataset.categorical)
    Y = dataset.y.reshape(len(dataset.y), -1)
    y_train: NDArray[Any]
    if dataset.task == CLASSIFICATION:
        target, y_train = Scaler.identity(1), dataset.y[split.train].astype(np.int64)
    else:
        target = Scaler.fit(Y[split.train])
        if not fit.recipe.method.centred_target:
            target = Scaler(np.zeros_like(target.mean), target.scale)
        y_train = target.transform(Y[split.train]).reshape(dataset.y[split.train].shape)
    fit.recipe.load()
    np.random.seed(fit.trial.seed)  # for users' estimators that draw from NumPy's global stream

    start = perf_counter()
    seed, chosen = fit.trial.seed, {}
    if fit.recipe.treatment.tune:
        chosen = tune(fit.recipe, seed, X_train, y_train, tuning_folds(dataset, split.train, seed))
    trained = Trained(fit.recipe, seed, X_train, y_train, chosen)
    fitted = perf_counter()
    returned = trained.predict(X_test)
    seconds = {"fit_seconds": fitted - start, "predict_seconds": perf_counter() - fitted}

    truth = Y[split.test]
    predictions, probabilities = target.inverse(checked(returned, truth.shape)), None
    if dataset.task == CLASSIFICATION:
        if not np.isin(predictions, np.arange(len(dataset.classes))).all():
            raise ValueError("predict returned values that are not classes")
        probabilities = trained.probabilities(X_test)
    clean = Scaler.fit(split.dataset.y.reshape(Y.shape)[split.train])
    scores = score(Predicted(truth, predictions, clean.scale, probabilities), dataset.task)
    kept = predictions if probabilities is None else np.hstack([predictions, probabilities])
    return seconds | scores | _attributes(trained, target), kept


def _attributes(trained: Trained, target: Scaler) -> dict[str, Any]:
    """What the fitted estimator tells of itself, where it does."""
    values: dict[str, Any] = {}
    for name in ("n_neurons", "n_secondary"):
        if isinstance(value := getattr(trained.estimator, f"{name}_", None), Real):
            values[name] = float(value)
    if trained.chosen:
        values["tuned"] = to_json(trained.chosen)
    path = getattr(trained.estimator, "loo_path_", None)
    if isinstance(path, np.ndarray | list) and np.ndim(path) == 1:
        values["loo_path"] = " ".join(f"{error:.4g}" for error in np.asarray(path) * np.mean(target.scale**2))
    return values
