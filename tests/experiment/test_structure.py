"""What the runner passes on of groups and times, and what it says of rows and categories."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import elmbench

pytestmark = pytest.mark.usefixtures("no_report")

RNG = np.random.RandomState(0)
TABLE = pd.DataFrame({"unit": RNG.permutation(120) // 2, "a": RNG.randn(120), "y": RNG.randn(120)})


class Listener(elmbench.RidgeRegressor):
    heard = []  # noqa: RUF012

    def fit(self, X, y, groups=None):
        Listener.heard.append(groups)
        return super().fit(X, y)


@pytest.mark.parametrize(
    "estimator", [Listener, make_pipeline(StandardScaler(), Listener())], ids=["alone", "pipeline"]
)
def test_a_plug_in_gets_the_groups_or_blocks_of_time(fitted, estimator):
    for settings in ({"drop": "unit"}, {"groups": "unit"}, {"time": "unit"}):
        elmbench.run({"methods": [estimator]}, data=TABLE, target="y", repeats=1, **settings)
    (nothing, groups, blocks), (_, by_groups, by_time) = (
        Listener.heard[-3:],
        [TABLE.unit[fit.trial.split.train] for fit in fitted],
    )
    assert nothing is None
    np.testing.assert_array_equal(pd.factorize(groups)[0], pd.factorize(by_groups)[0])
    np.testing.assert_array_equal(blocks, by_time // 4)


def test_a_new_category_is_predicted_as_the_commonest_and_counted(cli):
    table = TABLE.assign(site=["north", "north", "south"] * 40).drop(columns="unit")
    table[:90].to_csv("train.csv", index=False)
    pd.concat([table[90:].assign(site="north"), table[90:].assign(site="island")]).to_csv("test.csv", index=False)
    words = ["--data", "train.csv", "--test", "test.csv", "--target", "y", "--methods", "rvfl", "--repeats", "1"]
    assert (
        "50% of the test rows have a new category"
        in cli("run", "best", *words, "--save-predictions", "--out", "r").stderr
    )
    [saved] = map(pd.read_csv, Path("r/predictions").iterdir())
    np.testing.assert_allclose(*saved.prediction.to_numpy().reshape(2, -1))
    assert saved.row.tolist() == list(range(60))


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.parquet"])
def test_a_predictions_row_is_its_place_in_the_file(fitted, name):
    table = TABLE.drop(columns="unit")
    table.loc[[2, 7], "y"], table.loc[11] = np.nan, np.nan
    getattr(table, {"csv": "to_csv", "xlsx": "to_excel", "parquet": "to_parquet"}[name[2:]])(name, index=False)
    elmbench.run({"methods": ["dummy"]}, data=name, target="y", folds=2, save_predictions=True, out="run")
    saved = pd.concat(map(pd.read_csv, Path("run/predictions").iterdir()))
    assert len(saved) == 117
    np.testing.assert_allclose(table.y[saved.row], saved.target)


def test_predictions_stay_up_to_date_without_the_flag(fitted):
    for size, keep in ((3, True), (9, False)):
        config = {"datasets": ["sines"], "methods": [{"method": "elm", "params": {"n_neurons": size}}]}
        scores = elmbench.run(config, repeats=1, save_predictions=keep, out="run")
    saved = pd.read_csv("run/predictions/sines--elm--0.csv")
    assert np.mean((saved.prediction - saved.target) ** 2) == pytest.approx(scores.mse[0])
