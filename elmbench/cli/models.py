"""elmbench fit, predict, explain and export: the commands that make or use a model file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from elmbench.cli import reading
from elmbench.cli.output import Accept, Overwrite, notify, show
from elmbench.errors import InputError
from elmbench.writing.atomic import is_stream
from elmbench.writing.writer import Writer

ModelFile = Annotated[Path, typer.Argument(help="A file from `elmbench fit`.")]
Trust = Annotated[
    bool,
    typer.Option(
        "--trust", help="Open a model that holds a plug-in or another library's objects. It can run any code."
    ),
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
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The random seed [default: that of --from, or 0].")
    ] = None,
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
    positive: reading.Positive = None,
    read: reading.Read = None,
    overwrite: Overwrite = False,
    accept: Accept = None,
) -> None:
    """Train one method on all rows of a file, and save the model."""
    command = dict(locals())
    from elmbench.api.fitting import plan_fit
    from elmbench.config.options import Options
    from elmbench.config.yaml_loader import parse_value
    from elmbench.fitted.model_file import check_local_code, model_writer

    settings = reading.flag_settings(command) | reading.structure(command)
    params = {key: parse_value(text, f"--param {key}") for key, text in reading.pairs("--param", param)}
    planned = plan_fit(file, method, from_run, params, Options(seed=seed, imputer=imputer), accept, settings)
    writer = model_writer(overwrite, planned.inputs)
    writer.check(out)
    check_local_code(planned.plugin, planned.accepted)
    model = planned.train()
    for key, value in model.first_model.chosen.items():
        notify(f"tuning chose {key}={value}")
    model.write(out, writer)
    _confirm(f"saved {out}: {repr(model).strip('<>')}", out)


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
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a series' forecasts, as .png or .pdf.")
    ] = None,
    read: reading.Read = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
) -> None:
    """Predict each row of a file with a saved model, or forecast past a series' end, and write CSV."""
    from elmbench.api.opening import load_model
    from elmbench.api.predicting import tabulate
    from elmbench.report.formats.frames import frame_to_csv

    writer, layout = Writer("predict", overwrite, [model, file]), reading.flag_settings({"read": read})
    for path in filter(None, (out, plot)):
        writer.check_place(path)
    if out and out == plot:
        raise InputError(f"--out and --plot are both {out}; give each its own file")
    table, figure = tabulate(load_model(model, trust=trust), file, interval, keep or [], layout, plot)
    writer.write(figure | {out: frame_to_csv(table)} if out else figure)
    if out:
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
    overwrite: Overwrite = False,
    trust: Trust = False,
) -> None:
    """Rank a saved model's input columns by importance, and draw the effect of the top ones."""
    from elmbench.api.opening import load_model
    from elmbench.api.predicting import explanation
    from elmbench.files import file_name
    from elmbench.report.explanation import explanation_findings, importance_table, write_explanation

    folder = out or Path("results", "reports", file_name(model.name))
    writer = Writer("explain", overwrite, [model, file])
    writer.check_within(folder, ["report.html"])
    found = explanation(load_model(model, trust=trust), file, reading.flag_settings({"read": read}))
    write_explanation(found, folder, writer)
    show([explanation_findings(found), importance_table(found)])
    notify(f"the figure of the effects is in {folder / 'report.html'}")


def export(
    model: ModelFile,
    *,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, such as model.c or model.mat.")],
    format: Annotated[
        str | None, typer.Option(metavar="c|mat", help="The format [default: the ending of --out].")
    ] = None,
    overwrite: Overwrite = False,
    accept: Accept = None,
    trust: Trust = False,
) -> None:
    """Write a saved model with one hidden layer as a C file, or as weights and a function for Matlab."""
    from elmbench.api.exporting import export as export_model

    written = export_model(model, out, format=format, overwrite=overwrite, accept=accept, trust=trust)
    _confirm(f"wrote {' and '.join(map(str, written))}", out)


def _confirm(message: str, out: Path) -> None:
    """On standard output, unless the file itself may have gone there."""
    (notify if is_stream(out) else print)(message)
