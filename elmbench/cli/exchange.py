"""elmbench splits and elmbench score"""

from pathlib import Path
from typing import Annotated

import typer

from elmbench.cli.output import Accept, Overwrite, notify, progress_bar, show
from elmbench.cli.run import report_failures


def splits(
    config: Annotated[str, typer.Argument(help="A YAML file, a shipped config, or baseline:NAME.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder.")],
    form: Annotated[str, typer.Option("--format", metavar="mat|csv", help="The files' format.")] = "mat",
    datasets: Annotated[str | None, typer.Option(metavar="A,B", help="Only these data sets.")] = None,
    repeats: Annotated[int | None, typer.Option(metavar="N", help="Splits of each data set.")] = None,
    imputer: Annotated[
        str | None, typer.Option(metavar="KIND", help="Fill in missing values by mean, knn or iterative.")
    ] = None,
    accept: Accept = None,
) -> None:
    """Write each fit's rows as files, for a method in Matlab or any other language."""
    from elmbench.config.options import Options
    from elmbench.experiment.outside.plan import plan_splits
    from elmbench.experiment.outside.splits import write_splits

    plan = plan_splits(config, Options(datasets=datasets, repeats=repeats, imputer=imputer, accept=accept))
    with progress_bar("splits") as progress:
        write_splits(plan, out, form, progress)
    notify(f"{out / 'README.md'} says how to go on")


def score(
    folder: Annotated[Path, typer.Argument(help="A folder of `elmbench splits`.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Your method's name in the tables.")],
    out: Annotated[
        Path | None, typer.Option(metavar="RUN", help="The run's folder [default: results/runs/NAME].")
    ] = None,
    predictions: Annotated[str, typer.Option(metavar="SUBFOLDER", help="Where the predictions are.")] = "predictions",
    overwrite: Overwrite = False,
    accept: Accept = None,
) -> None:
    """Score the predictions that your method saved for those splits, as a run that `compare` takes."""
    from elmbench.experiment.outside.scoring import score_folder
    from elmbench.files import file_name
    from elmbench.report.folder import check_report_folder, report_writer
    from elmbench.report.write import write_report
    from elmbench.results.baselines import RUNS

    run, writer = score_folder(folder, predictions, name, out or RUNS / file_name(name), overwrite, accept)
    for_report = report_writer(overwrite, writer.inputs)
    check_report_folder(run.folder, for_report, run.manifest.config.metrics)
    run.write(writer)
    show(write_report(run, run.folder, for_report))
    notify(f"scores, tables and report.html are in {run.folder}")
    if report_failures(run.scores) or run.unfinished:
        raise typer.Exit(1)
