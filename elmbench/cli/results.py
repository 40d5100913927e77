"""elmbench report, audit and compare: the commands that read stored scores and fit nothing."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from elmbench.cli.output import notify, show
from elmbench.errors import InputError

Run = Annotated[str, typer.Argument(help="A folder, the name of a run in results/runs, or the name of a baseline.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the tables, figures and report.html.")]


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    latex = "latex"


def report(run: Run, out: Out = None) -> None:
    """Write a run's tables, figures and report.html again."""
    from elmbench.report.write import write_report
    from elmbench.results.baselines import open_run, output_folder

    stored = open_run(run)
    if stored.unfinished:
        notify(f"warning: {stored.unfinished_notice}")
    folder = out or output_folder(stored)
    show(write_report(stored, folder, force=True))
    notify(f"the report is {folder / 'report.html'}")


def audit(run: Run) -> None:
    """Set the papers' numbers beside a run's, and judge their claims."""
    from elmbench.analysis.published import PAPERS, about
    from elmbench.report.audit_tables import audited_papers, cell_tables, claims_table
    from elmbench.results.baselines import open_run

    stored = open_run(run)
    papers = audited_papers(stored)
    show(table for paper in papers for table in cell_tables(stored, paper))
    show(claims_table(stored, paper) for paper in papers or PAPERS)
    for paper in PAPERS if papers else ():
        if paper not in papers:
            print(f"The claims of the {about(paper)['short']} cannot be judged from this run.")


def compare(
    run: Run,
    baseline: Annotated[str, typer.Option(metavar="RUN", help="A baseline's name, or a run's folder.")],
    against: Annotated[
        str | None, typer.Option(metavar="METHOD", help="The control [default: the same name, else trop-elm].")
    ] = None,
    style: Annotated[Format, typer.Option("--format", help="How to print the result.")] = Format.table,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with 1 if worse, failed or not comparable.")
    ] = False,
    out: Out = None,
) -> None:
    """Compare a run with a baseline, split by split."""
    from elmbench.analysis.compare import compare as compare_runs
    from elmbench.files import file_name
    from elmbench.report.compare_tables import comparison_json, comparison_tables
    from elmbench.report.render import to_latex, to_markdown
    from elmbench.report.write import write_comparison
    from elmbench.results.baselines import open_run, output_folder

    comparison = compare_runs(open_run(run), open_run(baseline, baseline=True), against)
    if not comparison.pairings and not fail_if_worse:
        raise InputError(comparison.why_empty())
    for warning in comparison.warnings:
        notify(f"warning: {warning}")
    if style == Format.json:
        print(comparison_json(comparison))
    elif style == Format.table:
        show(comparison_tables(comparison))
    else:
        print(*map(to_markdown if style == Format.markdown else to_latex, comparison_tables(comparison)), sep="\n")

    if comparison.pairings and (out or style == Format.table):
        name = file_name("-".join(filter(None, ["against", comparison.baseline.folder_name, against])))
        folder = out or output_folder(comparison.run) / name
        write_comparison(comparison, folder)
        notify(f"the report is {folder / 'report.html'}")
    if fail_if_worse and (regressions := comparison.regressions()):
        notify("\n".join(f"regression: {reason}" for reason in regressions))
        raise typer.Exit(1)
