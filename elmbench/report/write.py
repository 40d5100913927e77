"""Write what is derived from a run's scores into a folder."""

from pathlib import Path

from elmbench.experiment.stored import StoredRun
from elmbench.files import write_atomically
from elmbench.report.render import to_csv, to_latex, to_markdown
from elmbench.report.run_tables import run_tables
from elmbench.report.table import Table

_FORMATS = {"md": to_markdown, "csv": to_csv, "tex": to_latex}
_INDEX = ".derived"


def write_report(run: StoredRun, folder: Path) -> list[Table]:
    """Write `tables/`, and return the tables."""
    tables = run_tables(run)
    files = {f"tables/{table.name}.{suffix}": render(table) for table in tables for suffix, render in _FORMATS.items()}
    for name, content in files.items():
        write_atomically(folder / name, content)
    # Remove what an earlier config left, but never a file that the user put there.
    earlier = (folder / _INDEX).read_text(errors="replace").split() if (folder / _INDEX).exists() else []
    for path in folder.glob("*/*.*"):
        if (name := path.relative_to(folder).as_posix()) in earlier and name not in files:
            path.unlink()
    write_atomically(folder / _INDEX, "\n".join(files))
    return tables
