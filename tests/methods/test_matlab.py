"""A Matlab function as a method, in Octave."""

import json
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import InputError

pytestmark = [
    pytest.mark.usefixtures("no_report"),
    pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave"),
]

RIDGE_M = """
    function [y_pred, scores] = linear(X_train, y_train, X_test, split)
    Y = y_train;
    if isfield(split, 'n_classes'), Y = double(y_train == 1:split.n_classes); end
    A = [X_train, ones(size(X_train, 1), 1)];
    scores = [X_test, ones(size(X_test, 1), 1)] * solved(A, Y, split.params.alpha);
    y_pred = scores;
    if isfield(split, 'n_classes'), [~, y_pred] = max(scores, [], 2); end
    end
"""
SOLVED_M = "function W = solved(A, Y, alpha)\nW = (A' * A + alpha * eye(size(A, 2))) \\ (A' * Y);\nend\n"
RIDGE_PY = """
    import numpy as np
    class Linear:
        def __init__(self, alpha=1.0): self.alpha = alpha
        def fit(self, X, y):
            self.has_classes, A = y.dtype.kind == "i", np.c_[X, np.ones(len(X))]
            Y = np.eye(y.max() + 1)[y] if self.has_classes else y
            self.W = np.linalg.solve(A.T @ A + self.alpha * np.eye(A.shape[1]), A.T @ Y)
        def decision_function(self, X): return np.c_[X, np.ones(len(X))] @ self.W
        def predict(self, X):
            return self.decision_function(X).argmax(1) if self.has_classes else self.decision_function(X)
"""
ZEROS = "y_pred = zeros(size(X_test, 1), 1);"


@pytest.fixture
def function(write):
    def written(body, name="mine", outputs="y_pred"):
        return write(f"{name}.m", f"function {outputs} = {name}(X_train, y_train, X_test, split)\n{body}\nend\n")

    return written


def run(*methods, datasets=("diabetes",), **more):
    return elmbench.run({"datasets": list(datasets), "methods": list(methods), **more}, repeats=1)


def series():
    pd.DataFrame({"t": range(90), "y": np.random.RandomState(0).normal(size=90).cumsum()}).to_csv("s.csv", index=False)
    return {"path": "s.csv", "time": "t", "horizons": [1, 3]}


def test_both_languages_give_the_same_scores_and_settings(write, fitted):
    write("linear.m", RIDGE_M), write("solved.m", SOLVED_M), write("linear.py", RIDGE_PY)
    tune = {"alpha": {"log": [0.01, 1000.0]}}
    scores = run(
        {"estimator": "linear.m", "tune": tune},
        {"name": "python", "estimator": "linear.py:Linear", "tune": tune},
        datasets=[{"name": "diabetes", "noise": {"kind": "inputs", "levels": [0.5]}}, "iris", series()],
        tuning={"budget": 3},
        metrics=["mse", "train_mse", "train_accuracy"],
        scaling="unit",
    )
    ours, theirs = (scores[scores.method == name].reset_index() for name in ("linear", "python"))
    assert list(ours.status) == ["ok"] * 4, list(ours.message)
    assert list(ours.tuned) == list(theirs.tuned)
    columns = ["mse", "accuracy", "auc", "train_mse", "train_accuracy"]
    assert ours[columns].notna().sum().tolist() == [3, 1, 1, 3, 1]
    pd.testing.assert_frame_equal(ours[columns], theirs[columns], rtol=1e-9)
    assert (ours.fit_seconds > 0).all()


def test_a_spy_sees_its_budget_and_no_test_target(function, fitted):
    X = np.arange(60.0)
    pd.DataFrame({"x": np.random.RandomState(0).permutation(X) ** 2, "y": np.sin(X)}).to_csv("d.csv", index=False)
    spy = """
        log = fopen('seen.txt', 'a');
        fprintf(log, '%s\\n', jsonencode(struct('fields', {fieldnames(split)}, 'C', split.params.C, ...
            'train', X_train, 'n_targets', numel(y_train), 'test', X_test)));
        fclose(log);"""
    method = {"estimator": function(spy + ZEROS), "tune": {"C": {"log": [0.1, 10.0]}}}
    run(method, datasets=[{"path": "d.csv", "target": "y"}], tuning={"budget": 7}, scaling="none")
    *trials, last = map(json.loads, Path("seen.txt").read_text().splitlines())
    assert (len(trials), len({call["C"] for call in trials})) == (7 * 5, 7)
    assert set(last["fields"]) == {"X_train", "y_train", "X_test", "seed", "params"}
    assert (last["n_targets"], len(last["test"])) == (40, 20)
    assert {x for call in trials for x in call["train"] + call["test"]} == set(last["train"])
    assert not set(last["train"]) & set(last["test"])


