"""OS-ELM: its time for one row beside pyoselm's and a bare recursion's, and its memory and drift along a stream."""

import tracemalloc
from functools import partial
from time import perf_counter

import numpy as np
from common import fixed, generated, race
from sklearn.linear_model import Ridge

from elmbench import OSELMClassifier, OSELMRegressor
from elmbench.solvers.threads import threads

NEURONS = 100
START, ROWS = 3000, 200


def row_by_row(model, X, y, start=START, n_rows=ROWS):
    for row in range(start, start + n_rows):
        model.predict(X[row : row + 1])
        model.partial_fit(X[row : row + 1], y[row : row + 1])


def online():
    """pyoselm has two ways to update, and the quicker counts."""
    import pyoselm

    X, y = generated(START + ROWS)
    tasks = {
        "Numbers": (OSELMRegressor, pyoselm.OSELMRegressor, y),
        "Three classes": (OSELMClassifier, pyoselm.OSELMClassifier, np.digitize(y, [-0.5, 0.5])),
    }
    for task, (ours, theirs, target) in tasks.items():
        models = {way: theirs(n_hidden=NEURONS, use_woodbury=way, random_state=0) for way in (True, False)}
        models["ours"] = ours(NEURONS, forgetting=0.999, random_state=0)
        for model in models.values():
            model.fit(X[:START], target[:START])
        seconds = race({name: partial(row_by_row, model, X, target) for name, model in models.items()}, patience=3)
        yield task, 1000 * seconds["ours"] / ROWS, seconds["ours"] / min(seconds[True], seconds[False])


def stream_memory():
    X, y = generated(1_000_000)
    for task, model, target, more in (
        ("Numbers", OSELMRegressor(NEURONS, random_state=0), y, {}),
        ("Two classes", OSELMClassifier(NEURONS, random_state=0), y > 0, {"classes": [False, True]}),
    ):
        peaks = []
        tracemalloc.start()
        for tenth in np.split(np.arange(len(y), dtype=np.int32), 10):
            tracemalloc.reset_peak()
            for start in tenth[::100]:
                model.partial_fit(X[start : start + 100], target[start : start + 100], **more)
            peaks.append(tracemalloc.get_traced_memory()[1] - len(y) * tenth.itemsize)
        tracemalloc.stop()
        yield task, peaks[0] / 1e6, fixed(peaks[-1] / peaks[0], ".2f")


class BareRecursion:
    """Textbook recursive least squares on a model's neurons, without an intercept, a check or a guard."""

    def __init__(self, model):
        layer = getattr(model, "regressor_", model).layer_
        self.weights, self.biases = layer.weights[:, :-2].copy(), layer.weights[:, -2].copy()
        self.inverse, self.beta = np.eye(len(layer)) / model.alpha, np.zeros(len(layer))

    def learn(self, X, y):
        for x, target in zip(X, y, strict=True):
            h = 1 / (1 + np.exp(-(self.weights @ x + self.biases)))
            spread = self.inverse @ h
            gain = spread / (1 + h @ spread)
            self.beta += gain * (target - h @ self.beta)
            self.inverse -= np.outer(gain, spread)


def _row_beside_bare_step(kind, neurons, forgetting, n_rows, rounds=5):
    """The mean seconds to predict and learn a row, and those of the bare step on one thread. Every row is new."""
    X, y = generated(START + rounds * n_rows)
    target = y if kind is OSELMRegressor else np.digitize(y, [-0.5, 0.5])
    model = kind(neurons, forgetting=forgetting, random_state=0).fit(X[:START], target[:START])
    bare, starts = BareRecursion(model), iter(range(START, len(y), n_rows))

    def bare_steps():
        with threads():
            bare.learn(X[-n_rows:], y[-n_rows:])

    contenders = {"ours": lambda: row_by_row(model, X, target, next(starts), n_rows), "bare": bare_steps}
    seconds = race(contenders, rounds, least=rounds)
    return seconds["ours"] / n_rows, seconds["bare"] / n_rows


def one_row():
    """A round is long enough to include the recursion's fresh starts."""
    for neurons, n_rows, rounds, target in ((100, 2000, 5, 8), (1000, 1100, 3, 3)):
        for task, kind in (("numbers", OSELMRegressor), ("three classes", OSELMClassifier)):
            for forgetting in (1, 0.999):
                ours, bare = _row_beside_bare_step(kind, neurons, forgetting, n_rows, rounds)
                what = f"{neurons:,} neurons, {task}, forgetting {forgetting}"
                yield what, ours, ours / bare, "a bare step", target


def growth_with_neurons():
    """Twice the neurons take 4 times as long if the time is quadratic, and 8 times if it is cubic."""
    for forgetting in (1, 0.999):
        small, large = (_row_beside_bare_step(OSELMRegressor, m, forgetting, 1100, 1)[0] for m in (500, 1000))
        yield f"1,000 neurons, forgetting {forgetting}", large, large / small, "500 neurons", 5


def million_rows():
    """The gap is the largest difference from ridge regression on the same neurons, in a weight or a prediction."""
    X, y = generated(1_000_000)
    model, start = OSELMRegressor(NEURONS, clip=False, random_state=0).fit(X[:START], y[:START]), perf_counter()
    for row in range(START, len(y)):
        model.partial_fit(X[row : row + 1], y[row : row + 1])
    seconds = perf_counter() - start
    H = model.layer_.outputs(X).T
    some = H[::100].copy()
    batch = Ridge(model.alpha, copy_X=False).fit(H, y)
    weights = model.output_weights_[:, 0] * model.target_scaler_.scale
    gap = max(np.abs(weights - batch.coef_).max(), np.abs(model.predict(X[::100]) - batch.predict(some)).max())
    yield fixed(len(y), ","), seconds, gap
