"""`predictions/`: a CSV file of test predictions for each fit that kept them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from elmbench.experiment.plan import Fit
from elmbench.experiment.records import Records
from elmbench.files import file_name, write_derived


def write_predictions(folder: Path, fits: Sequence[Fit], records: Records) -> None:
    write_derived(folder, "predictions", _files(fits, records))


def _files(fits: Sequence[Fit], records: Records) -> Iterator[tuple[str, str]]:
    for fit in fits:
        if (predictions := records.read_predictions(fit.key)) is not None:
            trial = fit.trial
            mask = [f"{trial.mechanism}{trial.rate}"] if trial.holes else []
            name = "--".join([file_name(fit.dataset), *mask, file_name(fit.recipe.name), str(trial.repeat)])
            rows = trial.split.test
            table = pd.DataFrame({"row": rows, "target": trial.split.dataset.y[rows], "prediction": predictions[:, 0]})
            yield f"predictions/{name}.csv", table.to_csv(index=False, lineterminator="\n")
