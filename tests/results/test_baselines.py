import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import elmbench
from elmbench.config.loader import load_config
from elmbench.config.options import Options
from elmbench.data.case import Case
from elmbench.data.catalogue.entries import find_entry
from elmbench.data.digest import to_json
from elmbench.errors import InputError
from elmbench.experiment.fit import carry_out
from elmbench.experiment.plan import plan_trials
from elmbench.experiment.runner import Runner
from elmbench.files import shipped
from elmbench.methods.recipe import IMPUTER_VERSIONS
from elmbench.methods.resolve import resolve_methods
from elmbench.migrations.pickles import _BEFORE
from elmbench.results.baselines import open_run
from elmbench.results.scores import CASE
from elmbench.results.stored import read_manifest, read_run

pytestmark = pytest.mark.slow

CONFIG = {"name": "mine", "datasets": ["sines"], "splits": {"repeats": 2}, "methods": ["elm"]}
#: Rounding steers these optimisers, so another processor may end a little elsewhere.
LOOSE = {"mlp": 0.25, "svm": 0.05, "gp": 0.02, "ets": 0.05}
SLOW_SECONDS = 1.5
BEFORE_THE_ARGUMENT = {"elmbench:ELMRegressor": {"alpha": 0}}


SHIPPED = sorted(path.name for path in shipped("results", "baselines").iterdir())


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_baseline_has_the_current_version_of_each_method(name):
    stored = read_run(shipped("results", "baselines", name)).manifest.methods
    config, source = load_config(name)
    methods = resolve_methods(config.methods, config.tuning, config.tasks, source, config.imputer)
    assert [method.name for method in methods] == list(stored)
    for method in methods:
        for task, ran in stored[method.name].tasks.items():
            assert ran.version == method.method.for_task(task).version
            # A default that has changed since must be spelt out in the config.
            recipe = method.for_task(task)
            now = json.loads(to_json(recipe.resolved))
            then = _BEFORE | BEFORE_THE_ARGUMENT.get(recipe.method.estimator, {}) | ran.params
            changed = [
                key for key in now.keys() & then.keys() - recipe.preprocessing.tune.keys() if now[key] != then[key]
            ]
            assert changed == [], method.name
        assert stored[method.name].setup.get("imputer_version") == IMPUTER_VERSIONS.get(method.config.imputer)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_baseline_still_matches_the_code(mirror, name):
    """Refits each method's cheapest cell. Where that is slow, the leaderboards' cells stand for it."""
    stored = read_run(shipped("results", "baselines", name))
    assert set(stored.scores.status) == {"ok"}
    scores = stored.scores[stored.scores.repeat == 0]
    if scores.missing_rate.any():
        scores = scores[scores.missing_rate > 0]
    cheapest = scores.groupby(CASE).fit_seconds.sum().idxmin()
    runner = Runner(name, Options(datasets=[cheapest[0]], repeats=1))
    assert [entry.name for entry in runner.config.datasets] == list(stored.manifest.datasets)
    fits = [fit for fit in runner.selected if fit.trial.case == Case(*cheapest) and fit.trial.repeat == 0]
    assert [fit.recipe.name for fit in fits] == list(stored.manifest.methods)

    expected = scores.set_index([*CASE, "method"])
    on_the_leaderboard = read_manifest(shipped("results", "baselines", "leaderboard")).methods
    for fit in fits:
        assert not fit.trial.split.test_new_categories
        assert fit.trial.split.digest == stored.manifest.datasets[fit.dataset].splits[0]
        row = expected.loc[(*cheapest, fit.recipe.name)]
        if (
            row.fit_seconds > SLOW_SECONDS
            and fit.recipe.name in on_the_leaderboard
            and not name.startswith("leaderboard")
        ):
            ran = stored.manifest.methods[fit.recipe.name].tasks[fit.recipe.task]
            assert ran.params == json.loads(to_json(fit.recipe.resolved))
        elif not fit.recipe.method.unavailable():
            values = carry_out(fit)[0].values
            metric = next(name for name in ("mse", "log_loss", "accuracy") if values.get(name) is not None)
            assert values[metric] == pytest.approx(row[metric], rel=LOOSE.get(fit.recipe.name, 2e-3)), fit.recipe.name


