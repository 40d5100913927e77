import json
from pathlib import Path

import numpy as np
import pytest

import elmbench
from elmbench.config.options import Options
from elmbench.experiment.runner import Runner
from elmbench.files import shipped
from elmbench.results.baselines import open_run

VARIANT = {"methods": [{"name": "mine", "method": "ridge", "imputer": "mean"}]}
SHIPPED = sorted(path.name for path in shipped("results", "baselines").iterdir())


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.slow
def test_a_shipped_baseline_gives_its_own_splits_masks_and_noise(mirror, name):
    baseline = open_run(name, baseline=True)
    smallest = min(baseline.manifest.datasets, key=lambda dataset: baseline.manifest.datasets[dataset].rows)
    runner, stored = Runner(VARIANT, Options(like=name, datasets=smallest)), baseline.manifest.datasets[smallest]
    assert [entry.name for entry in runner.config.datasets] == list(baseline.manifest.datasets)
    trials = [fit.trial for fit in runner.selected]
    assert {trial.case for trial in trials} == {case for case in baseline.cases if case.dataset == smallest}
    assert {trial.repeat: trial.split.digest for trial in trials} == stored.splits
    assert trials[0].split.dataset.digest == stored.digest
    for trial in trials:
        assert all(
            it.digest == stored.corruptions[level.name][trial.repeat].digest for level, it in trial.corruptions.items()
        )


@pytest.mark.slow
def test_a_run_on_a_file_with_flags_is_met_again(cli, write):
    table = np.column_stack([np.arange(60) % 12, np.random.RandomState(0).rand(60, 3)])
    np.savetxt("a.csv", table, delimiter=",", header="g,a,b,y", comments="")
    config = {"methods": ["multi-elm"], "missing": {"rates": 0.1}, "noise": {"kind": "outliers", "levels": [0, 0.1]}}
    elmbench.run(config, data="a.csv", target="y", groups="g", folds=3, repeats=2, seed=7, out="theirs")
    assert cli("baseline", "save", "theirs", "kept").returncode == 0
    listed = " ".join(cli("baseline", "list").stdout.split())
    assert all(word in listed for word in ("seed 7", "3-fold", "groups (6)", "MCAR", "outliers"))

    write("mine.yaml", json.dumps(VARIANT))
    assert cli("run", "mine.yaml", "--like", "kept").returncode == 0
    found = json.loads(cli("compare", "mine", "--baseline", "kept", "--against", "all", "--format", "json").stdout)
    assert [row["n_pairs"] for row in found["comparisons"]] == [6, 6]

    Path("a.csv").rename("moved.csv")
    assert cli("run", "mine.yaml", "--like", "kept", "--data", "moved.csv", "--out", "again").returncode == 0
    assert open_run("again").manifest.datasets["a"].splits == open_run("theirs").manifest.datasets["a"].splits
    assert "a.csv, which is neither beside the config nor here" in cli("run", "mine.yaml", "--like", "kept").stderr


def test_a_config_without_data_sets_is_pointed_to_it(cli, write):
    assert "--like" in cli("run", write("mine.yaml", "methods: [elm]")).stderr
    assert "trop" in cli("run", "mine.yaml", "--like", "torp").stderr
