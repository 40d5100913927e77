"""A model with the schema of its training table, so that it predicts from users' tables."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data.columns.labels import typed_labels
from elmbench.data.formats.names import find_all
from elmbench.data.formats.reader import as_file
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.schema import NewRows
from elmbench.data.tables.surprises import surprises
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.fitted import model_file
from elmbench.fitted.base import FittedModel
from elmbench.fitted.contents import for_prediction, training_data_in
from elmbench.methods.plugins import Plugin, running
from elmbench.notices import log
from elmbench.solvers.arrays import Array, row_blocks
from elmbench.training.model import Model

#: Rows are encoded and predicted this many at a time, so that one-hot columns need little memory.
_BLOCK_ROWS = 2**15
_NO_SETTINGS = Reading()


class TableModel(FittedModel):
    """What `elmbench.fit` and `elmbench.load_model` return.

    Each method takes `data` as a DataFrame or a file's path. Its columns are matched by name, it needs no target, and
    each of its rows gets one prediction. New categories, and values far outside the training range, are counted in a
    Python warning.

    Attributes
    ----------
    method : str
        The method's name.
    task : {"regression", "classification"}
        What it predicts.
    schema : Schema
        The training table's columns: their names, kinds, ranges and categories.
    classes_ : ndarray of shape (n_classes,)
        A classifier's labels, in the order of the columns of `predict_proba`.
    estimator_ : object
        The fitted estimator. It takes encoded, standardised rows, not your own.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"area": range(10, 40), "price": range(20, 80, 2)})
    >>> model = elmbench.fit(table, target="price", method="ridge")
    >>> model.predict(pd.DataFrame({"area": [25]})).round().tolist()
    [50.0]
    """

    def __init__(self, header: model_file.Header, model: Model, plugin: Plugin | None = None) -> None:
        super().__init__(header, plugin)
        self.model = model

    def __repr__(self) -> str:
        targets = ", ".join(repr(column.label) for column in self.schema.targets)
        return f"<{self.method} for {targets}, fitted to {self.header.rows} rows of {len(self.schema.inputs)} inputs>"

    @property
    def classes_(self) -> NDArray[Any]:
        return typed_labels(self.schema.targets[0].categories)

    @property
    def first_model(self) -> Model:
        return self.model

    @property
    def _has_intervals(self) -> bool:
        return self.model.margins is not None or self.model.has_own_intervals

    def _to_save(self) -> tuple[object, set[str]]:
        trimmed = for_prediction(self.model)
        return trimmed, training_data_in(trimmed)

    def predict(self, data: Any) -> NDArray[Any]:
        """Labels (n,), or numbers in the target's units: (n,), or (n, q) for several targets."""
        predictions = self._in_blocks(self.model.predict, self.read(data).X)
        return self._labels(predictions) if self.task == CLASSIFICATION else _flat(predictions)

    def predict_proba(self, data: Any) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        if not self.model.has_probabilities:
            raise InputError(f"this model of {self.method} gives no probabilities")
        return self._in_blocks(self.model.predict_proba, self.read(data).X)

    def predict_interval(self, data: Any, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper bounds, shaped like the predictions, that hold this share of new targets."""
        self._check_level(level)
        lower, upper = self._bounds(self.read(data).X, level)
        return _flat(lower), _flat(upper)

    def read(
        self, data: Any, reading: Reading | None = None, with_targets: bool = False, as_text: Sequence[str] = ()
    ) -> NewRows:
        """The rows as the model takes them. What is unlike the training table is logged."""
        rows = self.schema.read(as_file(data), reading or _NO_SETTINGS, with_targets, as_text)
        log.info("%s: %d row(s); %s", rows.table.source, len(rows.table.cells), "; ".join(rows.table.notes))
        for surprise in surprises(self.schema, rows):
            log.warning("%s", surprise)
        return rows

    def tabulate(self, data: Any, reading: Reading, level: float | None, keep: Sequence[str | int]) -> pd.DataFrame:
        """The columns to `keep`, the predictions, and either the bounds at `level` or each class's probability."""
        if level is not None:
            self._check_level(level)
        names = [part for column in keep for part in (str(column), *str(column).split(","))]
        rows = self.read(data, reading, as_text=names)
        X, table = rows.X, rows.table
        columns = self._predicted_columns(X, level)
        kept = {str(table.label(place)): table.cells.iloc[:, place].array for place in find_all(table, list(keep))}
        if taken := kept.keys() & columns.keys():
            raise InputError(f"the column {min(taken)!r} cannot be kept, since the predictions have one of that name")
        return pd.DataFrame(kept | columns, index=data.index if isinstance(data, pd.DataFrame) else None)

    def _predicted_columns(self, X: Array, level: float | None) -> dict[str, Any]:
        predictions = self._in_blocks(self.model.predict, X)
        if self.task == CLASSIFICATION:
            columns = {"prediction": self._labels(predictions)}
            if self.model.has_probabilities:
                names = [f"p_{label}" for label in self.schema.targets[0].categories]
                columns |= zip(names, self._in_blocks(self.model.predict_proba, X).T, strict=True)
            return columns
        parts = {"prediction": predictions}
        if level is not None:
            parts["lower"], parts["upper"] = self._bounds(X, level)
        targets = self.schema.targets
        return {
            f"{name}_{target.label}" if len(targets) > 1 else name: values[:, place]
            for place, target in enumerate(targets)
            for name, values in parts.items()
        }

    def _labels(self, predictions: Array) -> NDArray[Any]:
        """From the classes' places (n, 1) to their labels (n,)."""
        return self.classes_[predictions[:, 0].astype(np.intp)]

    def _bounds(self, X: Array, level: float) -> list[Array]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The training rows support a level")
            bounds = self._in_blocks(lambda rows: np.hstack(self.model.predict_interval(rows, level)), X)
        if np.isinf(bounds).any():
            raise InputError(f"{self.header.rows} training rows are too few for an interval at {level:g}; lower it")
        return np.hsplit(bounds, 2)

    def _in_blocks(self, predict: Callable[[Array], Array], X: Array) -> Array:
        try:
            with running(self.plugin):
                return np.vstack([predict(X[rows]) for rows in row_blocks(len(X), _BLOCK_ROWS)])
        except Exception as error:  # a plug-in may raise anything
            raise InputError(f"{self.method} failed to predict: {type(error).__name__}: {error}") from error


def _flat(values: Array) -> Array:
    return values[:, 0] if values.shape[1] == 1 else values
