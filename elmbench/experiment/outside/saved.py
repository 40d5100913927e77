"""A file of predictions, as Matlab, Octave, pandas, R or a spreadsheet saves it. A fault is a `ValueError`."""

import re
from pathlib import Path

import numpy as np

from elmbench.data.formats.container import read_bytes
from elmbench.data.formats.matlab import read_variables
from elmbench.experiment.outside.saved_csv import as_numbers, decimal_mark, read_columns
from elmbench.files import decode_text
from elmbench.methods.matlab.answers import as_matrix
from elmbench.solvers.arrays import Array

VARIABLES = ("y_pred", "scores", "fit_seconds", "split_id")


def read_saved(path: Path, n_rows: int, n_outputs: int) -> dict[str, Array]:
    """Those of the `VARIABLES` that it has. The shape that `y_pred` should have settles how a CSV file is laid out."""
    content = read_bytes(path)
    if path.suffix.lower() == ".mat" and not content.startswith(b"#"):
        return {name: as_matrix(name, value) for name, value in read_variables(content, str(path), VARIABLES).items()}
    text, _ = decode_text(content, "it", "Save it as CSV in UTF-8")
    return _from_octave_text(text) if re.search("(?m)^# name: ", text) else _from_csv(text, n_rows, n_outputs)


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
        values = as_numbers(lines[has_size:], ".")
        found[name] = values.reshape(tuple(map(int, lines[0])), order="F") if has_size else values
    return found


def _from_csv(text: str, n_rows: int, n_outputs: int) -> dict[str, Array]:
    """Without a column called `y_pred`, the predictions are all that is called nothing else."""
    names, cells = read_columns(text, n_rows, n_outputs, VARIABLES)
    places = {key: _places(names, key) for key in VARIABLES}
    places["y_pred"] = places["y_pred"] or [place for place, name in enumerate(names) if not name.startswith(VARIABLES)]
    if len(places["scores"]) == 1 and re.fullmatch(r"scores\D*[01]", lone := names[places["scores"][0]]):
        raise ValueError(f"it has {lone} alone; save a column for each class")
    texts = {key: [[row[at] for at in its] for row in cells] for key, its in places.items() if its}
    decimal = decimal_mark([row for rows in texts.values() for row in rows], has_semicolons=";" in text)
    found = {key: as_numbers(rows, decimal) for key, rows in texts.items()}
    for key in found.keys() & {"fit_seconds", "split_id"}:  # in the first row, or in every row
        found[key] = np.unique(found[key][~np.isnan(found[key])])
    return found


def _places(names: list[str], variable: str) -> list[int]:
    """Of its columns: by their numbers if they are counted, as in `scores_2`, and else in the file's order."""
    places = [place for place, name in enumerate(names) if name.startswith(variable)]
    counted = [re.fullmatch(rf"{variable}_?(\d+)", names[place]) for place in places]
    numbers = [int(match[1]) for match in counted if match]
    if len(numbers) < len(places) or max(numbers, default=0) > len(places):
        return places
    return [place for _, place in sorted(zip(numbers, places, strict=True))]
