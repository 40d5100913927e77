import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

import elmbench
from elmbench.errors import InputError
from elmbench.methods.plugins import entry_points

pytestmark = pytest.mark.usefixtures("no_report")

MODEL = """
    import numpy as np
    from helper import SHIFT

    class Mean:
        def __init__(self, bias=0.0, random_state=None):
            self.bias, self.random_state = bias, random_state

        def fit(self, X, y):
            self.mean_, self.n_neurons_ = y.mean(), self.random_state % 1000

        def predict(self, X):
            return np.full(len(X), self.mean_ + self.bias + SHIFT)
"""


@pytest.fixture
def study(write, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("study/mine.py", MODEL)
    write("study/helper.py", "SHIFT = 0")
    return lambda method: write(
        "study/c.yaml", f"datasets: [sines]\nsplits: {{repeats: 2}}\nmethods:\n  - elm\n  - {method}"
    )


@pytest.mark.parametrize("reference", ["mine.py:Mean", "mine:Mean"])
def test_an_edit_refits_that_method_only(study, write, fitted, reference):
    config = study(f"{{estimator: '{reference}'}}")
    first = elmbench.run(config).query("method == 'Mean'")
    assert first.n_neurons.tolist() == [fit.trial.seed % 1000 for fit in fitted if fit.recipe.name == "elm"]
    fitted.clear()
    write("study/unrelated.py", "x = 1")
    elmbench.run(config)
    assert not fitted
    write("study/helper.py", "SHIFT = 9")
    assert (elmbench.run(config).query("method == 'Mean'").mse > 10 * first.mse).all()
    assert [fit.recipe.name for fit in fitted] == ["Mean", "Mean"]


@pytest.mark.slow
def test_a_file_reaches_real_workers_and_its_path_stays_out_of_the_manifest(study, tmp_path):
    assert set(elmbench.run(study(f"{{estimator: '{tmp_path}/study/mine.py:Mean'}}"), jobs=1).status) == {"ok"}
    assert str(tmp_path) not in Path("results/runs/c/manifest.json").read_text()


def test_an_entry_point(study, write, fitted, monkeypatch):
    write("site/demo-1.dist-info/METADATA", "Name: demo\nVersion: 1")
    write(
        "site/demo-1.dist-info/entry_points.txt", "[elmbench.methods]\nlinear = sklearn.linear_model:LinearRegression"
    )
    monkeypatch.syspath_prepend("site")
    entry_points.cache_clear()
    try:
        assert elmbench.run(study("linear"), methods="linear").status.tolist() == ["ok", "ok"]
    finally:
        entry_points.cache_clear()


def test_sweep_makes_methods_and_tune_chooses_inside_the_training_rows(study, fitted):
    swept = elmbench.run(study("{name: m, estimator: 'mine.py:Mean', sweep: {bias: [3, 0.0]}}"), methods="m")
    assert swept.method.unique().tolist() == ["m[bias=0.0]", "m[bias=3]"]
    tuned = elmbench.run(study("{name: m, estimator: 'mine.py:Mean', tune: {bias: [3, 0.0, -2]}}"), methods="m")
    assert [json.loads(chosen) for chosen in tuned.tuned] == [{"bias": 0.0}] * 2
    assert tuned.mse.tolist() == swept.mse.tolist()[:2]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("{estimator: 'absent.py:Mean'}", "no file"),
        ("{estimator: 'mine.py:Maen'}", "did you mean 'Mean'"),
        ("{estimator: 'mine.py'}", "file.py:Class"),
        ("{estimator: 'no_such_package:X'}", "No module named"),
        ("{estimator: 'broken.py:X'}", "SyntaxError"),
        ("{estimator: 'exits.py:X'}", "SystemExit"),
        ("{estimator: 'collections:Counter'}", "no fit method"),
        ("{estimator: 'mine.py:Mean', params: {bais: 1}}", "did you mean 'bias'"),
        ("{estimator: 'mine.py:Mean', tune: {bais: [1]}}", "did you mean 'bias'"),
        ("{estimator: 'mine.py:Mean', params: {bias: 1}, sweep: {bias: [1]}}", "only one of"),
        ("{estimator: 'sklearn.linear_model:Ridge', sweep: {alpha: [1, -1]}}", "'alpha' parameter"),
    ],
)
def test_faults_are_found_before_any_fit(study, write, fitted, method, message):
    write("study/broken.py", "def (")
    write("study/exits.py", "raise SystemExit(3)")
    with pytest.raises(InputError, match=f"line 5: .*{message}"):
        elmbench.run(study(method))
    assert not fitted


def test_saved_predictions_give_the_scores(study, fitted):
    config = study("{name: ../x, method: op-elm}")
    elmbench.run(config)
    scores = elmbench.run(config, save_predictions=True)
    tables = [pd.read_csv(path) for path in Path("results/runs/c/predictions").iterdir()]
    assert sorted(np.mean((table.prediction - table.target) ** 2) for table in tables) == pytest.approx(
        sorted(scores.mse)
    )
    elmbench.run(study("ridge"))
    assert {path.name.split("--")[1] for path in Path("results/runs/c/predictions").iterdir()} == {"elm", "ridge"}


@pytest.mark.parametrize(
    ("folder", "module"), [("lab", "shared_a"), ("lab-packages", "shared_b"), ("lab", "bare.code")]
)
def test_an_edit_to_a_module_elsewhere_on_the_path_counts(study, write, fitted, monkeypatch, folder, module):
    path = f"{folder}/{module.replace('.', '/')}.py"
    write(path, "SHIFT = 0")
    write("study/helper.py", f"from {module} import SHIFT")
    monkeypatch.syspath_prepend(folder)
    before = elmbench.run(study("{estimator: 'mine.py:Mean'}"), methods="Mean")
    write(path, "SHIFT = 9")
    assert (elmbench.run(study("{estimator: 'mine.py:Mean'}"), methods="Mean").mse > 10 * before.mse).all()


def test_infinite_parameters_are_stored_as_valid_json(study, write, fitted):
    write(
        "study/any.py", "from mine import Mean\nclass Any(Mean):\n    def __init__(self, **_): super().__init__(0, 0)"
    )
    scores = elmbench.run(study("{estimator: 'any.py:Any', params: {a: .inf}, tune: {b: [-.inf]}}"), methods="Any")
    texts = [scores.tuned[0], *(path.read_text() for path in Path("results/runs/c").rglob("*.json"))]
    parsed = [json.loads(text, parse_constant=pytest.fail) for text in texts]
    assert parsed[0] == {"b": "-inf"}


@pytest.mark.parametrize("wrap", [np.array, pd.Series, lambda values: DummyRegressor(constant=values)])
def test_large_parameters_that_print_alike_are_told_apart(write, fitted, monkeypatch, wrap):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write(
        "open.py", "class Open:\n    def __init__(self, table): pass\n    fit = predict = lambda self, X, y=0: X[:, 0]"
    )
    values = np.zeros(5000)
    for table in (values, np.where(np.arange(5000) == 2500, 1.0, values), values.copy()):
        method = {"estimator": "open.py:Open", "params": {"table": wrap(table)}}
        assert elmbench.run({"datasets": ["sines"], "methods": [method]}, repeats=1).status[0] == "ok"
    assert len(fitted) == 2
