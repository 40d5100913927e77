"""The ways in which a table's rows are dealt to training and test. Each is a function and an entry in `SCHEMES`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import floordiv

import numpy as np

from elmbench.data.catalogue.authors import REPEATS, authors_split
from elmbench.data.dataset import Dataset, given_splits
from elmbench.data.digest import derive_seed
from elmbench.data.splits.dealing import deal_groups, deal_rows, rolling_origins
from elmbench.data.splits.split import Split, draw_split, share_of
from elmbench.errors import InputError
from elmbench.solvers.arrays import Indices
from elmbench.solvers.samples.groups import held_out_in_turn

#: With fewer, all splits by groups are one split or its mirror image.
_MIN_GROUPS = 3


@dataclass(frozen=True)
class Request:
    """What a config asks for one data set. It is loaded on first use, since a scheme may bring its own rows."""

    name: str
    load: Callable[[], Dataset]
    seed: int
    repeats: int
    train_fraction: float
    folds: int = 1

    @cached_property
    def dataset(self) -> Dataset:
        return self.load()

    def generator(self, repeat: int) -> np.random.RandomState:
        return np.random.RandomState(derive_seed("deal", self.seed, self.dataset.identity, repeat))


@dataclass(frozen=True)
class Scheme:
    """`deal` gives `repeats` × `folds` splits. If the scheme `extends`, more repeats change none of the earlier ones.

    `test_over_train` takes the numbers of training and test rows, and gives the term by which the corrected
    t-test allows for the splits' overlap, or None if they allow no test. A scheme is chosen by the config's `keys`,
    or if it has none by its name. `round_of` takes a split's number and the number of folds; splits of one round test
    different rows, and are scored together. If it `is_sequential`, each test row is predicted from the past alone, and
    two methods are compared by their errors over time. The `title` may have the fields {folds} and {n_train}.
    """

    name: str
    title: str
    deal: Callable[[Request], list[Split]]
    test_over_train: Callable[[int, int], float | None]
    keys: tuple[str, ...] = ()
    extends: bool = True
    round_of: Callable[[int, int], int] | None = None
    is_sequential: bool = False

    def folds(self, dataset: Dataset, asked: int | None) -> int:
        """The splits in one repeat. `asked` is the config's `splits.folds`."""
        return len(given_splits(dataset)) if self.deal is _given_folds else asked or 1


def _random(request: Request) -> list[Split]:
    return [
        draw_split(request.dataset, request.seed, repeat, request.train_fraction) for repeat in range(request.repeats)
    ]


def _authors(request: Request) -> list[Split]:
    if request.repeats > REPEATS:
        raise InputError(f"the authors published {REPEATS} splits, so there cannot be {request.repeats} repeats")
    return [authors_split(request.name, repeat) for repeat in range(request.repeats)]


def _folds(request: Request) -> list[Split]:
    dataset = request.dataset
    distinct, places = dataset.distinct(np.arange(len(dataset.y)))
    if request.folds > len(distinct):
        raise InputError(f"{request.name} has {len(distinct)} rows, which are too few for {request.folds} folds")
    dealt = (deal_rows(dataset.strata[distinct], request.folds, request.generator(r)) for r in range(request.repeats))
    return [Split(dataset, *fold) for fold_of in dealt for fold in held_out_in_turn(fold_of[places])]


def _groups(request: Request) -> list[Split]:
    dealt = _dealt_groups(request, [request.train_fraction, 1 - request.train_fraction], _MIN_GROUPS)
    return [Split(request.dataset, *held_out_in_turn(part_of)[1]) for part_of in dealt]


def _group_folds(request: Request) -> list[Split]:
    dealt = _dealt_groups(request, [1 / request.folds] * request.folds, request.folds)
    return [Split(request.dataset, *fold) for fold_of in dealt for fold in held_out_in_turn(fold_of)]


def _dealt_groups(request: Request, shares: list[float], least: int) -> list[Indices]:
    dataset = request.dataset
    if (found := len(np.unique(dataset.groups))) < least:
        raise InputError(f"{request.name} has too few groups: {found}, and these splits need at least {least}")
    return [deal_groups(dataset.groups, dataset.strata, shares, request.generator(r)) for r in range(request.repeats)]


def _date_order(request: Request) -> list[Split]:
    """As many windows as there are times for."""
    dataset, wanted = request.dataset, request.repeats * request.folds
    windows = rolling_origins(dataset.times, wanted, share_of(len(dataset.y), request.train_fraction))
    return [Split(dataset, *window) for window in windows]


def in_time(request: Request) -> list[Split]:
    """Consecutive windows of test rows, each with all earlier rows to train on."""
    if len(windows := _date_order(request)) < (wanted := request.repeats * request.folds):
        raise InputError(
            f"{request.name} has too few different times after its first training rows: {len(windows)}, for {wanted} "
            "splits. Lower the repeats (--repeats) or the train_fraction"
        )
    return windows


def _test_file(request: Request) -> list[Split]:
    """One split again and again, so that only the models' seed varies."""
    return _given_folds(request) * (request.repeats * request.folds)


def _given_splits(request: Request) -> list[Split]:
    """All of them, unless fewer repeats are asked for."""
    return _given_folds(request)[: request.repeats]


def _given_folds(request: Request) -> list[Split]:
    """Once, whatever the repeats."""
    return [Split(request.dataset, *fold) for fold in given_splits(request.dataset)]


def _by_rows(n_train: int, n_test: int) -> float:
    return n_test / n_train


def no_test(n_train: int, n_test: int) -> None:
    """These splits are no random draws of test rows, so their spread says nothing of another sample's."""


def one_round(split: int, folds: int) -> int:
    return 0


_IN_TIME = Scheme("time", "rolling origins in time", in_time, no_test, ("time",), extends=False, round_of=one_round)

#: A table's schemes. Of those whose keys a config has, the first is taken.
SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("random", "random splits", _random, _by_rows),
        Scheme("authors", "the authors' splits", _authors, _by_rows),
        Scheme("given-splits", "published splits", _given_splits, _by_rows, ("published splits",)),
        Scheme(
            "given-folds",
            "{folds}-fold cross-validation on given folds",
            _given_folds,
            _by_rows,
            ("fold_column",),
            round_of=floordiv,
        ),
        Scheme("test-file", "a fixed test file", _test_file, no_test, ("test_path",)),
        _IN_TIME,
        replace(_IN_TIME, name="date-order", deal=_date_order, keys=("dates in order",)),
        Scheme(
            "group-folds",
            "{folds}-fold cross-validation by groups",
            _group_folds,
            _by_rows,
            ("groups", "folds"),
            round_of=floordiv,
        ),
        Scheme("groups", "random splits by groups", _groups, _by_rows, ("groups",)),
        Scheme("folds", "{folds}-fold cross-validation", _folds, _by_rows, ("folds",), round_of=floordiv),
    )
}


def named_schemes() -> list[str]:
    """Those that `splits.source` may name."""
    return [name for name, scheme in SCHEMES.items() if not scheme.keys]
