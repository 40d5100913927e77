import numpy as np
import pytest

from elmbench import ELMClassifier, ELMRegressor, MultiELMRegressor, OPELMRegressor, TROPELMRegressor
from elmbench.solvers.arrays import BLOCK_ROWS
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.linear import design


@pytest.mark.parametrize("model", [ELMRegressor, OPELMRegressor, TROPELMRegressor])
def test_a_memory_mapped_table_is_visited_in_blocks(problem, monkeypatch, model):
    X, y = problem(5000)
    np.save("X.npy", X.astype(np.float32))
    mapped = np.load("X.npy", mmap_mode="r")
    expected = model(30, random_state=0).fit(np.array(mapped, dtype=float), y).predict(mapped)
    monkeypatch.setattr(design, "CACHE_BYTES", 0)
    monkeypatch.setattr(design, "_STREAMED_CELLS", 0)
    sizes, outputs = [], HiddenLayer.outputs
    monkeypatch.setattr(HiddenLayer, "outputs", lambda self, X, *out: sizes.append(len(X)) or outputs(self, X, *out))
    np.testing.assert_allclose(model(30, random_state=0).fit(mapped, y).predict(mapped), expected, atol=1e-8)
    assert max(sizes) <= BLOCK_ROWS


def test_batches_of_ten_equal_one_fit(problem):
    X, y = problem(400, 6)
    labels, settings = np.digitize(y, [0, 1.5]), {"alpha": 0, "standardize": False, "random_state": 0}
    regressor, classifier = ELMRegressor(**settings), ELMClassifier(**settings)
    for rows in np.split(np.argsort(labels, kind="stable"), 40):  # the first batches hold a single class
        regressor.partial_fit(X[rows], y[rows])
        classifier.partial_fit(X[rows], labels[rows], classes=[0, 1, 2])
    np.testing.assert_allclose(regressor.predict(X), ELMRegressor(**settings).fit(X, y).predict(X), atol=1e-7)
    np.testing.assert_allclose(
        classifier.predict_proba(X), ELMClassifier(**settings).fit(X, labels).predict_proba(X), atol=1e-4
    )
    with pytest.raises(ValueError, match="not in classes"):
        classifier.partial_fit(X[:2], [0, 5])


def test_partial_fit_is_offered_only_where_it_is_exact():
    assert not any(
        hasattr(model, "partial_fit") for model in (ELMRegressor("auto"), ELMClassifier("auto"), MultiELMRegressor())
    )


def test_an_input_that_varies_only_in_later_batches_is_learnt(problem):
    X, y = problem(300)
    y[:100] -= X[:100, 2]
    X[:100, 2] = 0.0
    model = ELMRegressor(40, init="scaled", random_state=0).partial_fit(X[:100], y[:100])
    np.testing.assert_allclose(model.predict(X[:5] + np.array([0, 0, 50, 0])), model.predict(X[:5]))
    assert model.partial_fit(X[100:250], y[100:250]).score(X[250:], y[250:]) > 0.8
