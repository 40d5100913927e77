"""elmbench run"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from elmbench.cli import reading
from elmbench.cli.output import Accept, Overwrite, notify, progress_bar, show
from elmbench.cli.results import Metric

if TYPE_CHECKING:
    import pandas as pd

    from elmbench.experiment.runner import Runner


def run(
    config: Annotated[str, typer.Argument(help="A YAML file, or a shipped config such as quick or trop.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder [default: results/runs/NAME].")
    ] = None,
    datasets: Annotated[str | None, typer.Option(metavar="A,B", help="Only these of the config's data sets.")] = None,
    methods: Annotated[str | None, typer.Option(metavar="A,B", help="Only these of the config's methods.")] = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", help="Splits of each data set, in place of the config's.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Worker processes of one thread [default: one for each core].")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Replaces the config's seed.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop a fit that takes longer.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the fits on this Dask scheduler.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Fit again what is already stored.")] = False,
    overwrite: Overwrite = False,
    save_predictions: Annotated[
        bool,
        typer.Option("--save-predictions", help="Keep each fit's test predictions, also in later runs in this folder."),
    ] = False,
    imputer: reading.Imputer = None,
    data: Annotated[
        str | None, typer.Option(metavar="FILE", help="Run on this file, not the config's data sets.")
    ] = None,
    target: reading.Target = None,
    task: reading.Task = None,
    drop: reading.Drop = None,
    dates: reading.Dates = None,
    log_target: reading.LogTarget = False,
    read: reading.Read = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="BASELINE", help="Take the data sets, splits and seed of this baseline or run."),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="K", help="Cross-validate, --repeats times [default: once].")
    ] = None,
    groups: reading.Groups = None,
    time: reading.Time = None,
    test: Annotated[str | None, typer.Option(metavar="FILE", help="Test on this file's rows.")] = None,
    lags: reading.Lags = None,
    horizons: reading.Horizons = None,
    positive: reading.Positive = None,
    accept: Accept = None,
    metric: Metric = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the config and the data, count the fits, and stop.")
    ] = False,
) -> None:
    """Fit a config's methods on its data sets, and write the scores and the report."""
    command = dict(locals())
    from elmbench.api.running import checked_report_writer
    from elmbench.config.options import Options
    from elmbench.experiment.runner import Runner
    from elmbench.report.write import write_report

    runner = Runner(config, Options.from_arguments(command, data=reading.settings(data, command)))
    writer = checked_report_writer(runner)
    if dry_run:
        _describe(runner)
        return
    try:
        with progress_bar() as progress:
            finished = runner.run(progress)
    except KeyboardInterrupt:
        notify(f"interrupted: finished fits are kept in {runner.folder}, and the same command resumes")
        notify("its tables and report, if any, are still those of the last whole run")
        raise typer.Exit(130) from None
    show(write_report(finished.run, runner.folder, writer))
    notify(f"scores, tables and report.html are in {runner.folder}")
    if reason := finished.why_nothing_was_fitted:
        report_failures(finished.scores)
        notify(f"error: {reason}")
        raise typer.Exit(1)
    if report_failures(finished.scores):
        raise typer.Exit(1)


def _describe(runner: "Runner") -> None:
    pending = runner.pending()
    print(f"{runner.config.name}: {len(runner.selected)} fits, {len(pending)} to run, into {runner.folder}")
    print("data sets:", ", ".join(dict.fromkeys(fit.dataset for fit in runner.selected)))
    print("methods:", ", ".join(dict.fromkeys(fit.recipe.name for fit in runner.selected)))


def report_failures(scores: "pd.DataFrame") -> bool:
    from elmbench.results.scores import failures

    for line in (lines := failures(scores)):
        notify(line)
    return bool(lines)
