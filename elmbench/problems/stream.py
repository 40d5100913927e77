"""A stream: a model learns its first rows, and then predicts and learns the others block by block."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from elmbench.config.datasets import DatasetConfig, Stream
from elmbench.config.schema import Protocol
from elmbench.data.case import Case
from elmbench.data.dataset import Dataset
from elmbench.data.input_scaling import InputScaling
from elmbench.data.splits.schemes import Request, Scheme, no_test
from elmbench.data.splits.split import Split
from elmbench.errors import InputError
from elmbench.methods.matlab.plugin import NO_MODEL, MatlabPlugin
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.notices import log
from elmbench.problems.base import Problem, Walk
from elmbench.problems.table import TableProblem
from elmbench.results.metrics import Predicted
from elmbench.results.trace import Trace
from elmbench.solvers.arrays import Indices
from elmbench.training.model import Answers, Model, stacked
from elmbench.training.trainer import Trainer

#: By default a stream starts with a tenth of its rows, but at most so many.
_MOST_FIRST_ROWS = 1000


@dataclass(frozen=True, eq=False)
class StreamSplit(Split):
    """Its test rows are predicted and then learnt, at least `block` at a time."""

    block: int = 1

    def blocks(self) -> list[Indices]:
        """The test rows. Those of one time stay together, lest one give away the others' targets."""
        times, ends = self.dataset.times[self.test], [0]
        while ends[-1] + self.block < len(times):
            ends.append(_end_of_time(times, ends[-1] + self.block))
        return [rows for rows in np.split(self.test, ends[1:]) if len(rows)]

    def _identity(self) -> list[Indices]:
        times = self.dataset.times[self.test]
        return [*super()._identity(), np.array([self.block]), *([] if np.diff(times).all() else [times])]


class _StreamTrainer(Trainer):
    def build(self, recipe: Recipe, chosen: dict[str, Any]) -> Model:
        model = replace(super().build(recipe, chosen), is_streamed=True)
        if model.learns:
            model.encoder.all_codes = {
                column: np.unique(self.dataset.X[:, column]) for column in self.dataset.categorical
            }
        return model


class StreamProblem(Problem):
    name = "stream"
    naive_rivals = ("persistence",)

    def claims(self, entry: DatasetConfig) -> bool:
        return entry.resolved_stream is not None and not entry.has_pairs

    def scheme(self, protocol: Protocol, entry: DatasetConfig, load: Callable[[], Dataset]) -> Scheme:
        stream = entry.resolved_stream or Stream()
        title = f"a stream, predicted and then learnt {stream.block} row(s) at a time, after {{n_train}}"
        return Scheme("stream", title, partial(_deal, stream), no_test, is_sequential=True)

    def recipe(self, method: Recipes, dataset: Dataset, case: Case) -> Recipe:
        recipe = super().recipe(method, dataset, case)
        if isinstance(recipe.plugin, MatlabPlugin):
            raise method.error(f"it cannot learn the stream {dataset.name}: {NO_MODEL}")
        return recipe

    def trainer(self, dataset: Dataset, seed: int, meets_nan: bool = True) -> Trainer:
        return _StreamTrainer(dataset, seed, meets_nan)

    def walk(self, model: Model, dataset: Dataset, split: Split) -> Walk:
        if not model.learns or not isinstance(split, StreamSplit):
            return super().walk(model, dataset, split)
        answers, updates = [], []
        for rows in split.blocks():
            answers.append(model.answer(dataset, rows))
            start = perf_counter()
            model.update(dataset.X[rows], dataset.y[rows])
            updates.append(perf_counter() - start)
        predictions, probabilities, scores, seconds, _ = zip(*answers, strict=True)
        joined = Answers(stacked(predictions), stacked(probabilities), stacked(scores), sum(seconds))
        return Walk(joined, {"update_seconds": float(np.mean(updates))})

    def details(self, split: Split, predicted: Predicted) -> dict[str, Any]:
        dataset = split.dataset
        trace = Trace.of(predicted, dataset.task, dataset.times[split.test])
        return super().details(split, predicted) | {"trace": str(trace)}

    def facts(self, split: Split) -> dict[str, Any]:
        return {"block": split.block} if isinstance(split, StreamSplit) else {}

    def instructions(self, dataset: Dataset) -> list[str]:
        raise InputError(f"{dataset.name} is a stream, whose method must be told each test target; write a plug-in")

    def plan_model(self, dataset: Dataset, method: Recipes, seed: int, scaling: InputScaling) -> Callable[[], Any]:
        return TableProblem().plan_model(dataset, method, seed, scaling)


def _deal(stream: Stream, request: Request) -> list[Split]:
    """The same split for each seed. Without a time, the rows come in the file's order."""
    dataset, n_rows = request.dataset, len(request.dataset.y)
    if not dataset.times.size:
        dataset = replace(dataset, times=np.arange(n_rows))
    order = np.argsort(dataset.times, kind="stable")
    start = stream.start or max(2, min(_MOST_FIRST_ROWS, n_rows // 10))
    if start >= n_rows or (start := _end_of_time(dataset.times[order], start)) == n_rows:
        raise InputError(f"{request.name} has {n_rows} rows, so a stream that starts with {start} has none to test")
    train, test = np.split(order, [start])
    _check_start(request.name, dataset, train, test)
    return [StreamSplit(dataset, train, test, block=stream.block)] * (request.repeats * request.folds)


def _end_of_time(times: Indices, n_rows: int) -> int:
    """The number of rows, `n_rows` or more, after which the sorted `times` next change or end."""
    return int(np.searchsorted(times, times[n_rows - 1], side="right"))


def _check_start(name: str, dataset: Dataset, train: Indices, test: Indices) -> None:
    """Whether a stream's first rows prepare for its later ones."""
    if dataset.log_target and dataset.y[train].min() > 0 and dataset.y[test].min() == 0:
        raise InputError(
            f"{name} has a target of 0 after its first {len(train)} rows, which set the logarithm's offset. "
            "Raise the stream's `start`, or leave out `log_target`"
        )
    if dataset.classes and not np.ptp(dataset.y[train]):
        log.warning(
            "the first %d rows of %s are all of the class %r, so most methods without partial_fit will fail. "
            "Are the rows sorted by class? If not, raise the stream's `start`",
            len(train),
            name,
            dataset.classes[int(dataset.y[train[0]])],
        )
