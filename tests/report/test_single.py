"""The report of one data set."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.results.stored import read_run
from elmbench.results.totals import sample_pairs

PLANT = Path(__file__).parents[2] / "examples" / "plant.csv"


def run(target, **settings):
    config = {"methods": ["dummy", "ridge"], "imputer": "mean", "infer_task": True}
    roles = {"target": target, "drop": "id", "dates": "day", "accept": "date-order"}
    return elmbench.run(config, data=PLANT, repeats=2, out="run", save_predictions=True, **roles, **settings)


def predictions():
    return pd.concat(pd.read_csv(path) for path in sorted(Path("run/predictions").glob("*ridge*")))


@pytest.mark.figures
@pytest.mark.slow
def test_numbers_get_one_sorted_table_the_columns_and_one_figure(fitted):
    means = run("output", metric="r2").groupby("method").mean(numeric_only=True)
    table = pd.read_csv("run/tables/ranking.csv")[:2]
    assert list(table) == ["Method", "R²", "R² sd", "MSE", "RMSE", "MAE", "Fit seconds"]
    assert table.MAE.astype(float).tolist() == pytest.approx(means.mae[["ridge", "dummy"]].tolist())
    columns = pd.read_csv("run/tables/columns.csv").set_index("Column")
    assert (columns.Encoding["supplier"], columns["Missing values"]["temperature"]) == ("target-encoded", 30)
    assert pd.read_csv("run/tables/target.csv").Median[0] == pd.read_csv(PLANT).output.median()
    html = Path("run/report.html").read_text(encoding="utf-8")
    assert (html.count("<img"), html.count("<table"), "predicted against true" in html) == (1, 4, True)
    pairs = sample_pairs(read_run(Path("run")).manifest.profile.samples["ridge"])
    np.testing.assert_allclose(pairs, predictions()[["target", "prediction"]], rtol=1e-6)
    assert Path("run/tables/mse.tex").exists()


def test_classes_get_the_leaders_confusion_matrix(fitted):
    run("grade")
    expected = pd.crosstab(*(predictions()[column].to_numpy() for column in ("target", "prediction")))
    np.testing.assert_array_equal(pd.read_csv("run/tables/confusion.csv", index_col=0), expected)
