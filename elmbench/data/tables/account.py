"""What a command says that it has understood of a file."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from elmbench.data.columns.kinds import Column
from elmbench.data.series.settings import NOT_FORECASTING, described
from elmbench.data.tables.survey import Survey

#: A list ends after so many columns, or after the second number of classes.
_LISTED_COLUMNS, _LISTED_CLASSES = 12, 30
#: A column's description shows this many of its categories.
_EXAMPLES = 3


def account(name: str, survey: Survey, inputs: list[Column], targets: list[Column]) -> str:
    """The columns are the survey's, with the rows of any test file."""
    table = survey.table

    def named(positions: Iterable[int]) -> str:
        return _shortened([repr(table.label(position)) for position in positions], _LISTED_COLUMNS)

    text = [column.schema.position for column in inputs if column.categories]
    n_rows = len(inputs[0].values) if inputs else len(table.cells)
    n_missing = sum(np.isnan(column.values).sum() for column in inputs)
    lines = [
        f"{name}: {n_rows} rows, {len(survey.inputs)} {'inputs' if survey.targets else 'columns'}, "
        f"{len(text)} text column(s), {n_missing} missing cell(s)",
        f"read as: {'; '.join(table.notes)}",
    ]
    if survey.targets:
        lines.append(f"target: {named(survey.targets)}{_classes(targets)}")
    if survey.task_reason:
        lines.append(f"taken as {survey.task}, since {survey.task_reason}; `task` (--task) changes that")
    if survey.series:
        lines.append(described(survey.series))
    elif survey.reading.time is not None:
        lines.append(NOT_FORECASTING)
    many = [position for position, column in survey.inputs.items() if column and survey.is_target_encoded(column)]
    if few := [position for position in text if position not in many]:
        lines.append(f"one-hot encoded: {named(few)}")
    if many:
        lines.append(f"target-encoded: {named(many)}; if new rows will not share these values, use `groups` (--groups)")
    if dates := [column.schema.position for column in inputs if column.schema.kind == "date"]:
        lines.append(f"dates, as a number and calendar cycles: {named(dates)}")
    for reason in dict.fromkeys(survey.left_out.values()):
        positions = [position for position, its_reason in survey.left_out.items() if its_reason == reason]
        lines.append(f"left out: {named(positions)} ({reason})")
    lines += [f"in {named(positions)}, {remark}" for remark, positions in table.remarks.items()]
    return "\n  ".join(lines)


def column_roles(survey: Survey) -> list[tuple[str, str, str]]:
    """Each column's name, its role, and what it holds or why it is left out."""
    roles = []
    for position in range(len(survey.table.names)):
        column = survey.targets.get(position) or survey.inputs.get(position)
        if position in survey.left_out:
            role, detail = "left out", survey.left_out[position]
        elif column is None:
            role, detail = "problem", "see below"
        elif position in survey.targets:
            role, detail = "target", _content(column)
        elif column.categories:
            role, detail = "target-encoded" if survey.is_target_encoded(column) else "one-hot", _content(column)
        else:
            role, detail = column.schema.kind, _content(column)
        roles.append((str(survey.table.label(position)), role, detail))
    return roles


def _content(column: Column) -> str:
    schema, n_missing = column.schema.with_range(column.values), np.isnan(column.values).sum()
    if schema.categories:
        content = f"{len(schema.categories)} values: {_shortened(list(map(repr, schema.categories)), _EXAMPLES)}"
    elif schema.low is None:
        return "empty"
    elif schema.kind == "date":
        content = " to ".join(pd.to_datetime([schema.low, schema.high], unit="D").strftime("%Y-%m-%d"))
    else:
        content = f"{schema.low:.7g} to {schema.high:.7g}"
    return f"{content}; {n_missing} missing" if n_missing else content


def _classes(targets: list[Column]) -> str:
    if not targets or not targets[0].categories:
        return ""
    counts = [f"{label!r} ({np.sum(targets[0].values == place)})" for place, label in enumerate(targets[0].categories)]
    return f" with {len(counts)} classes: {_shortened(counts, _LISTED_CLASSES)}"


def _shortened(items: list[str], most: int) -> str:
    return ", ".join(items if len(items) <= most else [*items[:most], f"and {len(items) - most} more"])
