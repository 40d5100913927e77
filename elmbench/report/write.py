"""Write what is derived from scores into a folder: `tables/`, `figures/` and `report.html`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from elmbench import __version__
from elmbench.analysis.compare import Comparison, count_pairs
from elmbench.data.digest import digest_values
from elmbench.files import is_current, write_derived
from elmbench.report.audit_tables import audited_papers, cell_tables, claims_table
from elmbench.report.compare_tables import comparison_tables
from elmbench.report.html import failures, provenance, to_html
from elmbench.report.render import to_csv, to_latex, to_markdown
from elmbench.report.run_tables import run_tables
from elmbench.report.table import Table, counted
from elmbench.results.stored import StoredRun

if TYPE_CHECKING:
    from elmbench.report.figures import Picture

_FORMATS = {"md": to_markdown, "csv": to_csv, "tex": to_latex}


def write_report(run: StoredRun, folder: Path, force: bool = False) -> list[Table]:
    """Returns the run's tables. Figures take seconds, so a report of these very scores is left as it is."""
    tables, stamp = run_tables(run), digest_values(run.texts(), __version__)
    if force or not is_current(folder, "report", stamp):
        from elmbench.report.figures import draw_figures

        pictures, papers = draw_figures(run), audited_papers(run)
        audit = [claims_table(run, paper) for paper in papers] + [
            t for paper in papers for t in cell_tables(run, paper)
        ]
        statuses = ", ".join(f"{count} {status}" for status, count in run.scores.status.value_counts().items())
        summary = f"{counted(len(run.titles), 'method')} on {counted(len(run.manifest.datasets), 'data set')}. "
        summary += f"Fits: {statuses or 'none'}."
        sections: dict[str, Sequence[object]] = {
            "Tables": [*failures(run), *tables],
            "Figures": pictures,
            "Audit": audit,
            "Provenance": [provenance(run, "This run")],
        }
        warnings = [run.unfinished_notice] if run.unfinished else []
        html = to_html(f"elmbench run: {run.name}", summary, sections, warnings)
        write_derived(folder, "report", _files([*tables, *audit], pictures, html), stamp)
    return tables


def write_comparison(comparison: Comparison, folder: Path) -> None:
    from elmbench.report.figures import draw_figures

    run, baseline = comparison.run, comparison.baseline
    tables, pictures = comparison_tables(comparison), draw_figures(comparison.merged, with_paper=False)
    sources = [provenance(run, "The run"), provenance(baseline, "The baseline")]
    sections: dict[str, Sequence[object]] = {
        "Tables": [*failures(run), *tables],
        "Figures": pictures,
        "Provenance": sources,
    }
    summary = f"{count_pairs(comparison.pairings)} pairs of fits on the same data, splits and masks."
    html = to_html(f"elmbench: {run.name} against {baseline.folder_name}", summary, sections, comparison.warnings)
    write_derived(folder, "report", _files(tables, pictures, html))


def _files(tables: Sequence[Table], pictures: Sequence["Picture"], html: str) -> Iterator[tuple[str, str | bytes]]:
    for table in tables:
        yield from ((f"tables/{table.name}.{suffix}", render(table)) for suffix, render in _FORMATS.items())
    for picture in pictures:
        yield f"figures/{picture.name}.png", picture.png
        yield f"figures/{picture.name}.pdf", picture.pdf
    yield "report.html", html
