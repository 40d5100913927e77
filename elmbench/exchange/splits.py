"""A folder with each fit's rows as files."""

import os
from collections.abc import Callable, Iterator
from hashlib import sha256
from importlib.resources import files as package_files
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader
from scipy.io import savemat

from elmbench.data.dataset import Dataset
from elmbench.errors import InputError, unknown
from elmbench.exchange.plan import INDEX, Plan, split_id
from elmbench.experiment.plan import Fit
from elmbench.notices import log
from elmbench.solvers.arrays import Array
from elmbench.solvers.scaling import Scaler
from elmbench.training.build import Trainer
from elmbench.training.targets import Numbers
from elmbench.writing.writer import Writer

DRIVER = "elmbench_run.m"
_BYTES_OF_A_NUMBER = {"mat": 8, "csv": 20}


def write_splits(plan: Plan, out: Path, form: str, progress: Callable[[int, int], None]) -> None:
    """The manifest comes last, so an interrupted folder is never scored."""
    if form not in _BYTES_OF_A_NUMBER:
        raise InputError(unknown("format", form, _BYTES_OF_A_NUMBER))
    if os.path.exists(out) and not (os.path.isdir(out) and not os.listdir(out)):
        # Predictions that are left there would be taken for those of the new splits.
        raise InputError(f"{out} is not an empty folder; remove it, or choose another --out")
    writer = Writer("splits", is_own=lambda _: False)
    writer.check(out / INDEX)
    megabytes = _n_numbers(plan) * _BYTES_OF_A_NUMBER[form] / 1e6
    log.info("writing %d splits to %s: about %s MB", len(plan.fits), out, f"{max(megabytes, 1):,.0f}")
    digests: dict[str, dict[str, str]] = {}
    for done, (name, fit) in enumerate(plan.fits.items(), 1):
        files = dict(_files(name, variables(fit), form))
        writer.write({out / "splits" / file: content for file, content in files.items()})
        digests[name] = {file: sha256(content).hexdigest() for file, content in files.items()}
        progress(done, len(plan.fits))
    driver = (package_files(__package__) / DRIVER).read_bytes()
    writer.write({out / DRIVER: driver, out / "README.md": _readme(plan, form)})
    (out / "predictions").mkdir()
    writer.write({out / INDEX: plan.index(out, digests).model_dump_json(indent=1) + "\n"})


def variables(fit: Fit) -> dict[str, Array]:
    """What one fit's files hold, all as matrices. The inputs are those of a built-in method."""
    split, dataset = fit.trial.split, fit.trial.damaged(fit.damage)
    train, groups = dataset.for_validation(split.train)
    trainer = Trainer(fit.recipe, dataset, fit.trial.seed, meets_nan=bool(np.isnan(dataset.X).any()))
    X_train, X_test = trainer.inputs(split.train, split.test)
    Y = dataset.y[train].reshape(len(train), -1)
    found: dict[str, Any] = {
        "X_train": X_train,
        "X_test": X_test,
        "seed": [[fit.trial.seed]],
        "split_id": [[split_id(fit)]],
    }
    if dataset.classes:
        found |= {"y_train": Y + 1, "n_classes": [[len(dataset.classes)]]}
    else:
        found["y_train"] = unscaled_target(dataset, Y).transform(Y)
    if groups is not None:
        found["groups_train"] = groups[:, None] + 1
    return {name: np.asarray(values, dtype=np.float64) for name, values in found.items()}


def unscaled_target(dataset: Dataset, training_targets: Array) -> Numbers:
    """Between the targets and the files' numbers, which differ only by the logarithm of `log_target`."""
    target = Numbers(dataset.log_target)
    target.fit(training_targets)
    target.scaler = Scaler.identity(dataset.n_outputs)
    return target


def _files(name: str, matrices: dict[str, Array], form: str) -> Iterator[tuple[str, bytes]]:
    if form == "mat":
        savemat(content := BytesIO(), matrices)
        yield f"{name}.mat", content.getvalue()
        return
    for variable, matrix in matrices.items():
        np.savetxt(content := BytesIO(), matrix, fmt="%.17g", delimiter=",")
        yield f"{name}.{variable}.csv", content.getvalue().replace(b"nan", b"NaN")


def _n_numbers(plan: Plan) -> int:
    """A data set's first split stands for the others in the number of encoded inputs."""
    firsts = {fit.dataset: fit for fit in reversed(plan.fits.values())}
    widths = {name: variables(fit)["X_train"].shape[1] + 1 for name, fit in firsts.items()}
    splits = ((fit.dataset, fit.trial.split) for fit in plan.fits.values())
    return sum(widths[name] * (len(split.train) + len(split.test)) for name, split in splits)


def _readme(plan: Plan, form: str) -> str:
    datasets = {fit.dataset: fit.trial.split.dataset for fit in plan.fits.values()}
    environment = Environment(loader=PackageLoader(__package__, "."), trim_blocks=True, keep_trailing_newline=True)
    return environment.get_template("README.md.jinja").render(
        form=form,
        first=next(iter(plan.fits)),
        n_splits=len(plan.fits),
        imputer=plan.config.imputer,
        logged=[name for name, it in datasets.items() if it.source.log_target],
        differenced=[name for name, it in datasets.items() if it.lagged and it.lagged.series.differences],
        has_series=any(it.lagged for it in datasets.values()),
        classes={name: it.classes for name, it in datasets.items() if it.classes and it.own},
    )
