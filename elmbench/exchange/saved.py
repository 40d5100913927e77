"""A file of predictions, as Matlab, Octave, pandas, R or a spreadsheet saves it. A fault is a `ValueError`."""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np

from elmbench.data.tables.container import read_bytes
from elmbench.data.tables.matlab import read_variables
from elmbench.files import decode_text
from elmbench.solvers.arrays import Array

VARIABLES = ("y_pred", "scores", "fit_seconds")
_MISSING = ("", "na", "#n/a")

Cells = list[list[str]]


def read_saved(path: Path, n_rows: int, n_outputs: int) -> dict[str, Array]:
    """Those of the `VARIABLES` that it has. The shape that `y_pred` should have settles how a CSV file is laid out."""
    content = read_bytes(path)
    if path.suffix.lower() == ".mat" and not content.startswith(b"#"):
        return {name: _numbers(name, value) for name, value in read_variables(content, str(path), VARIABLES).items()}
    text, _ = decode_text(content, "it", "Save it as CSV in UTF-8")
    return _from_octave_text(text) if re.search("(?m)^# name: ", text) else _from_csv(text, n_rows, n_outputs)


def _numbers(name: str, value: Any) -> Array:
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a matrix of real numbers")
    return array.astype(np.float64)


def _from_octave_text(text: str) -> dict[str, Array]:
    """What Octave's `save` writes by default: a matrix row by row, or after its size column by column."""
    found = {}
    for name, body in re.findall(r"(?ms)^# name: (\w+)\n(.*?)(?=^# name: |\Z)", text):
        if name not in VARIABLES:
            continue
        if not re.match(r"# type: (?:(?:u?int\d+|float|bool) )?(?:matrix|scalar|bool)\n", body):
            raise ValueError(f"{name} must be a matrix of real numbers")
        lines = [line.split() for line in body.splitlines() if line.strip() and not line.startswith("#")]
        has_size = "# ndims:" in body
        values = _parsed(lines[has_size:], ".")
        found[name] = values.reshape(tuple(map(int, lines[0])), order="F") if has_size else values
    return found


def _from_csv(text: str, n_rows: int, n_outputs: int) -> dict[str, Array]:
    lines = [line for line in text.splitlines() if line.strip(" \t,;") and not line.startswith("sep=")]
    if not lines:
        raise ValueError("it is empty")
    cells, decimal = _split(lines, n_outputs)
    with_commas = [cell for row in cells for cell in row if "," in cell]
    if with_commas and ";" not in text and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_commas):
        raise ValueError(f"the comma in {with_commas[0]} may mark decimals or thousands; save it with decimal points")
    if len(cells) < n_rows and len(cells) < len(cells[0]):  # saved as a row
        cells = [list(column) for column in zip(*_rectangle(cells), strict=True)]
    cells = _rectangle(cells)
    # pandas numbers the columns that have no name.
    is_numbered = len(cells) == n_rows + 1 and _counts(cells[0][not cells[0][0] :], 0)
    has_header = is_numbered or any(_is_name(cell, decimal) for cell in cells[0])
    names = [re.sub(r"\W+", "_", name.lower()) for name in cells.pop(0)] if has_header else [""] * len(cells[0])
    first = [row[0] for row in cells]
    if len(names) > n_outputs and not names[0].startswith(VARIABLES) and (_counts(first, 0) or _counts(first, 1)):
        names, cells = names[1:], [row[1:] for row in cells]
    return _by_variable(names, cells, decimal)


def _split(lines: list[str], n_outputs: int) -> tuple[Cells, str]:
    """The cells, and the decimal mark."""
    body = "\n".join(lines[1:] or lines)
    delimiter = next((mark for mark in ";\t," if mark in body), " ")
    cells = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
    if delimiter == " ":
        return [[line.strip(' "')] if " " not in body.strip() else line.split() for line in lines], "."
    if delimiter != "," or max(map(len, cells)) == 1:
        return cells, "," if "," in body and "." not in body else "."
    has_two_names = len(cells[0]) > 1 and any(_is_name(cell, ".") or not cell for cell in cells[0])
    first = [row[0] for row in cells[1:]]
    is_indexed = has_two_names or any(_counts(first, start) for start in (0, 1, 2))
    if n_outputs == 1 and len(cells) > 1 and "." not in body and max(map(len, cells)) == 2 and not is_indexed:
        return [[line.strip()] for line in lines], ","  # a spreadsheet's single column with decimal commas
    return cells, "."


def _rectangle(cells: Cells) -> Cells:
    if len({len(row) for row in cells}) > 1:
        raise ValueError("its lines have different numbers of cells")
    return cells


def _counts(cells: list[str], start: int) -> bool:
    return bool(cells) and cells == [str(number) for number in range(start, start + len(cells))]


def _is_name(cell: str, decimal: str) -> bool:
    try:
        _number(cell, decimal)
    except ValueError:
        return True
    return False


def _by_variable(names: list[str], cells: Cells, decimal: str) -> dict[str, Array]:
    """Without a column called `y_pred`, the predictions are all that is called nothing else."""
    places = {key: [place for place, name in enumerate(names) if name.startswith(key)] for key in VARIABLES}
    places["y_pred"] = places["y_pred"] or [place for place, name in enumerate(names) if not name.startswith(VARIABLES)]
    places["scores"].sort(key=lambda place: list(map(int, re.findall(r"\d+", names[place]))))
    found = {key: _parsed([[row[at] for at in its] for row in cells], decimal) for key, its in places.items() if its}
    if "fit_seconds" in found:  # in the first row, or in every row
        found["fit_seconds"] = np.unique(found["fit_seconds"][~np.isnan(found["fit_seconds"])])
    return found


def _parsed(cells: Cells, decimal: str) -> Array:
    return np.array([[_number(cell, decimal) for cell in row] for row in _rectangle(cells)], ndmin=2)


def _number(cell: str, decimal: str) -> float:
    try:
        return np.nan if cell.lower() in _MISSING else float(cell.replace(decimal, "."))
    except ValueError:
        raise ValueError(f"{cell!r:.40} is no number") from None
