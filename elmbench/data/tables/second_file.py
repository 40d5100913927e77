"""A test file's rows under the training file's, so that both are read as one table."""

from typing import Any

import pandas as pd

from elmbench.data.tables.cells import is_ambiguous, is_number, plain_name, value_of
from elmbench.data.tables.settings import RawTable
from elmbench.errors import InputError


def append_test_rows(table: RawTable, test: RawTable, unused: list[int]) -> None:
    """Columns go by name if both files have a header, else by place. The test file may lack the `unused` ones."""
    if table.omits_zeros and test.omits_zeros:
        _with_zeros(test, table.names)
    places = _places_by_name(table, test, unused) if any(table.names) and any(test.names) else _places(table, test)
    columns = []
    for position, place in enumerate(places):
        ours = table.cells.iloc[:, position]
        theirs = pd.Series(index=test.cells.index, dtype=ours.dtype if ours.dtype.kind == "f" else object)
        if place is not None:
            theirs = test.cells.iloc[:, place]
        columns.append(pd.concat(_comparable(ours, theirs.set_axis(-test.cells.index))))
    table.cells = pd.concat(columns, axis=1, ignore_index=True)
    table.test_source = test.source
    table.values = {} if table.values != test.values else table.values
    table.notes.append(f"the test rows are those of {test.source}")


def _with_zeros(test: RawTable, names: list[str]) -> None:
    """A sparse file does not mention a last column that is 0 throughout."""
    absent = [name for name in names if name not in set(test.names)]
    test.names = [*test.names, *absent]
    test.cells = test.cells.reindex(columns=range(len(test.names)), fill_value=0.0)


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


def _comparable(ours: pd.Series, theirs: pd.Series) -> list[pd.Series]:
    """Both parts of a column, such that one label is spelt one way.

    One file may have `01` where the other, without such a code to show it, was read as numbers. And pandas writes `1.0`
    for `1` in a column with holes.
    """
    if ours.dtype.kind in "iuf" and theirs.dtype.kind in "iuf":
        return [ours, theirs]
    ours, theirs = ours.astype(object), theirs.astype(object)
    words = [cell for cell in pd.concat([ours, theirs]).dropna().unique() if isinstance(cell, str)]
    by_value = {value_of(word): word for word in reversed(words) if is_number(word) and not is_ambiguous(word)}
    trained = {cell.removesuffix(".0"): cell for cell in ours.dropna().unique() if isinstance(cell, str)}
    known = set(ours)

    def respelt(cell: Any) -> Any:
        if not isinstance(cell, str):
            return by_value.get(cell, cell)
        return cell if cell in known else trained.get(cell.removesuffix(".0"), cell)

    return [pd.Series(map(respelt, part), part.index, dtype=object) for part in (ours, theirs)]
