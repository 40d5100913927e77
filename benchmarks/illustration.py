"""The fits behind the TROP-ELM paper's Fig. 1, stored so that a report can draw it without fitting anything."""

from pkgutil import resolve_name

import pandas as pd

from elmbench.data.catalogue.builtin import sines
from elmbench.files import shipped
from elmbench.methods.registry import METHODS

N_TRAIN = 200


def irrelevant_input():
    """A row for each row of `sines`. The column `elm 2` has ELM's test predictions from both inputs, and so on."""
    X, y = sines()
    table = pd.DataFrame({"x": X[:, 0], "y": y})
    for n_inputs in (1, 2):
        for name in ("elm", "op-elm", "trop-elm"):
            as_printed = {"clip": False} | ({"alpha": 0} if name == "elm" else {})
            model = resolve_name(METHODS[name].estimator)(random_state=0, **as_printed)
            model.fit(X[:N_TRAIN, :n_inputs], y[:N_TRAIN])
            table.loc[N_TRAIN:, f"{name} {n_inputs}"] = model.predict(X[N_TRAIN:, :n_inputs])
    return table


if __name__ == "__main__":
    path = shipped("results", "illustrations", "irrelevant-input.csv")
    irrelevant_input().to_csv(path, index=False, float_format="%.4f", lineterminator="\n")
