from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import elmbench
from elmbench.results.metrics import Predicted, score


@pytest.mark.parametrize("outputs", [1, 3])
def test_regression_metrics_are_scikit_learns(outputs):
    rng = np.random.RandomState(0)
    truth, predictions = rng.standard_normal((2, 40, outputs)) * [1, 10, 100][:outputs]
    sd = rng.uniform(1, 2, outputs)
    found = score(Predicted(truth, predictions, sd), "regression")
    assert {name: found[name] for name in found.keys() - {"nrmse", "nse", "kge", "bias"}} == pytest.approx(
        {
            "mse": metrics.mean_squared_error(truth, predictions),
            "rmse": metrics.root_mean_squared_error(truth, predictions),
            "mae": metrics.mean_absolute_error(truth, predictions),
            "r2": metrics.r2_score(truth, predictions),
            "mse_standardized": metrics.mean_squared_error(truth / sd, predictions / sd),
            "mape": metrics.mean_absolute_percentage_error(truth, predictions),
            "smape": np.mean(2 * np.abs(truth - predictions) / (np.abs(truth) + np.abs(predictions))),
        }
    )


@pytest.mark.parametrize("name", ["wdbc", "iris"])
def test_saved_probabilities_give_scikit_learns_metrics(fitted, name):
    config = {"datasets": [name], "methods": [{"method": "elm", "params": {"n_neurons": 2}}]}
    [row] = elmbench.run(config, repeats=1, out="a", save_predictions=True).to_dict("records")
    saved = pd.read_csv(f"a/predictions/{name}--elm--0.csv")
    probabilities = saved.filter(like="p_")
    assert list(probabilities) == [f"p_{label}" for label in sorted(set(saved.target))]
    for_auc = probabilities.p_1 if name == "wdbc" else probabilities
    expected = {
        "accuracy": metrics.accuracy_score(saved.target, saved.prediction),
        "balanced_accuracy": metrics.balanced_accuracy_score(saved.target, saved.prediction),
        "f1_macro": metrics.f1_score(saved.target, saved.prediction, average="macro"),
        "auc": metrics.roc_auc_score(saved.target, for_auc, multi_class="ovr"),
        "log_loss": metrics.log_loss(saved.target, probabilities),
        "kappa": metrics.cohen_kappa_score(saved.target, saved.prediction),
        "mcc": metrics.matthews_corrcoef(saved.target, saved.prediction),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert row["accuracy"] < 1


def test_a_class_that_the_test_rows_lack_is_left_out_of_the_averages():
    truth, probabilities = np.array([[0.0], [0], [2], [2]]), np.array([[6, 3, 1], [2, 5, 3], [1, 1, 8], [3, 3, 4]]) / 10
    found = score(Predicted(truth, np.array([[0.0], [1], [2], [2]]), np.ones(1), probabilities), "classification")
    assert (found["balanced_accuracy"], found["auc"]) == (0.75, (0.75 + 1) / 2)


def test_a_report_changes_its_metric_without_a_fit(cli, fitted):
    scores = elmbench.run({"datasets": ["sines"], "methods": ["elm", "ridge"]}, repeats=3, out="a")
    fitted.clear()
    output = cli("report", "a", "--metric", "rmse,r2").stdout
    assert not fitted
    assert "Method RMSE R² MSE" in " ".join(output.split())
    table = pd.read_csv("a/tables/rmse.csv")
    assert float(table.Sines[0]) == pytest.approx(np.sqrt(scores.query("method == 'elm'").mse).mean())
    assert all(Path(f"a/tables/{name}.tex").exists() for name in ("r2", "overview", "overview-r2", "mse"))
