"""What is stored of a fit's test rows, so that several folds can be scored together. These totals add up."""

from dataclasses import dataclass

import numpy as np

from elmbench.data.task import CLASSIFICATION, Task
from elmbench.solvers.arrays import Array, Indices, thinned

#: A fit keeps this many test rows for the figure of predicted against true values.
_SAMPLE_ROWS = 200
_FIRST_POSITIVE = " positive=0"


@dataclass(frozen=True)
class Sums:
    """Of `n` rows, for each target (q,): its `mean`, its squares about that, and the squared and absolute errors."""

    n: int
    mean: Array
    spread: Array
    squared: Array
    absolute: Array

    @classmethod
    def of(cls, truth: Array, predictions: Array) -> "Sums":
        mean, errors = truth.mean(axis=0), predictions - truth
        with np.errstate(over="raise"):
            squared = np.sum(errors**2, axis=0)
        return cls(len(truth), mean, np.sum((truth - mean) ** 2, axis=0), squared, np.abs(errors).sum(axis=0))

    @classmethod
    def parse(cls, text: str) -> "Sums":
        n, *values = text.split()
        return cls(int(n), *np.array(values, dtype=np.float64).reshape(-1, 4).T)

    def __str__(self) -> str:
        values = np.column_stack([self.mean, self.spread, self.squared, self.absolute])
        return " ".join(map(repr, [self.n, *values.ravel().tolist()]))

    def __add__(self, other: "Sums") -> "Sums":
        n, shift = self.n + other.n, other.mean - self.mean
        spread = self.spread + other.spread + shift**2 * self.n * other.n / n
        mean = self.mean + shift * other.n / n
        return Sums(n, mean, spread, self.squared + other.squared, self.absolute + other.absolute)


@dataclass(frozen=True)
class Confusion:
    """`counts` (k, k) has a row for each true class and a column for each predicted one.

    Of two classes, `positive` is the place of the positive one.
    """

    counts: Indices
    positive: int = 1

    @classmethod
    def of(cls, truth: Array, predictions: Array, counts: Indices | int = 1, n_classes: int = 0) -> "Confusion":
        places = truth.ravel().astype(np.intp), predictions.ravel().astype(np.intp)
        matrix = np.zeros((max(int(np.max(places)) + 1, n_classes),) * 2, dtype=np.intp)
        np.add.at(matrix, places, counts)
        return cls(matrix)

    @classmethod
    def parse(cls, text: str) -> "Confusion":
        truth, predictions, counts = _numbers(text.replace(_FIRST_POSITIVE, "")).reshape(-1, 3).T
        matrix = cls.of(truth, predictions, counts.astype(np.intp)).counts
        return cls(matrix, 0 if text.endswith(_FIRST_POSITIVE) else 1)

    def __str__(self) -> str:
        """The cells that are not 0. If the last class does not occur, its own cell shows how many there are."""
        cells, last = np.argwhere(self.counts).tolist(), len(self.counts) - 1
        if not any(last in cell for cell in cells):
            cells.append([last, last])
        text = " ".join(f"{true}>{said}:{self.counts[true, said]}" for true, said in cells)
        return text if self.positive else text + _FIRST_POSITIVE

    def __add__(self, other: "Confusion") -> "Confusion":
        size = max(len(self.counts), len(other.counts))
        return Confusion(self.widened(size) + other.widened(size), self.positive)

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    def widened(self, n_classes: int) -> Indices:
        return self.counts if n_classes == len(self.counts) else np.pad(self.counts, (0, n_classes - len(self.counts)))


def totals_kind(task: Task) -> tuple[str, type[Sums] | type[Confusion]]:
    """Its column in scores.csv, and its class."""
    return ("confusion", Confusion) if task == CLASSIFICATION else ("sums", Sums)


def parse_totals(text: str) -> Sums | Confusion:
    return Confusion.parse(text) if ">" in text else Sums.parse(text)


def sample_text(truth: Array, predictions: Array, consecutive: bool = False) -> str:
    """An even sample of the first target, or its last rows, as `true>predicted`."""
    pairs = np.column_stack([truth[:, 0], predictions[:, 0]])
    pairs = pairs[-_SAMPLE_ROWS:] if consecutive else thinned(pairs, _SAMPLE_ROWS)
    return " ".join(f"{true:.7g}>{said:.7g}" for true, said in pairs.tolist())


def sample_pairs(text: str) -> Array:
    """Shape (n, 2): the true and the predicted values."""
    return _numbers(text).reshape(-1, 2)


def _numbers(text: str) -> Array:
    return np.array(text.replace(">", " ").replace(":", " ").split(), dtype=np.float64)
