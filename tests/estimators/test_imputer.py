import doctest

import numpy as np
import pandas as pd
import pytest
from sklearn import impute
from sklearn.utils.estimator_checks import check_estimator

from elmbench.estimators.rivals import imputer
from elmbench.estimators.rivals.imputer import KNNImputer

nan = np.nan


def assert_as_scikit_learn(train, test, **params):
    ours, theirs = KNNImputer(**params).fit(train), impute.KNNImputer(keep_empty_features=True, **params).fit(train)
    for X in (train, test):
        before = X.copy()
        np.testing.assert_allclose(ours.transform(X), theirs.transform(X), rtol=1e-12, atol=1e-12)
        np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize("add_indicator", [False, True])
@pytest.mark.parametrize(
    ("n", "d", "rate", "k"), [(900, 6, 0.25, 5), (60, 3, 0.7, 1), (8, 4, 0.5, 20), (90, 40, 0.1, 3)]
)
def test_without_ties_it_is_scikit_learns(n, d, rate, k, add_indicator):
    rng = np.random.RandomState(0)
    X = rng.standard_normal((n + 50, d)) * np.logspace(-1, 2, d)
    X[rng.uniform(size=X.shape) < rate] = nan
    assert_as_scikit_learn(X[:n], X[n:], n_neighbors=k, add_indicator=add_indicator)


@pytest.mark.parametrize(
    ("train", "test"),
    [
        pytest.param([[1, nan], [nan, 2], [nan, 6]], [[5, nan], [nan, nan]], id="no column in common"),
        pytest.param([[1, 7], [nan, 2], [nan, 6]], [[5, nan]], id="too few with a column in common"),
        pytest.param([[1, nan, 3], [2, nan, 5]], [[nan, 4, 3], [1, nan, 1]], id="an empty column"),
        pytest.param([[nan, nan]], [[1, nan]], id="only empty columns"),
        pytest.param([[1, 2], [3, 5]], [[1, nan]], id="complete in training"),
    ],
)
def test_edge_cases_are_scikit_learns(train, test):
    assert_as_scikit_learn(np.array(train, float), np.array(test, float), n_neighbors=2, add_indicator=True)


def test_the_estimator_contract_and_the_example():
    check_estimator(KNNImputer(), on_skip=None)
    assert tuple(doctest.testmod(imputer)) == (0, 3)


def test_columns_keep_their_names():
    table = pd.DataFrame({"a": [1, 2], "b": [3, nan]})
    filled = KNNImputer(add_indicator=True).set_output(transform="pandas").fit_transform(table)
    assert filled.to_dict("list") == {"a": [1, 2], "b": [3, 3], "missingindicator_b": [0, 1]}


@pytest.mark.parametrize("params", [{"n_neighbors": 0}, {"n_neighbors": 2.5}, {"add_indicator": "no"}])
def test_a_bad_parameter_is_named(params):
    with pytest.raises((TypeError, ValueError), match=next(iter(params))):
        KNNImputer(**params).fit([[1.0]])
