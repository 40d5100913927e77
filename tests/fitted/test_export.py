"""Exported models, compiled or run in Octave, against Python."""

import ctypes
import json
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat

import elmbench
from elmbench.errors import InputError
from elmbench.solvers.elm.layer import ELM_ACTIVATIONS

COMPILER = ["cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-shared", "-fPIC", "model.c", "-lm", "-o"]
COLOURS = ["blue", "green", "red"]
LIGHT = "adaptive-elm-light"
FOR_CLASSES = ("regularized-elm", "weighted-elm")
#: The target, the method, and further arguments of `fit`.
MODELS = {
    **{method: ("y", method, {}) for method in ("elm", "op-elm", "trop-elm", "regularized-elm", LIGHT)},
    **{f"{method}, two classes": ("sign", method, {}) for method in ("elm", "op-elm", LIGHT)},
    **{f"{method}, three classes": ("size", method, {}) for method in ("trop-elm", LIGHT)},
    "rvfl, three classes": ("size", "rvfl", {"params": {"activation": "sine", "scale": 1}}),
    **{f"{method}, clipped": ("y", method, {"params": {"clip": True}}) for method in ("trop-elm", LIGHT)},
    **{f"{method}, two targets": (["y", "count"], method, {}) for method in ("regularized-elm", LIGHT)},
    **{f"elm, {name}": ("y", "elm", {"params": {"activation": name, "alpha": 0.1}}) for name in ELM_ACTIVATIONS},
    **{f"rvfl, {name}": ("y", "rvfl", {"params": {"activation": name, "scale": 1}}) for name in ("relu", "bell")},
    **{f"{method}, clipped classes": ("size", method, {"params": {"clip": True}}) for method in FOR_CLASSES},
    "logarithm": ("count", "trop-elm", {"log_target": True, "params": {"clip": True}}),
    "class weights": ("size", LIGHT, {"params": {"class_weight": {"small": 3, "large": 0}}}),
    "a mark for missing": ("y", "trop-elm", {"missing_values": ["?", "-99.9"]}),
    "light, imputed": ("y", LIGHT, {"imputer": "mean"}),
}


def table(n, seed):
    """With a large offset, a constant column, a category and missing values. Only a + b matters, in standard units."""
    rng = np.random.RandomState(seed)
    (a, b, c), colour = rng.standard_normal((3, n)), rng.choice(3, n, p=[0.2, 0.5, 0.3])
    y = np.sin(2 * (a + b)) + 0.5 * colour + 0.1 * rng.standard_normal(n)
    inputs = pd.DataFrame({"a": 1e6 + a, "fixed": 2.0, "colour": np.take(COLOURS, colour), "b": 1e-3 * b, "c": c})
    inputs.loc[::17, "c"] = inputs.loc[::23, "colour"] = None
    targets = {"y": 50 + 3 * y, "count": np.exp(y).round(), "sign": np.where(y > 0.5, "up", "down")}
    return inputs, pd.DataFrame(targets | {"size": np.take(["small", "medium", "large"], np.digitize(y, [0, 1]))})


@cache
def trained(name, n=300):
    target, method, arguments = MODELS[name]
    inputs, targets = table(n, 0)
    task = "classification" if target in ("sign", "size") else "regression"
    return elmbench.fit(inputs.join(targets[target]), target=target, task=task, method=method, **arguments)


def trial(model):
    """New rows as an export takes them, Python's outputs, and each output's unit. Half lie beyond training."""
    rows, _ = table(60, 1)
    rows.loc[30:, ["a", "b", "c", "fixed"]] += np.random.RandomState(2).uniform(-20, 20, (30, 4)) * [1, 1e-3, 1, 1]
    rows.loc[5, "colour"], rows.loc[6, "a"] = "new", None
    X = model.read(rows).X
    if model.schema.missing_values:
        X[7, 4] = rows.loc[7, "c"] = -99.9
    if model.task == "classification":
        return X, model.predict_proba(rows), 1.0
    deviations = table(300, 0)[1][[column.name for column in model.schema.targets]].std().to_numpy()
    return X, model.predict(rows).reshape(len(X), -1), deviations


def in_c(model, X, n_outputs):
    if not shutil.which(COMPILER[0]):
        pytest.skip("needs a C compiler")
    elmbench.export(model, "model.c", accept="training-rows")
    subprocess.run([*COMPILER, library := str(Path("model.so").resolve())], check=True)
    predict, outputs = ctypes.CDLL(library).elmbench_predict, np.empty((len(X), n_outputs))
    for row, output in zip(np.ascontiguousarray(X), outputs, strict=True):
        predict(ctypes.c_void_p(row.ctypes.data), ctypes.c_void_p(output.ctypes.data))
    return outputs


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.slow
def test_c_matches_python(name):
    X, expected, unit = trial(model := trained(name))
    np.testing.assert_allclose(in_c(model, X, expected.shape[1]) / unit, expected / unit, rtol=0, atol=1e-9)


