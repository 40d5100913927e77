from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from elmbench.analysis.significance import (
    corrected_t_test,
    critical_difference,
    friedman,
    holm,
    log_ratios,
    ranks,
    wilcoxon,
)

LOGS = np.random.RandomState(0).normal(-0.1, 0.2, 10)


def test_without_the_correction_it_is_scipys_t_test():
    ours, theirs = corrected_t_test(LOGS, 0), stats.ttest_1samp(LOGS, 0)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval())


def test_the_correction_shrinks_t_by_the_root_of_six():
    t = stats.ttest_1samp(LOGS, 0).statistic / np.sqrt(1 + 10 * 0.5)
    assert corrected_t_test(LOGS, 0.5).p_value == pytest.approx(2 * stats.t.sf(abs(t), 9))


def test_a_worked_example():
    # Mean 0.2 and variance 0.01, so t = 0.2 / sqrt(0.01 * (1/3 + 1/2)) = 2.191 on 2 degrees of freedom.
    test = corrected_t_test(np.array([0.1, 0.2, 0.3]), 0.5)
    assert [*np.exp(test[:3]), test.p_value] == pytest.approx([1.2214, 0.8247, 1.8090, 0.1598], abs=2e-4)


@pytest.mark.parametrize(
    ("scores", "control", "p_value", "sign"),
    [
        ([1, 2], [1, 2], 1, 0),
        ([0, 0], [0, 0], 1, 0),
        ([1 + 1e-12] * 2, [1, 1], 1, 0),
        ([2, 2], [1, 1], 0, 1),
        ([0, 0], [1, 1], 0, -1),
        ([5], [1], None, 1),
    ],
)
def test_zero_errors_and_zero_variance(scores, control, p_value, sign):
    test = corrected_t_test(log_ratios(scores, control), 0.5)
    assert (test.p_value, np.sign(test.mean)) == (p_value, sign)


def test_across_data_sets():
    assert wilcoxon(LOGS) == stats.wilcoxon(LOGS).pvalue
    assert wilcoxon(np.arange(1.0, 7)) == 2 / 64
    assert wilcoxon(np.arange(1.0, 6)) is None
    assert wilcoxon(np.zeros(8)) == 1
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_friedman_and_nemenyi():
    errors = np.random.RandomState(0).uniform(1, 2, (12, 4))
    assert friedman(np.mean([ranks(row) for row in errors], axis=0), 12) == pytest.approx(
        stats.friedmanchisquare(*errors.T).pvalue
    )
    assert critical_difference(2, 16) == pytest.approx(1.96 / 4, abs=1e-3)


@pytest.mark.parametrize(("k", "q"), [(3, 2.343), (4, 2.569), (7, 2.949), (10, 3.164)])
def test_the_critical_difference_takes_the_quantile_for_all_methods(k, q):
    """The values of q are from Demšar (2006), Table 5a."""
    assert critical_difference(k, 14) == pytest.approx(q * np.sqrt(k * (k + 1) / (6 * 14)), abs=1e-3)


@pytest.mark.parametrize(("scheme", "folds", "repeats"), [("random", 1, 10), ("folds", 5, 4), ("group-folds", 5, 4)])
@pytest.mark.slow
def test_the_plain_test_cries_wolf_on_overlapping_splits(monkeypatch, scheme, folds, repeats):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    simulation = import_module("false_positives")
    rates = simulation.false_positive_rates(400, scheme, folds, repeats, 30 if "group" in scheme else 0)
    assert 0.01 < rates["corrected"] < 0.09
    assert rates["plain"] > 0.25


@pytest.mark.slow
def test_random_splits_of_ten_groups_keep_the_nominal_level(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    assert 0.025 < import_module("false_positives").false_positive_rates(600, "groups", 1, 10, 10)["corrected"] < 0.065