@pytest.mark.slow
def test_a_bad_function_fails_only_its_own_fit_and_leaves_no_process(function):
    bodies = {
        "hangs": "while true, end",
        "crashes": "kill(getpid(), 9);",
        "exits": "exit(3);",
        "short": "y_pred = [1; 2];",
    }
    noted = "log = fopen('pids', 'a'); fprintf(log, '%d\\n', getpid()); fclose(log);\n"
    methods = [{"estimator": function(noted + body, name)} for name, body in (bodies | {"good": ZEROS}).items()]
    scores = elmbench.run({"datasets": ["diabetes"], "methods": methods}, repeats=1, jobs=1, timeout=5).set_index(
        "method"
    )
    assert (scores.status.good, scores.status.hangs) == ("ok", "timeout")
    assert "Octave died of signal 9" in scores.message.crashes
    assert "exited with status 3" in scores.message.exits
    assert "y_pred is 2 × 1, but must be 148 × 1" in scores.message.short

    def alive():
        states = (os.popen(f"ps -o stat= -p {pid}").read().strip() for pid in Path("pids").read_text().split())
        return [state for state in states if state and not state.startswith("Z")]

    deadline = time.monotonic() + 20
    while alive() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not alive()
    assert not Path("octave-workspace").exists()


def test_an_error_has_its_file_and_line(function, write, fitted):
    write("helper.m", "function y = helper(X)\n\ny = X * X;\nend\n")
    methods = [function("y_pred = helper(X_test);"), function("y_pred = (1;", "typo"), function(ZEROS, "good")]
    messages = run(*({"estimator": it} for it in methods)).set_index("method").message
    assert "helper.m, line 3: operator *: nonconformant" in messages.mine
    assert "line 2" in messages.typo
    assert "typo.m" in messages.typo


def test_it_is_refitted_when_it_or_a_helper_changes(function, write, fitted):
    method, errors = {"estimator": function("addpath('lib'); y_pred = level() + 0 * X_test(:, 1);")}, []
    for level, other in ((0, 0), (0, 1), (2, 1)):
        write("lib/level.m", f"function y = level()\ny = {level};\nend\n"), write("unused.m", f"% {other}")
        errors.append(run(method).mse[0])
    assert len(fitted) == 2
    assert errors[0] == errors[1] < errors[2] / 2


def test_functions_of_one_name_in_two_folders_stay_apart(write, fitted):
    for level in (0, 2):
        write(f"it's {level}/f.m", f"function y = f(X, t, Z)\nprintf('no line end'); y = {level} + 0 * Z(:, 1);\nend\n")
    scores = run(*({"name": f"f{level}", "estimator": f"it's {level}/f.m"} for level in (0, 2)))
    assert scores.mse[0] < scores.mse[1] / 2


def test_parameters_arrive_as_matlab_would_write_them(function, fitted):
    params = {"n": 3, "kind": "sig", "on": True, "sizes": [1, 2], "names": ["a", "bc"], "none": None}
    checks = "p = split.params; assert(p.n / 2 == 1.5 && strcmp(p.kind, 'sig') && p.on && isequal(p.sizes, [1 2]));"
    checks += "assert(strcmp(p.names{2}, 'bc') && isempty(p.none));"
    assert list(run({"estimator": function(checks + ZEROS), "params": params}).status) == ["ok"]


def test_probabilities_give_a_log_loss_and_nan_needs_a_word(function, fitted):
    body = (
        "% elmbench: allow_nan\nassert(any(isnan(X_test(:)))); y_pred = ones(50, 1); probabilities = ones(50, 3) / 3;"
    )
    method = {"estimator": function(body, outputs="[y_pred, probabilities]")}
    assert run(method, datasets=["iris"], missing={"rates": [0.2]}).log_loss[0] == pytest.approx(np.log(3))
    with pytest.raises(InputError, match="elmbench: allow_nan"):
        run({"estimator": function(ZEROS)}, missing={"rates": [0.2]})


def test_faults_are_named_before_any_fit(function, write, fitted, monkeypatch):
    mine = {"estimator": function(ZEROS)}
    write("script.m", "% function y = f(a, b, c)\nx = 1;"), write("three.m", "function y = three(a, b, c)\ny = n;")
    for method, message in (
        ({"estimator": "absent.m"}, "there is no file"),
        ({"estimator": "script.m"}, "must begin as"),
        ({"estimator": "three.m", "params": {"n": 1}}, "needs a fourth input"),
        (mine | {"tune": {"neurons": [1, 2]}}, "never names 'neurons'"),
    ):
        with pytest.raises(InputError, match=message):
            run(method)
    with pytest.raises(InputError, match="leaves no fitted model"):
        run(mine, datasets=[{"path": series()["path"], "accept": ["row-counter"], "target": "y", "stream": True}])
    with pytest.raises(InputError, match="leaves no fitted model"):
        elmbench.fit("s.csv", target="y", method="mine.m")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="needs Matlab or Octave"):
        run(mine)
    assert not fitted
