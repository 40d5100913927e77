import getpass
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock

import elmbench
from elmbench.config.options import Options
from elmbench.errors import InputError
from elmbench.experiment.runner import Runner
from elmbench.results.stored import read_run

pytestmark = pytest.mark.usefixtures("no_report")

CONFIG = {"name": "t", "datasets": ["sines", "diabetes"], "splits": {"repeats": 2}, "methods": ["elm", "trop-elm"]}
FOLDER = Path("results/runs/t")
SCORES = ["dataset", "method", "repeat", "mse", "n_neurons"]


def test_a_score_is_the_test_error_in_the_targets_units(fitted):
    scores = elmbench.run(CONFIG, datasets="diabetes", methods="trop-elm", repeats=1)
    split, seed = fitted[0].trial.split, fitted[0].trial.seed
    X, y = split.dataset.X, split.dataset.y
    model = elmbench.TROPELMRegressor(random_state=seed).fit(X[split.train], y[split.train])
    errors = model.predict(X[split.test]) - y[split.test]
    expected = [np.mean(errors**2), np.mean(errors**2) / y[split.train].var(), np.abs(errors).mean(), model.n_neurons_]
    np.testing.assert_allclose(scores.loc[0, ["mse", "mse_standardized", "mae", "n_neurons"]].tolist(), expected)
    assert scores.r2[0] == pytest.approx(model.score(X[split.test], y[split.test]))
    pd.testing.assert_frame_equal(read_run(FOLDER).scores, scores)


@pytest.mark.slow
def test_workers_order_and_subsets_change_no_score(request):
    whole = elmbench.run(CONFIG, jobs=1)
    turned = elmbench.run(CONFIG | {"datasets": ["diabetes", "sines"], "methods": ["trop-elm", "elm"]}, jobs=2, out="b")
    pd.testing.assert_frame_equal(whole[SCORES], turned[SCORES], check_exact=True)
    request.getfixturevalue("fitted")
    alone = elmbench.run(CONFIG, datasets=["sines"], methods=["trop-elm"], out="c")
    assert alone.mse.tolist() == whole.query("dataset == 'sines' and method == 'trop-elm'").mse.tolist()
    assert [machine["threads"] for machine in read_run(FOLDER).manifest.machines.values()] == [1]


def test_only_what_is_missing_is_fitted(fitted):
    elmbench.run(CONFIG, methods="elm")
    elmbench.run(CONFIG)
    assert len(fitted) == len({fit.key for fit in fitted}) == 8
    elmbench.run(CONFIG | {"methods": [{"name": "renamed", "method": "trop-elm", "params": {"n_neurons": 100}}, "elm"]})
    assert len(fitted) == 8
    elmbench.run(CONFIG, force=True, repeats=1)
    elmbench.run(CONFIG, seed=1, repeats=1)
    assert len(fitted) == 16


def test_a_subset_keeps_earlier_scores_and_a_change_drops_only_stale_ones(fitted):
    whole = elmbench.run(CONFIG)
    assert len(elmbench.run(CONFIG, datasets="sines", methods="elm", repeats=1)) == 1
    pd.testing.assert_frame_equal(read_run(FOLDER).scores, whole)

    changed = CONFIG | {"methods": [{"method": "elm", "params": {"n_neurons": 7}}, "trop-elm"]}
    elmbench.run(changed, datasets="sines")
    assert read_run(FOLDER).scores.query("method == 'elm'").n_neurons.tolist() == [7, 7]
    fitted.clear()
    pd.testing.assert_frame_equal(elmbench.run(CONFIG), whole)
    assert not fitted


def test_overrides_apply_to_their_data_set(fitted):
    method = {
        "method": "elm",
        "params": {"n_neurons": 9},
        "overrides": [{"dataset": "sines", "params": {"n_neurons": 4}}],
    }
    assert elmbench.run(CONFIG | {"methods": [method]}, repeats=1).n_neurons.tolist() == [9, 4]


