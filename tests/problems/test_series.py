"""Reading a series, and turning it into a table of lags."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.config.options import Options
from elmbench.data.formats.settings import Reading
from elmbench.data.splits.dealing import time_blocks
from elmbench.data.splits.validation import inner_folds
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError
from elmbench.experiment.runner import Runner
from elmbench.problems.series.scaling import Scaling
from elmbench.problems.series.windows import Windows


def read(table, **settings):
    pd.DataFrame(table).to_csv("s.csv", index=False)
    return load_file("s", Path("s.csv"), Reading(**{"time": "t", "target": "y", "lags": 3} | settings))


def with_lags(series, *horizons):
    """The rows with all their lags and targets."""
    windows = Windows(series, Scaling.fit(series, np.ones(len(series.y), dtype=bool)))
    origins = windows.origins[windows.ages[windows.origins] + 1 >= series.settings.lags]
    return windows.table(horizons, origins[~np.isnan(windows.values[origins + max(horizons)])])


def splits_of(table, repeats=3, **settings):
    pd.DataFrame(table).to_csv("s.csv", index=False)
    entry = {"path": "s.csv", "time": "t", "target": "y", "lags": 3} | settings
    return [
        fit.trial
        for fit in Runner({"datasets": [entry], "methods": ["persistence"]}, Options(repeats=repeats)).selected
    ]


def test_a_row_holds_what_was_known_at_its_origin():
    steps = np.arange(20)
    table = {"t": steps, "past": 100 + steps, "plan": 200 + steps, "y": steps**2}
    series, _ = read(table, horizons=2, known_ahead=["plan"], differences=False, windows="plain")
    lagged = with_lags(series, 2)
    assert lagged.X[0].tolist() == [0, 1, 4, 100, 101, 102, 202, 204]
    assert lagged.y.tolist() == (steps[4:] ** 2).tolist()

    changes = with_lags(read(table, horizons=2, drop=["past", "plan"], windows="plain")[0], 2)
    assert (changes.X[0].tolist(), changes.y[0]) == ([1, 3], 16 - 4)

    scaled = with_lags(read(table, horizons=2, drop=["past", "plan"])[0], 1, 2)
    np.testing.assert_allclose(19 * np.append(scaled.X[0], scaled.y[0]), [0 - 4, 1 - 4, 9 - 4, 16 - 4])


def test_a_time_and_a_value_are_enough_in_any_order():
    table = pd.DataFrame({"t": pd.date_range("2024-01-01", periods=30), "y": np.arange(30.0) ** 2})
    ordered = with_lags(read(table, target=[])[0], 1)
    shuffled = with_lags(read(table.sample(frac=1, random_state=0))[0], 1)
    np.testing.assert_array_equal(shuffled.X, ordered.X)
    np.testing.assert_array_equal(shuffled.y, ordered.y)


def test_lags_never_cross_from_one_series_to_another():
    table = {"shop": ["a", "b"] * 15, "t": np.repeat(np.arange(15), 2), "y": [1.0, 1000.0] * 15}
    lagged = with_lags(read(table, groups="shop", differences=False, windows="plain")[0], 1)
    assert len(lagged.y) == 2 * 12
    np.testing.assert_array_equal(lagged.X, np.tile(lagged.y[:, None], 3))


@pytest.mark.parametrize(
    ("frequency", "step", "season"),
    [
        ("30min", "30 minutes", 48),
        ("h", "1 hour", 24),
        ("D", "1 day", 7),
        ("B", "1 weekday", 5),
        ("W", "7 days", 52),
        ("MS", "1 month", 12),
        ("ME", "1 month", 12),
        ("QS", "3 months", 4),
        ("YS", "12 months", 1),
    ],
)
def test_the_step_is_found_and_continued(frequency, step, season):
    times = pd.date_range("2001-01-01", periods=43, freq=frequency)
    dataset, _ = read({"t": times[:40], "y": np.arange(40.0) ** 2})
    clock = dataset.settings.clock
    assert (str(clock), dataset.settings.season, dataset.times.tolist()) == (step, season, list(range(40)))
    assert clock.shown(clock.after(dataset.moments, 0, None, np.array([3]))[0])[0] == times[-1]


@pytest.mark.parametrize("how", ["no row", "no value"])
def test_a_gap_is_named_and_stays_a_gap(how, caplog):
    table = pd.DataFrame({"t": np.arange(12), "y": np.arange(12.0) + 0.5})
    table = table.drop(index=5) if how == "no row" else table.assign(y=table.y.mask(table.t == 5))
    dataset, _ = read(table, differences=False)
    assert "in 1 gap(s), the first after '4'" in caplog.text
    lagged = with_lags(dataset, 1)
    assert lagged.times.tolist() == [3, 4, 7, 8, 9, 10, 11]
    np.testing.assert_allclose(lagged.X[2] * lagged.way.scale[2], [4.5, 4.5, 6.5])


@pytest.mark.parametrize("start", ["2024-03-30", "2024-10-26"])
def test_a_change_of_the_clock_is_named(start, caplog):
    times = pd.date_range(start, periods=60, freq="h", tz="Europe/Berlin")
    dataset, account = read({"t": times, "y": np.arange(60.0) ** 2})
    assert dataset.times.tolist() == list(range(60))
    assert "the clock changes" in str(account)

    local = {"t": times.tz_localize(None), "y": np.arange(60.0) ** 2}
    if start.startswith("2024-03"):
        read(local)
        assert "If the clocks went forward" in caplog.text
    else:
        with pytest.raises(InputError, match="is repeated; if the clocks went back"):
            read(local)


@pytest.mark.parametrize(
    ("times", "settings", "message"),
    [
        ([*range(20), *range(20)], {}, "is repeated.*`groups`"),
        ([*range(39), 39.5], {}, "'39.5' follows '38.0', but the series has steps of 1"),
        ([7] * 40, {}, "the same time"),
        (range(40), {"lags": 35}, "too short for 35 lags"),
        (range(40), {"horizons": [1, 12]}, "too short for 3 lags and the horizon 12"),
        (range(300), {"lags": 3, "horizons": 80}, "the horizon 80: .* 40 are needed"),
        (range(40), {"lags": 0}, "or auto"),
        (range(40), {"horizons": 0}, "give steps from 1"),
        (range(40), {"time": None}, "needs a `time`"),
        (range(40), {"lags": None, "season": 2}, "needs `horizons`"),
        (range(40), {"lags": None}, "is not forecasting"),
        (range(40), {"known_ahead": "y"}, "is no input"),
        (range(40), {"stream": True}, "not both"),
    ],
)
def test_what_is_no_series_gets_a_message(times, settings, message):
    with pytest.raises(InputError, match=message):
        splits_of({"t": times, "y": np.sin(np.arange(len(times)))}, **settings)


def test_no_training_target_lies_after_the_first_origin_that_is_tested():
    trials = splits_of({"t": range(200), "y": np.sin(np.arange(200))}, horizons="1,7")
    assert [(trial.case.horizon, trial.repeat) for trial in trials if trial.repeat == 0] == [(1, 0), (7, 0)]
    tested = {1: [], 7: []}
    for trial in trials:
        table, horizon = trial.split.dataset, trial.case.horizon
        times, train = table.times, trial.split.train
        assert times[train].max() == times[trial.split.test].min() - horizon
        tested[horizon] += times[trial.split.test].tolist()
        for inner, held in inner_folds(table, train, seed=0, gap=horizon - 1):
            assert times[train[inner]].max() == times[train[held]].min() - horizon
    assert sorted(tested[1]) == sorted(tested[7]) == list(range(133, 200))


@pytest.mark.parametrize("gap", [0, 1, 11])
def test_blocks_for_validation_are_a_gap_apart(gap):
    times = np.repeat(np.arange(300), 2)
    blocks, kept = time_blocks(times, gap)
    jumps = np.diff(times[kept])[np.diff(blocks[kept]) > 0]
    assert len(jumps) >= 2
    assert set(jumps) == {gap + 1}
