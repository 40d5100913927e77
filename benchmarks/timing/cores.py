"""What a second core does: for a user who sets nothing, and with `n_jobs`."""

from functools import partial
from pkgutil import resolve_name

import numpy as np
from common import fixed, generated, race, training_sets
from threadpoolctl import ThreadpoolController

from elmbench import AdaptiveELMRegressor, MultiELMRegressor, TROPELMRegressor
from elmbench.data.task import CLASSIFICATION, REGRESSION
from elmbench.methods.registry import METHODS

#: Shorter searches, so that the slow rivals can be timed several times.
SHORTER = {"svm": {"tune_rows": 300}, "mlp": {"tune_rows": 300, "max_iter": 90}, "gp": {"tune_rows": 300}}


def use(model, X, y):
    model.fit(X, y).predict(X)


def use_on_one_thread(model, X, y, limit):
    with limit():
        use(model, X, y)


def our_estimators(y):
    """Each with its target. A classifier tells the lower half of y from the upper."""
    for name, method in METHODS.items():
        if method.estimator.startswith("elmbench") and not (method.needs or method.unavailable()):
            for task, target in ((REGRESSION, y), (CLASSIFICATION, y > np.median(y))):
                if method.does(task):
                    params = dict(method.params) | SHORTER.get(name, {})
                    yield resolve_name(method.for_task(task).estimator)(random_state=0, **params), target


def threads():
    """The lowest, the middle and the highest of all estimators' ratios on two data sets."""
    found = []
    for name in ("boston", "computer"):
        [(X, y, _)] = training_sets(name, 1)
        for model, target in our_estimators(y):
            use(model, X[:50], target[:50])  # loads every library, so that the limit finds it
            limit = partial(ThreadpoolController().limit, limits=1)
            seconds = race(
                {"free": partial(use, model, X, target), "one": partial(use_on_one_thread, model, X, target, limit)},
                rounds=101,
                patience=2,
                least=3,
            )
            found.append((seconds["free"] / seconds["one"], seconds["free"], f"{type(model).__name__} on {name}"))
    found.sort()
    for label, place in {"Lowest": 0, "Median": len(found) // 2, "Highest": -1}.items():
        ratio, free, what = found[place]
        yield f"{label} of {len(found)}", what, free, ratio


def jobs():
    X, y = generated(2_000_000)
    for name, model, n in (("TROP-ELM", TROPELMRegressor, len(y)), ("Adaptive ELM", AdaptiveELMRegressor, 20_000)):
        fits = {count: partial(model(n_jobs=count, random_state=0).fit, X[:n], y[:n]) for count in (1, 2)}
        seconds = race(fits, rounds=5, patience=60)
        yield name, fixed(n, ","), seconds[1], seconds[1] / seconds[2]


def patterns():
    """The secondary ELMs of different patterns of missing values are fitted side by side."""
    X, y = generated(3000, 8)
    X[np.random.RandomState(0).uniform(size=X.shape) < 0.15] = np.nan
    for title, form in (("Multi-ELM", "residual"), ("Multi-ELM as printed", "paper")):
        model = partial(MultiELMRegressor, 30, n_secondary=200, form=form, random_state=0)
        seconds = race({count: partial(model(n_jobs=count).fit, X, y) for count in (1, 2)}, rounds=3, patience=5)
        yield title, seconds[1], seconds[1] / seconds[2]
