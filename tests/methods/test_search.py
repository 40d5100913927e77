"""Which settings a search tries, and the built-in methods' spaces."""

import numpy as np
import pytest
from scipy.stats import kstest

from elmbench import MLPClassifier, SVMClassifier, SVMRegressor
from elmbench.config.options import Options
from elmbench.config.space import Range, edge_of
from elmbench.experiment.runner import Runner
from elmbench.methods.registry import METHODS
from elmbench.methods.search import Search
from elmbench.methods.spaces import SPACES

SPACE = {"c": Range("log", 1e-3, 10), "n": Range("int", 2, 5), "x": Range("range", -1, 1), "kind": [{"a": 1}, None]}


def tried(kind, budget, space=SPACE, seed=0, loss=lambda params: 0.0):
    return [params for params, _ in Search(kind, budget, None).trials(space, loss, seed)]


def test_random_values_are_even_on_their_scale():
    c, n, x, kind = zip(*(params.values() for params in tried("random", 2000)), strict=True)
    assert kstest(np.log10(c), "uniform", (-3, 4)).pvalue > 0.01
    assert kstest(x, "uniform", (-1, 2)).pvalue > 0.01
    np.testing.assert_allclose(np.bincount(n) / 2000, [0, 0, 0.25, 0.25, 0.25, 0.25], atol=0.03)
    assert kind.count(None) == pytest.approx(1000, abs=70)


def test_a_larger_budget_adds_trials_and_a_seed_changes_them():
    assert tried("random", 9)[:4] == tried("random", 4) != tried("random", 4, seed=1)


@pytest.mark.parametrize("kind", ["random", "grid"])
@pytest.mark.parametrize(("budget", "count"), [(3, 3), (8, 8), (50, 8)])
def test_no_setting_is_tried_twice(kind, budget, count):
    found = tried(kind, budget, {"n": [2, 3, 4, 5], "kind": SPACE["kind"]})
    assert len(found) == len(set(map(str, found))) == count


def test_a_grid_is_the_finest_that_fits():
    found = tried("grid", 13, {"c": Range("log", 0.01, 10), "n": Range("int", 0, 100)})
    assert len(found) == 12
    assert sorted({params["c"] for params in found}) == pytest.approx([0.01, 0.1, 1, 10])
    assert {params["n"] for params in found} == {0, 50, 100}
    assert [params["n"] for params in tried("grid", 9, {"n": Range("int", 2, 5)})] == [2, 3, 4, 5]


def test_tpe_gathers_where_the_loss_is_low_and_goes_on_after_failures():
    pytest.importorskip("optuna")

    def loss(params):
        return np.inf if params["x"] < -0.5 else (params["x"] - 0.3) ** 2

    found = tried("tpe", 40, {"x": SPACE["x"]}, loss=loss)
    assert len(found) == 40
    assert np.median([abs(params["x"] - 0.3) for params in found[20:]]) < 0.25  # at random, 0.5


def test_edges():
    assert [edge_of(SPACE["c"], value) for value in (2e-3, 3e-3, 3, 5)] == ["lower", None, None, "upper"]
    assert [edge_of([3, 1, 2, "auto"], value) for value in (1, 2, 3, "auto")] == ["lower", None, "upper", None]
    assert edge_of([1, 2], 1) is None


def test_each_space_suits_its_method():
    """Planning checks the ends of each range."""
    for task, dataset in {"regression": "sines", "classification": "iris"}.items():
        names = [name for name in SPACES if METHODS[name].does(task) and not METHODS[name].needs]
        config = {"datasets": [dataset], "methods": [{"method": name, "tune": True} for name in names]}
        for name, fit in zip(names, Runner(config, Options(repeats=1)).selected, strict=True):
            assert set(SPACES[name]) - set(fit.recipe.preprocessing.tune) <= (
                {"epsilon"} if dataset == "iris" else set()
            )
            assert fit.recipe.search.budget == 50


def test_the_rivals_keep_the_settings_that_they_are_given(problem):
    X, y = problem(50)
    whole = SVMRegressor(C=3.0, gamma=0.2, epsilon=0.05).fit(X, y).model_
    assert (whole.C, whole.gamma, whole.epsilon) == (3.0, 0.2, 0.05)
    assert SVMClassifier(gamma=0.3, folds=2, random_state=0).fit(X, y > 0).best_params_["gamma"] == 0.3
    network = MLPClassifier(n_neurons=7, alpha=0.5, max_iter=9, restarts=1, random_state=0).fit(X, y > 0).model_
    assert (network.coefs_[0].shape, network.alpha) == ((4, 7), 0.5)
