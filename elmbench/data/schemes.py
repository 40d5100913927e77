"""The ways in which rows are dealt to training and test. A new one is a function and an entry in `SCHEMES`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from elmbench.data.authors import REPEATS, authors_split
from elmbench.data.dataset import Dataset
from elmbench.data.splits import Split, draw_split
from elmbench.errors import InputError


@dataclass(frozen=True)
class Request:
    """What a config asks for one data set. It is loaded on first use, since a scheme may bring its own rows."""

    name: str
    load: Callable[[], Dataset]
    seed: int
    repeats: int
    train_fraction: float

    @cached_property
    def dataset(self) -> Dataset:
        return self.load()


@dataclass(frozen=True)
class Scheme:
    """`deal` gives the splits. More repeats must add to them, and change none of the earlier ones.

    `test_over_train` takes the numbers of training and test rows, and gives the term by which the corrected
    t-test allows for the splits' overlap.
    """

    title: str
    deal: Callable[[Request], list[Split]]
    test_over_train: Callable[[int, int], float]


def _random(request: Request) -> list[Split]:
    return [
        draw_split(request.dataset, request.seed, repeat, request.train_fraction) for repeat in range(request.repeats)
    ]


def _authors(request: Request) -> list[Split]:
    if request.repeats > REPEATS:
        raise InputError(f"the authors published {REPEATS} splits, so there cannot be {request.repeats} repeats")
    return [authors_split(request.name, repeat) for repeat in range(request.repeats)]


def _by_rows(n_train: int, n_test: int) -> float:
    return n_test / n_train


SCHEMES = {
    "random": Scheme("random splits", _random, _by_rows),
    "authors": Scheme("the authors' splits", _authors, _by_rows),
}
