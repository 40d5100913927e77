"""`predictions/`: a CSV file of test predictions for each fit that kept them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from elmbench.data.case import Case
from elmbench.data.task import CLASSIFICATION
from elmbench.experiment.plan import Fit, Trial
from elmbench.experiment.records import Records
from elmbench.files import csv_text, file_name
from elmbench.solvers.arrays import Array
from elmbench.writing.writer import Writer


def write_predictions(folder: Path, fits: Sequence[Fit], records: Records, writer: Writer) -> None:
    writer.write_folder(folder, _files(fits, records))


def prediction_file(fit: Fit) -> str:
    """Its path from the run's folder."""
    return f"predictions/{case_name(fit.trial.case)}--{file_name(fit.recipe.name)}--{fit.trial.repeat}.csv"


def case_name(case: Case) -> str:
    """For a file, such as "abalone--mcar0.05"."""
    words = [
        file_name(case.dataset),
        *(f"{corruption.kind}{corruption.level}" for corruption in case.corruption_levels),
    ]
    return "--".join([*words, f"horizon{case.horizon}"] if case.horizon else words)


def _files(fits: Sequence[Fit], records: Records) -> Iterator[dict[str, str]]:
    """One at a time, since together they may not fit into memory."""
    for fit in fits:
        if (predictions := records.read_predictions(fit.key)) is not None:
            yield {prediction_file(fit): _table(fit.trial, predictions).to_csv(index=False, lineterminator="\n")}


def _table(trial: Trial, kept: Array) -> pd.DataFrame:
    split = trial.split
    table, targets = trial.problem.test_rows(split)
    table = table.map(lambda cell: csv_text(cell) if isinstance(cell, str) else cell)
    predictions, probabilities = np.hsplit(kept, [targets.shape[1]])
    columns = {"target": targets, "prediction": predictions}
    for name, values in columns.items():
        for output, column in enumerate(values.T):
            if split.dataset.task == CLASSIFICATION:
                column = [csv_text(split.dataset.classes[int(place)]) for place in column]
            table[f"{name}_{output}" if values.shape[1] > 1 else name] = column
    if not probabilities.size:
        return table
    return table.join(pd.DataFrame(probabilities, columns=[f"p_{label}" for label in split.dataset.classes]))
