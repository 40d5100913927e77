"""Write what is derived from scores into a folder: `tables/`, `figures/` and `report.html`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from elmbench import __version__
from elmbench.analysis.measure import choose_measures
from elmbench.data.digest import digest_values
from elmbench.files import file_name
from elmbench.report.formats.frames import frame_to_csv
from elmbench.report.formats.html import failures, provenance, to_html
from elmbench.report.formats.latex import to_latex
from elmbench.report.formats.records import pairing_records
from elmbench.report.formats.text import to_csv, to_markdown
from elmbench.report.notes.caveats import positive_notes
from elmbench.report.notes.findings import Findings, comparison_findings, run_findings
from elmbench.report.table import Table
from elmbench.report.tables.audit import audited_papers, cell_tables, claim_tables
from elmbench.report.tables.comparison import ComparisonTables
from elmbench.report.tables.run import metric_tables, run_tables
from elmbench.report.tables.series import series_tables
from elmbench.report.tables.single import is_single, single_tables
from elmbench.report.tables.tuned import tuning_tables
from elmbench.results.stored import StoredRun, stored_files, unfinished_notices
from elmbench.writing.writer import Writer

if TYPE_CHECKING:
    from elmbench.report.figures import Picture

#: With more, a terminal gets only the tables that sum the cases up, lest the findings scroll out of reach.
_MOST_CASES_ON_TERMINAL = 60
#: The figures that a reproduction of the TROP-ELM paper links to.
_REDRAWN = {"irrelevant-input": "The paper's Fig. 1, redrawn", "loo-path": "The paper's Fig. 4, redrawn"}
_ALL_PAIRS = (
    "These are the pairs of the first method. The file tables/pairs.csv has the tests of all pairs. "
    "To get a pair's table for a paper, compare fewer methods with --methods."
)


def write_report(
    run: StoredRun,
    folder: Path,
    writer: Writer,
    force: bool = False,
    metrics: Sequence[str] = (),
    booktabs: bool = False,
) -> list[Findings | Table]:
    """Returns what a terminal shows. Figures take seconds, so a report of these very scores is left as it is."""
    measures = choose_measures(run, metrics)
    findings, by_metric = run_findings(run, measures[0]), bool(metrics or run.manifest.config.metrics)
    tables = metric_tables(run, measures) if by_metric else run_tables(run)
    brief = (
        [table for table in (*single_tables(run, measures), *tuning_tables(run), *series_tables(run)) if table.rows]
        if is_single(run)
        else []
    )
    papers = [] if all(dataset.own for dataset in run.manifest.datasets.values()) else audited_papers(run)
    claims = [claim_tables(run, paper) for paper in papers]
    # A run that reproduces a paper opens with the verdicts.
    verdicts = [table for table, _ in claims if table.rows and run.manifest.config.paper and not by_metric]
    stamp = digest_values(run.texts(), __version__, list(metrics), booktabs)
    if force or not writer.is_current(folder, stamp):
        from elmbench.report.figures import draw_figures

        pictures = draw_figures(run, measures[0])
        audit = [table for pair in claims for table in pair if table.rows and table not in verdicts]
        audit += [table for paper in papers for table in cell_tables(run, paper)]
        html = (
            _brief_page(run, findings, brief, pictures)
            if brief
            else _page(run, findings, verdicts, tables, audit, pictures)
        )
        # The usual tables stay beside those that are shown, since a paper may include them.
        usual = run_tables(run) if by_metric else []
        written = {table.name: table for table in (*usual, *verdicts, *tables, *brief, *audit)}
        files = report_files(_for_files(written.values(), run), pictures, html, booktabs, run.folder_name)
        writer.write_folder(folder, [files], stamp)
    if len(run.cases) > _MOST_CASES_ON_TERMINAL:
        tables = [table for table in tables if len(table.header) < len(run.cases) > len(table.rows)]
    return [findings, *verdicts, *(brief or tables)]


def _page(
    run: StoredRun,
    findings: Findings,
    verdicts: list[Table],
    tables: list[Table],
    audit: list[Table],
    pictures: list["Picture"],
) -> str:
    main, others = _main_figure(pictures, "against-printed" if verdicts else "accuracy-time")
    redrawn = {name: label for name, label in _REDRAWN.items() if verdicts and any(it.name == name for it in pictures)}
    sections: dict[str, Sequence[object]] = {
        "Tables": [*failures(run), *tables],
        "Figures": others,
        "Audit": audit,
        "Provenance": [provenance(run, "This run")],
    }
    return to_html(f"elmbench run: {run.name}", findings, [*verdicts, *main], sections, links=redrawn)


def _brief_page(run: StoredRun, findings: Findings, tables: list[Table], pictures: list["Picture"]) -> str:
    """Of a single data set. Its other figures would only repeat the first table, so they are left in their files."""
    shown = [
        picture
        for picture in pictures
        if picture.name.startswith(("predicted-true", "forecasts", "over-time", "sweep"))
    ]
    opening = [*tables, *shown, *failures(run)]
    return to_html(f"elmbench run: {run.name}", findings, opening, {}, folded=[provenance(run, "Provenance")])


def write_comparison(tables: ComparisonTables, folder: Path, booktabs: bool = False, overwrite: bool = False) -> None:
    from elmbench.report.figures import draw_figures

    comparison, leading, further = tables.comparison, tables.leading, tables.further
    run = comparison.run
    pictures = draw_figures(comparison.shown, comparison.measures[0], with_paper=False)
    main, others = _main_figure(pictures, "critical-difference")
    baselines = [provenance(baseline, f"The baseline {baseline.folder_name}") for baseline in comparison.baselines]
    sections: dict[str, Sequence[object]] = {
        "Tables": [*failures(run), *leading],
        "Figures": others,
        "Pairs": [_ALL_PAIRS, *further] if tables.has_many_pairs else further,
        "Provenance": [provenance(run, "The run"), *baselines],
    }
    rivals = f"against {', '.join(comparison.baseline_names)}" if comparison.baselines else "compared"
    html = to_html(
        f"elmbench: {run.name} {rivals}", comparison_findings(comparison), main, sections, comparison.warnings
    )
    filed = _for_files(leading if tables.has_many_pairs else [*leading, *further], run, *comparison.baselines)
    files = report_files(filed, pictures, html, booktabs, f"{run.folder_name}-{folder.resolve().name}")
    files["tables/pairs.csv"] = frame_to_csv(pd.DataFrame(pairing_records(comparison)))
    inputs = stored_files(*(stored.folder for stored in (run, *comparison.baselines)))
    Writer("compare", overwrite, inputs).write_folder(folder, [files])


def _for_files(tables: Iterable[Table], *sources: StoredRun) -> list[Table]:
    """A table's file is read without the report, so it names the positive class and any missing fits itself."""
    notes = [f"Note that {notice}." for notice in unfinished_notices(*sources)]

    def positives(table: Table) -> list[str]:
        cells = [row[0].text for row in table.rows]
        found = positive_notes(sources[0], " ".join([table.title, *table.header, *cells, *table.notes]))
        return [note for note in found if note not in table.notes]

    return [table.with_notes([*positives(table), *notes]) for table in tables]


def _main_figure(pictures: Sequence["Picture"], preferred: str) -> tuple[list["Picture"], list["Picture"]]:
    """That one, or else the first; and the others."""
    ordered = sorted(pictures, key=lambda picture: picture.name != preferred)
    return ordered[:1], ordered[1:]


def report_files(
    tables: Sequence[Table], pictures: Sequence["Picture"], html: str, booktabs: bool, source: str
) -> dict[str, str | bytes]:
    """`source` goes into the LaTeX labels, so that tables from several folders can share a paper."""
    files: dict[str, str | bytes] = {"report.html": html}
    for table in tables:
        files[f"tables/{table.name}.md"] = to_markdown(table)
        files[f"tables/{table.name}.csv"] = to_csv(table)
        files[f"tables/{table.name}.tex"] = to_latex(table, booktabs, f"{file_name(source)}-")
    for picture in pictures:
        files[f"figures/{picture.name}.png"] = picture.png
        files[f"figures/{picture.name}.pdf"] = picture.pdf
    return files
