"""A DataFrame of predictions as CSV."""

import pandas as pd

from elmbench.data.formats.cells import is_number
from elmbench.files import csv_text


def frame_to_csv(frame: pd.DataFrame) -> str:
    """With every digit of its numbers. Text that is a number needs no guard against spreadsheets."""

    def guarded(cell: object) -> object:
        return csv_text(cell) if isinstance(cell, str) and not is_number(cell) else cell

    def guarded_column(column: pd.Series) -> pd.Series:
        if column.dtype.kind in "iufbM":
            return column
        changed = {cell: safe for cell in column.unique() if isinstance(cell, str) and (safe := guarded(cell)) != cell}
        return column.map(lambda cell: changed.get(cell, cell)) if changed else column

    safe = frame.apply(guarded_column)
    return str(safe.rename(columns=guarded).to_csv(index=False, lineterminator="\n"))