@pytest.mark.slow
def test_matlab_matches_python(in_octave):
    trials, names = [], list(MODELS)
    for place, name in enumerate(names):
        trials.append(trial(model := trained(name)))
        elmbench.export(model, f"model{place}.mat", accept="training-rows")
        savemat(f"rows{place}.mat", {"X": trials[-1][0] + [0, 0, 1, 0, 0]})
    in_octave(
        f"for i = 0:{len(names) - 1}, load(sprintf('rows%d.mat', i)); model = load(sprintf('model%d.mat', i));"
        "Y = [elmbench_predict(model, X(1, :)); elmbench_predict(model, X(2:end, :))];"
        "save('-v7', sprintf('out%d.mat', i), 'Y'); end"
    )
    for place, (name, (_, expected, unit)) in enumerate(zip(names, trials, strict=True)):
        found = loadmat(f"out{place}.mat")["Y"]
        np.testing.assert_allclose(found / unit, expected / unit, rtol=0, atol=1e-9, err_msg=name)


@pytest.mark.parametrize(("n", "is_full"), [(100, False), (300, True)])
def test_both_kinds_of_metric_are_exported(n, is_full):
    X, expected, unit = trial(model := trained(LIGHT, n))
    assert model.estimator_.ensemble_.leader[1].bumps.shape.full == is_full
    np.testing.assert_allclose(in_c(model, X, 1) / unit, expected / unit, rtol=0, atol=1e-9)


def test_an_infinite_input_gives_no_number():
    X, _, _ = trial(model := trained("trop-elm, clipped"))
    X[0, 3] = np.inf
    assert np.isnan(in_c(model, X[:2], 1)).ravel().tolist() == [True, False]


def test_the_c_file_does_not_compile_with_a_short_double(write):
    in_c(trained("elm"), np.empty((0, 5)), 1)
    write("short/float.h", "#define DBL_MANT_DIG 24")
    compiled = subprocess.run([*COMPILER, "model.so", "-Ishort"], capture_output=True, text=True, check=False)
    assert compiled.returncode != 0
    assert "needs a double of 64 bits" in compiled.stderr


def test_names_stay_text(in_octave):
    names = ["*/ int x; /*", "σ in µm\\", "two\nlines??/", "'); exit; %", "温度 \u202e/*/???"]
    rows = pd.DataFrame(np.random.RandomState(0).standard_normal((50, 5)), columns=names)
    rows[names[1]] = np.take(["*/ a", "Δ"], np.arange(50) % 2)
    model = elmbench.fit(rows, target=names[-1], method="trop-elm")
    np.testing.assert_allclose(in_c(model, model.read(rows).X, 1)[:, 0], model.predict(rows))
    comment = Path("model.c").read_text(encoding="utf-8").split("*/")[0]
    listed = [json.loads(quoted) for quoted in re.findall(r'\[\d\] (".*")', comment)]
    assert listed == [column.name for column in (*model.schema.inputs, *model.schema.targets)]

    elmbench.export(model, "model.mat", accept="training-rows")
    shown = in_octave(
        "model = load('model.mat'); names = jsondecode(model.names);"
        "printf('%s|', names.inputs.name, names.outputs{:}, names.inputs(2).categories{:})"
    )
    assert shown.split("|")[:-1] == [*listed, "*/ a", "Δ"]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"method": "ridge"}, "its method is ridge"),
        ({"method": "adaptive-elm"}, 'with effort="full"'),
        ({"method": "multi-elm"}, "its method is multi-elm"),
        ({"dates": "day", "drop": "shop"}, "'day' holds dates"),
        ({"drop": "day"}, "'shop' is target-encoded"),
        ({"drop": ["day", "shop"], "imputer": "knn"}, "from other rows"),
    ],
)
def test_any_other_model_is_told_what_can_be_exported(arguments, reason):
    place = np.arange(330)
    rows = pd.DataFrame({"x": np.sin(place), "shop": [f"s{i % 110}" for i in place], "y": np.cos(place)})
    rows["day"] = pd.date_range("2024-01-01", periods=330).strftime("%Y-%m-%d")
    rows = rows if "shop" in reason else rows[:30]
    model = elmbench.fit(rows, target="y", **{"method": "elm", "drop": ["day", "shop"]} | arguments)
    with pytest.raises(InputError, match=f"{reason}.*Export takes elm, op-elm"):
        elmbench.export(model, "model.c")
    assert not Path("model.c").exists()


def test_the_command_loses_no_file(cli, write):
    for name in ("a.model", "b.model"):
        trained("elm").save(name)
    assert (
        cli("export", "a.model", "--format", "mat", "--out", "a.mat").stdout == "wrote a.mat and elmbench_predict.m\n"
    )
    assert cli("export", "b.model", "--out", "b.mat").returncode == 0
    write("elmbench_predict.m", "% my own")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    for words, message in {
        "--out a.mat": "elmbench_predict.m is left as it is",
        "--out a.model --format c": "this command reads",
        "--out b.model --format c": "b.model is left as it is",
        "--out a.m --format mat": "into a .mat file",
        "--out a.txt": "unknown format 'txt'",
        "--out a": "give the format",
    }.items():
        result = cli("export", "a.model", *words.split())
        assert (result.returncode, message in " ".join(result.stderr.split())) == (2, True), words
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before
