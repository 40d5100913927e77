"""`elmbench.compare`: the command as a function."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.analysis.compare import Comparison
from elmbench.analysis.compare import compare as compare_runs
from elmbench.errors import InputError
from elmbench.files import Place
from elmbench.notices import log
from elmbench.report.formats.records import (
    mean_ranks,
    mean_records,
    overall_records,
    pairing_records,
    published_records,
)
from elmbench.report.notes.findings import comparison_findings
from elmbench.report.tables.comparison import ComparisonTables
from elmbench.report.write import write_comparison
from elmbench.results.baselines import open_baselines, open_run
from elmbench.results.metrics import metric_names


class ComparisonResult:
    """What `compare` found. Printing it gives the findings in a few sentences.

    Attributes
    ----------
    means : pandas.DataFrame
        The main table: a row for each case, method and metric, with ``mean``, ``sd`` and ``n``.
    comparisons : pandas.DataFrame
        The test of each method against each of its controls in each case.
    overall : pandas.DataFrame
        The tests across the data sets.
    mean_ranks : pandas.Series
        By method, best first, for the first metric.
    published : pandas.DataFrame
        On `uci121`, each method's ``place`` among the 179 published classifiers, and theirs. Otherwise empty.
    warnings : list of str
        What limits the comparison.
    regressions : list of str
        Why ``--fail-if-worse`` would fail; empty if it would pass.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.means = pd.DataFrame(mean_records(comparison))
        self.comparisons = pd.DataFrame(pairing_records(comparison))
        self.overall = pd.DataFrame(overall_records(comparison))
        self.mean_ranks = pd.Series(mean_ranks(comparison), name="mean_rank", dtype=float)
        self.published = pd.DataFrame(published_records(comparison))
        self.warnings = comparison.warnings
        self.regressions = comparison.regressions()

    def write(self, out: Place, *, booktabs: bool = False, overwrite: bool = False) -> None:
        """Write `tables/`, `figures/` and `report.html` into the folder `out`. The arguments are those of `compare`."""
        if not isinstance(out, str | os.PathLike):
            raise InputError(f"out must be a folder's path, not {out!r:.60}")
        write_comparison(ComparisonTables(self._comparison), Path(out), booktabs, overwrite)

    def __repr__(self) -> str:
        return str(comparison_findings(self._comparison))


def compare(
    run: Place,
    baseline: Place | Sequence[Place] | None = None,
    *,
    against: str | Sequence[str] | None = None,
    methods: str | Sequence[str] | None = None,
    metric: str | Sequence[str] | None = None,
    datasets: str | Sequence[str] | None = None,
    out: Place | None = None,
    booktabs: bool = False,
    overwrite: bool = False,
) -> ComparisonResult:
    """Compare a stored run with baselines, as `elmbench compare` does. Nothing is fitted.

    Parameters
    ----------
    run : str or path
        A run's folder or name, or a baseline's name.
    baseline : str, path or a list of them, default=None
        The same, a baseline's name first. Without any, the run's methods are compared with each other.
    against : str or list of str, default=None
        The controls, or "all". By default the baseline's method of the same name, else "trop-elm".
    methods : str or list of str, default=None
        The rivals to show, in this order.
    metric : str or list of str, default=None
        Such as "rmse" or "r2". By default those of the run's config, else the baseline's, else the MSE, and for
        classes the accuracy and the log loss.
    datasets : str or list of str, default=None
        Only these of the run's data sets, or groups of them.
    out : str or path, default=None
        A folder to write the tables, the figures and `report.html` into.
    booktabs : bool, default=False
        Whether the LaTeX tables use that package's rules.
    overwrite : bool, default=False
        Whether to replace files in `out` that this function did not write.

    Returns
    -------
    ComparisonResult
        The results as DataFrames.

    Raises
    ------
    InputError
        For bad input, and if the runs have nothing in common.

    Examples
    --------
    >>> import elmbench
    >>> result = elmbench.compare("baseline:trop", methods="trop-elm,gp", metric="rmse")
    >>> result.overall[["method", "control", "verdict"]].values.tolist()
    [['trop-elm', 'gp', 'worse']]
    """
    if not isinstance(run, str | os.PathLike):
        raise InputError(f"run must be a stored run's folder or name, not a {type(run).__name__}")
    comparison = compare_runs(
        open_run(os.fspath(run)),
        open_baselines(_texts("baseline", baseline)),
        _texts("against", against),
        _texts("methods", methods),
        metric_names(_texts("metric", metric)),
        _texts("datasets", datasets),
    )
    if not comparison.pairings:
        raise InputError(comparison.why_empty())
    for warning in comparison.warnings:
        log.warning("%s", warning)
    result = ComparisonResult(comparison)
    if out is not None:
        result.write(out, booktabs=booktabs, overwrite=overwrite)
    return result


def _texts(argument: str, given: object) -> list[str]:
    if given is None:
        return []
    values: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(value, str | os.PathLike) for value in values):
        raise InputError(f"{argument} must be a name or a list of names, not {given!r:.60}")
    return [os.fspath(value) for value in values]
