"""elmbench report, audit and compare: the commands that read stored scores and fit nothing."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from elmbench.cli.output import Overwrite, notify, show
from elmbench.errors import InputError, listed

if TYPE_CHECKING:
    from elmbench.report.tables.comparison import ComparisonTables

Run = Annotated[str, typer.Argument(help="A folder, the name of a run in results/runs, or the name of a baseline.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the tables, figures and report.html.")]
Metric = Annotated[
    list[str] | None,
    typer.Option(metavar="A,B", help="The metrics to show, such as rmse,r2. The first ranks the methods."),
]
Datasets = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Only these data sets, or groups of them.")]
Booktabs = Annotated[bool, typer.Option("--booktabs", help="Draw the LaTeX tables' lines with the package booktabs.")]

#: A summary names this many of the tables that it leaves out.
_MOST_NAMED = 8


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    latex = "latex"


def report(
    run: Run,
    out: Out = None,
    metric: Metric = None,
    datasets: Datasets = None,
    booktabs: Booktabs = False,
    overwrite: Overwrite = False,
) -> None:
    """Write a run's tables, figures and report.html again."""
    from elmbench.analysis.summary import on_chosen
    from elmbench.report.folder import report_writer
    from elmbench.report.write import write_report
    from elmbench.results.baselines import open_run, output_folder
    from elmbench.results.metrics import metric_names
    from elmbench.results.stored import stored_files

    stored = on_chosen(open_run(run), datasets or ())
    if stored.unfinished:
        notify(f"warning: {stored.unfinished_notice}")
    folder = out or output_folder(stored) / _subfolder(datasets)
    writer = report_writer(overwrite, stored_files(stored.folder))
    show(write_report(stored, folder, writer, force=True, metrics=metric_names(metric or ()), booktabs=booktabs))
    notify(f"the report is {folder / 'report.html'}")


def audit(run: Run) -> None:
    """Judge the papers' claims, and set their numbers beside a run's."""
    from elmbench.analysis.papers.published import PAPERS, about
    from elmbench.report.tables.audit import audited_papers, cell_tables, claim_tables
    from elmbench.results.baselines import open_run

    stored = open_run(run)
    papers = audited_papers(stored)
    claims = {paper: claim_tables(stored, paper) for paper in papers or PAPERS}
    judged = [paper for paper, (verdicts, _) in claims.items() if verdicts.rows]
    show(claims[paper][0] for paper in judged)
    for paper in PAPERS:
        if paper not in judged:
            print(f"The claims of the {about(paper)['short']} cannot be judged from this run.\n")
    show(rules for _, rules in claims.values())
    show(table for paper in papers for table in cell_tables(stored, paper))


def compare(
    run: Run,
    baseline: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Baselines or runs [default: the run's own methods]."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="The rivals to test against, or all [default: the same name, else trop-elm]."),
    ] = None,
    methods: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Only these rivals, in this order.")] = None,
    metric: Metric = None,
    datasets: Datasets = None,
    style: Annotated[
        Format, typer.Option("--format", metavar="|".join(Format), help="How to print the result.")
    ] = Format.table,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with 1 if worse, failed or not comparable.")
    ] = False,
    out: Out = None,
    booktabs: Booktabs = False,
    overwrite: Overwrite = False,
) -> None:
    """Compare a run with baselines, split by split, and write the tables and figures for a paper."""
    from elmbench.analysis.compare import compare as compare_runs
    from elmbench.files import file_name
    from elmbench.report.tables.comparison import ComparisonTables
    from elmbench.report.write import write_comparison
    from elmbench.results.baselines import open_baselines, open_run, output_folder
    from elmbench.results.metrics import metric_names

    comparison = compare_runs(
        open_run(run),
        open_baselines(baseline or ()),
        against or (),
        methods or (),
        metric_names(metric or ()),
        datasets or (),
    )
    if not comparison.pairings and not fail_if_worse:
        raise InputError(comparison.why_empty())
    for warning in comparison.warnings:
        notify(f"warning: {warning}")
    tables = ComparisonTables(comparison)
    folder = None
    # The files come first, since a closed pipe, as after `| head`, ends the command.
    if comparison.pairings and (out or style == Format.table):
        rivals = [*comparison.baseline_names, *(name for names in against or () for name in names.split(","))]
        folder = out or output_folder(comparison.run) / _subfolder(datasets) / file_name(
            "-".join(["against", *(rivals or ["each-other"])])
        )
        write_comparison(tables, folder, booktabs, overwrite)
    _print_comparison(tables, style, booktabs)
    if folder:
        notify(f"the report is {folder / 'report.html'}")
    if fail_if_worse and (regressions := comparison.regressions()):
        notify("\n".join(f"regression: {reason}" for reason in regressions))
        raise typer.Exit(1)


def _subfolder(datasets: list[str] | None) -> str:
    """So that the tables of some data sets do not replace those of all."""
    from elmbench.files import file_name

    return file_name("-".join(["on", *datasets]).replace(",", "-")) if datasets else ""


def _print_comparison(tables: "ComparisonTables", style: Format, booktabs: bool) -> None:
    from elmbench.report.formats.latex import to_latex
    from elmbench.report.formats.records import comparison_json
    from elmbench.report.formats.text import to_markdown
    from elmbench.report.notes.findings import comparison_findings

    if style == Format.json:
        print(comparison_json(tables.comparison))
    elif style == Format.table:
        shown, left_out = tables.on_terminal()
        show([comparison_findings(tables.comparison), *shown])
        if left_out:
            rest = f"The report and its folder tables/ also have {listed(left_out, _MOST_NAMED)}"
            show([f"This is a summary. {rest}. Every single test is in tables/pairs.csv."])
    elif style == Format.markdown:
        print(*map(to_markdown, tables.leading), sep="\n")
    else:
        print(*(to_latex(table, booktabs) for table in tables.leading), sep="\n")
