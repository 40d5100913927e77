"""A user's file, and any test file, as a data set, with an account of what was understood."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from elmbench.data.columns.kinds import Column, ColumnSchema
from elmbench.data.columns.labels import sorted_labels
from elmbench.data.columns.structure import group_labels
from elmbench.data.dataset import Dataset, Presplit
from elmbench.data.formats.reader import File
from elmbench.data.formats.settings import LAYOUT_KEYS, Arrays, Reading
from elmbench.data.series.series import Series
from elmbench.data.tables.account import account
from elmbench.data.tables.checks import surveyed
from elmbench.errors import InputError, listed
from elmbench.notices import log
from elmbench.solvers.arrays import Fold, Indices

_USUAL_ARRAYS = Arrays(X="X", y="y")
#: A test file may have classes that training lacks in up to this share of its rows, or in so many.
_RARE_SHARE, _RARE_ROWS = 0.1, 2


def load_file(
    name: str, file: File, reading: Reading, test: File | None = None, infer_task: bool = False
) -> tuple[Dataset, str]:
    """With `infer_task`, a `reading` without a task gets the one that the target suggests."""
    survey = surveyed(file, reading, infer_task)
    survey.problems.refuse()
    schema, n_train = survey.schema(), len(survey.table.cells)
    inputs, targets = survey.input_columns, survey.target_columns
    target_encoded = tuple(place for place, column in enumerate(inputs) if survey.is_target_encoded(column))
    places, warnings, times, originals = survey.table.places, survey.warnings(), survey.times, survey.originals
    if test is not None:
        rows = schema.read(test, _test_layout(reading, file, test), with_targets=True, frame_name="the test DataFrame")
        warnings += _check_classes(targets[0], rows.targets[0], rows.table.source)
        warnings += [f"{rows.table.source}: {warning}" for warning in rows.table.warnings]
        inputs = list(map(_joined, inputs, rows.inputs))
        targets = list(map(_joined, targets, rows.targets))
        places = np.concatenate([places, rows.table.places])
        # They only decide how a method validates itself among the training rows.
        further = np.arange(n_train, len(places))
        times, originals = (np.append(values, further) if values.size else values for values in (times, originals))
        survey.table.notes += [f"the test rows are those of {rows.table.source}", *rows.table.notes]
    for warning in warnings:
        log.warning("%s", warning)

    Y = np.array([column.values for column in targets]).T
    dataset = Dataset(
        name,
        name,
        np.array([column.values for column in inputs]).reshape(len(inputs), len(Y)).T,
        Y[:, 0] if Y.shape[1] == 1 else Y,
        classes=targets[0].categories,
        categorical=tuple(place for place, column in enumerate(inputs) if column.categories),
        target_encoded=target_encoded,
        dates=tuple(place for place, column in enumerate(inputs) if column.schema.kind == "date"),
        log_target=reading.log_target,
        schema=schema,
        groups=survey.groups,
        times=times,
        originals=originals,
        places=places,
    )
    if survey.series and survey.timeline:
        labels = (
            group_labels(survey.table, survey.series.groups.position, survey.groups) if survey.series.groups else ()
        )
        dataset = Series.on(survey.timeline, dataset, survey.series, labels=labels, target_name=schema.targets[0].name)
    elif test is not None:
        dataset = Presplit.of(dataset, splits=((np.arange(n_train), np.arange(n_train, len(Y))),))
    elif survey.folds.size:
        dataset = Presplit.of(dataset, splits=_splits_of(survey.folds))
    return dataset, account(name, survey, inputs, targets)


def _splits_of(fold_of: Indices) -> tuple[Fold, ...]:
    """A row of the fold −1 is never tested."""
    tested = (fold_of == fold for fold in range(fold_of.max() + 1))
    return tuple((np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in tested)


def _test_layout(reading: Reading, file: File, test: File) -> Reading:
    """The training file's, but for a sheet or arrays of its own. The training arrays are not left out of it."""
    layout = {key: getattr(reading, key) for key in LAYOUT_KEYS}
    is_same = isinstance(file, Path) and isinstance(test, Path) and file.resolve() == test.resolve()
    for key in ("sheet", "arrays"):
        if is_same and layout[key] and not getattr(reading, f"test_{key}"):
            raise InputError(f"{test} is the training file too, so name its test rows with `test_{key}`")
        layout[key] = getattr(reading, f"test_{key}") or layout[key]
    return Reading(**layout, test_arrays=(reading.arrays or _USUAL_ARRAYS) if is_same else None)


def _joined(train: Column, test: Column) -> Column:
    """The test rows under the training rows, with the categories of both in one sorted list."""
    values = np.concatenate([train.values, test.values])
    if test.categories in ((), train.categories):
        return train._replace(values=values)
    categories = sorted_labels(test.categories)
    places = {label: place for place, label in enumerate(categories)}
    moved = np.array([*(places[label] for label in test.categories), np.nan])
    schema: ColumnSchema = train.schema.model_copy(update={"categories": categories})
    return Column(moved[np.nan_to_num(values, nan=-1).astype(np.intp)], schema)


def _check_classes(train: Column, test: Column, source: str) -> Iterator[str]:
    """A few rows of a new class are only pointed out. Any more suggest that the labels are written differently."""
    n_known, found = len(train.categories), np.unique(test.values).astype(int)
    if not n_known or found.max() < n_known:
        return
    both = (
        f"has the classes {listed([repr(test.categories[place]) for place in found])}, and the training file has "
        f"{listed(list(map(repr, train.categories)))}"
    )
    n_new = np.sum(test.values >= n_known)
    if n_new > max(_RARE_ROWS, _RARE_SHARE * len(test.values)) or np.sum(found < n_known) < 2:
        raise InputError(f"{source} {both}; write them alike, or remove the rows of a class that training lacks")
    yield f"{source} {both}. No method can get the {n_new} row(s) of a new class right"
