from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import elmbench
from elmbench.data.corruptions.kinds import CORRUPTIONS, NOISE, CorruptionLevel, kinds_along
from elmbench.data.dataset import Dataset
from elmbench.data.splits.split import draw_split
from elmbench.errors import InputError


def noisy(kind, level, n=3000, outputs=1, seed=0):
    """A split, and its data with the noise."""
    rng = np.random.RandomState(0)
    data = Dataset("t", "T", rng.standard_normal((n, 4)), np.squeeze(7 * rng.standard_normal((n, outputs))))
    if CORRUPTIONS[kind].task == "classification":
        data = Dataset("t", "T", data.X, np.arange(n) % 3.0, classes=("a", "b", "c"))
    split, before = draw_split(data, seed, 0, 2 / 3), (data.X.copy(), data.y.copy())
    spoilt = CorruptionLevel(kind, level).draw(split, seed, 0).apply(data)
    np.testing.assert_equal((data.X, data.y), before)
    return split, spoilt


@given(
    st.sampled_from(kinds_along(NOISE)), st.floats(0.01, 1), st.integers(6, 60), st.integers(1, 2), st.integers(0, 99)
)
def test_noise_never_touches_a_test_target_and_only_one_kind_a_real_input(kind, level, n, outputs, seed):
    split, spoilt = noisy(kind, level, n, outputs, seed)
    np.testing.assert_array_equal(spoilt.y[split.test], split.dataset.y[split.test])
    assert np.array_equal(spoilt.X[:, :4], split.dataset.X) == (kind != "inputs")


def test_each_level_means_what_the_docs_say():
    def shifts(kind, level):
        split, spoilt = noisy(kind, level)
        clean = split.dataset.y[split.train]
        return (spoilt.y[split.train] - clean) / clean.std()

    assert shifts("gaussian", 0.5).std() == pytest.approx(0.5, rel=0.05)
    moved = shifts("outliers", 0.1)[shifts("outliers", 0.1) != 0]
    assert (len(moved), np.all((np.abs(moved) >= 5) & (np.abs(moved) <= 10))) == (200, True)
    assert np.mean(moved > 0) == pytest.approx(0.5, abs=0.1)
    assert np.count_nonzero(shifts("labels", 0.35)) == 700
    assert set(noisy("labels", 1)[1].y) == {0, 1, 2}
    assert [noisy("irrelevant", level)[1].X.shape[1] for level in (0.01, 0.5, 2)] == [5, 6, 12]


def test_draws_are_frozen():
    split = noisy("labels", 0.5, n=12)[0]
    assert [CorruptionLevel(kind, 0.5).draw(split, 0, 0).digest for kind in kinds_along(NOISE)] == [
        "cc14e5e7d6da578b",
        "044a918d971b7c65",
        "42810e7e02084a3e",
        "ed5c80ec48e20d7a",
        "1547169971752989",
    ]


def test_every_method_meets_the_same_noise_and_each_kind_only_its_task(fitted):
    twins = [
        {"name": "a", "method": "op-elm"},
        {"name": "b", "method": "op-elm", "unmasked": True, "params": {"solver": "fast"}},
    ]
    config = {
        "datasets": ["sines", "iris"],
        "noise": {"kind": ["outliers", "labels"], "levels": [0, 0.2]},
        "methods": twins,
    }
    scores = elmbench.run(config, repeats=1, out="a", save_predictions=True)
    a, b = (scores[scores.method == name].set_index(["dataset", "noise_kind", "noise_level"]) for name in "ab")
    assert a.index.tolist() == [
        ("iris", "labels", 0.2),
        ("iris", "none", 0),
        ("sines", "none", 0),
        ("sines", "outliers", 0.2),
    ]
    pd.testing.assert_frame_equal(a[["mse", "log_loss"]], b[["mse", "log_loss"]])
    clean, spoilt = a.loc["sines", "none", 0], a.loc["sines", "outliers", 0.2]
    assert spoilt.mse > 1.2 * clean.mse
    assert spoilt.mse / spoilt.mse_standardized == pytest.approx(clean.mse / clean.mse_standardized)
    assert pd.read_csv("a/tables/noise.csv").set_index("Noise").a["20% outliers"] == pytest.approx(
        spoilt.mse / clean.mse
    )
    saved = [pd.read_csv(path).target for path in Path("a/predictions").glob("sines*")]
    assert len(saved) == 4
    assert all(targets.equals(saved[0]) for targets in saved)


def test_masks_and_noise_combine(fitted):
    config = {"datasets": ["sines"], "missing": {"rates": [0, 0.1]}, "noise": {"kind": "irrelevant", "levels": [0, 1]}}
    scores = elmbench.run(config | {"methods": [{"method": "ridge", "imputer": "mean"}]}, repeats=1)
    assert scores[["missing_rate", "noise_level"]].values.tolist() == [[0.1, 1], [0.1, 0], [0, 1], [0, 0]]
    assert scores.mse.nunique() == 4


@pytest.mark.parametrize(
    ("noise", "message"),
    [
        ("{kind: outlier, levels: 0.1}", "did you mean 'outliers'"),
        ("{kind: outliers, levels: [10]}", "at most 1"),
        ("{kind: gaussian, levels: [-1]}", "greater than or equal to 0"),
        ("{kind: labels, levels: 0.1}", "is for classification"),
        ("{kind: gaussian, level: 0.1}", "did you mean 'levels'"),
    ],
)
def test_faults_name_the_line(write, noise, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        elmbench.run(write("c.yaml", f"datasets: [sines]\nnoise: {noise}\nmethods: [elm]"))
