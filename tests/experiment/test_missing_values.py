import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import KNNImputer

import elmbench
from elmbench.errors import InputError
from elmbench.experiment.fit import carry_out
from elmbench.solvers.samples.scaling import Scaler

SMALL = {"n_neurons": 10, "standardize": False}
CONFIG = {
    "datasets": ["diabetes"],
    "splits": {"repeats": 1},
    "missing": {"rates": [0.1]},
    "methods": [
        {"method": "multi-elm", "params": SMALL | {"n_secondary": 10}},
        {"name": "knn", "method": "elm", "params": SMALL, "imputer": "knn", "train_on": "complete"},
        {"name": "mean", "method": "elm", "params": SMALL, "imputer": "mean", "indicators": True},
        {"name": "iterative", "method": "elm", "params": SMALL, "imputer": "iterative"},
        {"method": "hist-gb", "params": {"max_iter": 5}},
    ],
}


@pytest.mark.slow
def test_all_methods_meet_one_mask_and_no_hidden_value_or_test_row_leaks(fitted):
    assert set(elmbench.run(CONFIG).status) == {"ok"}
    assert len({fit.corruptions[0].digest for fit in fitted}) == 1
    for fit in fitted:
        split = fit.trial.split
        X, y = np.where(fit.corruptions[0].hidden, 1e9, split.dataset.X), split.dataset.y.copy()
        X[split.test[1:]], y[split.test] = -7.0, 0.0
        changed = replace(fit.trial, split=replace(split, dataset=replace(split.dataset, X=X, y=y)))
        assert carry_out(replace(fit, trial=changed))[1][0] == pytest.approx(carry_out(fit)[1][0], rel=1e-9)


def test_training_on_complete_rows_imputes_only_to_predict(fitted):
    scores = elmbench.run(CONFIG, methods="knn")
    [fit] = fitted
    train, test, y = fit.trial.split.train, fit.trial.split.test, fit.trial.split.dataset.y
    X = np.where(fit.corruptions[0].hidden, np.nan, fit.trial.split.dataset.X)
    X = Scaler.fit(X[train]).transform(X)
    complete = train[~np.isnan(X[train]).any(axis=1)]
    model = elmbench.ELMRegressor(**SMALL, random_state=fit.trial.seed).fit(X[complete], y[complete])
    assert scores.mse[0] == pytest.approx(
        np.mean((model.predict(KNNImputer().fit(X[train]).transform(X[test])) - y[test]) ** 2)
    )


def test_rates_mechanisms_and_the_unmasked_bound(fitted):
    methods = [
        {"method": "elm", "unmasked": True},
        {"name": "m", "method": "elm", "imputer": "mean", "overrides": [{"rate": 0.2, "params": SMALL}]},
    ]
    scores = elmbench.run(CONFIG | {"missing": {"mechanism": ["mar", "mnar"], "rates": [0, 0.2]}, "methods": methods})
    masked = scores[scores.method == "m"]
    assert masked[["missing_mechanism", "missing_rate", "n_neurons"]].values.tolist() == [
        ["mar", 0.2, 10],
        ["mnar", 0.2, 10],
        ["none", 0, 100],
    ]
    assert scores[scores.method == "elm"].mse.tolist() == pytest.approx([masked.mse.iloc[-1]] * 3)
    assert len(fitted) == 4


def test_data_with_holes_of_its_own(mirror, fitted):
    assert elmbench.run({"datasets": ["auto_mpg"], "methods": ["multi-elm"]}, repeats=1).status[0] == "ok"
    with pytest.raises(InputError, match=r"auto_mpg.*imputer"):
        elmbench.run({"datasets": ["auto_mpg"], "methods": ["elm"]})


@pytest.mark.parametrize(
    ("missing", "message"),
    [
        ("{rates: [0.1]}", "line 4: trop-elm: it takes no missing values.*imputer.*multi-elm"),
        ("{rates: [1]}", "line 2: rates: a rate must be at least 0 and below 1"),
        ("{rates: [-0.1]}", "line 2: rates: a rate must"),
        ("{mechanism: mcr, rates: 0.1}", "line 2: mechanism: unknown mechanism 'mcr'; did you mean 'mcar'"),
        ("{rate: 0.1}", "line 2: .*did you mean 'rates'"),
    ],
)
def test_faults_are_found_before_any_fit(fitted, write, missing, message):
    with pytest.raises(InputError, match=message):
        elmbench.run(write("c.yaml", f"datasets: [sines]\nmissing: {missing}\nmethods:\n  - trop-elm"))
    assert not fitted


@pytest.mark.slow
def test_a_scikit_learn_that_needs_no_switch_for_its_iterative_imputer_is_not_given_one():
    script = (
        "import sys, sklearn.impute; sklearn.impute.IterativeImputer = object; import elmbench.training.trainer;"
        "print('sklearn.experimental.enable_iterative_imputer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
