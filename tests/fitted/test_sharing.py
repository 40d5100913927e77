"""Marked values of a table are in no baseline and no export, and in a model file only if it says so."""

import ast
import json
import os
import pickle
import re
import stat
import zlib
from contextlib import suppress
from functools import cache
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat

import elmbench
from elmbench import InputError
from elmbench.methods.registry import METHODS
from elmbench.results.stored import read_run

pytestmark = pytest.mark.usefixtures("no_report")

RNG = np.random.RandomState(31)
#: Each value has so many random digits that it marks its row.
X = RNG.normal([40, 7000, 0.5, 180], [9, 900, 0.1, 12], (48, 4))
SALARY = 50_000 + 4000 * np.sin(X[:, 0] / 5) + 9e4 * (X[:, 2] - 0.5) ** 2 + RNG.normal(0, 300, len(X))
TABLE = pd.DataFrame(X, columns=list("abcd")).assign(
    salary=SALARY, band=np.where(np.median(SALARY) < SALARY, "high", "low"), day=np.arange(len(X))
)
ROLES = {
    "regression": {"target": "salary", "drop": ["band", "day"]},
    "classification": {"target": "band", "task": "classification", "drop": ["salary", "day"]},
    "series": {"target": "salary", "drop": ["band"], "time": "day", "lags": 2},
}
#: The searches are cut short, since they add nothing to a file.
SMALL = {"n_neurons": 20, "folds": 2, "max_iter": 3, "restarts": 1, "n_estimators": 3, "iterations": 3, "n_layers": 2}
SMALL |= {"scale": 1.0, "n_enhancement": 8, "n_groups": 2, "group_size": 3, "spectral_radius": 0.9, "leak": 1.0}
EXPORTABLE = ["elm", "op-elm", "trop-elm", "regularized-elm", "weighted-elm", "rvfl", "adaptive-elm-light"]
CASES = [
    (name, kind)
    for name, method in METHODS.items()
    for kind in (["series"] if method.needs else filter(method.does, ["regression", "classification"]))
    if not method.unavailable()
]


def entry(name, kind):
    taken = signature(resolve_name(METHODS[name].for_task(kind).estimator)).parameters
    return {"method": name, "params": {key: value for key, value in SMALL.items() if key in taken}}


@cache
def trained(name, kind):
    return elmbench.fit(TABLE, method=entry(name, kind), **ROLES[kind])


def unpacked(path):
    """Its bytes, and whatever is compressed after a line's end or in a Matlab element."""
    content = raw = Path(path).read_bytes()
    for found in re.finditer(rb"\x78[\x01\x9c\xda]|\x1f\x8b", raw):
        with suppress(zlib.error):
            content += zlib.decompressobj(47).decompress(raw[found.start() :])
    return content


