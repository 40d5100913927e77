"""Store what users of a release have on their disks. Run it once, with the released commit installed:

    python tests/released/freeze.py tests/released/vN

It uses only the public interface, and refuses a folder that exists: frozen fixtures are never made again.
"""

import contextlib
import inspect
import json
import pickle
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import typer.main
from scipy.io import loadmat, savemat
from sklearn.base import is_classifier
from sklearn.utils import get_tags

import elmbench
from elmbench.cli import app
from elmbench.methods.registry import METHODS

PLUGIN = '''"""A plug-in that predicts a shrunken mean."""

import numpy as np


class Shrunk:
    def __init__(self, factor=1.0):
        self.factor = factor

    def fit(self, X, y):
        self.level_ = self.factor * np.median(y)

    def predict(self, X):
        return np.full(len(X), self.level_)
'''
CONFIGS = {
    "mixed": """datasets: [sines, iris]
splits: {repeats: 2}
methods:
  - {name: small, method: elm, params: {n_neurons: 8}}
  - {method: op-elm, tune: {n_neurons: [5, 20]}}
  - {method: trop-elm, title: TROP, params: {n_neurons: 20}}
""",
    "holes": """seed: 3
datasets: [sines]
splits: {repeats: 2, train_fraction: 0.9}
missing: {mechanism: mnar, rates: [0, 0.2]}
methods:
  - {method: multi-elm, params: {n_neurons: 8}}
  - {name: mean, method: elm, params: {n_neurons: 8}, imputer: mean, indicators: true}
  - {name: whole, method: elm, params: {n_neurons: 8}, unmasked: true}
  - {name: own, estimator: "shrunk.py:Shrunk", imputer: mean, sweep: {factor: [0.5]}}
""",
    "files": """datasets:
  - {name: grouped, path: soil.csv, target: yield, groups: field, drop: [day]}
  - {name: ordered, path: soil.csv, target: yield, time: day, drop: [field]}
  - {name: tested, path: soil.csv, target: soil, task: classification, test_path: soil-test.csv, drop: [day]}
splits: {repeats: 2}
imputer: mean
methods:
  - ridge
  - {method: elm, tune: {n_neurons: [3, 8]}}
""",
    "noisy": """datasets: [{name: soil, path: soil.csv, target: yield, drop: [day, field]}]
splits: {folds: 2}
noise: {kind: outliers, levels: [0, 0.1]}
imputer: knn
methods:
  - {method: rvfl, params: {n_neurons: 8}}
  - dummy
""",
    "series": """datasets: [{name: sales, path: sales.csv, target: sales, time: day, lags: 3, horizons: [1, 2]}]
splits: {repeats: 2}
methods: [ridge, persistence]
""",
    "stream": """datasets: [{name: sales, path: sales.csv, target: sales, time: day, stream: {start: 30, block: 10}}]
splits: {repeats: 1}
methods: [{method: os-elm, params: {n_neurons: 8}}, persistence]
""",
    "tuned": """datasets: [{name: soil, path: soil.csv, target: yield, drop: [day, field]}]
splits: {repeats: 2}
imputer: mean
tuning: {search: random, budget: 3}
methods: [ridge, {method: elm, params: {n_neurons: 8}, tune: {alpha: {log: [0.001, 10]}}}]
""",
}
#: The runs that are also saved as baselines, and under which names.
BASELINES = {"mixed": "saved", "series": "saved-series", "stream": "saved-stream", "tuned": "saved-tuned"}
#: Small settings, by a word in the class's name.
SMALL = {
    "ELM": {"n_neurons": 12},
    "MLP": {"folds": 2, "restarts": 1, "max_iter": 12},
    "SVM": {"folds": 2},
    "GP": {"max_iter": 5},
    "CatBoost": {"iterations": 10},
    "RVFL": {"n_neurons": 12},
    "SCN": {"n_neurons": 12},
    "SWIM": {"n_neurons": 12},
    "ESN": {"n_neurons": 12},
    "Boosting": {"max_iter": 3},
    "ExtraTrees": {"n_estimators": 2},
    "RandomForest": {"n_estimators": 2},
    "BLS": {"n_groups": 2, "group_size": 3, "n_enhancement": 12},
}
#: Further states that a pickle can be in: a label, the class and its arguments.
STATES = [
    ("auto", "ELMRegressor", {"n_neurons": "auto"}),
    ("paper", "MultiELMRegressor", {"form": "paper", "n_secondary": 10}),
    ("all", "MultiELMRegressor", {"learn_from": "all"}),
    ("complete", "MultiELMRegressor", {"learn_from": "complete", "n_secondary": 10}),
    ("light", "AdaptiveELMRegressor", {"effort": "light"}),
    ("light", "AdaptiveELMClassifier", {"effort": "light"}),
    ("clip", "TROPELMRegressor", {"clip": True}),
    ("penalty", "ELMRegressor", {"alpha": "auto"}),
]
#: The estimators that the registry or the docs name by their modules.
UNEXPORTED = [
    "rivals.catboost:CatBoostRegressor",
    "rivals.catboost:CatBoostClassifier",
    "elm.no_intercept:NoInterceptELMRegressor",
]
LIBRARIES = {"scikit-learn": b"sklearn.", "torch": b"gp_torch", "catboost": b"catboost.core"}


