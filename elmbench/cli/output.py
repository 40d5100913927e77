"""Results go to standard output; progress and notices go to standard error."""

import logging
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from elmbench.report.notes.findings import Findings
    from elmbench.report.table import Table

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that this command did not write.")]
Accept = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Let a check pass that has stopped the command. May be repeated."),
]


def notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def show(items: Iterable["Findings | Table | str"]) -> None:
    from rich.console import Console

    from elmbench.report.formats.text import print_table
    from elmbench.report.table import Table

    console = Console(highlight=False, markup=False, emoji=False)
    for item in items:
        if isinstance(item, Table):
            print_table(item, console)
        else:
            console.print(textwrap.fill(str(item), console.width, break_on_hyphens=False), end="\n\n")


@contextmanager
def progress_bar(unit: str = "fits") -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line at each tenth."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (unit, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("")

    def update(done: int, total: int) -> None:
        if console.is_terminal:
            bar.start()
            bar.update(task, completed=done, total=total)
        elif done and 10 * done // total > 10 * (done - 1) // total:
            notify(f"{done}/{total} {unit}")

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
