"""What the runner, `fit` and `splits` ask of a kind of problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from elmbench.config.datasets import DatasetConfig
from elmbench.config.schema import Protocol
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import MISSING, NOISE
from elmbench.data.dataset import Dataset
from elmbench.data.input_scaling import InputScaling
from elmbench.data.splits.schemes import Scheme
from elmbench.data.splits.split import Split
from elmbench.data.task import REGRESSION
from elmbench.errors import InputError
from elmbench.methods.plugins import running
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.notices import log
from elmbench.results.metrics import Predicted
from elmbench.results.totals import sample_text
from elmbench.solvers.arrays import Array, Indices
from elmbench.training.margins import Margins
from elmbench.training.model import Answers, Model
from elmbench.training.trainer import Trainer

_LACKING = {
    "series": "it forecasts a series, and {} is none: that needs `time` and `horizons`",
    "order": "the rows of {} have no order: that needs `time`, `lags` or `stream`",
}


class InSample(NamedTuple):
    """A model's answers for the `rows` that trained it."""

    dataset: Dataset
    rows: Indices
    answers: Answers


class Walk(NamedTuple):
    """A model's answers for all test rows, and any further columns of scores.csv."""

    answers: Answers
    values: dict[str, Any]
    in_sample: InSample | None = None


class Problem(ABC):
    """The defaults are a table's. An instance holds no data, since it goes to the workers with each fit.

    The scheme decides the test between two methods, and the cases and `facts` decide the figures.
    """

    name: str
    #: The methods that a run on the user's file adds, since an error means little without them.
    naive_rivals: tuple[str, ...] = ()
    #: What the report shows if the config names no metric. Empty for the task's usual one.
    metrics: tuple[str, ...] = ()

    @abstractmethod
    def claims(self, entry: DatasetConfig) -> bool:
        """Whether a config's data set is a problem of this kind."""

    @abstractmethod
    def scheme(self, protocol: Protocol, entry: DatasetConfig, load: Callable[[], Dataset]) -> Scheme:
        """How its rows are split. `load` reads the data, if the answer depends on them."""

    def cases(self, protocol: Protocol, entry: DatasetConfig) -> list[Case]:
        """Its columns in a table of results."""
        clean, noises = Case(entry.name), protocol.noises(entry)
        return [clean.along(MISSING, mask).along(NOISE, noise) for mask in protocol.masks(entry) for noise in noises]

    def prepare(self, dealt: list[Split], cases: list[Case]) -> dict[Case, list[Split]]:
        """The scheme's splits, with the rows that a method gets in each case."""
        return dict.fromkeys(cases, dealt)

    def recipe(self, method: Recipes, dataset: Dataset, case: Case) -> Recipe:
        """The method for these prepared rows. Raises `InputError` if it does not suit them."""
        recipe = method.on(dataset, case)
        if (needs := recipe.method.needs) and needs not in self.offers(dataset):
            raise method.error(_LACKING[needs].format(dataset.name))
        return recipe

    def offers(self, dataset: Dataset) -> set[str]:
        """What the rows have of all that a built-in method may need."""
        return {"order"} if dataset.times.size else set()

    def trainer(self, dataset: Dataset, seed: int, meets_nan: bool = True) -> Trainer:
        return Trainer(dataset, seed, meets_nan)

    def shared_by(self, recipe: Recipe, split: Split) -> Hashable:
        """What a fit depends on if it serves all cases of its repeat. None if each case has a fit of its own."""
        return None

    def test(
        self, trainer: Trainer, recipe: Recipe, tested: Sequence[Split], metrics: Sequence[str], in_sample: bool = False
    ) -> list[Walk]:
        """Fit once, and answer for the split of each case that shares the fit. `metrics` are those `on_demand`.

        With `in_sample`, also answer for the training rows, unless the model goes on learning.
        """
        [split] = tested
        model = trainer.fit(recipe, split.train)
        answers, values, _ = self.walk(model, trainer.dataset, split)
        values = model.described() | values
        if not in_sample or model.learns:
            return [Walk(answers, values)]
        return [
            Walk(answers, values, InSample(trainer.dataset, split.train, model.answer(trainer.dataset, split.train)))
        ]

    def walk(self, model: Model, dataset: Dataset, split: Split) -> Walk:
        """Take a fitted model through the test rows. `dataset` is the split's, after any corruption."""
        return Walk(model.answer(dataset, split.test), {})

    def test_rows(self, split: Split) -> tuple[pd.DataFrame, Array]:
        """The columns that name each test row in a file of predictions, and the targets (n, q) in their own units."""
        dataset = split.dataset
        names = pd.DataFrame({"row": dataset.places[split.test] if dataset.places.size else split.test})
        return names, dataset.y[split.test].reshape(len(split.test), -1)

    def details(self, split: Split, predicted: Predicted) -> dict[str, Any]:
        """What a fit stores beside its scores, for the tests and the figures."""
        return {} if split.dataset.classes else {"sample": sample_text(predicted.truth, predicted.predictions)}

    def facts(self, split: Split) -> dict[str, Any]:
        """Further fields of the data set's record in the manifest."""
        return {}

    def instructions(self, dataset: Dataset) -> list[str]:
        """What a method outside Python must know of the data. Raises `InputError` if files cannot serve it."""
        return []

    def plan_model(self, dataset: Dataset, method: Recipes, seed: int, scaling: InputScaling) -> Callable[[], Any]:
        """For `fit`: check all that can be checked now, and give the function that trains on all rows."""
        recipe = self.recipe(method, dataset, Case(dataset.name))
        return lambda: _with_all_rows(replace(self.trainer(dataset, seed), scaling=scaling), recipe)


@contextmanager
def training(recipe: Recipe, dataset: Dataset) -> Iterator[None]:
    """In the user's own process, a failure is an `InputError`, and NumPy's global generator stays as it was."""
    users_stream = np.random.get_state()
    try:
        with running(recipe.plugin):
            yield
    except Exception as error:  # a plug-in may raise anything
        raise InputError(f"{recipe.name} failed on {dataset.name}: {type(error).__name__}: {error}") from error
    finally:
        np.random.set_state(users_stream)


def _with_all_rows(trainer: Trainer, recipe: Recipe) -> Model:
    dataset, rows = trainer.dataset, np.arange(len(trainer.dataset.y))
    with training(recipe, dataset):
        model = trainer.fit(recipe, rows)
        if dataset.task != REGRESSION:
            return model
        model.never_negative = dataset.y.reshape(len(rows), -1).min(axis=0) >= 0
        # An estimator's own intervals serve, unless the rows are in time order, or in groups unknown to it.
        if model.has_own_intervals and (recipe.takes_groups or not dataset.groups.size) and not dataset.times.size:
            return model
        try:
            errors = trainer.validation_errors(recipe, model, rows)
            model.margins = Margins.fit(errors, model.encoder.range_of(dataset.X))
        except ValueError as error:
            if model.has_own_intervals:
                raise
            log.warning("the model will have no intervals, since its cross-validation failed: %s", error)
    return model