def test_a_failure_is_a_row_and_only_it_is_tried_again(fitted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(elmbench.ELMRegressor, "fit", lambda *_: 1 / 0)
        scores = elmbench.run(CONFIG)
    assert set(zip(scores.method, scores.status, scores.message, strict=True)) == {
        ("elm", "failed", "ZeroDivisionError: division by zero"),
        ("trop-elm", "ok", ""),
    }
    fitted.clear()
    assert set(elmbench.run(CONFIG).status) == {"ok"}
    assert [fit.recipe.name for fit in fitted] == ["elm"] * 4


def test_without_the_extra_the_gp_is_skipped(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpytorch", None)
    result = cli("run", write("t.yaml", "datasets: [sines]\nmethods: [gp, elm]"), "--repeats", "1")
    assert result.returncode == 0
    [line] = [line for line in (result.stdout + result.stderr).splitlines() if "GP" in line or "skipped" in line]
    assert 'pip install ".[gp]"' in line
    assert read_run(FOLDER).scores.status.tolist() == ["ok", "skipped"]


def test_a_corrupt_record_is_reported_and_fitted_again(fitted, caplog):
    before = elmbench.run(CONFIG)
    first, second = sorted(FOLDER.glob("fits/*.json"))[:2]
    first.write_text(first.read_text()[:20])
    second.write_text(second.read_text().replace('"mse": ', '"mse": 1'))
    pd.testing.assert_frame_equal(elmbench.run(CONFIG)[SCORES], before[SCORES])
    assert (len(fitted), caplog.text.count("corrupt")) == (10, 2)


def test_the_manifest_names_no_place_or_person(fitted, tmp_path):
    elmbench.run(CONFIG, out=tmp_path / "x")
    text = (tmp_path / "x/manifest.json").read_text()
    assert str(tmp_path) not in text
    assert f'"{getpass.getuser()}"' not in text
    assert list(json.loads(text)["datasets"]["sines"]["splits"]) == ["0", "1"]


def test_folders_that_a_run_must_not_touch(fitted, write):
    write("baseline/scores.csv", "precious")
    with pytest.raises(InputError, match=r"scores\.csv is left as it is"):
        elmbench.run(CONFIG, out="baseline")
    with FileLock("busy/.lock"), pytest.raises(InputError, match="another run"):
        elmbench.run(CONFIG, out="busy")
    write("newer/manifest.json", '{"format_version": 99}')
    with pytest.raises(InputError, match="format version 99"):
        elmbench.run(CONFIG, out="newer")
    assert Path("baseline/scores.csv").read_text() == "precious"
    assert not fitted


def test_extra_repeats_and_successes_outlast_later_runs(fitted, monkeypatch):
    elmbench.run(CONFIG, datasets="sines", repeats=4)
    elmbench.run(CONFIG, datasets="diabetes")
    assert len(read_run(FOLDER).scores) == 12
    monkeypatch.setattr(elmbench.ELMRegressor, "fit", lambda *_: 1 / 0)
    assert "failed" in set(elmbench.run(CONFIG, save_predictions=True).status)
    assert set(elmbench.run(CONFIG).status) == {"ok"}


@pytest.mark.parametrize("ending", [KeyboardInterrupt, BrokenPipeError, SystemExit])
def test_a_forced_run_that_ends_early_shows_none_of_the_old_scores(fitted, ending):
    elmbench.run(CONFIG)

    def progress(done, total):
        if done == 3:
            raise ending

    with pytest.raises(ending):
        Runner(CONFIG, Options(force=True, methods="elm")).run(progress)
    stored = read_run(FOLDER)
    assert stored.unfinished == (4 if ending is SystemExit else 1)
    assert (stored.scores.method == "trop-elm").sum() == 4


def test_the_elm_without_an_intercept_meets_the_uncentred_target(problem, fitted):
    X, y = problem(300)
    scores = [
        elmbench.run(
            {"datasets": ["sines"], "methods": ["elm", "elm-no-intercept"]},
            data=pd.DataFrame(X).add_prefix("x").assign(y=y + shift),
            target="y",
            repeats=1,
            out=f"run{shift}",
        )
        .set_index("method")
        .mse
        for shift in (0, 100)
    ]
    assert scores[1]["elm"] == pytest.approx(scores[0]["elm"])
    assert scores[1]["elm-no-intercept"] > 50 * scores[0]["elm-no-intercept"]


def test_threads_are_no_part_of_a_fits_key():
    def key(**params):
        config = {"datasets": ["sines"], "methods": [{"method": "trop-elm", "params": params}]}
        return Runner(config, Options(repeats=1)).selected[0].key

    assert key() == key(n_jobs=2) != key(clip=True)
