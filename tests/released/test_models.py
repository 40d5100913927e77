"""Model files that a released version saved."""

import json
import pickle
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

import elmbench

V3 = Path(__file__).parent / "v3"
EXPECTED = json.loads((V3 / "models/expected.json").read_text())


def load(name):
    for library, version in EXPECTED[name]["libraries"].items():
        if (library != "scikit-learn" and not find_spec(library)) or (
            library != "torch" and metadata.version(library) != version
        ):
            pytest.skip(f"it holds a model of {library} {version}")
    if name.startswith("ets"):
        pytest.importorskip("statsmodels")
    return elmbench.load_model(V3 / f"models/{name}.model", trust=needs_trust(name))


def needs_trust(name):
    return name.startswith(("plug-in", "catboost"))


def assert_predicts_as_it_did(model, name):
    expected = EXPECTED[name]
    assert repr(model) == expected["repr"]
    rows = elmbench.predict(model, V3 / expected["file"], interval=expected["interval"]).tail(8)
    now = pd.DataFrame(json.loads(rows.to_json(orient="records", date_format="iso")))
    pd.testing.assert_frame_equal(now, pd.DataFrame(expected["last_rows"]), rtol=1e-4, atol=1e-5, check_dtype=False)


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.slow
def test_a_model_file_predicts_as_it_did_and_again_once_saved_anew(name):
    model = load(name)
    assert_predicts_as_it_did(model, name)
    model.save("again.model")
    assert_predicts_as_it_did(elmbench.load_model("again.model", trust=needs_trust(name)), name)


@pytest.mark.parametrize("name", ["numbers", "series"])
def test_a_pickled_model_predicts_as_it_did_and_can_be_saved(name):
    model = pickle.loads((V3 / f"models/{name}.pickle").read_bytes())
    assert_predicts_as_it_did(model, name)
    model.save("again.model")
    assert_predicts_as_it_did(elmbench.load_model("again.model"), name)


def test_every_method_of_version_3_has_a_model_file():
    methods = json.loads((V3 / "interface.json").read_text())["methods"]
    assert set(methods) <= {name.rpartition("-")[0] for name in EXPECTED}
