"""What a run of a single data set records of its target, columns and predictions; and any run of its forecasts."""

from collections.abc import Sequence

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.experiment.plan import Ended, Trial
from elmbench.results.forecasts import joined_forecasts
from elmbench.results.manifest import ColumnRecord, Profile

#: A method's sample takes in the rows of further splits until it has this many.
_ENOUGH_ROWS = 300
#: Forecasts are kept for the first so many data sets of a run.
_SHOWN_SERIES = 2


def build_profile(trials: Sequence[Trial], results: Sequence[Ended]) -> Profile | None:
    if len({trial.case for trial in trials}) != 1 or trials[0].corruptions:
        return None
    dataset = trials[0].source
    first_target = dataset.y.reshape(len(dataset.y), -1)[:, 0]
    samples: dict[str, list[str]] = {}
    for _, method, outcome in results:
        if outcome.values.get("sample") and len(pairs := samples.setdefault(method, [])) < _ENOUGH_ROWS:
            pairs += outcome.values["sample"].split()
    return Profile(
        targets=[str(column.label) for column in dataset.schema.targets] if dataset.schema else [],
        log_target=dataset.log_target,
        classes=list(dataset.classes),
        quartiles=[] if dataset.classes else np.percentile(first_target, [0, 25, 50, 75, 100]).tolist(),
        columns=_columns(dataset),
        samples={method: " ".join(pairs) for method, pairs in samples.items()},
    )


def last_forecasts(results: Sequence[Ended]) -> dict[str, dict[int, dict[str, str]]]:
    """At the shortest and the longest horizon. Of several seeds on one split, the first is taken."""
    windows: dict[str, dict[int, dict[str, dict[str, str]]]] = {}
    for trial, method, outcome in results:
        if text := outcome.values.get("forecasts"):
            by_method = windows.setdefault(trial.case.dataset, {}).setdefault(trial.case.horizon, {})
            by_method.setdefault(method, {}).setdefault(trial.split.digest, text)
    return {
        name: {
            horizon: {method: joined_forecasts(texts.values()) for method, texts in by_horizon[horizon].items()}
            for horizon in (min(by_horizon), max(by_horizon))
        }
        for name, by_horizon in list(windows.items())[:_SHOWN_SERIES]
    }


def _columns(dataset: Dataset) -> list[ColumnRecord]:
    encodings = dict.fromkeys(dataset.categorical, "one-hot")
    encodings |= dict.fromkeys(dataset.target_encoded, "target-encoded")
    encodings |= dict.fromkeys(dataset.dates, "date and calendar cycles")
    missing = np.isnan(dataset.X)
    return [
        ColumnRecord(
            name=str(dataset.schema.inputs[place].label) if dataset.schema else f"input {place}",
            encoding=encodings.get(place, "number"),
            n_categories=len(np.unique(dataset.X[~missing[:, place], place])) if place in dataset.categorical else 0,
            n_missing=int(missing[:, place].sum()),
        )
        for place in sorted({*encodings, *np.flatnonzero(missing.any(axis=0)).tolist()})
    ]
