"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import atexit
import gc
import logging
import signal
import sys
from typing import Annotated

import typer

from elmbench import __version__
from elmbench.cli import baseline, datasets, examples, exchange, methods, models, results, run
from elmbench.cli.output import NoticeHandler, notify
from elmbench.errors import InputError
from elmbench.notices import log

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(run.run)
app.command()(models.fit)
app.command()(models.predict)
app.command()(models.explain)
app.command()(models.export)
app.command()(results.report)
app.command()(results.audit)
app.command()(results.compare)
app.command()(exchange.splits)
app.command()(exchange.score)
app.add_typer(baseline.app, name="baseline")
app.command()(methods.methods)
app.command()(examples.examples)
app.add_typer(datasets.app, name="datasets")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"elmbench {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Benchmark extreme learning machines and reproduce their papers. Start with: elmbench run quick"""


def main() -> None:
    # Imports make millions of objects that stay, and searching them for garbage takes a fifth of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    log.handlers, log.propagate = [NoticeHandler()], False
    log.setLevel(logging.INFO)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    if hasattr(sys.stdout, "reconfigure"):
        # A terminal shows its own encoding best. A file or a pipe must lose no character.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="elmbench")
    except InputError as error:
        notify(f"error: {error}")
        sys.exit(2)
