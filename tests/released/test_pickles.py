"""Estimators that were pickled with a released version."""

import json
import pickle
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone, is_classifier

HERE, VERSIONS = Path(__file__).parent, ("v1", "v2", "v3")
#: By the pickle's path, without its ending.
EXPECTED = {
    f"{version}/pickles/{name}": expected
    for version in VERSIONS
    for name, expected in json.loads((HERE / version / "pickles/expected.json").read_text()).items()
}
#: Every release fitted the same rows.
DATA = dict(np.load(HERE / "v1/pickles/data.npz"))


def of_each_release(*names):
    return [f"{version}/pickles/{name}" for version in VERSIONS for name in names]


def installed_version(library):
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def load(name):
    for library, version in EXPECTED[name]["libraries"].items():
        installed = installed_version(library)
        # The GP's pickle holds only arrays, so any PyTorch will do.
        if installed is None or (installed != version and library != "torch"):
            pytest.skip(f"it holds a model of {library} {version}")
    return pickle.loads((HERE / f"{name}.pickle").read_bytes())


def targets(model):
    return DATA["labels" if is_classifier(model) else "y"]


@pytest.mark.parametrize(("version", "count"), [("v2", 41), ("v3", 47)])
def test_every_estimator_has_a_pickle(version, count):
    names = json.loads((HERE / version / "interface.json").read_text())["names"]
    estimators = [name for name in names if name.endswith(("Regressor", "Classifier"))]
    assert len(estimators) == count
    assert {f"{version}/pickles/{name}" for name in estimators} <= set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_pickle_predicts_as_it_did(name):
    model, X = load(name), DATA[EXPECTED[name]["inputs"]][50:]
    for restored in (model, pickle.loads(pickle.dumps(model))):
        for method, expected in EXPECTED[name]["outputs"].items():
            if is_classifier(model) and method == "predict":
                assert restored.predict(X).tolist() == expected
            else:
                # Multi-ELM learns a new pattern of holes when it meets it, partly in single precision.
                np.testing.assert_allclose(getattr(restored, method)(X), expected, rtol=1e-4, atol=1e-6)
    assert [key for key in EXPECTED[name]["attributes"] if not hasattr(model, key)] == []


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.slow
def test_a_pickle_prints_clones_and_fits_again(name):
    model, X = load(name), DATA[EXPECTED[name]["inputs"]]
    assert repr(model).startswith(f"{type(model).__name__}(")
    assert all(part in repr(model) for part in EXPECTED[name]["repr"].partition("(")[2][:-1].replace(",", " ").split())
    twin = clone(model)
    assert twin.get_params() == model.get_params()
    y = targets(model)
    np.testing.assert_array_equal(twin.fit(X[:40], y[:40]).predict(X), model.fit(X[:40], y[:40]).predict(X))


@pytest.mark.parametrize("name", of_each_release("ELMRegressor", "ELMClassifier"))
def test_a_pickle_goes_on_learning_in_batches(name):
    model, X = load(name), DATA["X"]
    y = targets(model)
    fresh = clone(model).fit(X[:60], y[:60])
    outputs = [getattr(it.partial_fit(X[60:], y[60:]), "predict_proba", it.predict)(X) for it in (model, fresh)]
    np.testing.assert_allclose(*outputs, atol=1e-3)


@pytest.mark.parametrize(
    "name", of_each_release("ELMRegressor", "ELMRegressor-auto", "OPELMRegressor", "TROPELMRegressor")
)
def test_a_pickle_leaves_rows_out(name):
    model, X, y = load(name), DATA["X"][:60], DATA["y"][:60]
    np.testing.assert_allclose(model.loo_predict(X, y), clone(model).fit(X, y).loo_predict(X, y), atol=1e-2)
