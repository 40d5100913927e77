"""Opening a model file runs no code of its own unless it is trusted, and any change to it is noticed."""

import hashlib
import json
import os
import pickle
import sys
import zlib
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench import InputError
from elmbench.data.columns.kinds import ColumnSchema
from elmbench.fitted.unpickling import ALLOWED, names_not_allowed

RELEASED = Path(__file__).parents[1] / "released/v3"
TABLE = pd.DataFrame(np.random.RandomState(0).standard_normal((40, 3)), columns=["a", "b", "y"])
PLUGIN = "from sklearn.linear_model import Ridge\n{}\n\nclass Mine(Ridge):\n    pass\n"


@pytest.fixture(autouse=True)
def _import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


class Marking:
    def __reduce__(self):
        return os.mkdir, ("marker",)


def forged(body):
    """A file of format version 1 with this body, and a checksum that fits."""
    header = json.loads((RELEASED / "models/ridge-regression.model").read_bytes().partition(b"\n")[0])
    body = zlib.compress(body)
    line = json.dumps(header | {"sha256": hashlib.sha256(body).hexdigest()}, separators=(",", ":"))
    Path("m").write_bytes(line.encode() + b"\n" + body)
    return "m"


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_code_in_the_pickle_is_listed_and_not_run(protocol):
    model = pickle.dumps([np.dtype(float), Marking(), {"then": eval}], protocol)
    with pytest.raises(InputError, match=r"mkdir, \w+\.eval.*--trust"):
        elmbench.load_model(forged(pickle.dumps((None, model))))
    with pytest.raises(InputError, match=r"forged.*mkdir"):
        elmbench.load_model(forged(pickle.dumps((None, Marking()), protocol)), trust=True)
    assert not Path("marker").exists()


@pytest.mark.parametrize(
    "name",
    [
        "elmbench.methods.plugins\nPlugin",
        "elmbench.training.model\ninspect",
        "elmbench.training.model\nModel.fit",
        "numpy\nload",
    ],
)
def test_being_ours_or_numpys_is_not_enough(name):
    with pytest.raises(InputError, match="--trust"):
        elmbench.load_model(forged(pickle.dumps((None, b"\x80\x04c" + name.encode() + b"\n."))))


def test_a_file_of_allowed_parts_that_is_no_model_is_damaged():
    for body in (pickle.dumps((None, pickle.dumps(np.zeros(3)))), pickle.dumps(7), pickle.dumps(({"a": 1}, b"")), b"?"):
        with pytest.raises(InputError, match="damaged"):
            elmbench.load_model(forged(body))


def test_the_list_has_our_classes_by_their_present_names():
    ours = {(module, name) for module, name in ALLOWED if module.startswith("elmbench") and "torch" not in module}
    assert all(resolve_name(f"{module}:{name}").__module__ == module for module, name in ours)


@pytest.mark.parametrize(
    "arguments",
    [
        {"method": {"method": "elm", "tune": {"n_neurons": [2, "auto"]}, "imputer": "mean", "indicators": True}},
        {"method": "edrvfl", "params": {"normalize": "after", "n_neurons": 5, "n_layers": 2, "scale": 1.0}},
        {"method": "multi-elm", "params": {"learn_from": "all"}},
        {"method": "hist-gb", "params": {"loss": "quantile", "quantile": 0.3, "max_iter": 2}},
        {"method": "hist-gb", "params": {"loss": "absolute_error", "max_iter": 2, "early_stopping": True}},
        {"method": "persistence", "time": "b"},
        {"method": elmbench.PenalizedELMRegressor(8, penalty="lasso", kernels={"linear"}, alpha=np.float64(0.1))},
    ],
)
def test_a_built_in_methods_settings_need_no_trust(arguments):
    model = elmbench.fit(TABLE.assign(a=TABLE.a.mask(TABLE.a > 1)), target="y", **arguments)
    assert names_not_allowed(pickle.dumps(model.model, 5)) == []


def test_each_command_and_function_asks_for_trust(cli, write):
    write("mine.py", PLUGIN.format("open('marker', 'w').close()"))
    TABLE.to_csv("t.csv", index=False)
    assert "needs --trust" in cli("fit", "t.csv", "--target", "y", "--method", "mine.py:Mine", "--out", "m").stderr
    os.remove("marker")
    lines = {"predict m t.csv": 0, "explain m t.csv": 0, "export m --out m.c": 2}
    calls = [elmbench.load_model, lambda m: elmbench.predict(m, TABLE), lambda m: elmbench.explain(m, TABLE)]
    for line in lines:
        assert "the plug-in's file mine.py, its Mine" in cli(*line.split()).stderr
    for call in (*calls, lambda m: elmbench.export(m, "m.c")):
        with pytest.raises(InputError, match="trust=True"):
            call("m")
    assert cli("predict", "m", "t.csv", "--read", "trust=True").returncode == 2
    assert not Path("marker").exists()
    for line, status in lines.items():
        assert cli(*line.split(), "--trust").returncode == status
        os.remove("marker")


def test_a_local_module_goes_into_the_file_only_if_accepted(cli, write, monkeypatch):
    write("lab/__init__.py", "")
    write("lab/keys.py", "TOKEN = 'made-up-heron'\n")
    write("lab/alone.py", PLUGIN.format(""))
    write("lab/needy.py", PLUGIN.format("from lab import keys"))
    elmbench.fit(TABLE, target="y", method="lab.alone:Mine").save("alone")
    model = elmbench.fit(TABLE, target="y", method="lab.needy:Mine")
    with pytest.raises(InputError, match=r"of lab/keys.py, which .*--accept local-code"):
        model.save("m")
    model.save("m", accept="local-code")
    elmbench.load_model("m", trust=True).save("again")
    assert b"heron" in zlib.decompress(Path("again").read_bytes().partition(b"\n")[2])
    with pytest.raises(InputError, match="did you mean 'local-code'"):
        model.save("m", accept="localcode")

    TABLE.to_csv("t.csv", index=False)
    monkeypatch.setattr("elmbench.training.trainer.Trainer.fit", None)
    assert "lab/keys.py" in cli("fit", "t.csv", "--target", "y", "--method", "lab.needy:Mine", "--out", "n").stderr


def test_a_change_anywhere_in_the_header_is_noticed():
    elmbench.fit(TABLE.rename(columns={"a": ',"sha256":"ab'}), target="y", method="ridge").save("m")
    elmbench.load_model("m")
    content = Path("m").read_bytes()
    for place in range(content.index(b"\n")):
        Path("m").write_bytes(content[:place] + bytes([content[place] ^ 3]) + content[place + 1 :])
        with pytest.raises(InputError, match=r"damaged|no model file"):
            elmbench.load_model("m")


@pytest.mark.parametrize(
    ("ends", "rounded"),
    [
        ((31_416.27, 97_182.81), (31_000, 98_000)),
        ((0.00123, 5678.9), (0.0012, 5700)),
        ((-0.347, 0.0), (-0.35, 0.0)),
        ((1e6 + 0.123, 1e6 + 4.567), (1e6 + 0.1, 1e6 + 4.6)),
    ],
)
def test_a_range_is_rounded_outwards_and_keeps_its_sizes(ends, rounded):
    column = ColumnSchema(name="x", position=0, low=ends[0], high=ends[1]).with_rounded_range()
    assert (column.low, column.high) == rounded
    assert column.with_rounded_range() == column
