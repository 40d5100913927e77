"""How a further table differs from the training table, in ways that make its predictions less sure."""

from collections.abc import Iterator

import numpy as np

from elmbench.data.tables.schema import NewRows, Schema
from elmbench.errors import listed

#: A message quotes this many new categories of a column.
_EXAMPLES = 5


def surprises(schema: Schema, rows: NewRows) -> Iterator[str]:
    yield from rows.table.warnings
    n_rows = len(rows.table.cells)
    far = np.zeros(n_rows, dtype=bool)
    empty = np.full(n_rows, not schema.series)
    far_columns, empty_columns = [], []
    for known, column in zip(schema.inputs, rows.inputs, strict=True):
        if new := column.categories[len(known.categories) :]:
            yield (
                f"{np.sum(column.values >= len(known.categories))} of {n_rows} rows have a new category in "
                f"{known.label!r}, which training did not have: {listed(list(map(repr, new)), _EXAMPLES)}"
            )
        if (outside := known.are_far(column.values)).any():
            far |= outside
            far_columns.append(repr(known.label))
        missing = np.isnan(column.values)
        empty &= missing
        if missing.all() and (known.categories or known.low is not None):
            empty_columns.append(repr(known.label))
    if far_columns:
        yield (
            f"{far.sum()} of {n_rows} rows lie far outside the training range in {listed(far_columns)}, first in "
            f"{rows.table.unit} {rows.table.cells.index[far.argmax()]}. Their predictions may be poor: a model "
            "follows no trend that far, unless it was fitted with clip=False"
        )
    if empty_columns:
        yield f"every value is missing in {listed(empty_columns)}"
    if empty.any():
        yield f"{empty.sum()} of {n_rows} rows have no input at all"
