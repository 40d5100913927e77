"""Groups of data sets, the config's imputer, and the config `best`."""

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.config.loader import load_config
from elmbench.config.options import Options
from elmbench.data.catalogue.entries import catalogue, groups, load_dataset
from elmbench.errors import InputError
from elmbench.experiment.runner import Runner
from elmbench.methods.plugins import entry_points


def test_groups_expand_once_and_a_member_may_have_its_own_entry():
    listed = [{"name": "paper", "repeats": 2}, "regression", {"name": "cpu", "repeats": 7}, "iris"]
    config, _ = load_config({"datasets": listed, "methods": ["elm"]})
    repeats = {entry.name: entry.repeats for entry in config.datasets}
    assert list(repeats) == [*groups()["regression"], "iris"]
    assert (len(config.datasets), repeats["cpu"], repeats["servo"], repeats["naval"]) == (35, 7, 2, None)
    assert groups()["paper"] == [entry.name for entry in load_config("trop")[0].datasets]


def test_a_fault_after_a_group_names_its_own_line(write):
    with pytest.raises(InputError, match=r"line 4.*did you mean 'classification'"):
        load_config(write("c.yaml", "methods: [elm]\ndatasets:\n- paper\n- clasification"))


def test_the_groups_hold_their_tasks():
    for task, count in {"regression": 34, "classification": 20}.items():
        assert [catalogue()[name].task for name in groups()[task]] == [task] * count


def test_categories_holes_and_labels_of_the_catalogue(mirror):
    X, y = elmbench.load_dataset("vote")
    assert (np.isnan(X).sum(), sorted(set(y))) == (392, ["democrat", "republican"])
    assert elmbench.load_dataset("car", one_hot=True)[0].shape == (1728, 21)
    assert len(load_dataset("credit_german").categorical) == 13
    with pytest.raises(InputError, match="cannot be regression"):
        load_dataset("vote", "regression")


def test_like_brings_the_imputer_and_compare_fits_no_rival(mirror, fitted):
    mine = {"name": "mine", "methods": [{"name": "mine", "method": "elm", "params": {"n_neurons": 9}}]}
    elmbench.run(mine, like="leaderboard-classification", datasets="hepatitis,iris", repeats=2)
    means = elmbench.compare("mine", baseline="leaderboard-classification", against="all").means
    assert {fit.recipe.name for fit in fitted} == {"mine"}
    assert set(means.method) == {"mine", *(it.name for it in load_config("leaderboard-classification")[0].methods)}


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["low", "high", "fair"], "classification"),
        ([True, False], "classification"),
        ([2, 4], "classification"),
        ([0, 1, 2], "classification"),
        ([3, 4, 5, 6], "regression"),
        ([0.5, 1.5, 2.5], "regression"),
        (range(12), "regression"),
    ],
)
def test_best_infers_the_task(values, task):
    pd.DataFrame({"x": np.sin(np.arange(48)), "y": np.resize(values, 48)}).to_csv("t.csv", index=False)
    assert Runner("best", Options(data={"path": "t.csv", "target": "y"})).config.datasets[0].task == task


@pytest.mark.slow
def test_best_needs_only_a_file_and_its_target(cli, problem):
    X, y = problem(90, 2)
    X[::7, 0] = np.nan
    table = {"a": X[:, 0], "b": X[:, 1], "kind": list("uvw") * 30, "y": np.where(y > 0.4, "yes", "no")}
    pd.DataFrame(table).to_csv("t.csv", index=False)
    result = cli("run", "best", "--data", "t.csv", "--target", "y", "--repeats", "1")
    assert result.returncode == 0
    assert "taken as classification, since the target holds labels" in result.stderr
    assert "lead" in result.stdout.splitlines()[0]


def test_an_installed_method_cannot_take_a_built_in_name(write, monkeypatch, request):
    ridge = "sklearn.linear_model:Ridge"
    write("site/demo-1.dist-info/METADATA", "Name: demo\nVersion: 1")
    write("site/demo-1.dist-info/entry_points.txt", f"[elmbench.methods]\nrvfl = {ridge}")
    monkeypatch.syspath_prepend("site")
    entry_points.cache_clear()
    request.addfinalizer(entry_points.cache_clear)
    with pytest.warns(UserWarning, match=f"rvfl is built in.*`estimator: {ridge}`"):
        [rvfl] = Runner({"datasets": ["sines"], "methods": ["rvfl"]}, Options(repeats=1)).selected
    assert rvfl.recipe.load().__name__ == "RVFLRegressor"
