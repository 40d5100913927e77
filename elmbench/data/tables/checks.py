"""The checks of a training table. Each mends what would spoil the scores and says so, or else asks the user.

`accept` lets the table pass a check as it is. A new check is a function here, a line in one of the two tables
at the end, and its name in `consent.TABLE_CHECKS`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd

from elmbench.consent import question
from elmbench.data.columns.kinds import Column
from elmbench.data.formats.cells import is_number, is_word, plain_name
from elmbench.data.formats.reader import File
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.positive import conventional_positive
from elmbench.data.tables import evidence
from elmbench.data.tables.faults import Doubt, Mended, short_header
from elmbench.data.tables.survey import Survey
from elmbench.data.task import CLASSIFICATION, REGRESSION
from elmbench.errors import listed
from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.copies import originals, row_hashes

#: Dates order the rows if there are this many, and this share of the steps between them go one way.
_FEWEST_DATES, _ORDERED_SHARE = 10, 0.9
#: Names of numbers that tell the time. The first may start again, as for each shop; the last must come in even steps.
_DATE, _CYCLE = re.compile(r"year|date|timestamp"), re.compile(r"month|week|day")
_CLOCK = re.compile(r"t|time|step|period|hour|minute|second")
_CLASSES = re.compile(r"(.* )?(class|classes|label|category|type|species|code)")
_COUNT = re.compile(r"(n|num|number of|count) .*|(.* )?counts?")
#: From this many values on, a few consecutive whole numbers may be a count or a rating rather than classes.
_VALUES_OF_A_SCALE = 5
#: In a smaller table, as of one experiment, a number may well rise with the target from row to row.
_ROWS_TO_ASK = 50
_UNIT = re.compile(r"(.* )?id|(subject|patient|participant|specimen|person)( ?(id|no\.?|nr\.?|number|#))?")
#: Fewer values of such a column are rather categories that new rows will have too.
_FEWEST_GROUPS = 10
#: A target belongs to its group if this share of the rows have the target of their group's first row.
_OF_THE_GROUP = 0.9
_CODE = re.compile(r"[A-Z][A-Z0-9]{1,5}")


Findings = Iterator[Mended | Doubt]


def _na_label(survey: Survey) -> Findings:
    """R writes NA for a missing value, and a region or a country may be called so."""
    table = survey.table
    if table.marks_missing or "na" in {word.strip().casefold() for word in survey.reading.missing_values}:
        return
    for position in set(range(len(table.names))) - set(survey.left_out) - table.categorical:
        cells = table.cells.iloc[:, position]
        if cells.dtype.kind in "iufb" or not cells.astype(str).str.contains("NA", regex=False).any():
            continue
        if "NA" not in (found := {str(it).strip() for it in cells.fillna("").unique().tolist()}):
            continue
        labels = sorted(filter(is_word, found))
        if len(labels) <= sum(map(is_number, found)):
            continue
        is_flag = conventional_positive(labels) is not None
        is_likely = bool(found & {"", "?"}) or (not is_flag and all(map(_CODE.fullmatch, labels)))
        if position not in survey.target_positions and is_likely:
            table.na_is_label.add(position)
        elif position in survey.target_positions and (is_likely or not (is_flag or _has_missing_numbers(table))):
            n_rows = np.sum(cells.astype(str).str.strip() == "NA")
            yield Doubt(
                f"the target {table.label(position)!r} is NA in {n_rows} row(s), which may be a class or missing",
                f"Keep it as a class with `categorical: [{table.label(position)}]`, leave those rows out with "
                "`missing_values: [NA]`",
            )


def _has_missing_numbers(table: RawTable) -> bool:
    """Then a program that marks missing values has written the file."""
    return bool(table.cells.select_dtypes("number").isna().any(axis=None))


def _row_counter(survey: Survey) -> Findings:
    """In a file that is sorted by the target, it gives that away. One that counts time orders the rows instead."""
    inputs = survey.input_columns
    count_rows = cache(lambda: len(np.unique(row_hashes(_matrix(inputs)))))
    counters = [it for it in inputs if evidence.counts_rows(it, count_rows) and _times_in(it, inputs) is None]
    for counter in counters if len(counters) < len(inputs) and not survey.reading.is_in_time else ():
        followers = [target for target in survey.target_columns if evidence.follows(target, counter.values)]
        if followers and not evidence.names_an_identifier(counter.schema.name):
            yield Doubt(
                f"{_named([counter])} may only count the rows, and then gives the target {_named(followers)} away",
                "Leave it out with `drop` (--drop), order the rows by it with `time` (--time)",
                may_be_chance=len(counter.values) < _ROWS_TO_ASK and not followers[0].categories,
            )
        else:
            survey.leave_out(counter.schema.position, "it only counts the rows")
            yield Mended(f"{_named([counter])} only counts the rows, and is left out")


def _task(survey: Survey) -> Findings:
    """Whole numbers may be a quantity, or the codes of classes."""
    reading, targets = survey.reading, survey.target_columns
    if reading.task or reading.log_target or reading.forecasts or len(survey.target_positions) != 1 or not targets:
        return
    values = survey.target_as_numbers()
    if values is None or (values % 1).any() or (n_values := len(np.unique(values))) <= 2:
        return
    name, ordered = plain_name(targets[0].schema.name), evidence.has_order(values, survey.input_columns)
    if survey.task == REGRESSION:
        is_doubtful = ordered is False or (survey.has_few_codes(values) and bool(_CLASSES.fullmatch(name)))
    elif ordered is False or _CLASSES.fullmatch(name):
        return
    elif _COUNT.fullmatch(name) or (n_values >= _VALUES_OF_A_SCALE and evidence.thins_out(values)):
        survey.take_as(REGRESSION, "the target looks like a count")
        return
    else:
        is_doubtful = n_values >= _VALUES_OF_A_SCALE and bool(ordered)
    if is_doubtful:
        yield Doubt(
            f"the target {_named(targets)} holds {n_values} whole numbers from {values.min():g} to {values.max():g}, "
            "which may be a quantity or the codes of classes",
            f"Say which with --task {REGRESSION} or --task {CLASSIFICATION}",
        )


def _missing_code(survey: Survey) -> Findings:
    by_code: dict[float, list[Column]] = {}
    for column in (*survey.input_columns, *survey.target_columns):
        if column.schema.kind == "number" and (code := evidence.missing_code(column.values)):
            by_code.setdefault(code, []).append(column)
    for code, columns in by_code.items():
        yield Doubt(
            f"{code:.10g} lies far from all other values of {_named(columns)}, and may stand for a missing value",
            f"If so, set `missing_values: [{code:.10g}]`",
        )


def _wild_target(survey: Survey) -> Findings:
    table = survey.table
    for target in (it for it in survey.target_columns if not it.categories):
        values = target.values
        if survey.reading.log_target:
            values = np.log(values + (0 if values.all() else values[values > 0].min(initial=1)))
        rows = evidence.wild_rows(values)
        if (target.values[rows] != evidence.missing_code(target.values)).any():  # else that check has asked
            places = listed([f"{target.values[row]:.15g} in {table.unit} {table.cells.index[row]}" for row in rows])
            yield Doubt(
                f"the target {_named([target])} is {places}, far from all others; a slip there ruins the fits",
                "Mend it, or list it under `missing_values`",
            )


def _leak(survey: Survey) -> Findings:
    """A single input may well do so, as on a calibration curve."""
    inputs = survey.input_columns
    for target in survey.target_columns if len(inputs) > 1 else ():
        if leaking := [column for column in inputs if evidence.gives_away(column, target)]:
            yield Doubt(
                f"{_named(leaking)} gives the target {_named([target])} away",
                "If it is the target in another form, or is known only afterwards, leave it out with `drop` (--drop)",
                may_be_chance=len(target.values) < _ROWS_TO_ASK,
            )


def _date_order(survey: Survey) -> Findings:
    """A random test row would lie between two training rows, unlike any row that is yet to come."""
    if survey.reading.decides_splits:
        return
    for column in survey.input_columns:
        if (times := _times_in(column, survey.input_columns)) is not None:
            survey.times = np.asarray(pd.factorize(pd.Series(times).ffill().bfill(), sort=True)[0], dtype=np.intp)
            yield Mended(f"the rows are in the order of {_named([column])}, so methods are tested on later rows")
            return


def _times_in(column: Column, inputs: list[Column]) -> Array | None:
    """Its values (n,), if they are times by their kind or name, and mostly rise or mostly fall."""
    name, times, is_date = plain_name(column.schema.name), column.values, column.schema.kind == "date"
    if not is_date and (column.categories or not any(it.fullmatch(name) for it in (_DATE, _CYCLE, _CLOCK))):
        return None
    if name == "year" and not is_date:
        months = [it.values for it in inputs if plain_name(it.schema.name) == "month" and not it.categories]
        times = 12 * times + months[0] if months else times
    steps = np.diff(known := times[~np.isnan(times)])
    if len(np.unique(known)) < _FEWEST_DATES:
        return None
    share = max(np.sum(steps > 0), np.sum(steps < 0)) / np.count_nonzero(steps)
    if is_date or _DATE.fullmatch(name):
        return times if share >= _ORDERED_SHARE else None
    is_even = np.mean(np.isclose(steps, np.median(steps)) & (steps != 0)) >= _ORDERED_SHARE
    return times if share == 1 and (is_even or _CYCLE.fullmatch(name)) else None


def _groups(survey: Survey) -> Findings:
    """Rows of one patient on both sides of a split flatter a model that is meant for new patients.

    Dropping the id does not help. Testing on later rows does, unless the target belongs to the patient.
    """
    table = survey.table
    if survey.reading.decides_splits:
        return
    if table.has_unused_queries:
        yield Doubt("its rows belong to queries", "Keep each query's rows together with `groups: qid` (--groups)")
    for position, name in enumerate(table.names):
        if position in survey.target_positions or not _UNIT.fullmatch(evidence.words_of(name)):
            continue
        groups = pd.factorize(table.cells.iloc[:, position], use_na_sentinel=False)[0]
        first = np.unique(groups, return_index=True)[1]
        if not _FEWEST_GROUPS <= len(first) <= len(groups) / 2:
            continue
        alike = [it.values for it in survey.target_columns if evidence.follows(it, groups)]
        if any(not survey.times.size or np.mean(y == y[first][groups]) >= _OF_THE_GROUP for y in alike):
            yield Doubt(
                f"the rows come in {len(first)} groups of one {name!r}, whose targets are alike",
                "If the model is for new groups, keep each one's rows together with `groups` (--groups)",
            )


def _duplicates(survey: Survey) -> Findings:
    """Rows that recur by chance in discrete data are none, since new rows will recur too."""
    if survey.reading.decides_splits or survey.times.size or not survey.input_columns or not survey.target_columns:
        return
    X, Y = _matrix(survey.input_columns), _matrix(survey.target_columns)
    if (first := originals(X, Y)) is None:
        return
    # Any other target of the same inputs goes along, or else training would hold just the answers that are wrong.
    rows = np.arange(len(Y))
    _, first_alike, inputs = np.unique(row_hashes(X), return_index=True, return_inverse=True)
    survey.originals = np.where(np.isin(inputs, inputs[first != rows]), first_alike[inputs], rows)
    yield Mended(f"{np.sum(first != rows)} row(s) are duplicates, which stay on one side of each split")


def _matrix(columns: list[Column]) -> Array:
    return np.array([column.values for column in columns]).T


def _named(columns: list[Column]) -> str:
    return listed([repr(column.schema.label) for column in columns])


_Checks = dict[str, Callable[[Survey], Findings]]
#: In their order: those of the cells as they are written, and those of the columns once they are read.
_OF_CELLS: _Checks = {"short-header": lambda survey: short_header(survey.table), "na-label": _na_label}
_OF_COLUMNS: _Checks = {
    "row-counter": _row_counter,
    "task": _task,
    "missing-code": _missing_code,
    "wild-target": _wild_target,
    "leak": _leak,
    "date-order": _date_order,
    "groups": _groups,
    "duplicates": _duplicates,
}
#: A spike or a leading indicator belongs to a series or a stream, so there these only warn.
_ONLY_WARN_IN_TIME = ("missing-code", "wild-target", "leak")


def surveyed(file: File, reading: Reading, infer_task: bool = False, needs_target: bool = True) -> Survey:
    """Read a training table, and check it."""
    survey = Survey(file, reading, partial(_run, _OF_CELLS), infer_task, needs_target)
    _run(_OF_COLUMNS, survey)
    return survey


def _run(checks: _Checks, survey: Survey) -> None:
    """What was mended goes among the table's warnings, and each doubt among the survey's problems."""
    table, reading = survey.table, survey.reading
    for name, check in checks.items():
        for found in () if name in reading.accept else check(survey):
            if isinstance(found, Mended):
                table.warnings.append(f"{found.text}; --accept {name} turns that off")
            elif found.may_be_chance or (reading.is_in_time and name in _ONLY_WARN_IN_TIME):
                table.warnings.append(f"{found.cause}. {found.remedy}")
            else:
                survey.problems.messages.append(f"{table.source}: {question(name, found.cause, found.remedy)}")
