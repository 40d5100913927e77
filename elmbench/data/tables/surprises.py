"""How a further table differs from the training table, in ways that make its predictions less sure."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from elmbench.data.tables.schema import NewRows, Schema
from elmbench.errors import listed

#: A message quotes this many new categories of a column.
_EXAMPLES = 5


def surprises(schema: Schema, rows: NewRows) -> Iterator[str]:
    yield from rows.table.warnings
    n_rows = len(rows.table.cells)
    for known, column in zip(schema.inputs, rows.inputs, strict=True):
        if new := column.categories[len(known.categories) :]:
            yield (
                f"{np.sum(column.values >= len(known.categories))} of {n_rows} rows have a new category in "
                f"{known.label!r}, which training did not have: {listed(list(map(repr, new)), _EXAMPLES)}"
            )
    X = rows.X.reshape(n_rows, len(schema.inputs))
    low, high = np.array([known.near_range for known in schema.inputs]).reshape(-1, 2).T
    if (outside := (low > X) | (high < X)).any():
        far = outside.any(axis=1)
        far_columns = [repr(known.label) for known in compress(schema.inputs, outside.any(axis=0))]
        yield (
            f"{far.sum()} of {n_rows} rows lie far outside the training range in {listed(far_columns)}, first in "
            f"{rows.table.unit} {rows.table.cells.index[far.argmax()]}. Their predictions may be poor: a model "
            "follows no trend that far, unless it was fitted with clip=False"
        )
    missing = np.isnan(X)
    without_values = [schema.inputs[place] for place in np.flatnonzero(missing.all(axis=0))]
    if empty_columns := [repr(it.label) for it in without_values if it.categories or it.low is not None]:
        yield f"every value is missing in {listed(empty_columns)}"
    if not schema.series and (empty := missing.all(axis=1)).any():
        yield f"{empty.sum()} of {n_rows} rows have no input at all"
