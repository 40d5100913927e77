"""elmbench datasets"""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from elmbench.cli import reading
from elmbench.cli.output import Accept, notify, show

app = typer.Typer(help="List, describe and download data sets.", no_args_is_help=True)


@app.command("list")
def list_datasets() -> None:
    """List the data sets that a config can name."""
    from elmbench.data.catalogue.download import cache_folder
    from elmbench.data.catalogue.entries import catalogue, groups
    from elmbench.report.table import Cell, Table, count

    rows = []
    for entry in (entry for entry in catalogue().values() if not entry.suite):
        cached = entry.file and (cache_folder() / entry.file.path).exists()
        state = "cached" if cached else "to fetch" if entry.file else "built in"
        sizes = [count(entry.rows), count(entry.inputs)]
        rows.append([Cell(entry.name), Cell(entry.title), Cell(entry.task), *sizes, Cell(state)])
    members = [[Cell(name), Cell(", ".join(names))] for name, names in groups().items()]
    show(
        [
            Table("datasets", "Data sets", ["Name", "Title", "Task", "Rows", "Inputs", "Data"], rows),
            Table("groups", "Groups", ["Name", "Data sets"], members, stubs=2),
        ]
    )


@app.command("show")
def show_dataset(
    name: Annotated[str, typer.Argument(help="A name from `elmbench datasets list`, or a file.")],
    target: reading.Target = None,
    task: reading.Task = None,
    drop: reading.Drop = None,
    dates: reading.Dates = None,
    log_target: reading.LogTarget = False,
    groups: reading.Groups = None,
    time: reading.Time = None,
    lags: reading.Lags = None,
    horizons: reading.Horizons = None,
    positive: reading.Positive = None,
    read: reading.Read = None,
    accept: Accept = None,
) -> None:
    """Describe a catalogued data set, or list a file's columns with their roles and problems."""
    command = dict(locals())
    from elmbench.data.catalogue.entries import catalogue, find_entry

    if name not in catalogue() and (os.path.exists(name) or any(mark in name for mark in "./\\")):
        _show_file({"path": name, "accept": accept or []} | reading.flag_settings(command) | reading.structure(command))
        return
    entry = find_entry(name)
    print(f"{entry.title}: {entry.rows} rows, {entry.inputs} inputs\n{entry.about}")
    for kind, settings in {"series": entry.series, "stream": entry.stream}.items():
        if settings:
            print(f"{kind}:", ", ".join(f"{key}={value}" for key, value in settings.items()))
    if entry.codes:
        print("codes:", ", ".join(f"{value}={code}" for value, code in entry.codes.items()))
    if categorical := entry.table.categorical:
        print("categorical:", categorical if categorical == "all" else ", ".join(map(str, categorical)))
    print(f"credit: {entry.credit}\nlicence: {entry.licence}")
    for file in entry.files:
        print(f"file: {file.path}\nSHA-256: {file.sha256}", *file.urls, sep="\n")


def _show_file(settings: dict[str, Any]) -> None:
    from elmbench.config.loader import file_entry
    from elmbench.data.tables.account import account, column_roles
    from elmbench.data.tables.checks import surveyed
    from elmbench.report.table import Cell, Table

    entry = file_entry(settings)
    survey = surveyed(Path(settings["path"]), entry, infer_task=True, needs_target=False)
    print(account(entry.name, survey, survey.input_columns, survey.target_columns), end="\n\n")
    rows = [list(map(Cell, row)) for row in column_roles(survey)]
    show([Table("columns", "Columns", ["Column", "Role", "Content"], rows, stubs=3)])
    for warning in survey.warnings():
        notify(f"warning: {warning}")
    survey.problems.refuse()


@app.command()
def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(help="Data sets or groups [default: all but the suites].")
    ] = None,
    authors: Annotated[bool, typer.Option("--authors", help="Also the authors' published splits of them.")] = False,
) -> None:
    """Download data sets into the cache, for later work without a network."""
    from elmbench.data.catalogue import download
    from elmbench.data.catalogue.authors import authors_files
    from elmbench.data.catalogue.entries import catalogue, find_entry, groups

    names = names or [entry.name for entry in catalogue().values() if not entry.suite]
    for entry in [find_entry(member) for name in names for member in groups().get(name, [name])]:
        splits = authors_files().get(entry.name, []) if authors else []
        for file in [*entry.files, *(file for split in splits for file in split)]:
            download.fetch(file)
        print(f"{entry.name}: {download.cache_folder() / entry.file.path if entry.file else 'built in'}")
