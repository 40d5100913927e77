"""Estimators and tables that are handed over in Python."""

import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import elmbench
from elmbench.errors import InputError

pytestmark = pytest.mark.slow

SINES = {"datasets": ["sines"], "splits": {"repeats": 2}}
NOTEBOOK = """
import sys
from types import SimpleNamespace
import numpy as np
import elmbench

SHIFT = float(sys.argv[1])

def level(y):
    return np.mean(y) + SHIFT

class Constant:
    def fit(self, X, y):
        self.level_ = level(y)
        return self
    def predict(self, X):
        return np.full(len(X), self.level_)

sys.modules["elmbench.report.figures"] = SimpleNamespace(draw_figures=lambda *_: [])
scores = elmbench.run({"datasets": ["sines"], "methods": [Constant()]}, repeats=1, jobs=1)
print(scores.status[0], scores.mse[0], scores.fit_seconds[0])
"""


def test_an_object_gives_the_scores_of_its_config(fitted):
    named = elmbench.run(SINES | {"methods": [{"method": "elm", "params": {"n_neurons": 7}}]})
    given = elmbench.ELMRegressor(n_neurons=7)
    assert elmbench.run(SINES, methods={"mine": given}).mse.tolist() == named.mse.tolist()
    assert not hasattr(given, "n_features_in_")


def test_a_pipeline_is_seeded_swept_and_fitted_again_only_if_changed(fitted):
    def run(degree):
        pipeline = make_pipeline(PolynomialFeatures(degree), elmbench.ELMRegressor())
        entry = {"estimator": pipeline, "sweep": {"elmregressor__n_neurons": [3, 9]}}
        return elmbench.run(SINES | {"methods": [entry]}, force=degree == 1).mse.tolist()

    assert run(1) == run(1)
    fitted.clear()
    assert (run(2), len(fitted)) == (run(2), 4)


def test_a_class_from_a_notebook_reaches_the_workers_and_its_edits_count():
    def run(shift):
        result = subprocess.run([sys.executable, "-c", NOTEBOOK, shift], capture_output=True, text=True, timeout=240)
        assert result.stdout.startswith("ok"), result.stderr
        return list(map(float, result.stdout.split()[1:]))

    first = run("0")
    assert run("0") == first  # with the time, so it was not fitted again
    assert run("5")[0] > 10 * first[0]


def test_a_data_frame_gives_the_scores_of_its_file(fitted):
    frame = load_iris(as_frame=True).frame.assign(kind=pd.Categorical(["a", "b"] * 75), flag=[True, False, False] * 50)
    frame.to_csv("iris.csv", index=False)
    settings = {"target": "target", "task": "classification", "repeats": 2, "methods": [LogisticRegression()]}
    scores = [elmbench.run({}, data=data, **settings).log_loss.tolist() for data in (frame, "iris.csv")]
    assert scores[0] == pytest.approx(scores[1], rel=1e-3)


def test_a_data_set_loads_as_arrays():
    X, y = elmbench.load_dataset("iris")
    assert np.array_equal(np.column_stack([X, y]), np.column_stack(load_iris(return_X_y=True)))


class Locked(Ridge):
    lock = threading.Lock()
    __module__ = "__main__"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: elmbench.load_dataset("irsi"), "iris"),
        (lambda: elmbench.run(SINES, methods=[3]), "fit and predict"),
        (lambda: elmbench.run(SINES, methods=[Ridge(), Ridge(2)]), "twice"),
        (lambda: elmbench.run(SINES, methods=[Ridge(alpha=-1)]), "alpha"),
        (lambda: elmbench.run(SINES, methods=[LogisticRegression()]), "cannot do regression"),
        (lambda: elmbench.run(SINES, methods=[Locked()]), "cannot be sent"),
        (lambda: elmbench.run("quick", data=np.ones((9, 2)), target=0), "ndarray"),
        (lambda: elmbench.run("quick", data=pd.DataFrame({"a": range(9)}), target="b"), "column 'b'"),
        (lambda: elmbench.run("quick", data=pd.DataFrame({"a": range(9)})), "target"),
        (lambda: elmbench.run(3), "config"),
    ],
)
def test_bad_input_raises_input_error(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "y"}, "'target', which is unknown or needs `data`"),
        ({"data": pd.DataFrame(np.eye(9, 4), columns=[1, 2, 3, 4]), "target": 2}, "write '2' for the first, or '3'"),
        ({"data": pd.DataFrame(np.eye(9, 4)), "target": pd.Series(range(9))}, "not the values of a Series"),
    ],
)
def test_a_target_that_is_unclear_is_refused(arguments, message):
    with pytest.raises(elmbench.InputError, match=message):
        elmbench.run({"methods": ["ridge"]}, **arguments)
