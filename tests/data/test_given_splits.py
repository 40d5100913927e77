"""Splits that come with the data: a suite's, a column of folds, or pairs of files."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.data.catalogue.entries import find_entry, groups, load_dataset
from elmbench.errors import InputError


@pytest.mark.parametrize(("suite", "n_sets", "n_splits"), [("uci121", 99, 4), ("keel-imbalanced", 65, 5)])
def test_each_member_of_a_suite_has_its_size_and_sound_splits(mirror, suite, n_sets, n_splits):
    assert len(groups()[suite]) == n_sets
    for entry in map(find_entry, groups()[suite]):
        if entry.rows * entry.inputs < 30_000:  # the others take too long to parse
            dataset = load_dataset(entry.name)
            assert (dataset.X.shape, len(dataset.splits)) == ((entry.rows, entry.inputs), n_splits)
            for train, test in dataset.splits:
                assert not set(train) & set(test)
                assert {*train, *test} <= set(range(entry.rows))
            assert suite == "uci121" or dataset.classes == ("negative", "positive")


@pytest.mark.slow
def test_suites_run_on_their_own_splits(mirror, fitted, cli):
    config = {"name": "s", "datasets": ["uci_iris", "keel_glass2", "keel_glass4"], "methods": ["ridge", "dummy"]}
    scores = elmbench.run(config).query("method == 'ridge'").groupby("dataset")
    assert scores.size().to_dict() == {"keel_glass2": 5, "keel_glass4": 5, "uci_iris": 4}
    assert scores["round"].count().to_dict() == {"keel_glass2": 5, "keel_glass4": 5, "uci_iris": 0}
    assert any(fit.trial.split.test[:3].tolist() == [17, 38, 15] for fit in fitted)
    assert "not independent" in " ".join(cli("compare", "s", "--metric", "gmean").stdout.split())

    like = elmbench.run({"name": "mine", "methods": ["dummy"]}, like="s", repeats=1).groupby("dataset")
    assert like.size().to_dict() == {"keel_glass2": 5, "keel_glass4": 5, "uci_iris": 1}
    assert len(elmbench.run(config, datasets="uci_iris", methods="dummy", folds=3, out="dealt")) == 3


@pytest.fixture
def table():
    rng = np.random.RandomState(0)
    return pd.DataFrame(
        {"x": rng.randint(9, size=36), "kind": rng.choice(["a", "b"], 36), "y": rng.randint(3, size=36)}
    )


def run(**dataset):
    return elmbench.run({"name": "c", "datasets": [{"target": "y"} | dataset], "methods": ["ridge", "dummy"]})


def test_a_column_of_folds(table, fitted):
    table.assign(part=["10", "2", "2.0", "-1"] * 9).to_csv("t.csv", index=False)
    assert len(run(path="t.csv", fold_column="part")) == 4
    splits = {fit.trial.repeat: fit.trial.split for fit in fitted}
    assert [set(splits[fold].test % 4) for fold in (0, 1)] == [{1, 2}, {0}]
    assert [set(splits[fold].train % 4) for fold in (0, 1)] == [{0, 3}, {1, 2, 3}]
    assert splits[0].dataset.X.shape[1] == 2
    assert elmbench.compare("c").overall.n_datasets.tolist() == [1]
    assert len(elmbench.fit(from_run="c").schema.inputs) == 2


@pytest.mark.parametrize(
    ("values", "message"),
    [(["Train", "Test"], "one fixed split"), ([0, -1], "two or more"), ([1, None], "line 3")],
)
def test_a_column_that_holds_no_folds(table, values, message):
    table.assign(part=values * 18).to_csv("t.csv", index=False)
    with pytest.raises(InputError, match=message):
        run(path="t.csv", fold_column="part")


def write_pairs(table, tested):
    for fold, rows in enumerate(tested, 1):
        table[~rows].sample(frac=1, random_state=fold).to_csv(f"t-{fold}tra.csv", index=False)
        table[rows].to_csv(f"t-{fold}tst.csv", index=False)


def test_pairs_of_files_score_as_a_column_of_folds_does(table, fitted):
    part = np.arange(36) // 12
    table.loc[0, "kind"] = "only here"
    write_pairs(table, [part == fold for fold in range(3)])
    table.assign(part=part).to_csv("t.csv", index=False)
    expected = run(path="t.csv", fold_column="part").mse
    found = run(path="t-*tra.csv", test_path="t-*tst.csv")
    assert (found.dataset[0], found.mse.tolist()) == ("t", expected.tolist())
    assert len(elmbench.run({"name": "mine", "methods": ["dummy"]}, like="c")) == 3


def test_pairs_that_are_no_cross_validation(table):
    def refused(message):
        with pytest.raises(InputError, match=message):
            run(path="t-*tra.csv", test_path="t-*tst.csv")

    refused("matches 0 file")
    write_pairs(table, [np.arange(36) < 12, np.arange(36) > 6])
    refused("do not test each row once")
    (table * [2, 1, 1]).to_csv("t-2tra.csv", index=False)
    refused("do not hold the same rows")
    Path("t-2tst.csv").unlink()
    refused("no file t-2tst.csv")


def test_a_user_s_keel_files_are_the_suite_s(mirror, fitted):
    folder = Path(os.environ["ELMBENCH_MIRROR"], "keel", "glass2")
    if not (folder / "glass2-5-1tra.dat").exists():
        pytest.skip("needs KEEL's training files")
    own = {
        "path": str(folder / "glass2-5-*tra.dat"),
        "test_path": str(folder / "glass2-5-*tst.dat"),
        "task": "classification",
    }
    scores = elmbench.run({"datasets": [own, "keel_glass2"], "methods": ["ridge"]}).set_index("dataset").log_loss
    assert scores["glass2-5"].tolist() == pytest.approx(scores["keel_glass2"].tolist())
