"""elmbench fit, predict, explain and export: the commands that make or use a model file."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from elmbench.cli import reading
from elmbench.cli.output import notify, show
from elmbench.errors import InputError

ModelFile = Annotated[
    Path, typer.Argument(help="A file from `elmbench fit`. It is a pickle and can run code: open only files you trust.")
]


def fit(
    file: Annotated[str | None, typer.Argument(help="The training table [default: the file of --from].")] = None,
    *,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A method, or file.py:Class [default: the best of --from, or adaptive-elm]."),
    ] = None,
    from_run: Annotated[
        str | None, typer.Option("--from", metavar="RUN", help="Take this run's best method and its file's settings.")
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="An argument of the estimator. May be repeated.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="[default: that of --from, or 0]")] = None,
    imputer: reading.Imputer = None,
    target: reading.Target = None,
    task: reading.Task = None,
    drop: reading.Drop = None,
    dates: reading.Dates = None,
    log_target: reading.LogTarget = False,
    groups: reading.Groups = None,
    time: reading.Time = None,
    lags: reading.Lags = None,
    horizons: reading.Horizons = None,
    read: reading.Read = None,
) -> None:
    """Train one method on all rows of a file, and save the model. That is a pickle: open only models you trust."""
    command = dict(locals())
    from elmbench.api.fitting import fit as fit_model
    from elmbench.config.yaml_loader import parse_value
    from elmbench.training.model_file import is_model_file

    _check_writable(out, file)
    if os.path.isfile(out) and not is_model_file(out):
        raise InputError(f"--out would replace {out}, which is no model file")
    settings = reading.flag_settings(command) | reading.structure(command)
    params = {key: parse_value(text, f"--param {key}") for key, text in reading.pairs("--param", param)}
    model = fit_model(file, method=method, from_run=from_run, params=params, imputer=imputer, seed=seed, **settings)
    model.save(out)
    for key, value in model.model.chosen.items():
        notify(f"tuning chose {key}={value}")
    print(f"saved {out}: {repr(model).strip('<>')}")


def predict(
    model: ModelFile,
    file: Annotated[Path, typer.Argument(help="The new rows. Columns are matched by name, and no target is needed.")],
    interval: Annotated[
        float | None, typer.Option(metavar="LEVEL", help="Add bounds that hold this share of the targets, such as 0.9.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column to copy to the output. May be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The CSV file [default: standard output].")] = None,
    read: reading.Read = None,
) -> None:
    """Predict each row of a file with a saved model, or forecast past a series' end, and write CSV."""
    from elmbench.api.predicting import predict as predict_rows
    from elmbench.files import write_atomically
    from elmbench.report.frames import frame_to_csv

    if out:
        _check_writable(out, model, file)
    table = predict_rows(model, file, interval=interval, keep=keep or [], **reading.flag_settings({"read": read}))
    if out:
        write_atomically(out, frame_to_csv(table))
        notify(f"{len(table)} prediction(s) are in {out}")
    else:
        sys.stdout.write(frame_to_csv(table))


def explain(
    model: ModelFile,
    file: Annotated[Path, typer.Argument(help="Rows with their targets, best not those that trained the model.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the table and the figure [default: results/reports/MODEL].")
    ] = None,
    read: reading.Read = None,
) -> None:
    """Rank a saved model's input columns by importance, and draw the effect of the top ones."""
    from elmbench.api.fitting import load_model
    from elmbench.api.predicting import explanation
    from elmbench.files import file_name
    from elmbench.report.explanation import explanation_findings, importance_table, write_explanation

    found = explanation(load_model(model), file, reading.flag_settings({"read": read}))
    folder = out or Path("results", "reports", file_name(model.name))
    write_explanation(found, folder)
    show([explanation_findings(found), importance_table(found)])
    notify(f"the figure of the effects is in {folder / 'report.html'}")


def export(
    model: ModelFile,
    *,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, such as model.c or model.mat.")],
    format: Annotated[str | None, typer.Option(metavar="c|mat", help="[default: the ending of --out]")] = None,
) -> None:
    """Write a saved model with one hidden layer as a C file, or as weights and a function for Matlab."""
    from elmbench.api.exporting import export as export_model

    _check_writable(out, model)
    print("wrote", " and ".join(map(str, export_model(model, out, format=format))))


def _check_writable(out: Path, *read: str | Path | None) -> None:
    """Before the work, which may be long."""
    if os.path.isdir(out):
        raise InputError(f"--out names a file, and {out} is a folder")
    if os.path.exists(out) and any(path and os.path.exists(path) and os.path.samefile(out, path) for path in read):
        raise InputError(f"--out would replace {out}, which this command reads")
