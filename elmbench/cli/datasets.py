"""elmbench datasets"""

from typing import Annotated

import typer

from elmbench.cli.output import show

app = typer.Typer(help="List, describe and download the catalogue's data sets.", no_args_is_help=True)


@app.command("list")
def list_datasets() -> None:
    """List the data sets that a config can name."""
    from elmbench.data.catalogue import catalogue
    from elmbench.data.download import cache_folder
    from elmbench.report.table import Cell, Table, count

    rows = []
    for entry in catalogue().values():
        cached = entry.file and (cache_folder() / entry.file.path).exists()
        state = "cached" if cached else "to fetch" if entry.file else "built in"
        rows.append([Cell(entry.name), Cell(entry.title), count(entry.rows), count(entry.inputs), Cell(state)])
    show([Table("datasets", "Data sets", ["Name", "Title", "Rows", "Inputs", "Data"], rows)])


@app.command("show")
def show_dataset(name: Annotated[str, typer.Argument(help="A name from `elmbench datasets list`.")]) -> None:
    """Describe a data set: its size, encoding, credit and sources."""
    from elmbench.data.catalogue import find_entry

    entry = find_entry(name)
    print(f"{entry.title}: {entry.rows} rows, {entry.inputs} inputs\n{entry.about}")
    if entry.codes:
        print("codes:", ", ".join(f"{value}={code}" for value, code in entry.codes.items()))
    print(f"credit: {entry.credit}\nlicence: {entry.licence}")
    if entry.file:
        print(f"file: {entry.file.path}\nSHA-256: {entry.file.sha256}", *entry.file.urls, sep="\n")


@app.command()
def fetch(names: Annotated[list[str] | None, typer.Argument(help="Data sets [default: all].")] = None) -> None:
    """Download data sets into the cache, for later work without a network."""
    from elmbench.data import download
    from elmbench.data.catalogue import catalogue, find_entry

    for entry in [find_entry(name) for name in names or catalogue()]:
        if entry.file:
            download.fetch(entry.file)
        print(f"{entry.name}: {download.cache_folder() / entry.file.path if entry.file else 'built in'}")
