"""Which methods and data sets a comparison counts, and what it says when there are none."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

import elmbench
from elmbench.analysis.measure import choose_measures
from elmbench.errors import InputError
from elmbench.report.notes.findings import run_findings
from elmbench.results.baselines import open_run

SINES = {"datasets": ["sines"], "splits": {"repeats": 3}}

pytestmark = pytest.mark.usefixtures("fitted")


@pytest.fixture
def table():
    rng = np.random.RandomState(0)
    frame = pd.DataFrame({"g": np.arange(60) % 12, "a": rng.rand(60), "y": rng.rand(60)})
    frame.to_csv("a.csv", index=False)
    return frame


def test_one_table_under_two_schemes_gives_one_result_in_either_order(table):
    entries = [{"name": "plain", "drop": "g"}, {"name": "grouped", "groups": "g"}]
    entries = [{"path": "a.csv", "target": "y", **entry} for entry in entries]
    ratios = []
    for out, datasets in {"first": entries, "second": entries[::-1]}.items():
        elmbench.run({"datasets": datasets, "methods": ["elm", "ridge"], "splits": {"repeats": 3}}, out=out)
        ratios.append(elmbench.compare(out).overall.select_dtypes("number").drop(columns="time_ratio"))
    pd.testing.assert_frame_equal(*ratios)
    run = open_run("first")
    assert "plain, grouped hold the same table" in str(run_findings(run, choose_measures(run)[0]))


def test_a_sweep_is_chosen_by_its_name_and_a_lone_first_method_meets_the_rest():
    swept = {"name": "sized", "method": "elm", "sweep": {"n_neurons": [5, 10]}}
    elmbench.run(SINES | {"methods": ["ridge", swept]}, out="a")
    assert set(elmbench.compare("a", methods="sized").means.method) == set(open_run("a").titles) - {"ridge"}
    assert elmbench.compare("a", methods="ridge").means.method.nunique() == 3
    with pytest.raises(InputError, match="out must be a folder"):
        elmbench.compare("a", out=3)


def test_a_variant_whose_fits_all_failed_is_named_with_its_fault():
    methods = {"broken": DummyRegressor(strategy="constant"), "linear": "ridge"}
    elmbench.run(SINES, methods=methods, out="a")
    with pytest.raises(InputError, match=r"no fit of broken succeeded .*[Cc]onstant"):
        elmbench.compare("a")


def test_windows_in_time_that_differ_in_number_say_so(table):
    for repeats in (2, 3):
        elmbench.run({"methods": ["ridge"]}, data=table, target="y", time="g", repeats=repeats, out=f"r{repeats}")
    with pytest.raises(InputError, match="the number of splits is 2 in the run and 3"):
        elmbench.compare("r2", "r3")
