"""Each shortcut in reading a table gives what the long way gives."""

import numpy as np
import pandas as pd
import pytest

from elmbench.data.columns import labels, numbers
from elmbench.data.formats import cells
from elmbench.data.formats.settings import Reading
from elmbench.data.tables import schema as schema_module
from elmbench.data.tables.checks import surveyed
from elmbench.errors import InputError


def test_a_plain_decimal_is_read_as_any_other_number():
    rng = np.random.RandomState(0)
    texts = ["".join(rng.choice(list("0001239..-e,"), rng.randint(1, 10))) for _ in range(20_000)]
    assert sum(bool(cells._PLAIN_DECIMAL.fullmatch(text)) for text in texts) > 500
    for text in texts:
        found = cells._formatted_readings(text)
        assert cells.readings(text) == found
        assert cells.decimal_mark_of([text]) == (next(iter(found)) if len(found) == 1 else None)


def read(schema, frame):
    try:
        rows = schema.read(frame, Reading())
    except InputError as error:
        return str(error)
    return np.nan_to_num(rows.X, nan=123).tolist(), [column.schema for column in rows.inputs]


@pytest.mark.parametrize("seed", range(20))
def test_columns_of_numbers_are_read_at_once_as_they_are_one_by_one(seed, monkeypatch):
    rng = np.random.RandomState(seed)
    training = pd.DataFrame(rng.standard_normal((20, 7)), columns=list("abcdefy"))
    training["f"] = [f"{value}%" for value in range(20)]
    schema = surveyed(training, Reading(target="y", missing_values=["-99.9", "7", "none"])).schema()
    values = rng.choice(
        [0.5, -1, 7, 7.001, -99.9, np.nan, 1e200, np.inf], (3, 6), p=[0.6, 0.2, *[0.04] * 4, 0.02, 0.02]
    )
    with np.errstate(over="ignore"):
        types = {name: rng.choice(["float64", "float32", "Float64", "object"]) for name in "abcdef"}
        frame = pd.DataFrame(values, columns=list("abcdef")).astype(types).assign(e=[3, 7, 1])
    frame = frame[rng.permutation(frame.columns)] if seed % 2 else frame
    frames = [frame, frame[:1]]
    at_once = [read(schema, it) for it in frames]
    monkeypatch.setattr(schema_module, "read_plain_numbers", lambda *_: {})
    assert at_once == [read(schema, it) for it in frames]


@pytest.mark.parametrize(
    ("pattern", "settings", "cause"),
    [
        ("id{}", {"target": "w", "task": "classification"}, "41000 categories"),
        ("id{}", {"target": "y", "one_hot": "w"}, "41000 categories"),
        ("id{}", {"target": "y"}, "one of 41000 different texts in 41000 rows"),
        ("2020-01-01 10:00:00.{}", {"target": "y"}, "is a date or a time"),
    ],
)
def test_a_long_column_is_refused_from_a_sample_as_it_is_from_all_cells(pattern, settings, cause, monkeypatch):
    frame = pd.DataFrame(np.random.RandomState(0).standard_normal((41_000, 2)), columns=["x", "y"])
    frame["w"] = list(map(pattern.format, range(len(frame))))
    [early] = surveyed(frame, Reading(**settings)).problems.messages
    assert cause in early
    monkeypatch.setattr(labels, "_PROBED_LABELS", len(frame))
    monkeypatch.setattr(numbers, "_PROBED_ROWS", len(frame))
    assert surveyed(frame, Reading(**settings)).problems.messages == [early]
