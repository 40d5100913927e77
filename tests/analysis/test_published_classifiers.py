"""Places among the 179 published classifiers."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import elmbench
from elmbench.analysis.papers.classifiers import comparable_accuracies, placings, published_accuracies
from elmbench.data.catalogue.entries import catalogue
from elmbench.files import shipped
from elmbench.results.baselines import open_run

PUBLISHED = published_accuracies()


def test_every_set_of_the_suite_has_179_accuracies_and_a_failed_run_is_average():
    assert set(PUBLISHED.index) == {name for name in catalogue() if name.startswith("uci_")}
    assert PUBLISHED.shape == (99, 179)
    raw = pd.read_csv(shipped("results", "published", "fernandez-delgado-2014.csv"), index_col=0).to_numpy()
    assert np.isnan(raw).any()
    np.testing.assert_allclose(PUBLISHED, np.where(np.isnan(raw), np.nanmean(raw, axis=1, keepdims=True), raw))


def test_each_method_is_ranked_alone_and_ties_with_an_equal_published_one():
    forest = PUBLISHED.rforest_R[:20]
    found = placings(pd.DataFrame({"twin": forest + 0.02, "perfect": 100.0, "useless": 0.0}))
    by_name = {placing.method: placing for placing in found}
    assert [placing.published for placing in found] == [False] * 3 + [True] * 179
    ranks = rankdata(-np.column_stack([forest, PUBLISHED[:20]]), axis=1).mean(axis=0)
    assert by_name["twin"].mean_rank == by_name["rforest_R"].mean_rank == pytest.approx(ranks[0])
    assert by_name["twin"].place == 1 + np.sum(ranks < ranks[0])
    assert by_name["twin"].accuracy == pytest.approx(forest.mean() / 100)
    assert (by_name["perfect"].place, by_name["useless"].place) == (1, 180)


def test_only_sets_with_all_four_clean_splits_count():
    run = open_run("uci121", baseline=True)
    scores = run.scores.copy()
    scores.loc[scores.dataset == "uci_iris", ["missing_mechanism", "missing_rate"]] = "mcar", 0.1
    scores.loc[(scores.dataset == "uci_wine") & (scores.method == "svm") & (scores.repeat == 3), "status"] = "failed"
    datasets = run.manifest.datasets
    datasets = datasets | {
        "uci_zoo": datasets["uci_zoo"].model_copy(update={"own": True}),
        "uci_car": datasets["uci_car"].model_copy(update={"scheme": "random"}),
    }
    changed = replace(run, scores=scores, manifest=run.manifest.model_copy(update={"datasets": datasets}))
    left_out = set(PUBLISHED.index) - set(comparable_accuracies(changed).index)
    assert left_out == {"uci_iris", "uci_wine", "uci_zoo", "uci_car"}


@pytest.mark.slow
def test_a_comparison_marks_the_published_figures(mirror, cli):
    config = {"name": "mine", "datasets": ["uci_iris", "uci_wine"], "methods": [{"name": "mine", "method": "elm"}]}
    elmbench.run(config)
    shown = " ".join(cli("compare", "mine", "--baseline", "uci121").stdout.split())
    assert "of 180 on 2 data sets" in shown
    assert "elm_kernel_matlab (published)" in shown
    records = json.loads(cli("compare", "mine", "--baseline", "uci121", "--format", "json").stdout)["published"]
    assert (records[0]["method"], sum(record["published"] for record in records)) == ("mine", 179)
    assert elmbench.compare("mine", "uci121", metric="kappa").published.empty


def test_other_data_sets_get_no_place():
    assert elmbench.compare("baseline:leaderboard-classification", methods="svm,ridge").published.empty
