"""A run, or `fit`, with its defaults gives no wrong answer."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import StackingClassifier, StackingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

import elmbench
from elmbench import ElmbenchWarning, InputError
from elmbench.config.space import Range
from elmbench.methods import libraries
from elmbench.methods.routing import fit_with_groups
from elmbench.methods.search import Search
from elmbench.report.figures import sweeps

RNG = np.random.RandomState(2)
TABLE = pd.DataFrame(RNG.randn(200, 2), columns=["a", "b"])
NUMBERS = TABLE.assign(y=TABLE.a + 0.3 * RNG.randn(200))
ILL = TABLE.assign(y=np.where(TABLE.a + RNG.randn(200) > 1.3, "ill", "well"))


@pytest.fixture(autouse=True)
def _same_draws_in_any_order():
    RNG.seed(1)


def run(table, methods, **settings):
    config = {"methods": methods, "infer_task": True}
    return elmbench.run(config, data=table, target="y", **{"repeats": 2, "out": "run"} | settings)


@pytest.mark.parametrize("folds", [None, 3])
@pytest.mark.slow
def test_the_positive_class_can_be_chosen_and_every_table_names_it(fitted, folds):
    rare = run(ILL, ["dummy", "ridge"], folds=folds, metric="sensitivity", out="rare")
    usual = run(ILL, ["dummy", "ridge"], folds=folds, metric="sensitivity", positive="well", out="usual")
    assert set(rare.sensitivity[rare.method == "dummy"]) == {0}
    assert rare.sensitivity.tolist() == usual.specificity.tolist()
    result = elmbench.compare("usual", baseline="rare", against="dummy", out="both")
    means = result.means.set_index("method")["mean"]
    assert means[means.index.str.startswith("dummy")].tolist() == [1] * (len(means) // 2 or 1)
    for folder, positive in {"rare": "ill", "usual": "well", "both": "well"}.items():
        texts = [path.read_text(encoding="utf-8") for path in Path(folder, "tables").glob("*.md")]
        assert {f"class '{positive}'" in text for text in texts if "sensitivity" in text.lower()} == {True}
    with pytest.raises(InputError, match="did you mean 'well'"):
        run(ILL, ["dummy"], positive="wel")


def test_tables_say_whether_the_elm_is_huangs(fitted):
    huang = {"name": "huang", "method": "elm", "params": {"alpha": 0, "clip": False, "copies": "keep"}}
    run(NUMBERS, ["elm", huang])
    text = Path("run/tables/mse.md").read_text(encoding="utf-8")
    assert "chosen by leave-one-out error, unlike Huang's solution: ELM." in text
    assert "without a penalty: huang." in text
    assert "(clip) and duplicates merged (copies): ELM." in text


@pytest.mark.parametrize("method", ["ridge", "adaptive-elm-light"])
def test_fit_predicts_nothing_negative_for_a_target_that_never_is(method):
    table = TABLE.assign(y=np.maximum(NUMBERS.y, 0), signed=NUMBERS.y + TABLE.b)
    elmbench.fit(table, target=["y", "signed"], method=method).save("m")
    lowest = elmbench.predict("m", 1.2 * TABLE, interval=0.9).min()
    assert lowest.filter(like="_y").min() == 0 > lowest.filter(like="_signed").max()


def test_nor_does_it_forecast_any():
    falling = pd.DataFrame({"week": range(60), "y": np.linspace(120, 1, 60) + RNG.rand(60)})
    model = elmbench.fit(falling, time="week", lags=2, horizons=[5], method="ridge")
    assert model.forecast(falling, level=0.8).iloc[0, -3:].tolist() == pytest.approx([0.1 * falling.y.min()] * 3)


def test_any_methods_interval_covers_rows_outside_the_training_range():
    model = elmbench.fit(NUMBERS, target="y", method="extra-trees", params={"n_estimators": 10})
    lower, upper = model.predict_interval(pd.DataFrame({"a": [0, 6, -20], "b": 0}))
    assert ((lower < [0, 6, -20]) & (upper > [0, 6, -20])).all()
    assert upper[0] - lower[0] < 2


@pytest.mark.parametrize("weights", [{"ill": 9}, {0: 9}])
def test_an_objects_class_weights_act_on_the_labels_that_they_name(weights):
    model = elmbench.fit(ILL, target="y", method=make_pipeline(LogisticRegression(class_weight=weights)))
    direct = LogisticRegression(class_weight={"ill": 9}).fit(TABLE, ILL.y)
    assert np.mean(model.predict(TABLE) == direct.predict(TABLE)) > 0.98
    search = GridSearchCV(LogisticRegression(), [{"class_weight": [weights]}], cv=2)
    assert np.mean(elmbench.fit(ILL, target="y", method=search).predict(TABLE) == direct.predict(TABLE)) > 0.98
    with pytest.raises(InputError, match="did you mean 'ill'"):
        elmbench.fit(ILL, target="y", method=LogisticRegression(class_weight={"il": 9}))


def test_scikit_learns_composite_estimators_run_with_groups(fitted, no_report):
    parts = [("elm", elmbench.ELMRegressor(10)), ("line", LinearRegression())]
    methods = [RidgeCV(), StackingRegressor(parts), make_pipeline(StackingRegressor(parts, cv=3))]
    methods.append(GridSearchCV(StackingRegressor(parts, cv=2), {"passthrough": [False]}, cv=2))
    scores = run(NUMBERS.assign(unit=np.arange(200) // 5), methods, groups="unit")
    assert (len(scores), scores.r2.min() > 0.7) == (8, True)
    assert run(ILL, [StackingClassifier([("ridge", elmbench.RidgeClassifier())])]).auc.min() > 0.7


def test_a_stacks_folds_keep_the_groups_whole():
    groups = np.arange(200) // 5
    X, y = RNG.randn(40, 2)[groups] + 1e-3 * RNG.randn(200, 2), RNG.randn(40)[groups]
    order, stack = RNG.permutation(200), StackingRegressor([("nearest", KNeighborsRegressor(1))], LinearRegression())
    fit_with_groups(stack, X[order], y[order], groups[order])
    assert abs(stack.final_estimator_.coef_[0]) < 0.5  # it would be 1 if a row met its own group
    assert stack.cv is None


def test_a_log_range_is_of_whole_numbers_only_for_a_parameter_that_needs_them(fitted, no_report):
    methods = [{"method": "elm", "tune": {"n_neurons": {"log": [2, 50]}, "alpha": {"log": [1, 9]}}}]
    chosen = json.loads(run(NUMBERS, methods, repeats=1).tuned[0])
    assert (type(chosen["n_neurons"]), type(chosen["alpha"])) == (int, float)
    assert Range("log_int", 1, 99).values(3) == [1, 10, 99]


def test_tpe_tries_no_setting_twice():
    pytest.importorskip("optuna")
    space = {"n": Range("log_int", 1, 9), "kind": ["a", "b", "c"]}
    trials = Search("tpe", 25, None).trials(space, lambda params: abs(params["n"] - 4), 0)
    assert len({tuple(params.values()) for params, _ in trials}) == len(trials) == 25


@pytest.mark.figures
@pytest.mark.slow
def test_a_heat_map_has_one_row_for_each_value(fitted, monkeypatch):
    drawn, draw = [], sweeps.heat_map
    monkeypatch.setattr(sweeps, "heat_map", lambda axes, table, *more: drawn.append(table) or draw(axes, table, *more))
    run(NUMBERS, [{"method": "elm", "sweep": {"alpha": [0.5, 2], "n_neurons": [3, 6]}}], repeats=1)
    assert (list(drawn[0].index), list(drawn[0].columns)) == (["0.5", "2"], ["3", "6"])


def test_failed_fits_are_a_warning_and_a_run_without_a_success_fails(cli, write):
    knn = {"estimator": KNeighborsRegressor(900)}
    with pytest.warns(ElmbenchWarning, match="2 fit.s. of far"):
        run(NUMBERS, ["ridge", knn | {"name": "far", "title": "Far, wide"}, knn | {"name": "other"}])
    assert "2 fits of “Far, wide” failed and 2 fits of other failed" in Path("run/report.html").read_text("utf-8")
    with pytest.raises(InputError, match="no fit succeeded"):
        run(NUMBERS, [knn | {"name": "far"}])


def test_a_run_that_only_skips_fails(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpytorch", None)
    result = cli("run", write("t.yaml", "datasets: [sines]\nmethods: [gp]"))
    assert (result.returncode, "error: no fit succeeded: GP needs the 'gp' extra" in result.stderr) == (1, True)


@pytest.mark.parametrize("key", ["methods", "datasets"])
def test_names_must_differ_by_more_than_case(key):
    config = {
        "methods": [{"name": name, "method": "elm"} for name in ("mine", "Mine" if key == "methods" else "other")],
        "datasets": [{"name": name, "path": "t.csv"} for name in ("mine", "Mine" if key == "datasets" else "other")],
    }
    with pytest.raises(InputError, match=f"'Mine' is in {key} twice, once as 'mine'"):
        elmbench.run(config)


@pytest.mark.parametrize("given_as", ["a file", "an object"])
def test_a_fit_is_repeated_when_a_library_behind_it_is_upgraded(fitted, write, monkeypatch, no_report, given_as):
    """`outer` stays as it is, and requires `inner`."""
    write("site-packages/outer.py", "from sklearn.linear_model import Ridge\nclass Model(Ridge):\n    pass\n")
    write("site-packages/outer-1.dist-info/METADATA", "Name: outer\nVersion: 1\nRequires-Dist: inner>=1\n")
    write("site-packages/outer-1.dist-info/RECORD", "outer.py,,\n")
    write("mine.py", "import outer\nclass Mine(outer.Model):\n    pass\n")
    monkeypatch.syspath_prepend(Path("site-packages").resolve())
    monkeypatch.delitem(sys.modules, "outer", raising=False)
    monkeypatch.setattr(libraries, "_providers", lambda: {"outer": ["outer"]})
    estimator, counts = "mine.py:Mine" if given_as == "a file" else __import__("outer").Model(), []
    for version in (1, 1, 2):
        write("site-packages/inner-1.dist-info/METADATA", f"Name: inner\nVersion: {version}\n")
        libraries._described.cache_clear()
        run(NUMBERS, [{"name": "mine", "estimator": estimator}], repeats=1)
        counts.append(len(fitted))
    assert counts == [1, 1, 2]
