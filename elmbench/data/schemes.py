"""The ways in which rows are dealt to training and test. A new one is a function and an entry in `SCHEMES`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from operator import floordiv

import numpy as np

from elmbench.data.authors import REPEATS, authors_split
from elmbench.data.dataset import Dataset
from elmbench.data.dealing import deal_groups, deal_rows, rolling_origins
from elmbench.data.digest import derive_seed
from elmbench.data.splits import Split, draw_split, end_of_time, share_of
from elmbench.errors import InputError
from elmbench.notices import log
from elmbench.solvers.arrays import Indices
from elmbench.solvers.groups import held_out_in_turn

#: With fewer, all splits by groups are one split or its mirror image.
_MIN_GROUPS = 3
#: By default a stream starts with a tenth of its rows, but at most so many.
_STREAM_START = 1000


@dataclass(frozen=True)
class Request:
    """What a config asks for one data set. It is loaded on first use, since a scheme may bring its own rows."""

    name: str
    load: Callable[[], Dataset]
    seed: int
    repeats: int
    train_fraction: float
    folds: int = 1
    #: A stream's rows that train first, if that is said, and its rows in a block.
    start: int | None = None
    block: int = 1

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
    two methods are compared by their errors over time.
    """

    title: str
    deal: Callable[[Request], list[Split]]
    test_over_train: Callable[[int, int], float | None]
    keys: tuple[str, ...] = ()
    extends: bool = True
    round_of: Callable[[int, int], int] | None = None
    is_sequential: bool = False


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


def _time(request: Request) -> list[Split]:
    if len(windows := _date_order(request)) < (wanted := request.repeats * request.folds):
        raise InputError(
            f"{request.name} has too few different times after its first training rows: {len(windows)}, for {wanted} "
            "splits. Lower the repeats (--repeats) or the train_fraction"
        )
    return windows


def _series(request: Request) -> list[Split]:
    splits, dataset = _time(request), request.dataset
    if dataset.groups.size:
        tested = dataset.groups[np.concatenate([split.test for split in splits])]
        if (untested := ~np.isin(dataset.groups, tested)).any():
            log.warning(
                "%d series of %s end before the test period and only train, such as that of data row %d",
                len(np.unique(dataset.groups[untested])),
                request.name,
                dataset.places[untested].min() + 1,
            )
    return splits


def _last_fifth(request: Request) -> list[Split]:
    """For each seed, as Gao et al. (2022) test."""
    order = np.argsort(request.dataset.times)
    train, test = np.split(order, [len(order) - len(order) // 5])
    return [Split(request.dataset, train, test)] * request.repeats


def _stream(request: Request) -> list[Split]:
    """For each seed. Without a time, the rows come in the file's order."""
    dataset, n_rows = request.dataset, len(request.dataset.y)
    if not dataset.times.size:
        dataset = replace(dataset, times=np.arange(n_rows))
    order = np.argsort(dataset.times, kind="stable")
    start = request.start or max(2, min(_STREAM_START, n_rows // 10))
    if start >= n_rows or (start := end_of_time(dataset.times[order], start)) == n_rows:
        raise InputError(f"{request.name} has {n_rows} rows, so a stream that starts with {start} has none to test")
    train, test = np.split(order, [start])
    _check_start(request.name, dataset, train, test)
    return [Split(dataset, train, test, block=request.block)] * (request.repeats * request.folds)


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


def _test_file(request: Request) -> list[Split]:
    """One split again and again, so that only the models' seed varies."""
    dataset = request.dataset
    train, test = np.split(np.arange(len(dataset.y)), [len(dataset.y) - dataset.n_from_test_file])
    return [Split(dataset, train, test)] * (request.repeats * request.folds)


def _given_splits(request: Request) -> list[Split]:
    """All of them, unless fewer repeats are asked for."""
    return _given_folds(request)[: request.repeats]


def _given_folds(request: Request) -> list[Split]:
    """Once, whatever the repeats."""
    return [Split(request.dataset, *fold) for fold in request.dataset.given_splits]


def _by_rows(n_train: int, n_test: int) -> float:
    return n_test / n_train


def _no_test(n_train: int, n_test: int) -> None:
    """These splits are no random draws of test rows, so their spread says nothing of another sample's."""


#: Of those whose keys a config has, the first is taken.
SCHEMES = {
    "random": Scheme("random splits", _random, _by_rows),
    "authors": Scheme("the authors' splits", _authors, _by_rows),
    "given-splits": Scheme("published splits", _given_splits, _by_rows, keys=("published splits",)),
    "given-folds": Scheme(
        "cross-validation on given folds", _given_folds, _by_rows, keys=("fold_column",), round_of=floordiv
    ),
    "last-fifth": Scheme(
        "forecasts of the last fifth", _last_fifth, _no_test, keys=("published forecasts",), is_sequential=True
    ),
    "series": Scheme(
        "forecasts from rolling origins",
        _series,
        _no_test,
        keys=("lags",),
        extends=False,
        round_of=lambda split, folds: 0,
        is_sequential=True,
    ),
    "stream": Scheme("a stream, predicted and then learnt", _stream, _no_test, keys=("stream",), is_sequential=True),
    "test-file": Scheme("a fixed test file", _test_file, _no_test, keys=("test_path",)),
    "time": Scheme(
        "rolling origins in time", _time, _no_test, keys=("time",), extends=False, round_of=lambda split, folds: 0
    ),
    "date-order": Scheme(
        "rolling origins in time",
        _date_order,
        _no_test,
        keys=("dates in order",),
        extends=False,
        round_of=lambda split, folds: 0,
    ),
    "group-folds": Scheme(
        "cross-validation by groups", _group_folds, _by_rows, keys=("groups", "folds"), round_of=floordiv
    ),
    "groups": Scheme("random splits by groups", _groups, _by_rows, keys=("groups",)),
    "folds": Scheme("cross-validation", _folds, _by_rows, keys=("folds",), round_of=floordiv),
}


def folds_of(scheme: str, dataset: Dataset, asked: int | None) -> int:
    """The splits in one repeat. `asked` is the config's `splits.folds`."""
    return len(dataset.given_splits) if scheme == "given-folds" else asked or 1


def named_schemes() -> list[str]:
    """Those that `splits.source` may name."""
    return [name for name, scheme in SCHEMES.items() if not scheme.keys]


def scheme_for(keys: Collection[str], source: str) -> str:
    return next((name for name, scheme in SCHEMES.items() if scheme.keys and set(scheme.keys) <= set(keys)), source)
