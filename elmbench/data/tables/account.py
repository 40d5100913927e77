"""What a run says that it has understood of a file."""

from collections.abc import Iterable

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.tables.settings import Column, RawTable

#: A list ends after so many columns, or after the second number of classes.
_LISTED_COLUMNS, _LISTED_CLASSES = 12, 30
#: A column is taken for a row counter only after this many steps of 1.
_COUNTER_STEPS = 10


def account(
    table: RawTable, dataset: Dataset, inputs: dict[int, Column], targets: list[int], left_out: dict[int, str]
) -> str:
    """`left_out` has the reason for each column that is neither an input nor a target."""

    def named(positions: Iterable[int]) -> str:
        return _shortened([repr(table.label(position)) for position in positions], _LISTED_COLUMNS)

    text = [position for position, column in inputs.items() if column.categories]
    n, d = dataset.X.shape
    lines = [
        f"{dataset.name}: {n} rows, {d} {'inputs' if targets else 'columns'}, "
        f"{len(text)} text column(s), {np.isnan(dataset.X).sum()} missing cell(s)",
        f"read as: {'; '.join(table.notes)}",
        f"target: {named(targets)}" if targets else f"columns: {named(inputs)}",
    ]
    if dataset.classes:
        counts = [f"{label!r} ({np.sum(dataset.y == place)})" for place, label in enumerate(dataset.classes)]
        lines[-1] += f" with {len(counts)} classes: {_shortened(counts, _LISTED_CLASSES)}"
    if text:
        lines.append(f"one-hot encoded: {named(text)}")
    for reason in dict.fromkeys(left_out.values()):
        lines.append(f"left out: {named(position for position in left_out if left_out[position] == reason)} ({reason})")
    lines += [f"in {named(positions)}, {remark}" for remark, positions in table.remarks.items()]
    if counters := [position for position, column in inputs.items() if _counts_rows(column)]:
        lines.append(
            f"{named(counters)} only counts the rows; if it is an identifier, leave it out with `drop` (--drop)"
        )
    return "\n  ".join(lines)


def _shortened(items: list[str], most: int) -> str:
    return ", ".join(items if len(items) <= most else [*items[:most], f"and {len(items) - most} more"])


def _counts_rows(column: Column) -> bool:
    """It starts in steps of 1 and rises to the end, perhaps with gaps where rows were removed."""
    if len(column.values) <= _COUNTER_STEPS:
        return False
    start = column.values[: _COUNTER_STEPS + 1]
    return bool((np.diff(start) == 1).all() and (np.diff(column.values) >= 1).all())
