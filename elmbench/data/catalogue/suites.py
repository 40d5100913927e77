"""The files of the suites that come with published splits, each in its own format."""

import json
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from elmbench.data.formats.arff import parse_arff
from elmbench.solvers.arrays import Fold
from elmbench.solvers.samples.groups import held_out_in_turn

#: The cells as text with the class last, the places of the categorical inputs, and the splits.
Published = tuple[pd.DataFrame, tuple[int, ...], list[Fold]]


def _uci121(texts: Sequence[str]) -> Published:
    """A table whose rows begin with their number, and lines of row numbers: training and test, in turn."""
    table, splits = ([line.split() for line in text.splitlines() if line.strip()] for text in texts)
    rows = [np.array(line, dtype=np.intp) for line in splits]
    return pd.DataFrame(table[1:]).iloc[:, 1:], (), list(zip(rows[::2], rows[1::2], strict=True))


def _keel(texts: Sequence[str]) -> Published:
    """Each fold's test file. Its training file would hold just the other folds."""
    folds = [parse_arff(text, "a file of KEEL") for text in texts]
    parts = [pd.DataFrame(fold.rows()) for fold in folds]
    categorical = tuple(place for place, attribute in enumerate(folds[0].attributes[:-1]) if not attribute.is_numeric)
    fold_of = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    return pd.concat(parts, ignore_index=True), categorical, held_out_in_turn(fold_of)


def competition(content: bytes, period: str) -> pd.DataFrame:
    """A long table of the series of one period. The file has each one's training values as x, and the rest as xx."""
    chosen = {
        name: [*it["x"], *it["xx"]] for name, it in json.loads(content).items() if it["period"] == [period.upper()]
    }
    lengths = list(map(len, chosen.values()))
    steps, values = (
        np.concatenate(list(map(np.arange, lengths))),
        np.concatenate(list(chosen.values()), dtype=np.float64),
    )
    return pd.DataFrame({"series": np.repeat(list(chosen), lengths), "step": steps, "value": values})


READERS: dict[str, Callable[[Sequence[str]], Published]] = {"uci121": _uci121, "keel-imbalanced": _keel}
