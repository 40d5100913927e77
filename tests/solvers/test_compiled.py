"""The fast extra's loops against NumPy's."""

import runpy
import subprocess
import sys

import joblib
import numpy as np
import pytest

from elmbench import AdaptiveELMClassifier, AdaptiveELMRegressor
from elmbench.solvers.adaptive import fast
from elmbench.solvers.adaptive.bumps import Bumps, Shape
from elmbench.solvers.adaptive.steps import Steps


@pytest.fixture
def loops():
    pytest.importorskip("numba")
    assert fast.loops is not None
    return fast.loops


@pytest.mark.parametrize(("order", "manhattan"), [(0, False), (1, False), (2, False), (0, True), (1, True)])
@pytest.mark.parametrize(
    ("m", "d", "q", "reach"),
    [(90, 1, 1, 1), (91, 4, 3, 1), (88, 7, 1, 20), (90, 9, 2, 1e4), (1, 3, 1, 1), (2, 18, 2, 1)],
)
@pytest.mark.parametrize("is_compiled", [True, False])
def test_bumps(request, is_compiled, order, manhattan, m, d, q, reach):
    loops = request.getfixturevalue("loops") if is_compiled else None
    rng = np.random.RandomState(0)
    bumps = Bumps(Shape(rng.uniform(0.1, 1, d), 0.7, order, manhattan), rng.standard_normal((m, d)))
    Z, weights = rng.standard_normal((700, d)), rng.standard_normal((m, q))
    Z[:5] *= reach
    np.testing.assert_allclose(bumps.weighted(Z, weights, loops), bumps.outputs(Z) @ weights, rtol=0, atol=1e-11)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("count", [0, 30])
def test_steps(loops, dtype, count):
    rng = np.random.RandomState(0)
    thresholds = rng.randint(-2, 3, (count, 6)).astype(dtype)
    steps = Steps(rng.randint(5, size=(count, 6)), thresholds, rng.standard_normal((count, 64, 2)))
    Z = rng.standard_normal((250, 5)).round(1)
    np.testing.assert_allclose(steps.predict(Z, loops), steps.predict(Z), rtol=0, atol=1e-12)


@pytest.mark.parametrize("count", [3, 7, 256])
def test_broken_lines(loops, count):
    rng = np.random.RandomState(0)
    knots, values = np.sort(rng.standard_normal((2, count)))
    column = np.concatenate([2 * rng.standard_normal(300), knots, [np.nan, 1e300, -1e300]])
    np.testing.assert_allclose(loops.interp(column, knots, values), np.interp(column, knots, values), atol=1e-14)


@pytest.mark.parametrize("kind", [AdaptiveELMRegressor, AdaptiveELMClassifier])
@pytest.mark.slow
def test_the_extra_changes_no_fit_and_no_prediction(loops, problem, monkeypatch, kind):
    X, y = problem(2000)
    X[::7, 0], is_regressor = np.nan, kind is AdaptiveELMRegressor
    y = y / y.std() if is_regressor else np.digitize(y, [0, 1])
    with monkeypatch.context() as patch:
        patch.setattr(fast, "loops", "not to be used in a fit")
        model = kind(random_state=0).fit(X[:300], y[:300])
    model = joblib.load(joblib.dump(model, "model.joblib")[0], mmap_mode="r")  # whose arrays are read-only
    predict = model.predict if is_regressor else model.predict_proba
    assert getattr(model, "regressor_", model).ensemble_.loops(X) is loops
    compiled = predict(X)
    monkeypatch.setattr(fast, "loops", None)
    differences = np.abs(compiled - predict(X))
    assert differences[300:].max() < 1e-9
    assert differences[:300].max() < 1e-6  # at a centre, the root of a squared distance magnifies its rounding


@pytest.mark.slow
def test_it_predicts_without_numba():
    script = (
        "import sys, numpy, elmbench; sys.modules['numba'] = None; X = numpy.linspace(0, 1, 2100)[:, None];"
        "print(elmbench.AdaptiveELMRegressor(random_state=0).fit(X[::7], X[::7, 0]).score(X, X[:, 0]))"
    )
    assert float(subprocess.check_output([sys.executable, "-c", script])) > 0.99


def test_a_cache_that_cannot_be_used_is_as_if_numba_were_missing(monkeypatch):
    def refuse(name):
        raise PermissionError(13, "Permission denied", "compiled.decays-46.py311.nbi")

    monkeypatch.setattr("importlib.import_module", refuse)
    assert runpy.run_path(fast.__file__)["loops"] is None
