"""Splits go out as files, and predictions come back as a run."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat
from sklearn.linear_model import LogisticRegression, Ridge

import elmbench
from elmbench.results.stored import read_run

pytestmark = [pytest.mark.usefixtures("no_report"), pytest.mark.slow]

ROOT = Path(__file__).parents[3]
SERIES = {"name": "s", "path": "s.csv", "target": "y", "time": "t", "lags": 4, "horizons": [1, 3]}
OWN = {"name": "own", "path": "s.csv", "target": "y"}
CONFIGS = {
    "numbers": {"datasets": ["sines"]},
    "classes": {"datasets": ["iris"]},
    "masks": {"datasets": ["diabetes"], "missing": {"rates": [0.1, 0.3]}, "imputer": "knn"},
    "noise": {"datasets": ["sines"], "noise": {"kind": "outliers", "levels": 0.1}},
    "series": {"datasets": [SERIES]},
    "logged series": {"datasets": [SERIES | {"log_target": True}]},
    "logged, with categories": {"datasets": [OWN | {"log_target": True}]},
    "two targets": {"datasets": [OWN | {"target": ["y", "t"]}]},
    "folds": {"datasets": ["iris"], "splits": {"folds": 3, "repeats": 1}},
}


def write_config(content):
    steps = np.arange(120)
    y = 20 + 0.1 * steps + np.sin(steps) + np.random.RandomState(0).normal(size=120)
    pd.DataFrame({"t": steps, "kind": np.array(list("abc"))[steps % 3], "y": y}).to_csv("s.csv", index=False)
    Path("c.yaml").write_text(json.dumps({"splits": {"repeats": 2}} | content))
    return "c.yaml"


def predict_all(folder="out", **more):
    for path in Path(folder, "splits").glob("*.mat"):
        split = loadmat(path)
        if "n_classes" in split:
            model = LogisticRegression().fit(split["X_train"], split["y_train"].ravel())
            more["scores"] = model.predict_proba(split["X_test"])
        else:
            model = Ridge().fit(split["X_train"], split["y_train"])
        savemat(Path(folder, "predictions", path.name), {"y_pred": model.predict(split["X_test"]), **more})


@pytest.fixture
def predicted(cli):
    def prepare(kind="numbers", **more):
        assert cli("splits", write_config(CONFIGS[kind]), "--out", "out").returncode == 0
        predict_all(**more)

    return prepare


@pytest.fixture
def score(cli):
    return lambda: cli("score", "out", "--name", "mine")


def scores():
    return read_run(Path("results/runs/mine")).scores


@pytest.mark.parametrize("kind", CONFIGS)
def test_files_and_a_plugin_give_the_same_scores(kind, predicted, score, monkeypatch):
    predicted(kind)
    result = score()
    assert result.returncode == 0, result.stderr
    estimator = LogisticRegression() if CONFIGS[kind]["datasets"] == ["iris"] else Ridge()
    if "series" in kind:  # files hold one horizon each
        monkeypatch.setattr("elmbench.problems.series.problem.horizons_of_fits", lambda *_: [(1,), (3,)])
    plugged = elmbench.run("c.yaml", methods={"mine": estimator}, out="plugged")
    columns = ["missing_rate", "horizon", "repeat", "round", "mse", "mae", "mase", "accuracy", "log_loss", "auc"]
    assert (plugged.status == "ok").all()
    np.testing.assert_allclose(scores()[columns], plugged[columns], rtol=1e-9)


def test_csv_holds_what_mat_does_and_neither_has_test_targets(cli):
    config = write_config({"datasets": ["iris"], "missing": {"rates": 0.2}})
    assert "2 splits to mat: about 1 MB" in cli("splits", config, "--out", "mat").stderr
    cli("splits", config, "--out", "csv", "--format", "csv")
    matrices = {key: value for key, value in loadmat("mat/splits/iris--mcar0.2--1.mat").items() if key[0] != "_"}
    assert set(matrices) == {"X_train", "y_train", "X_test", "seed", "split_id", "n_classes"}
    assert np.isnan(matrices["X_test"]).any()
    assert set(matrices["y_train"].ravel()) == {1, 2, 3}
    for name, matrix in matrices.items():
        text = np.loadtxt(f"csv/splits/iris--mcar0.2--1.{name}.csv", delimiter=",", ndmin=2)
        np.testing.assert_array_equal(text, matrix)


@pytest.mark.parametrize("timing", [pytest.param({}, marks=pytest.mark.figures), {"fit_seconds": 0.25}])
def test_the_run_serves_as_any_other(timing, predicted, score, cli):
    predicted(**timing)
    elmbench.run("c.yaml", methods={"ridge": Ridge(10)}, out="rival")
    assert score().returncode == 0
    np.testing.assert_array_equal(scores().fit_seconds, [timing.get("fit_seconds", np.nan)] * 2)
    compared = cli("compare", "mine", "--baseline", "rival", "--against", "all")
    assert compared.returncode == 0, compared.stderr
    assert "the times of mine are the user's own" in compared.stderr
    assert ("There is no time for mine" in " ".join(compared.stdout.split())) == (not timing)
    assert cli("baseline", "save", "mine", "kept").returncode == 0
    assert "user's own" in " ".join(cli("report", "baseline:kept").stdout.split())


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"y_pred": np.ones(49)}, "y_pred is 1 × 49, but must be 50 × 1"),
        ({"y_pred": np.zeros(50)}, "the unknown class 0; the classes count from 1 to 3"),
        ({"y_pred": np.r_[1, np.nan, np.ones(48)]}, "NaN, infinite or empty in row 2"),
        ({"y_pred": np.ones(50), "scores": np.ones((50, 2))}, "scores is 50 × 2, but must be 50 × 3"),
        ({"y_pred": np.ones(50), "scores": np.ones((3, 50))}, "scores is 3 × 50, but must be 50 × 3"),
        ({"y_pred": np.ones(50), "split_id": 7}, "its split_id is that of another split"),
        ({"y_pred": np.ones(50), "fit_seconds": -1}, "fit_seconds must be one number"),
        ({"y_pred": "setosa"}, "y_pred must be a matrix of real numbers"),
        ({"predictions": np.ones(50)}, "it has no y_pred"),
    ],
)
def test_a_faulty_file_fails_its_fit_only(saved, message, predicted, score):
    predicted("classes")
    savemat("out/predictions/iris--1.mat", saved)
    result = score()
    assert (result.returncode, scores().status.tolist()) == (1, ["ok", "failed"])
    assert re.search(f"iris--1.mat: .*{message}", result.stderr)


def test_a_missing_file_makes_an_unfinished_run(predicted, score, cli):
    predicted()
    score()
    Path("out/predictions/sines--1.mat").unlink()
    result = score()
    assert (result.returncode, len(scores())) == (1, 1)
    assert "unfinished" in result.stdout + result.stderr
    elmbench.run("c.yaml", methods={"ridge": Ridge()}, out="rival")
    cli("compare", "mine", "--baseline", "rival", "--against", "all", "--out", "both")
    tables = [*Path("both/tables").glob("main.[mt]*"), *Path("results/runs/mine/tables").glob("mse.[mt]*")]
    assert ["is unfinished" in path.read_text(encoding="utf-8") for path in tables] == [True] * 4


def test_the_split_id_tells_apart_seeds_and_imputers(cli):
    ids = set()
    for k, change in enumerate([{}, {"seed": 1}, {"imputer": "mean"}]):
        cli("splits", write_config(CONFIGS["masks"] | change), "--out", f"s{k}")
        ids |= {loadmat(path)["split_id"].item() for path in Path(f"s{k}/splits").iterdir()}
    assert len(ids) == 12


def test_scores_may_leave_out_a_class_that_training_lacks(cli, score):
    rng, groups = np.random.RandomState(0), np.arange(60) % 4
    y = np.where(groups == 0, 1, 2 * rng.randint(2, size=60))
    pd.DataFrame({"g": groups, "x": y + rng.normal(size=60), "y": np.array(list("abc"))[y]}).to_csv(
        "g.csv", index=False
    )
    entry = {"path": "g.csv", "target": "y", "groups": "g", "task": "classification"}
    cli("splits", write_config({"datasets": [entry], "splits": {"folds": 4, "repeats": 1}}), "--out", "out")
    predict_all()
    assert score().returncode == 0
    plugged = elmbench.run("c.yaml", methods={"mine": LogisticRegression()}, out="plugged")
    np.testing.assert_allclose(scores()[["accuracy", "log_loss"]], plugged[["accuracy", "log_loss"]], rtol=1e-9)


def test_a_single_column_of_scores_is_the_second_classes(cli, score):
    cli("splits", write_config({"datasets": ["wdbc"]}), "--out", "out")
    predict_all()
    for column, path in enumerate(sorted(Path("out/predictions").iterdir())):
        saved = loadmat(path)
        savemat(path, {"y_pred": saved["y_pred"], "scores": saved["scores"][:, column]})
    assert "must be the second class's" in score().stderr
    assert scores().status.tolist() == ["failed", "ok"]
    assert scores().auc[1] > 0.9


def test_a_scored_run_is_neither_mistaken_nor_overwritten(predicted, score, cli):
    predicted()
    assert cli("score", "out", "--name", "out").returncode == 0
    assert cli("baseline", "save", "out", "kept").returncode == 0
    assert "choose another" in cli("score", "out", "--name", "b", "--out", "results/baselines/kept").stderr
    cli("splits", write_config(CONFIGS["classes"]), "--out", "other")
    predict_all("other")
    assert "holds the scores of sines" in cli("score", "other", "--name", "out").stderr
    cli("score", "out", "--name", "rvfl", "--accept", "scored-before")
    assert "rvfl ran outside elmbench" in cli("fit", "s.csv", "--from", "rvfl", "--out", "m").stderr
    Path("out/manifest.json").write_text('{"splits_format_version": 99}')
    assert "upgrade" in score().stderr


def test_scores_are_probabilities_only_if_they_are_in_every_file(predicted, score):
    predicted("classes")
    saved = loadmat("out/predictions/iris--1.mat")
    savemat("out/predictions/iris--1.mat", {"y_pred": saved["y_pred"], "scores": saved["scores"] - 0.1})
    score()
    assert scores().log_loss.isna().all()
    assert (scores().auc > 0.9).all()


def test_what_would_be_scored_wrongly_is_refused(predicted, score, cli):
    predicted("series")
    assert "not an empty folder" in cli("splits", "c.yaml", "--out", "out").stderr
    elmbench.run("c.yaml", methods={"ridge": Ridge()}, out="rival")
    assert "choose another" in cli("score", "out", "--name", "mine", "--out", "rival").stderr

    Path("out/predictions/s--horizon1--0.mat").rename("out/predictions/s--horizon1--2.mat")
    assert "the splits count from 0" in score().stderr
    shutil.copy("out/splits/s--horizon3--0.mat", "out/splits/s--horizon3--1.mat")
    assert "s--horizon3--1.mat no longer matches the manifest" in score().stderr
    table = pd.read_csv("s.csv")
    table.assign(y=table.y + 1).to_csv("s.csv", index=False)
    assert "behind s--horizon1--0 no longer match the manifest" in score().stderr
    assert not Path("results/runs/mine").exists()


def test_a_stream_is_refused(cli):
    result = cli("splits", write_config({"datasets": [OWN | {"stream": True}]}), "--out", "out")
    assert (result.returncode, "is a stream" in result.stderr, Path("out").exists()) == (2, True, False)


def test_the_driver_reads_csv_resumes_and_outlives_a_failure(cli, score, in_octave):
    cli("splits", write_config(CONFIGS["classes"]), "--out", "out [2]", "--format", "csv")
    Path("f.m").write_text(
        "function [y, s, varargout] = f(a, b, c, split, varargin)\n [y, s] = ridge_elm(a, b, c, split);\nend\n"
    )
    shutil.copy(ROOT / "examples" / "matlab" / "ridge_elm.m", ".")
    printed = in_octave(
        "addpath('out [2]'); elmbench_run(@(a, b, c) error('no')); elmbench_run(@f);"
        "unlink('out [2]/predictions/iris--0.mat'); elmbench_run(@f);"
        "try, elmbench_run(@ridge_elm); catch failure, disp(failure.identifier), end;"
        "file = fopen('ridge_elm.m', 'a'); fprintf(file, '%% edited'); fclose(file);"
        "try, elmbench_run(@f); catch failure, disp(failure.identifier), end"
    )
    assert printed.count("elmbench:otherMethod") == 2
    assert re.findall(r"(\d) fitted, (\d) done before, (\d) failed", printed) == [*map(tuple, ["002", "200", "110"])]
    Path("out [2]").rename("out")
    assert "split_id" in loadmat("out/predictions/iris--0.mat")
    assert score().returncode == 0
    assert (scores()[["accuracy", "auc"]] > 0.85).all(axis=None)
    assert (scores().fit_seconds > 0).all()


@pytest.mark.parametrize("labels", ["cellstr(num2str(y))", "num2cell(y)"])
def test_the_driver_turns_labels_into_numbers_and_stops_at_words(cli, score, in_octave, labels):
    cli("splits", write_config(CONFIGS["classes"]), "--out", "out")
    printed = in_octave(
        "addpath out; try, elmbench_run(@(a, b, c) repmat({'setosa'}, rows(c), 1)); catch e, disp(e.message); end;"
        f"rand('state', 0); convert = @(y) {labels}; elmbench_run(@(a, b, c) convert(2 * ones(rows(c), 1)))"
    )
    assert printed.startswith("y_pred must be numbers, and the method returned 'setosa'")
    assert score().returncode == 0
    assert scores().accuracy.tolist() == pytest.approx([1 / 3] * 2, abs=0.02)


def test_files_that_were_scored_as_another_method_do_not_count_until_they_are_written_again(predicted, score, cli):
    predicted()
    assert score().returncode == 0
    assert (
        "holds the scores of mine"
        in cli(*["score", "out", "--name", "b", "--out", "results/runs/mine", "--overwrite"]).stderr
    )
    stale = cli("score", "out", "--name", "second")
    assert (stale.returncode, "sines--0.mat: it was scored as 'mine'" in stale.stderr) == (1, True)
    predict_all()  # the very same numbers
    assert cli("score", "out", "--name", "second").returncode == 0
    assert set(scores().method) == {"mine"}


def test_scores_that_contradict_the_labels_fail_but_a_moved_threshold_does_not(predicted, score):
    predicted("classes")
    swapped, moved = (
        {key: loadmat(f"out/predictions/iris--{n}.mat")[key] for key in ("y_pred", "scores")} for n in "01"
    )
    savemat("out/predictions/iris--0.mat", swapped | {"scores": swapped["scores"][:, [0, 2, 1]]})
    savemat("out/predictions/iris--1.mat", moved | {"y_pred": 1 + (moved["scores"] * [1, 5, 1]).argmax(axis=1)})
    assert "its scores contradict y_pred" in score().stderr
    assert scores().status.tolist() == ["failed", "ok"]


def test_a_comparison_without_times_is_valid_json(predicted, score, cli):
    predicted()
    score()
    elmbench.run("c.yaml", methods={"line": Ridge(9)}, out="rival")
    result = json.loads(
        cli(*["compare", "mine", "--baseline", "rival", "--against", "line", "--format", "json"]).stdout
    )
    assert [row["time_ratio"] for part in ("comparisons", "overall") for row in result[part]] == [None, None]


def test_a_series_in_a_folder_of_format_version_1_has_plain_windows(cli, score):
    config = {"datasets": [SERIES | {"windows": "plain", "horizons": 3}]}
    assert cli("splits", write_config(config), "--out", "out").returncode == 0
    index = json.loads(Path("out/manifest.json").read_text())
    del index["config"]["datasets"][0]["windows"]
    Path("out/manifest.json").write_text(json.dumps(index | {"splits_format_version": 1}))
    for path in Path("out/splits").glob("*.mat"):
        savemat(Path("out/predictions", path.name), {"y_pred": np.ones(len(loadmat(path)["X_test"]))})
    assert score().returncode == 0
    errors = (1 - pd.read_csv("s.csv").y.diff(3)[80:]).abs()
    assert scores().mae.mean() == pytest.approx(errors.mean())


def test_from_the_last_origin_a_method_outside_forecasts_all_horizons_at_once(cli, score):
    config = {"datasets": [SERIES | {"origins": "last", "horizons": "1-4"}], "splits": {"repeats": 1}}
    assert cli("splits", write_config(config), "--out", "out").returncode == 0
    savemat("out/predictions/s--0.mat", {"y_pred": np.zeros((1, 4))})
    assert score().returncode == 0
    y = pd.read_csv("s.csv").y
    assert scores().mae.item() == pytest.approx((y[-4:] - y[115]).abs().mean())
