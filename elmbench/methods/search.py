"""Which settings a tuned method tries: at random, on a grid, or by Optuna's tree-structured Parzen estimator (TPE)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import product
from math import inf, prod
from typing import Any

import numpy as np

from elmbench.config.methods import Tuning
from elmbench.config.space import Dimension, Range
from elmbench.config.yaml_loader import Source
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import missing_extra
from elmbench.methods.own_metrics import OwnMetric, find_metric
from elmbench.results.metrics import METRICS, Metric, trained_metric

Params = dict[str, Any]
Space = dict[str, Dimension]
#: Lower is better, and a trial that failed has infinity.
Loss = Callable[[Params], float]


@dataclass(frozen=True)
class Search:
    """Of `budget` trials. Without a `metric`, it minimises the squared error or the log loss."""

    kind: str
    budget: int
    metric: Metric | OwnMetric | None

    @property
    def key(self) -> tuple[object, ...]:
        """What the chosen settings depend on."""
        metric = self.metric.key if isinstance(self.metric, OwnMetric) else self.metric and self.metric.name
        return self.kind, self.budget, metric

    @property
    def scored_by(self) -> Metric | None:
        return self.metric.metric if isinstance(self.metric, OwnMetric) else self.metric

    @property
    def packages(self) -> tuple[str, ...]:
        return ("optuna",) if self.kind == "tpe" else ()

    def trials(self, space: Space, loss: Loss, seed: int) -> list[tuple[Params, float]]:
        """The settings that were tried, with their losses. A space with no more than the budget is tried whole."""
        if _size(space) <= self.budget:
            return [(params, loss(params)) for params in _grid(space, self.budget, seed)]
        if self.kind == "tpe":
            return list(_tpe(space, self.budget, seed, loss))
        settings = _grid(space, self.budget, seed) if self.kind == "grid" else _random(space, self.budget, seed)
        return [(params, loss(params)) for params in settings]


def resolve_searches(tuning: Tuning, tasks: list[Task], source: Source) -> dict[Task, Search]:
    location = ("tuning", "metric")
    if tuning.search == "tpe" and not find_spec("optuna"):
        raise source.error(("tuning", "search"), missing_extra("The search tpe", "optuna"))
    metrics: dict[Task, Metric | OwnMetric] = {}
    for name in tuning.metric or ():
        if trained_metric(name):
            raise source.error(location, f"a search goes by validation rows, so not by {name}")
        metric = METRICS.get(name) or find_metric(name, tasks, source, location)
        if name in METRICS and METRICS[name].on_demand:
            raise source.error(location, f"a search cannot go by {name}, which its trials do not compute")
        if metrics.setdefault(metric.task, metric) is not metric:
            raise source.error(location, f"a search has one metric, and two of these are for {metric.task}")
    return {task: Search(tuning.search, tuning.budget, metrics.get(task)) for task in (REGRESSION, CLASSIFICATION)}


def combinations(grid: dict[str, list[Any]]) -> Iterator[Params]:
    return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


def _count(searched: Dimension) -> float:
    if isinstance(searched, Range):
        return searched.high - searched.low + 1 if searched.is_whole else inf
    return len(searched)


def _size(space: Space) -> float:
    return prod(map(_count, space.values()))


def _random(space: Space, budget: int, seed: int) -> list[Params]:
    """None twice. The space must hold more than the budget. A larger budget only adds to a smaller one's trials."""
    return [_at(space, places) for places in _random_places(space, budget, seed)]


def _random_places(space: Space, budget: int, seed: int) -> list[Params]:
    rng = np.random.RandomState(seed)
    drawn: dict[tuple[Any, ...], Params] = {}
    while len(drawn) < budget:
        shares = dict(zip(sorted(space), rng.uniform(size=len(space)).tolist(), strict=True))
        # A list's values need not be hashable, so their places stand for them.
        places = {
            name: searched.at(shares[name]) if isinstance(searched, Range) else int(shares[name] * len(searched))
            for name, searched in space.items()
        }
        drawn[tuple(places.values())] = places
    return list(drawn.values())


def _at(space: Space, places: Params) -> Params:
    return {name: places[name] if isinstance(it, Range) else it[places[name]] for name, it in space.items()}


def _grid(space: Space, budget: int, seed: int) -> list[Params]:
    """The finest that fits the budget, with the lists whole. If they alone exceed it, a random part."""
    counts = {name: 1 if isinstance(searched, Range) else len(searched) for name, searched in space.items()}
    while growing := [
        name
        for name, count in counts.items()
        if count < _count(space[name]) and prod(counts.values()) // count * (count + 1) <= budget
    ]:
        counts[min(growing, key=counts.__getitem__)] += 1
    lists = {name: it.values(counts[name]) if isinstance(it, Range) else it for name, it in space.items()}
    return list(combinations(lists)) if prod(counts.values()) <= budget else _random(space, budget, seed)


def _tpe(space: Space, budget: int, seed: int, loss: Loss) -> Iterator[tuple[Params, float]]:
    import optuna

    def distribution(searched: Dimension) -> Any:
        if not isinstance(searched, Range):
            return optuna.distributions.CategoricalDistribution(range(len(searched)))
        if searched.is_whole:
            return optuna.distributions.IntDistribution(searched.low, searched.high, log=searched.is_log)
        return optuna.distributions.FloatDistribution(searched.low, searched.high, log=searched.is_log)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    distributions = {name: distribution(space[name]) for name in sorted(space)}
    tried: list[Params] = []
    untried = (places for places in _random_places(space, budget, seed) if places not in tried)
    while len(tried) < budget:
        trial = study.ask(distributions)
        if trial.params in tried:  # in a small space TPE comes back to its best, which would waste the budget
            study.tell(trial, state=optuna.trial.TrialState.FAIL)
            study.enqueue_trial(next(untried))
            continue
        tried.append(trial.params)
        params = _at(space, trial.params)
        study.tell(trial, value := loss(params))
        yield params, value
