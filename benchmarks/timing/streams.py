"""OS-ELM: its time for one row beside pyoselm's, and its memory along a stream."""

import tracemalloc
from functools import partial

import numpy as np
from common import fixed, generated, race

from elmbench import OSELMClassifier, OSELMRegressor

NEURONS = 100
START, ROWS = 3000, 200


def row_by_row(model, X, y):
    for row in range(START, START + ROWS):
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
