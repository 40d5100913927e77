"""elmbench baseline"""

from typing import Annotated

import typer

from elmbench.cli.output import notify, show
from elmbench.cli.results import Run
from elmbench.errors import InputError

app = typer.Typer(help="Save and list the runs that others are compared with.", no_args_is_help=True)


@app.command()
def save(
    run: Run,
    name: Annotated[str, typer.Argument(help="The baseline's name.")],
    force: Annotated[bool, typer.Option("--force", help="Replace a baseline of that name.")] = False,
) -> None:
    """Copy a run's scores and manifest to results/baselines/NAME."""
    from elmbench.results.baselines import open_run, save_baseline

    print(f"saved {save_baseline(open_run(run), name, force)}")


@app.command("list")
def list_baselines() -> None:
    """List the shipped baselines and those in results/baselines."""
    from elmbench.files import is_shipped
    from elmbench.report.notes.protocol import contents, protocol
    from elmbench.report.table import Cell, Table
    from elmbench.results.baselines import baselines
    from elmbench.results.stored import read_run

    rows = []
    for name, folder in baselines().items():
        try:
            run = read_run(folder)
        except InputError as error:
            notify(f"warning: {error}")
            continue
        where = "shipped" if is_shipped(folder) else "local"
        rows.append([Cell(name), Cell(f"{where}: {contents(run)}"), Cell(protocol(run))])
    note = "`elmbench run CONFIG --like NAME` runs your methods under a baseline's protocol."
    show([Table("baselines", "Baselines", ["Name", "Contents", "Protocol"], rows, [note], stubs=3)])
