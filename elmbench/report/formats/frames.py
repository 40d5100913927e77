"""A DataFrame of predictions as CSV."""

import pandas as pd

from elmbench.data.formats.cells import is_number
from elmbench.files import csv_text


def frame_to_csv(frame: pd.DataFrame) -> str:
    """With every digit of its numbers. Text that is a number needs no guard against spreadsheets."""

    def guarded(cell: object) -> object:
        return csv_text(cell) if isinstance(cell, str) and not is_number(cell) else cell

    safe = frame.apply(lambda column: column if column.dtype.kind in "iufbM" else column.map(guarded))
    return str(safe.rename(columns=guarded).to_csv(index=False, lineterminator="\n"))
