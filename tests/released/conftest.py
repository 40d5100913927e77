import inspect
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml

from elmbench.consent import TABLE_CHECKS
from elmbench.methods.registry import METHODS
from elmbench.methods.spaces import SPACES
from elmbench.migrations.pickles import _BEFORE


@pytest.fixture
def as_released():
    """Adds to a config the settings that restore the released defaults, as the changelog gives them."""

    def restore(path):
        config = yaml.safe_load(Path(path).read_text())
        config["methods"] = [{"name": it} if isinstance(it, str) else it for it in config["methods"]]
        for entry in config["methods"]:
            if "estimator" not in entry:
                name = entry.get("method", entry.get("name"))
                known = inspect.signature(resolve_name(METHODS[name].estimator)).parameters
                old = _BEFORE | ({"alpha": 0.0} if name in ("elm", "multi-elm") else {})
                tuned = SPACES[name] if entry.get("tune") is True else entry.get("tune", ())
                given = {*entry.get("sweep", ()), *tuned}
                old = {key: value for key, value in old.items() if key in known and key not in given}
                entry["params"] = ({} if "adaptive" in name else old) | entry.get("params", {})
        for entry in config["datasets"]:
            if isinstance(entry, dict) and "path" in entry:
                entry["accept"] = list(TABLE_CHECKS)
                entry |= {"windows": "plain"} if "lags" in entry else {}
        Path(path).write_text(yaml.safe_dump(config, sort_keys=False))

    return restore