def command(*words):
    return subprocess.run([sys.executable, "-m", "elmbench", *words], check=True, capture_output=True, text=True).stdout


def write_tables():
    """A training file, and a test file with other columns first and a category of its own."""
    rng = np.random.RandomState(0)
    table = pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=80).strftime("%Y-%m-%d"),
            "field": [f"f{row % 8}" for row in range(80)],
            "rain": rng.standard_normal(80).round(2),
            "soil": rng.choice(["clay", "loam", "sand"], 80),
        }
    )
    table["yield"] = (table.rain + (table.soil == "loam") + 0.3 * rng.standard_normal(80)).round(2)
    table.loc[::9, "rain"] = np.nan
    table.loc[70, "field"] = "e1"
    table[:60].to_csv("soil.csv", index=False)
    table.iloc[60:, ::-1].to_csv("soil-test.csv", index=False)
    sales = 100 + 10 * np.sin(np.arange(80) * 2 * np.pi / 7) + rng.standard_normal(80).cumsum()
    table[["day"]].assign(price=rng.uniform(1, 2, 80).round(2), sales=sales.round(2)).to_csv("sales.csv", index=False)


def freeze_runs():
    Path("shrunk.py").write_text(PLUGIN)
    write_tables()
    for name, text in CONFIGS.items():
        Path(f"{name}.yaml").write_text(text)
        command("run", f"{name}.yaml", "--out", f"runs/{name}", "--save-predictions")
        comparison = command(
            "compare", f"runs/{name}", "--baseline", f"runs/{name}", "--against", first_method(name), "--format", "json"
        )
        Path(f"{name}-comparison.json").write_text(comparison)
    freeze_splits()
    for run, name in BASELINES.items():
        command("baseline", "save", f"runs/{run}", name)
    shutil.move("results/baselines", "baselines")
    # Pictures are large and derived, so they are left out.
    for folder in (Path("results"), *Path("runs").glob("*/figures")):
        shutil.rmtree(folder)
    for pattern in ("*/report.html", "*/.lock"):
        for path in Path("runs").glob(pattern):
            path.unlink()


def freeze_splits():
    """A folder of splits with a least-squares fit's predictions, and the run that scoring them gave."""
    command("splits", "tuned.yaml", "--out", "splits")
    for path in Path("splits/splits").iterdir():
        split = loadmat(path)
        y_pred = split["X_test"] @ np.linalg.lstsq(split["X_train"], split["y_train"])[0]
        savemat(f"splits/predictions/{path.name}", {"y_pred": y_pred, "split_id": split["split_id"]})
    command("score", "splits", "--name", "outside", "--out", "runs/outside")


def small_settings(estimator):
    accepted, name = inspect.signature(estimator).parameters, estimator.__name__
    return {key: value for word in SMALL if word in name for key, value in SMALL[word].items() if key in accepted}


def libraries_in(pickled):
    return {library: metadata.version(library) for library, mark in LIBRARIES.items() if mark in pickled}


def first_method(run):
    return next(iter(json.loads(Path("runs", run, "manifest.json").read_text())["methods"]))


def freeze_estimators():
    rng = np.random.RandomState(0)
    X = rng.standard_normal((70, 3)).round(4)
    y = np.exp(X[:, 0] + 0.3 * X[:, 1] + 0.1 * rng.standard_normal(70)).round(4)
    labels = np.array(["low", "mid", "high"])[np.digitize(y, [0.7, 1.5])]
    holed = np.where(rng.uniform(size=X.shape) < 0.1, np.nan, X)
    Path("pickles").mkdir()
    np.savez("pickles/data.npz", X=X, holed=holed, y=y, labels=labels)

    classes = {name: getattr(elmbench, name) for name in elmbench.__all__ if name.endswith(("Regressor", "Classifier"))}
    classes |= {path.partition(":")[2]: resolve_name(f"elmbench.estimators.{path}") for path in UNEXPORTED}
    expected = {}
    for label, name, arguments in [*(("", name, {}) for name in classes), *STATES]:
        model = classes[name](random_state=0, **(small_settings(classes[name]) | arguments))
        takes_nan = get_tags(model).input_tags.allow_nan
        inputs = holed if takes_nan else X
        model.fit(inputs[:60], (labels if is_classifier(model) else y)[:60])
        stem, content = "-".join(filter(None, [name, label])), pickle.dumps(model)
        Path(f"pickles/{stem}.pickle").write_bytes(content)
        outputs = [method for method in ("predict", "predict_proba", "predict_interval") if hasattr(model, method)]
        expected[stem] = {
            "inputs": "holed" if takes_nan else "X",
            "repr": repr(model),
            "libraries": libraries_in(content),
            "attributes": sorted(key for key in vars(model) if key.endswith("_")),
            "outputs": {method: np.asarray(getattr(model, method)(inputs[50:])).tolist() for method in outputs},
        }
    Path("pickles/expected.json").write_text(json.dumps(expected) + "\n")


