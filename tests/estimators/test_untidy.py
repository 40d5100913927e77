"""Inputs without information, far rows, few rows, and input that must be refused."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_digits

import elmbench
from elmbench import ELMRegressor, MultiELMRegressor, TROPELMRegressor
from elmbench.solvers.samples import rows
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.encoder import Encoder

SHARES = np.random.RandomState(0).dirichlet(np.ones(7), 100)
#: Columns that say nothing, though only the first is exactly constant.
EMPTY = {
    "zero": np.zeros(100),
    "sum of shares": SHARES.sum(axis=1),
    "the same in single precision": SHARES.astype(np.float32).sum(axis=1).astype(float),
    "what is left of 1 less that sum": 1 - SHARES.sum(axis=1),
}


def test_inputs_without_information_are_ignored(elm, task, outputs):
    X, y = task(elm, 100)
    train = np.column_stack([X, *EMPTY.values()])
    new = np.column_stack([X, np.tile([100, 0.99, -3, 0.01], (100, 1))])
    np.testing.assert_allclose(outputs(elm.fit(train, y), new), outputs(elm, train), atol=1e-9)
    assert elm.score(new, y) > 0.7


@pytest.mark.parametrize("column", EMPTY)
def test_the_runner_and_unstandardised_fits_ignore_them_too(problem, column):
    X, y = problem(100)
    train, new = np.column_stack([X, EMPTY[column]]), np.column_stack([X, np.full(100, 0.99)])
    assert not any(Encoder().fit(train).transform(part)[:, -1].any() for part in (train, new))
    model = ELMRegressor(20, standardize=False, random_state=0).fit(train, y)
    np.testing.assert_allclose(model.predict(new), model.predict(train))


def test_small_units_and_large_offsets_are_information():
    values = np.random.RandomState(0).standard_normal(100)
    columns = [values * 1e-20, 1.7e9 + values, 1.6e7 + np.arange(100) % 3, np.arange(100) == 4]
    assert Scaler.of_inputs(np.column_stack(columns)).used.all()


@pytest.mark.parametrize("name", [name for name in elmbench.__all__ if name.endswith("ELMClassifier")])
@pytest.mark.slow
def test_one_row_a_class(name):
    X, y = (part[:10] for part in load_digits(return_X_y=True))
    np.testing.assert_array_equal(getattr(elmbench, name)(random_state=0).fit(X, y).predict(X), y)


@pytest.mark.parametrize("name", [name for name in elmbench.__all__ if name.endswith("ELMRegressor")])
@pytest.mark.slow
def test_clip_holds_inputs_and_predictions_to_the_training_range(problem, name):
    X, y = problem(80)
    plain, clipped = (getattr(elmbench, name)(clip=clip, random_state=0).fit(X, y) for clip in (False, True))
    far = np.vstack([X[:20], 26 * X[:20]])
    expected = np.clip(plain.predict(np.clip(far, X.min(axis=0), X.max(axis=0))), y.min(), y.max())
    np.testing.assert_allclose(clipped.predict(far), expected)
    with pytest.raises(ValueError, match="fit again"):
        plain.set_params(clip=True).predict(X)


@pytest.mark.parametrize("seed", range(5))
def test_default_multi_elm_is_sane_on_few_rows_with_half_the_cells_missing(problem, seed):
    X, y = problem(650, seed=seed)
    X[np.random.RandomState(seed).uniform(size=X.shape) < 0.5] = np.nan
    assert MultiELMRegressor(random_state=seed).fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0


@pytest.mark.slow
def test_a_sparse_matrix_gives_the_dense_result(elm, task, outputs, monkeypatch):
    X, y = task(elm, 80)
    X[np.abs(X) < 0.7] = 0
    expected = outputs(clone(elm).fit(X, y), X)
    monkeypatch.setattr(rows, "_MAX_COPIED_CELLS", 0)  # as for a large one, which is read in blocks
    np.testing.assert_allclose(outputs(elm.fit(sparse.csc_array(X), y), sparse.coo_matrix(X)), expected, atol=1e-6)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_target_is_named(elm, task, missing):
    X, y = task(elm, 20)
    with pytest.raises(ValueError, match=r"y contains NaN.*row 3"):
        elm.fit(X, [*y[:3], missing, *y[4:]])


def test_text_is_named_with_its_remedy(problem):
    X, y = problem(20)
    with pytest.raises(ValueError, match=r"'town'.*'Ulm'.*OneHotEncoder"):
        TROPELMRegressor().fit(pd.DataFrame({"size": X[:, 0], "town": "Ulm"}), y)
    with pytest.raises(ValueError, match=r"'low' in row 0.*classifier"):
        TROPELMRegressor().fit(X, ["low", "high"] * 10)
