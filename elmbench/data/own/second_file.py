"""A test file's rows under the training file's, so that both are read as one table."""

import pandas as pd

from elmbench.data.own.cells import plain_name, readings
from elmbench.data.own.settings import RawTable
from elmbench.errors import InputError


def append_test_rows(table: RawTable, test: RawTable, unused: list[int]) -> None:
    """Columns go by name if both files have a header, else by place. The test file may lack the `unused` ones."""
    places = _places_by_name(table, test, unused) if any(table.names) and any(test.names) else _places(table, test)
    columns = []
    for position, place in enumerate(places):
        ours = table.cells.iloc[:, position]
        theirs = pd.Series(index=test.cells.index, dtype=ours.dtype if ours.dtype.kind == "f" else object)
        if place is not None:
            theirs = test.cells.iloc[:, place]
        columns.append(pd.concat([_spelt_like(ours, theirs), _spelt_like(theirs, ours).set_axis(-test.cells.index)]))
    table.cells = pd.concat(columns, axis=1, ignore_index=True)
    table.test_source = test.source
    table.notes.append(f"the test rows are those of {test.source}")


def _places(table: RawTable, test: RawTable) -> list[int | None]:
    if len(test.names) != len(table.names):
        raise InputError(f"{test.source} has {len(test.names)} columns, and {table.source} has {len(table.names)}")
    return list(range(len(test.names)))


def _places_by_name(table: RawTable, test: RawTable, unused: list[int]) -> list[int | None]:
    left: dict[int, str] = dict(enumerate(test.names))
    places: list[int | None] = []
    for position, name in enumerate(table.names):
        same = [place for place, other in left.items() if other == name]
        same = same or [place for place, other in left.items() if plain_name(other) == plain_name(name)]
        if not same and position not in unused:
            raise InputError(
                f"{test.source} lacks the column {table.label(position)!r} of {table.source}, which its test rows need"
            )
        places.append(same[0] if same else None)
        if same:
            del left[same[0]]
    if extra := [name for name in left.values() if name]:
        table.notes.append(f"only the test file has {', '.join(map(repr, extra))}, which is left out")
    return places


def _spelt_like(cells: pd.Series, other: pd.Series) -> pd.Series:
    """Numbers as text, where the other file has text: its code `01` may have been read here as the number 1."""
    if cells.dtype.kind not in "iuf" or other.dtype.kind in "iuf":
        return cells
    words = other.dropna().astype(str).unique()
    spellings = {values.pop(): word for word in words if len(values := set(readings(word).values())) == 1}
    return cells.map(lambda value: spellings.get(value) or f"{value:.17g}", na_action="ignore").astype(object)
