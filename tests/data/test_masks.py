import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from elmbench.data.catalogue.authors import authors_files, authors_split
from elmbench.data.catalogue.entries import load_dataset
from elmbench.data.corruptions.kinds import CorruptionLevel
from elmbench.data.corruptions.masks import SLOPE
from elmbench.data.dataset import Dataset
from elmbench.data.splits.split import draw_split
from elmbench.errors import InputError


def draw_holes(dataset, mechanism, rate):
    return CorruptionLevel(mechanism, rate).draw(draw_split(dataset, 0, 0, 2 / 3), 0, 0)


def table(n, d):
    return Dataset("t", "T", np.random.RandomState(0).standard_normal((n, d)), np.zeros(n))


@pytest.mark.parametrize(
    ("shape", "rate", "cells"),
    [((2784, 7), 0.05, 974), ((2784, 7), 0.15, 2923), ((4898, 11), 0.15, 8081), ((30, 6), 0.35, 63)],
)
def test_the_papers_counts(shape, rate, cells):
    assert draw_holes(table(*shape), "mcar", rate).hidden.sum() == cells


@given(
    n=st.integers(3, 40),
    d=st.integers(2, 12),
    percent=st.integers(0, 50),
    mechanism=st.sampled_from(["mcar", "mar", "mnar"]),
)
def test_every_mechanism_hides_the_exact_count(n, d, percent, mechanism):
    assert draw_holes(table(n, d), mechanism, percent / 100).hidden.sum() == n * d * percent // 100


@pytest.mark.parametrize(("mechanism", "slope"), [("mcar", 0), ("mar", 0), ("mnar", SLOPE)])
def test_only_mnar_depends_on_the_hidden_value(mechanism, slope):
    data = table(5000, 6)
    hidden = draw_holes(data, mechanism, 0.2).hidden
    column = hidden.sum(axis=0).argmax()
    assert LogisticRegression().fit(data.X[:, [column]], hidden[:, column]).coef_[0, 0] == pytest.approx(
        slope, abs=0.15
    )


def test_mar_is_logistic_in_inputs_that_stay_whole():
    data = table(5000, 10)
    hidden = draw_holes(data, "mar", 0.2).hidden
    whole = ~hidden.any(axis=0)
    assert whole.sum() == 3
    fit = LogisticRegression().fit(data.X[:, whole], hidden[:, whole.argmin()])
    assert np.linalg.norm(fit.coef_) == pytest.approx(SLOPE, abs=0.15)


def test_masks_add_to_a_tables_own_holes():
    data = table(20, 5)
    data.X[:10, 0] = np.nan
    assert (draw_holes(data, "mcar", 0.5).hidden | np.isnan(data.X)).sum() == 60
    with pytest.raises(InputError, match="only 90 can be hidden"):
        draw_holes(data, "mcar", 0.95)
    with pytest.raises(InputError, match="MAR keeps"):
        draw_holes(table(20, 1), "mar", 0.1)


def test_masks_are_frozen():
    assert [draw_holes(table(9, 4), mechanism, 0.25).digest for mechanism in ("mcar", "mar", "mnar")] == [
        "4b81af1ea31728ba",
        "ca67f35874fc42c0",
        "bc086d645af6a7bd",
    ]


@pytest.mark.parametrize("name", authors_files())
def test_the_authors_splits_hold_the_catalogues_rows(mirror, name):
    split, data = authors_split(name, 9), load_dataset(name)
    assert (split.dataset.X.shape, len(split.train)) == (data.X.shape, 2 * len(data.y) // 3)
    np.testing.assert_allclose(np.sort(split.dataset.y), np.sort(data.y), atol=1e-4 * data.y.std())
    assert split.digest != authors_split(name, 0).digest
