"""The Diebold–Mariano test."""

import numpy as np
import pytest
from scipy import stats
from scipy.linalg import toeplitz
from scipy.signal import lfilter

from elmbench.analysis.over_time import joined
from elmbench.analysis.significance import diebold_mariano
from elmbench.results.metrics import Predicted
from elmbench.results.trace import Trace


@pytest.mark.parametrize(("n", "overlap", "reach"), [(49, 1, 7), (100, 6, 12)])
def test_it_equals_the_formula_in_matrices(n, overlap, reach):
    differences = np.random.RandomState(0).normal(0.3, 1, n)
    centred = differences - differences.mean()
    variance = centred @ toeplitz(np.maximum(1 - np.arange(n) / reach, 0)) @ centred / n**2
    statistic = differences.mean() / np.sqrt(variance) * np.sqrt((n + 1 - 2 * reach + reach * (reach - 1) / n) / n)
    assert diebold_mariano(differences, overlap).p_value == pytest.approx(2 * stats.t.sf(statistic, 1.5 * n / reach))


def test_dependent_errors_do_not_raise_its_false_positives():
    noise = np.random.RandomState(0).standard_normal((400, 600))
    stretches = lfilter([1], [1, -0.9], noise).reshape(400, 50, -1).mean(axis=2)
    assert np.mean([diebold_mariano(study).p_value < 0.05 for study in stretches]) < 0.09
    assert np.mean([diebold_mariano(study + 2).p_value < 0.05 for study in stretches]) > 0.9


def test_a_test_period_of_few_horizons_gives_no_test():
    assert diebold_mariano(np.arange(40.0), overlap=12).p_value is None


def test_seeds_are_averaged_and_windows_follow_each_other():
    def trace(*errors):
        predicted = Predicted(np.zeros((len(errors), 1)), np.array(errors, dtype=float)[:, None], np.ones(1))
        return str(Trace.of(predicted, "regression", np.arange(len(errors))))

    found = joined([trace(1, -2), trace(3, 4), trace(5)], ["first", "first", "second"])
    assert (found.n_times, found.losses.tolist()) == (3, [[5, 2], [10, 3], [25, 5]])


def test_windows_join_into_the_trace_of_their_whole_period():
    def trace(errors):
        return Trace.of(Predicted(0 * errors, errors, np.ones(1)), "regression", np.arange(len(errors)))

    errors = np.random.RandomState(0).standard_normal((1000, 1))
    found = joined([str(trace(window)) for window in np.split(errors, [100, 300, 500])], "abcd")
    assert found.n_times == 1000
    np.testing.assert_allclose(found.losses, trace(errors).losses, rtol=1e-4)