def test_the_leaderboards_page_names_the_splits_that_predate_the_rule_for_new_categories(mirror):
    """Their stored scores took a new category for all zeros."""
    page = " ".join(shipped("docs", "results", "leaderboards.md").read_text(encoding="utf-8").split())
    for name in SHIPPED:
        config = load_config(name)[0]
        for entry in (entry for entry in config.datasets if find_entry(entry.name).table.categorical):
            trials = plan_trials(config, entry, entry.repeats or config.splits.repeats)
            if stale := {trial.repeat for trial in trials if trial.split.test_new_categories}:
                assert name.startswith("leaderboard")
                assert f"{len(stale)} of {find_entry(entry.name).title}" in page


def test_saving_never_overwrites_unasked(cli):
    elmbench.run(CONFIG)
    assert cli("baseline", "save", "mine", "v1").returncode == 0
    assert sorted(path.name for path in Path("results/baselines/v1").iterdir()) == ["manifest.json", "scores.csv"]
    elmbench.run(CONFIG, repeats=3)
    for name, message in {"v1": "--force", "trop": "--force", "../x": "letters"}.items():
        result = cli("baseline", "save", "mine", name)
        assert (result.returncode, message in result.stderr) == (2, True)
    assert len(open_run("v1").scores) == 2
    assert cli("baseline", "save", "mine", "v1", "--force").returncode == 0
    assert len(open_run("v1").scores) == 3
    assert all(name in cli("baseline", "list").stdout for name in ("v1", "trop"))


def test_a_name_that_is_both_needs_its_spelling(fitted):
    elmbench.run(CONFIG | {"name": "trop"})
    with pytest.raises(InputError, match="write baseline:trop or results/runs/trop"):
        open_run("trop")
    assert len(open_run("results/runs/trop").scores) == 2
    assert len(open_run("baseline:trop").scores) == len(open_run("trop", baseline=True).scores) == 770
    with pytest.raises(InputError, match="did you mean 'trop'"):
        open_run("torp")


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("manifest.json", lambda text: json.dumps({"format_version": 99}), "format version 99.*upgrade"),
        ("manifest.json", lambda text: text[:500], "manifest.json is damaged"),
        ("manifest.json", lambda text: "[]", "manifest.json is damaged"),
        ("manifest.json", lambda text: text.replace('"inputs"', '"n"'), "damaged: datasets.abalone.inputs"),
        ("scores.csv", lambda text: "", "scores.csv is damaged"),
        ("scores.csv", lambda text: "".join(text.splitlines(True)[:50]), "49 rows"),
        ("scores.csv", lambda text: text.replace(",ok,", ",ok,x", 1), "line 2 has 'x"),
        ("scores.csv", lambda text: text.replace(",ok,", ",ok,-", 1), "line 2 is ok but lacks"),
        ("scores.csv", lambda text: text.replace(",mse,", ",error,"), "no column 'mse'"),
        ("scores.csv", lambda text: text.replace(",elm,", ",oak,"), "does not list"),
    ],
)
def test_a_damaged_or_newer_run_gets_a_clear_message(file, damage, message):
    path = shutil.copytree(shipped("results", "baselines", "trop"), Path("copy")) / file
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        open_run("copy")


def test_reading_a_stored_run_imports_no_planner_plug_in_or_model(fitted):
    elmbench.run(CONFIG | {"methods": ["elm", "trop-elm"]})
    script = (
        "import sys; from elmbench.cli import app\n"
        "for words in ('report mine --out r', 'audit multi', 'compare trop --baseline penalties --format json'):\n"
        "    app(words.split(), standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "elmbench.report.figures.paper" in modules
    assert not {"elmbench.experiment", "elmbench.methods", "elmbench.estimators", "sklearn"} & set(modules)
