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
from elmbench.experiment.outside.plan import INDEX, Plan
from elmbench.experiment.plan import Trial
from elmbench.notices import log
from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.targets import Numbers
from elmbench.writing.writer import Writer

#: The driver's files, and the packages that hold them.
_DRIVER = {"elmbench_run.m": __package__, "elmbench_call.m": "elmbench.methods.matlab"}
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
    readme = _readme(plan, form)
    megabytes = _n_numbers(plan) * _BYTES_OF_A_NUMBER[form] / 1e6
    log.info("writing %d splits to %s: about %s MB", len(plan.trials), out, f"{max(megabytes, 1):,.0f}")
    digests: dict[str, dict[str, str]] = {}
    for done, (name, trial) in enumerate(plan.trials.items(), 1):
        files = dict(_files(name, variables(plan, trial), form))
        writer.write({out / "splits" / file: content for file, content in files.items()})
        digests[name] = {file: sha256(content).hexdigest() for file, content in files.items()}
        progress(done, len(plan.trials))
    driver = {out / file: (package_files(package) / file).read_bytes() for file, package in _DRIVER.items()}
    writer.write({**driver, out / "README.md": readme})
    (out / "predictions").mkdir()
    writer.write({out / INDEX: plan.index(out, digests).model_dump_json(indent=1) + "\n"})


def variables(plan: Plan, trial: Trial) -> dict[str, Array]:
    """What one split's files hold, all as matrices. The inputs are those of a built-in method."""
    trainer = trial.trainer(trial.corruptions.values())
    X_train, X_test = trainer.inputs(plan.preprocessing, trial.split.train, trial.split.test)
    dataset, (_, y, groups) = trainer.dataset, trainer.arguments(trial.split.train)
    Y = y.reshape(len(y), -1)
    found: dict[str, Any] = {
        "X_train": X_train,
        "X_test": X_test,
        "seed": [[trial.seed]],
        "split_id": [[plan.split_id(trial)]],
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
    firsts = {trial.case.dataset: trial for trial in reversed(plan.trials.values())}
    widths = {name: variables(plan, trial)["X_train"].shape[1] + 1 for name, trial in firsts.items()}
    return sum(widths[it.case.dataset] * (len(it.split.train) + len(it.split.test)) for it in plan.trials.values())


def _readme(plan: Plan, form: str) -> str:
    datasets = {trial.case.dataset: trial.source for trial in plan.trials.values()}
    environment = Environment(loader=PackageLoader(__package__, "."), trim_blocks=True, keep_trailing_newline=True)
    return environment.get_template("README.md.jinja").render(
        form=form,
        first=next(iter(plan.trials)),
        n_splits=len(plan.trials),
        imputer=plan.config.imputer,
        logged=[name for name, it in datasets.items() if it.log_target],
        instructions=dict.fromkeys(line for it in plan.trials.values() for line in it.problem.instructions(it.source)),
        classes={name: it.classes for name, it in datasets.items() if it.classes and it.own},
    )
