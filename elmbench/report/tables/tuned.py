"""What `tune` chose, and what its search took."""

import json
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from elmbench.config.space import Dimension, Range, dimension, edge_of
from elmbench.data.case import Case
from elmbench.data.digest import to_text
from elmbench.errors import listed
from elmbench.report.table import Cell, Table, number
from elmbench.results.scores import case_column
from elmbench.results.stored import StoredRun

#: By method and parameter, then by case: the value of each split.
Choices = dict[tuple[str, str], dict[Case, list[Any]]]
#: Among many data sets, chance alone puts a few at an edge. A warning takes this share of them.
_SHARE_AT_EDGE = 0.2


def tuning_tables(run: StoredRun) -> list[Table]:
    """They have no rows unless the run tunes."""
    return [_efforts(run), tuned_table(run)]


def tuned_table(run: StoredRun) -> Table:
    """A row for each tuned method, parameter and case. In print, a row for each case."""
    choices, titles, cases = _choices(run), run.titles, run.cases
    keys = sorted(choices, key=lambda key: list(titles).index(key[0]))
    cells = {
        (key, case): Cell(_summary(_searched(run, *key), values))
        for key in keys
        for case, values in choices[key].items()
    }
    rows = [
        [Cell(titles[key[0]]), Cell(key[1]), Cell(run.case_title(case)), cells[key, case]]
        for key in keys
        for case in cases
        if (key, case) in cells
    ]
    are_ranges = {isinstance(_searched(run, *key), Range) for key in keys}
    notes = ["Each split chose by cross-validation within its training rows."]
    notes += ["In brackets, the number of splits."] * (False in are_ranges)
    notes += ["For a range: the median, then the lowest and the highest choice."] * (True in are_ranges)
    title = "What tuning chose"
    by_case = [[Cell(run.case_title(case)), *(cells.get((key, case), Cell()) for key in keys)] for case in cases]
    for_print = Table(
        "tuned", title, ["Data set", *(f"{titles[method]}: {name}" for method, name in keys)], by_case, notes
    )
    return Table("tuned", title, ["Method", "Parameter", "Data set", "Chosen"], rows, notes, 4, for_print=for_print)


def tuning_warnings(run: StoredRun) -> list[str]:
    return [*_edges(run), *_unequal_searches(run)]


def _tuned_fits(run: StoredRun) -> pd.DataFrame:
    return run.scores[(run.scores.status == "ok") & (run.scores.tuned != "")]


def _choices(run: StoredRun) -> Choices:
    fits, choices = _tuned_fits(run), Choices()
    for case, method, tuned in zip(case_column(fits), fits.method, fits.tuned, strict=True):
        for parameter, value in json.loads(tuned).items():
            choices.setdefault((method, parameter), {}).setdefault(case, []).append(value)
    return choices


def _searched(run: StoredRun, method: str, parameter: str) -> Dimension:
    return dimension(run.manifest.methods[method].setup.get("tune", {}).get(parameter) or [None])


def _summary(searched: Dimension, values: list[Any]) -> str:
    if not isinstance(searched, Range):
        return ", ".join(f"{value} ({n})" for value, n in Counter(map(to_text, values)).most_common())
    form = "g" if searched.kind == "int" else ".3g"
    lowest, middle, highest = (format(value, form) for value in np.quantile(values, [0, 0.5, 1]))
    return middle if lowest == highest else f"{middle}; {lowest} to {highest}"


def _efforts(run: StoredRun) -> Table:
    fits, rows = _tuned_fits(run).dropna(subset="n_trials"), []
    for method, title in run.titles.items():
        if not (own := fits[fits.method == method]).empty:
            tuning = run.manifest.methods[method].setup.get("tuning", {})
            metric = " or ".join(
                run.metrics[name].title if name in run.metrics else name for name in tuning.get("metric", ())
            )
            means = own.n_trials.mean(), own.n_failed_trials.mean()
            words = title, tuning.get("search", "whole grid"), metric or "default loss"
            rows.append(
                [*map(Cell, words), *(Cell(f"{mean:.4g}", mean) for mean in means), number(own.tune_seconds.mean())]
            )
    header = ["Method", "Search", "Chooses by", "Trials", "Failed", "Seconds"]
    notes = ["Means for one fit. A trial is one setting, cross-validated within the training rows."]
    return Table("tuning", "What tuning took", header, rows, notes, stubs=3)


def _edges(run: StoredRun) -> list[str]:
    """Where most splits of a data set chose a value at one end of what was searched."""
    warnings = []
    for (method, parameter), by_case in _choices(run).items():
        searched = _searched(run, method, parameter)
        for edge in ("lower", "upper"):
            cases = [
                run.case_title(case)
                for case, values in by_case.items()
                if 2 * sum(edge_of(searched, value) == edge for value in values) > len(values)
            ]
            if len(cases) >= _SHARE_AT_EDGE * len(by_case):
                warnings.append(
                    f"{run.titles[method]} mostly chose {parameter} at the {edge} edge of its range "
                    f"on {listed(cases)}, so a wider range may do better."
                )
    return warnings


def _unequal_searches(run: StoredRun) -> list[str]:
    """As when a run meets a baseline that was tuned in another way."""
    titles: dict[str, list[str]] = {}
    for method, title in run.titles.items():
        setup = run.manifest.methods[method].setup
        if isinstance(setup.get("tune"), dict):
            tuning = setup.get("tuning", {"budget": "all", "search": "grid", "metric": []})
            how = (
                f"{tuning['budget']} {tuning['search']} trials by {' or '.join(tuning['metric']) or 'the default loss'}"
            )
            titles.setdefault(how, []).append(title)
    ways = [f"{listed(names)} with {how}" for how, names in titles.items()]
    return [f"The methods were not tuned alike: {'; '.join(ways)}."] if len(ways) > 1 else []
