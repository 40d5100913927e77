"""What is stored of a fit's predictions beside its scores, as short texts."""

from collections.abc import Iterable

import numpy as np

from elmbench.data.task import CLASSIFICATION, Task
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices, thinned

#: A fit keeps this many test rows for the figure of predicted against true values.
_SAMPLE_ROWS = 200


def summarise_predictions(predicted: Predicted, task: Task) -> dict[str, str]:
    """For classes the confusion matrix, as `true>predicted:count` by the classes' places.

    For numbers an even sample of the first target, as `true>predicted`.
    """
    pairs = np.column_stack([predicted.truth[:, 0], predicted.predictions[:, 0]])
    if task != CLASSIFICATION:
        return {"sample": " ".join(f"{true:.7g}>{said:.7g}" for true, said in thinned(pairs, _SAMPLE_ROWS).tolist())}
    cells, counts = np.unique(pairs.astype(np.intp), axis=0, return_counts=True)
    return {"confusion": " ".join(f"{true}>{said}:{n}" for (true, said), n in zip(cells, counts, strict=True))}


def confusion_matrix(texts: Iterable[str], n_classes: int) -> Indices:
    """The sum (k, k) of some fits' matrices, with a row for each true class."""
    true, said, counts = _numbers(" ".join(texts)).astype(np.intp).reshape(-1, 3).T
    matrix = np.zeros((n_classes, n_classes), dtype=np.intp)
    np.add.at(matrix, (true, said), counts)
    return matrix


def sample_pairs(text: str) -> Array:
    """Shape (n, 2): the true and the predicted values."""
    return _numbers(text).reshape(-1, 2)


def _numbers(text: str) -> Array:
    return np.array(text.replace(">", " ").replace(":", " ").split(), dtype=np.float64)
