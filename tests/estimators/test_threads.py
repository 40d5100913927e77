import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import ThreadpoolController, threadpool_limits

import elmbench
from elmbench import ELMRegressor, TROPELMRegressor, TunedBoostingClassifier, TunedBoostingRegressor
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.linear import design
from elmbench.solvers.linear.triangular import lower_times

BLAS = ThreadpoolController().select(user_api="blas")
OPENMP = ThreadpoolController().select(user_api="openmp")


def blas_threads():
    return {library["num_threads"] for library in BLAS.info()}


@pytest.mark.slow
def test_any_number_of_jobs_gives_the_same_result(elm, task, outputs):
    X, y = task(elm, 1100)
    X[::9, 1] = np.nan if elm.__sklearn_tags__().input_tags.allow_nan else 0
    if "tune_rows" in elm.get_params():
        elm.set_params(tune_rows=200)
    one, three = (clone(elm).set_params(n_jobs=count).fit(X, y) for count in (None, 3))
    np.testing.assert_array_equal(outputs(one, X), outputs(three, X))


def test_so_it_does_for_a_streamed_table(problem, monkeypatch):
    monkeypatch.setattr(design, "CACHE_BYTES", 0)
    monkeypatch.setattr(design, "_STREAMED_CELLS", 60_000)
    X, y = problem(20_000)
    one, two = (TROPELMRegressor(30, n_jobs=count, random_state=0).fit(X, y) for count in (1, 2))
    np.testing.assert_array_equal(one.predict(X), two.predict(X))


@pytest.mark.skipif(not BLAS.lib_controllers, reason="this BLAS has no thread setting")
def test_blas_has_one_thread_inside_and_the_callers_setting_after(problem, monkeypatch):
    X, y = problem(300)
    inside, outputs = set(), HiddenLayer.outputs
    monkeypatch.setattr(HiddenLayer, "outputs", lambda *args: inside.update(blas_threads()) or outputs(*args))
    with threadpool_limits(2):
        before = blas_threads()
        ELMRegressor().fit(X, y).predict(X)
        assert (inside, blas_threads()) == ({1}, before)
        monkeypatch.setattr(HiddenLayer, "outputs", None)
        with pytest.raises(TypeError):
            ELMRegressor().fit(X, y)
        assert blas_threads() == before


def openmp_count():
    return max(library["num_threads"] for library in OPENMP.info())


@pytest.fixture
def boosting_threads(monkeypatch):
    """The OpenMP threads of each fit and prediction of scikit-learn's boosting, where the caller has two."""
    if not OPENMP.lib_controllers:
        pytest.skip("scikit-learn was built without OpenMP")
    seen = {"fit": [], "predict": []}

    def watch(kind, name, counts):
        method = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *args, **more: counts.append(openmp_count()) or method(*args, **more))

    watch(HistGradientBoostingRegressor, "fit", seen["fit"])
    watch(HistGradientBoostingClassifier, "fit", seen["fit"])
    watch(HistGradientBoostingRegressor, "predict", seen["predict"])
    watch(HistGradientBoostingClassifier, "predict_proba", seen["predict"])
    with threadpool_limits(2):
        yield seen
        assert openmp_count() == 2


@pytest.mark.parametrize("kind", [TunedBoostingRegressor, TunedBoostingClassifier])
def test_tuned_boosting_has_one_thread(problem, boosting_threads, kind):
    X, y = problem(60)
    kind(max_iter=2, tune_rows=40).fit(X, (y > 0).astype(int)).predict(X)
    assert set(boosting_threads["fit"]) == set(boosting_threads["predict"]) == {1}


def test_tuned_boosting_fits_all_rows_with_its_jobs(problem, boosting_threads):
    TunedBoostingRegressor(max_iter=2, n_jobs=3).fit(*problem(60))
    *search, final = boosting_threads["fit"]
    assert (set(search), final) == ({1}, 3)


def test_plain_boosting_has_one_thread_in_a_model(problem, boosting_threads):
    X, y = problem(60)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    elmbench.fit(table, target="y", method="hist-gb", params={"max_iter": 2}).predict(table)
    assert set(boosting_threads["fit"]) == set(boosting_threads["predict"]) == {1}


@pytest.mark.slow
def test_the_gp_has_one_thread(problem, monkeypatch):
    torch, kernels = pytest.importorskip("torch"), pytest.importorskip("gpytorch.kernels")
    seen, forward = set(), kernels.MaternKernel.forward
    monkeypatch.setattr(
        kernels.MaternKernel, "forward", lambda *args: seen.add(torch.get_num_threads()) or forward(*args)
    )
    X, y = problem(60)
    with threadpool_limits(2):
        elmbench.GPRegressor(max_iter=1).fit(X, y).predict(X)
    assert seen == {1}


@pytest.mark.slow
def test_overlapping_fits_leave_the_setting_as_it_was():
    # In a process of its own, since the tests' limit leaves other threads no say.
    script = """
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from threadpoolctl import threadpool_info
from elmbench import ELMRegressor
X = np.random.RandomState(0).standard_normal((2000, 5))
before = threadpool_info()
with ThreadPoolExecutor(4) as pool:
    list(pool.map(lambda seed: ELMRegressor(random_state=seed).fit(X, X[:, 0]).predict(X), range(40)))
assert threadpool_info() == before
"""
    unset = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    assert subprocess.run([sys.executable, "-c", script], env=unset, check=False).returncode == 0


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("columns", [20, 600])
def test_the_triangular_product(order, columns):
    rng = np.random.RandomState(0)
    L, B = np.tril(rng.standard_normal((37, 37))), rng.standard_normal((37, columns))
    np.testing.assert_allclose(lower_times(L, B.copy(order)), L @ B, atol=1e-12)
