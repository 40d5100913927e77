import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from elmbench.estimators.rivals.pls import PLSRegressor, nested_fits


@pytest.mark.parametrize("n_targets", [1, 3])
def test_one_weighted_fit_gives_every_size_of_scikit_learns_on_repeated_rows(n_targets):
    rng = np.random.RandomState(0)
    X, weights = rng.normal(size=(50, 6)), rng.randint(1, 4, 50)
    Y = X @ rng.normal(size=(6, n_targets)) + rng.normal(size=(50, n_targets))
    slopes, intercepts = nested_fits(X, Y, weights / weights.mean(), 8)
    for count in range(1, 9):
        plain = PLSRegression(min(count, 6), scale=False).fit(X.repeat(weights, axis=0), Y.repeat(weights, axis=0))
        assert X @ slopes[count - 1] + intercepts[count - 1] == pytest.approx(plain.predict(X), abs=1e-6)


def test_it_finds_few_components_in_wide_spectra_and_bears_constants():
    rng = np.random.RandomState(0)
    factors = rng.normal(size=(90, 3))
    X, y = factors @ rng.normal(size=(3, 200)) + 0.1 * rng.normal(size=(90, 200)), factors @ [1, -2, 3]
    model = PLSRegressor(random_state=0).fit(X[:60], y[:60] + 0.3 * rng.normal(size=60))
    assert model.n_components_ <= 5
    assert model.score(X[60:], y[60:]) > 0.98
    assert PLSRegressor().fit(np.ones((6, 2)), y[:6]).predict([[1, 1]]) == pytest.approx(y[:6].mean())
    assert PLSRegressor().fit(X[:6], np.ones(6)).predict(X[6:8]) == pytest.approx(1)
