"""Comparisons in which every method meets every other."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.analysis.pairing import pair_up
from elmbench.results.baselines import open_run
from elmbench.results.metrics import METRICS


@pytest.mark.parametrize(
    ("name", "metric"), [("keel-imbalanced", "gmean"), ("keel-imbalanced", "auc"), ("trop", "mse")]
)
def test_pairs_that_are_tested_at_once_get_what_each_gets_alone(name, metric):
    run = open_run(name, baseline=True)
    run = run.on_datasets(list(run.manifest.datasets)[:3])
    run = replace(run, scores=run.scores[np.random.RandomState(0).uniform(size=len(run.scores)) > 0.05])
    pairs = list(combinations(list(run.titles)[:5], 2))
    together = pair_up(run, pairs, METRICS[metric])
    alone = [pairing for pair in pairs for pairing in pair_up(run, [pair], METRICS[metric])]
    assert len(together) == 3 * len(pairs)
    assert len({pairing.n_fits for pairing in together}) > 1
    for ours, theirs in zip(together, alone, strict=True):
        assert (*ours.test, ours.of_means) == pytest.approx((*theirs.test, theirs.of_means))
        assert replace(ours, test=theirs.test, of_means=theirs.of_means) == theirs


@pytest.mark.slow
def test_a_long_comparison_is_summed_up_and_its_files_hold_the_rest(cli):
    printed = cli("compare", "baseline:keel-imbalanced", "--against", "all", "--out", "all").stdout
    assert len(printed.splitlines()) <= 100
    assert "tables/pairs.csv" in printed
    assert "Mean ranks" in printed
    assert "Test G-mean across the data sets" in printed
    assert len(list(Path("all").rglob("*.*"))) < 40
    expected = elmbench.compare("baseline:keel-imbalanced", against="all").comparisons
    pd.testing.assert_frame_equal(pd.read_csv("all/tables/pairs.csv"), expected, check_dtype=False)


def test_a_short_comparison_is_printed_whole_and_each_pair_has_its_table(cli):
    methods = "trop-elm,op-elm,elm"
    printed = cli("compare", "baseline:trop", "--against", "all", "--methods", methods, "--out", "few").stdout
    assert "and its rivals" in printed
    assert "This is a summary" not in printed
    assert len(list(Path("few/tables").glob("comparison-*.tex"))) == 3


@pytest.mark.slow
def test_a_comparison_writes_its_files_even_if_nothing_reads_what_it_prints():
    words = [sys.executable, "-m", "elmbench", "compare", "baseline:trop", "--methods", "trop-elm,elm", "--out", "out"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
    assert Path("out/tables/main.tex").stat().st_size
