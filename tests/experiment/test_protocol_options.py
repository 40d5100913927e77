"""Training scores, the inputs' scaling, noise on inputs, and subsets of data sets."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import elmbench
from elmbench.config.options import Options
from elmbench.data.input_scaling import input_scaler
from elmbench.errors import InputError
from elmbench.experiment.runner import Runner
from elmbench.results.stored import read_run

MEMORY = {"name": "memory", "estimator": KNeighborsRegressor(1)}


def run(out="run", repeats=2, **config):
    return elmbench.run({"datasets": ["diabetes"], "methods": [MEMORY], **config}, repeats=repeats, out=out)


@pytest.fixture
def series():
    pd.DataFrame({"t": range(120), "y": 50 + np.random.RandomState(0).normal(size=120).cumsum()}).to_csv(
        "s.csv", index=False
    )
    return {"path": "s.csv", "time": "t", "horizons": [1, 4]}


def test_training_scores_are_those_of_the_training_rows(fitted, no_report, series, write):
    write("own.py", "def worst(y, said): return abs(y - said).max()\nworst.higher_is_better = False")
    methods = [MEMORY, {"name": "mean", "estimator": DummyRegressor()}]
    assert "train_mse" not in run(methods=methods)
    metrics = ["train_mse", "train_mase", "own.py:worst", "train_worst"]
    scores = run(methods=methods, datasets=["diabetes", series], metrics=metrics)
    assert scores[scores.method == "memory"][["train_mse", "train_worst"]].to_numpy() == pytest.approx(0, abs=1e-9)
    assert (scores.mse > 0.1).all()
    split = next(fit.trial.split for fit in fitted if fit.trial.repeat == 0)
    assert scores.query("method == 'mean'").train_mse.iloc[0] == pytest.approx(split.dataset.y[split.train].var())
    assert scores.query("method == 'mean' and horizon == 1").train_mase.between(0.9, 1.1).all()
    pd.testing.assert_series_equal(read_run(Path("run")).scores.train_mse, scores.train_mse)


def test_they_stand_beside_the_test_scores_and_a_stored_rival_has_a_dash(fitted, cli):
    sets = {"datasets": ["iris", "wine"]}
    run("old", methods=["ridge"], **sets)
    run("new", methods=[{"name": "memory", "estimator": KNeighborsClassifier(1)}], metrics=["train_accuracy"], **sets)
    assert "| Iris | Training | 1.00 ± 0.00 |" in Path("new/tables/accuracy.md").read_text()
    elmbench.compare("new", "old", against="all", out="both")
    assert "| Iris | Training | 1.00 ± 0.00 | – |" in Path("both/tables/main.md").read_text()
    assert "has not recorded train_accuracy" in cli("report", "old", "--metric", "train_accuracy").stderr
    assert cli("report", "new", "--metric", "train_accuracy").returncode == 0


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"metrics": ["train_rsme"]}, "did you mean 'train_rmse'"),
        ({"metrics": ["train_accuracy"]}, "no such data set"),
        ({"metrics": ["train_wql"]}, "no training score"),
        ({"tuning": {"metric": "train_mse"}, "methods": [{"name": "elm", "tune": True}]}, "validation rows"),
        ({"scaling": "minmax"}, "'unit'"),
    ],
)
def test_slips_are_refused(config, message):
    with pytest.raises(InputError, match=message):
        run(**config)


@pytest.mark.parametrize(("scaling", "ends"), [("unit", [0, 1]), ("symmetric", [-1, 1]), ("none", [2, 10])])
def test_scaling_goes_by_the_training_range(scaling, ends):
    X = np.array([[2, 1, np.nan], [10, 1, np.nan], [np.nan, 1, np.nan], [4, 1, np.nan]])
    scaled = input_scaler(X, scaling).transform(X)
    assert scaled[:2, 0].tolist() == ends
    assert (scaled[:, 1] == (scaling == "none")).all()


def test_scaling_reaches_the_method_is_recorded_and_is_compared(fitted, series):
    class Checks(DummyRegressor):
        def fit(self, X, y):
            assert (X.min(), X.max()) == pytest.approx((0, 1))
            return super().fit(X, y)

    methods = [{"name": "checks", "estimator": Checks()}]
    assert set(run("own", datasets=[series, "diabetes"], methods=methods, scaling="unit").status) == {"ok"}
    elmbench.fit("s.csv", time="t", horizons=2, method=Checks(), scaling="unit")
    plain, unit = run("plain"), run("plain", datasets=[{"name": "diabetes", "scaling": "unit"}], scaling="none")
    assert not np.allclose(plain.mse, unit.mse)
    assert "scaled to \\[0, 1\\]" in Path("plain/tables/mse.md").read_text()
    assert elmbench.run({"methods": [MEMORY]}, like="plain", out="like").mse.equals(unit.mse)
    assert elmbench.run({"methods": [MEMORY], "scaling": "standard"}, like="plain", out="like").mse.equals(plain.mse)
    with pytest.warns(elmbench.ElmbenchWarning, match="standardised in the run, but scaled to"):
        elmbench.compare("like", "plain", out="both")
    assert "standardised in the run" in Path("both/tables/main.md").read_text()


def first_trial(**config):
    return Runner({"datasets": ["wine"], "methods": ["hist-gb"], **config}, Options(repeats=1)).selected[0].trial


def test_input_noise_has_its_share_of_each_inputs_deviation():
    trial = first_trial(noise={"kind": "inputs", "levels": [0.3]})
    clean, noisy = trial.split.dataset, trial.trainer(trial.corruptions.values()).dataset
    assert (noisy.X - clean.X).std(axis=0) / clean.X[trial.split.train].std(axis=0) == pytest.approx(0.3, rel=0.2)
    assert np.array_equal(noisy.y, clean.y)


def test_a_test_only_mask_spares_the_training_rows():
    trial = first_trial(missing={"mechanism": "test-only", "rates": [0.2]})
    missing = np.isnan(trial.trainer(trial.corruptions.values()).dataset.X)
    assert missing.sum() == missing[trial.split.test].sum() == int(0.2 * missing[trial.split.test].size)


def test_some_data_sets_give_what_a_run_of_them_alone_gives(fitted, cli):
    methods = {"methods": ["ridge", "dummy"]}
    run("all", datasets=["diabetes", "iris", "wine"], **methods), run("two", datasets=["iris", "wine"], **methods)
    some, alone = elmbench.compare("all", datasets="iris,wine"), elmbench.compare("two")
    pd.testing.assert_frame_equal(some.means, alone.means)
    assert some.warnings == alone.warnings
    assert cli("report", "all", "--datasets", "iris,wine").returncode == 0
    assert Path("all/on-iris-wine/tables/accuracy.md").read_text() == Path("two/tables/accuracy.md").read_text()
    assert "Diabetes" in Path("all/tables/time.md").read_text()


def test_a_wrong_name_lists_the_stored_data_sets(cli, write):
    write("mine.yaml", "methods: [ridge]")
    for words in (["run", "mine.yaml", "--like", "trop"], ["compare", "baseline:trop"]):
        message = " ".join(cli(*words, "--datasets", "bostn").stderr.split())
        assert "in trop, unknown data set 'bostn'; did you mean 'boston'? It has abalone, ailerons" in message


def test_a_note_stands_only_under_a_table_that_it_concerns(fitted):
    datasets = [{"name": "diabetes", "scaling": "unit"}, "iris"]
    run(datasets=datasets, methods=["ridge"])
    assert "scaled to" in Path("run/tables/mse.md").read_text()
    assert "scaled to" not in Path("run/tables/accuracy.md").read_text()


@pytest.mark.parametrize("n_targets", [1, 3])
def test_targets_in_columns_beside_inputs_in_rows_are_read(n_targets):
    from scipy.io import savemat

    rng = np.random.RandomState(0)
    X, Y = rng.normal(size=(40, 4)), rng.normal(size=(40, n_targets))
    savemat("d.mat", {"X": X, "y": Y.T})
    dataset = first_trial(datasets=[{"path": "d.mat"}]).split.dataset
    assert np.array_equal(dataset.X, X)
    assert np.array_equal(dataset.y.reshape(Y.shape), Y)