def numbers_in(path):
    """Those that are written out, and the doubles that its bytes make from any offset."""
    content = unpacked(path)
    written = np.array(re.findall(rb"\d+\.\d+(?:e[-+]\d+)?", content), dtype=float)
    doubles = [np.frombuffer(content, "<f8", (len(content) - start) // 8, start) for start in range(8)]
    with np.errstate(invalid="ignore"):
        return np.sort(np.concatenate([written, *(part[np.isfinite(part)] for part in doubles)]))


def n_found(marks, numbers, tolerance):
    marks, margins = np.ravel(marks), tolerance * np.abs(np.ravel(marks))
    return int(np.sum(numbers.searchsorted(marks + margins) > numbers.searchsorted(marks - margins)))


def standardised(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def n_rows_among_centres(net):
    """A neuron of k·|z − c|² has the weights −2k·c, k·|c|² and k."""
    bumps = net["weights"][net["weights"][:, -1] != 0]
    centres = bumps[:, :-2] / (-2 * bumps[:, -1:])
    if net["mixing"].size:
        centres = centres @ np.linalg.pinv(net["mixing"])
    rows = (centres * net["spread"] + net["centre"]) * net["scale"] + net["mean"]
    return int((np.abs(X[:, None] - rows) < 0.01 * X.std(axis=0)).all(axis=2).any(axis=1).sum())


def baseline_of(cli, methods, roles, **flags):
    scores = elmbench.run({"methods": methods}, data=TABLE, out="run", **roles, **flags)
    assert cli("baseline", "save", "run", "shared").returncode == 0
    return scores, np.sort(np.concatenate([numbers_in(path) for path in Path("results/baselines/shared").iterdir()]))


@pytest.mark.parametrize("kind", ROLES)
@pytest.mark.slow
def test_no_methods_baseline_or_export_has_a_marked_value(cli, kind):
    names = [name for name, its in CASES if its == kind]
    scores, numbers = baseline_of(cli, [entry(name, kind) for name in names], ROLES[kind], repeats=1)
    assert set(scores.status) == {"ok"}
    assert n_found(np.column_stack([X, SALARY]), numbers, 1e-7) == 0
    assert cli("report", "baseline:shared").returncode == 0

    for name in sorted(set(names) & set(EXPORTABLE)):
        try:
            elmbench.export(trained(name, kind), f"{name}.mat")
        except InputError as error:
            refusal = str(error)
        else:
            elmbench.export(trained(name, kind), f"{name}.c")
            assert n_rows_among_centres(loadmat(f"{name}.mat")) == 0, name
            for file in (f"{name}.mat", f"{name}.c"):
                assert n_found([*X.T, SALARY, *standardised(X).T], numbers_in(file), 1e-9) == 0, file
            continue
        assert "--accept training-rows" in refusal
        assert not Path(f"{name}.mat").exists()
        elmbench.export(trained(name, kind), f"{name}.mat", accept="training-rows")
        assert n_rows_among_centres(loadmat(f"{name}.mat")) > 0, name


def test_the_light_models_limits_do_not_give_an_inputs_extremes_away():
    elmbench.export(trained("adaptive-elm-light", "regression"), "m.mat")
    net = loadmat("m.mat")
    low, high = (net[key][0] * net["scale"][0] + net["mean"][0] for key in ("low", "high"))
    margin = np.ptp(X, axis=0) / 4
    assert (low < X.min(axis=0) - margin - 1e-6 * margin).all()
    assert (high > X.max(axis=0) + margin + 1e-6 * margin).all()


def test_a_released_light_model_is_centred_on_rows_and_so_its_export_asks():
    with pytest.raises(InputError, match="--accept training-rows"):
        elmbench.export(Path(__file__).parents[1] / "released/v3/models/adaptive-elm-light-regression.model", "m.c")


def test_folds_of_one_row_give_no_target_away_and_keep_their_pooled_scores(cli):
    _, numbers = baseline_of(cli, ["ridge", "dummy"], ROLES["regression"], folds=len(X))
    assert n_found(SALARY, numbers, 1e-9) == 0
    run, saved = (elmbench.compare(it, against="dummy", metric="r2,rmse").means for it in ("run", "baseline:shared"))
    assert saved["mean"].tolist() == pytest.approx(run["mean"].tolist(), rel=1e-9)


def test_an_errors_text_is_saved_without_the_values_that_it_quotes(cli, write):
    code = "class Picky:\n    def fit(self, X, y):\n        raise ValueError(f'row 3 is odd: {X[3].tolist()}')\n"
    write("picky.py", f"{code}    def predict(self, X):\n        pass\n")
    baseline_of(cli, ["dummy", {"estimator": "picky.py:Picky"}], ROLES["regression"], repeats=1)
    run, saved = (read_run(Path(it)).scores.message.max() for it in ("run", "results/baselines/shared"))
    assert len(ast.literal_eval(run.partition("odd: ")[2])) == 4
    assert saved.replace("-", "") == "ValueError: row 3 is odd: […, …, …, …]"


@pytest.mark.parametrize(("name", "kind"), CASES)
@pytest.mark.slow
def test_a_model_file_has_marked_values_only_if_it_says_so_and_is_private(name, kind):
    model = trained(name, kind)
    before = pickle.dumps(model.estimator_)
    model.save("m")
    assert pickle.dumps(model.estimator_) == before
    holds = json.loads(Path("m").read_bytes().partition(b"\n")[0])["holds"]
    numbers = numbers_in("m")
    if "training rows" not in holds and name != "catboost":
        n_extremes = 2 * X.shape[1] * ("the lowest and highest training values" in holds)
        assert n_found([X, standardised(X)], numbers, 1e-11) <= n_extremes
    if "training targets" not in holds:
        assert n_found([SALARY, standardised(SALARY)], numbers, 1e-11) == 0
    os.umask(umask := os.umask(0))
    assert stat.S_IMODE(os.stat("m").st_mode) == (0o600 if holds else 0o666) & ~umask
    opened = elmbench.load_model("m", trust=name == "catboost")
    interval = None if kind == "classification" else 0.8
    pd.testing.assert_frame_equal(*(elmbench.predict(it, TABLE, interval=interval) for it in (opened, model)))


@pytest.mark.parametrize(
    ("arguments", "holds"),
    [
        ({"method": "ridge"}, "no training rows or targets"),
        ({"method": "os-elm"}, "no training rows or targets"),
        ({"method": "adaptive-elm-light"}, "no training rows or targets"),
        ({"method": "op-elm", "params": {"kernels": ["linear", "sigmoid"]}}, "no training rows or targets"),
        ({"method": "trop-elm"}, "training rows, which trop-elm needs to predict; only you can read"),
        ({"method": "kernel-elm"}, "training rows and training targets"),
        ({"method": "ridge", "imputer": "knn"}, "training rows"),
        ({"method": "ridge", "params": {"clip": True}}, "the lowest and highest training values"),
        ({"method": "sklearn.neighbors:KNeighborsRegressor"}, "whatever its estimator keeps"),
    ],
)
def test_saving_says_what_the_file_holds(caplog, arguments, holds):
    caplog.set_level("INFO", "elmbench")
    elmbench.fit(TABLE, **ROLES["regression"], **arguments).save("m")
    assert f"m holds {holds}" in caplog.text


def test_a_pruned_gaussian_is_not_in_the_file():
    trained("op-elm", "regression").save("m")
    estimator = elmbench.load_model("m").estimator_
    assert np.count_nonzero(estimator.layer_.weights.any(axis=1)) == estimator.n_neurons_ < 20


def test_a_file_becomes_private_when_it_first_holds_rows_and_then_keeps_its_mode():
    trained("ridge", "regression").save("m")
    for given, kept in ((0o644, 0o600), (0o640, 0o640)):
        os.chmod("m", given)
        trained("svm", "regression").save("m")
        assert stat.S_IMODE(os.stat("m").st_mode) == kept


@pytest.mark.parametrize(("name", "kind"), [("os-elm", "regression"), ("elm", "classification")])
def test_a_saved_estimator_goes_on_learning_without_its_rows(name, kind):
    trained(name, kind).save("m")
    estimator = elmbench.load_model("m").estimator_
    estimator.partial_fit(standardised(X)[:3], np.zeros(3, dtype=int)).predict(X)
    assert getattr(estimator, "regressor_", estimator).n_samples_seen_ == len(X) + 3
