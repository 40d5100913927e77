"""The weighted ELMs, and the rivals' class weights."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.metrics import recall_score

import elmbench
from elmbench import ELMRegressor, KernelELMRegressor, WeightedELMClassifier, WeightedKernelELMClassifier
from elmbench.errors import InputError

X, y = make_classification(1800, n_features=4, weights=[0.92], class_sep=0.6, flip_y=0.02, random_state=0)
(X, X_new), (y, y_new) = np.split(X, [300]), np.split(y, [300])


@pytest.mark.parametrize(("weighting", "factor"), [("balanced", 1), ("golden", 0.618)])
@pytest.mark.parametrize(
    ("model", "plain"),
    [
        (WeightedELMClassifier(30, alpha=0.5), ELMRegressor(30, alpha=0.5, activation="sigmoid", init="scaled")),
        (WeightedKernelELMClassifier(gamma=0.3, alpha=0.5), KernelELMRegressor(gamma=0.3, alpha=0.5)),
    ],
)
def test_a_row_weighs_the_inverse_of_its_class_size(model, plain, weighting, factor):
    weights = np.array([factor, 1])[y] / np.bincount(y)[y]
    expected = clone(plain).set_params(random_state=0).fit(X, y, weights / weights.mean()).predict(X_new)
    found = clone(model).set_params(weighting=weighting, random_state=0).fit(X, y).regressor_.predict(X_new)
    np.testing.assert_allclose(found.ravel(), expected, atol=1e-8)


@pytest.mark.parametrize(
    "model",
    [
        elmbench.SVMClassifier(C=1.0, gamma=0.25, folds=3),
        elmbench.MLPClassifier(n_neurons=3, alpha=1.0, restarts=1),
        elmbench.TunedBoostingClassifier(max_iter=10, folds=2),
        elmbench.RegularizedELMClassifier(30),
    ],
    ids=lambda model: type(model).__name__,
)
def test_class_weights_find_more_of_the_rare_class(model):
    plain, balanced = (
        recall_score(y_new, clone(model).set_params(class_weight=weights, random_state=0).fit(X, y).predict(X_new))
        for weights in (None, "balanced")
    )
    assert balanced > plain + 0.1
    with pytest.raises(ValueError, match="names 'rare'"):
        clone(model).set_params(class_weight={"rare": 2}).fit(X, y)


def test_a_method_for_classes_is_refused_for_numbers():
    with pytest.raises(InputError, match=r"weighted-elm.*regression"):
        elmbench.run({"datasets": ["sines"], "methods": ["weighted-elm"]})