def model_settings():
    """By the model's name: its training file, and the arguments of `fit`."""
    numbers = {"target": "yield", "dates": "day"}
    series = {"target": "sales", "time": "day", "lags": 3, "horizons": [1, 2]}
    kinds = {
        "numbers": ("models/rows.csv", numbers | {"method": "trop-elm", "imputer": "knn"}),
        "plug-in": ("models/rows.csv", numbers | {"method": "shrunk.py:Shrunk"}),
        "logarithm": ("models/rows.csv", {"target": "rain", "drop": "day", "log_target": True, "method": "elm"}),
        "classes": ("models/rows.csv", {"target": "soil", "drop": "day", "method": "op-elm"}),
        "iterative": ("soil.csv", numbers | {"method": "ridge", "imputer": "iterative"}),
        "targets": ("sales.csv", {"target": ["price", "sales"], "dates": "day", "method": "svm"}),
        "series": ("sales.csv", series | {"method": "ridge"}),
    }
    for name, method in METHODS.items():
        for task, target in {"regression": "yield", "classification": "soil"}.items():
            if method.does(task) and (task == "regression" or not method.needs):
                file, table = (
                    ("sales.csv", series)
                    if method.needs
                    else ("soil.csv", {"target": target, "drop": ["day", "field"]})
                )
                params = small_settings(resolve_name(method.for_task(task).estimator))
                kinds[f"{name}-{task}"] = file, table | {"method": name, "params": params}
    return kinds


def freeze_models():
    """Model files of every method, and with each kind of encoding, target, imputer and interval."""
    Path("models").mkdir()
    table = pd.read_csv("soil.csv")
    table = pd.concat([table] * 5).assign(field=[f"f{row % 120}" for row in range(300)])
    table.assign(rain=table.rain.abs()).to_csv("models/rows.csv", index=False)
    expected = {}
    for name, (file, settings) in model_settings().items():
        model = elmbench.fit(file, **settings)
        model.save(f"models/{name}.model")
        if name in ("numbers", "series"):
            Path(f"models/{name}.pickle").write_bytes(pickle.dumps(model))
        interval = 0.8 if model.task == "regression" else None
        expected[name] = {
            "file": file,
            "interval": interval,
            "repr": repr(model),
            "libraries": libraries_in(pickle.dumps(model.estimator_)),
            "last_rows": json.loads(
                elmbench.predict(model, file, interval=interval).tail(8).to_json(orient="records", date_format="iso")
            ),
        }
    Path("models/expected.json").write_text(json.dumps(expected) + "\n")


def freeze_interface():
    def signature(function):
        parameters = inspect.signature(function).parameters.values()
        return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in parameters]

    def flags(group, prefix=""):
        found = {prefix.strip(): sorted(flag for parameter in group.params for flag in parameter.opts)}
        for name, member in getattr(group, "commands", {}).items():
            found |= flags(member, f"{prefix} {name}")
        return found

    callables = {name: getattr(elmbench, name) for name in elmbench.__all__ if name != "InputError"}
    schema = resolve_name("elmbench.config.schema:Config").model_json_schema()
    interface = {
        "names": sorted(elmbench.__all__),
        "signatures": {name: signature(value) for name, value in callables.items()},
        "commands": flags(typer.main.get_command(app)),
        "config": {name: sorted(part["properties"]) for name, part in {"Config": schema, **schema["$defs"]}.items()},
        "methods": list(resolve_name("elmbench.methods.registry:METHODS")),
        "datasets": list(resolve_name("elmbench.data.catalogue.entries:catalogue")()),
        "configs": sorted(path.stem for path in resolve_name("elmbench.files:shipped")("configs").glob("*.yaml")),
    }
    Path("interface.json").write_text(json.dumps(interface) + "\n")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True)
    with contextlib.chdir(target):
        freeze_runs()
        freeze_estimators()
        freeze_models()
        freeze_interface()
