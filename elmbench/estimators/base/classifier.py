"""What all our classifiers share: reading labels, and the decision."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from elmbench.errors import ParameterError
from elmbench.estimators.base.estimator import Estimator
from elmbench.estimators.base.inputs import read_training
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import Rows, taken


class Classifier(ClassifierMixin, Estimator):
    """Subclasses give `predict_proba`."""

    class_weight: Any = None

    def check_params(self) -> None:
        super().check_params()
        if not isinstance(self.class_weight, dict | None) and self.class_weight != "balanced":
            raise ParameterError(
                "class_weight", f"class_weight must be None, 'balanced' or a dict, not {self.class_weight!r}"
            )

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of the highest probability."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _check_classes(self, classes: ArrayLike | None, is_first: bool) -> None:
        """Of a call to `partial_fit`."""
        if is_first and classes is None:
            raise ValueError("classes must be passed on the first call to partial_fit.")
        if not is_first and classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise ValueError(f"classes is not the same as on the first call to partial_fit: {self.classes_}.")

    def _read_training(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        classes: ArrayLike | None = None,
        reset: bool = True,
        groups: ArrayLike | None = None,
    ) -> Rows:
        """Rows whose Y (n, 1) is each label's place in `classes_`."""
        self.check_params()
        inputs, labels = read_training(self, X, y, reset)
        check_classification_targets(labels)
        if reset:
            self.classes_ = np.unique(labels if classes is None else classes)
            if len(self.classes_) < 2:
                raise ValueError(
                    f"A classifier needs two classes or more, and y has one class: {self.classes_.tolist()[0]!r}."
                )
        if (unknown := np.setdiff1d(labels, self.classes_)).size:
            raise ValueError(f"y has the label {unknown[0]!r}, which is not in classes.")
        places = np.searchsorted(self.classes_, labels).astype(np.float64)
        return _with_classes_kept(self._rows(inputs, places[:, None], sample_weight, groups=groups))

    def _class_weights(self, counts: Array) -> Array:
        """What `class_weight` gives each class (k,), up to a common factor, for these sizes of the classes."""
        if self.class_weight == "balanced":
            return 1.0 / np.where(counts > 0, counts, 1)
        given, labels = self.class_weight or {}, self.classes_.tolist()
        if unknown := [key for key in given if key not in labels]:
            raise ValueError(f"class_weight names {unknown[0]!r}, which is not among the classes {labels}.")
        return np.array([given.get(label, 1.0) for label in labels], dtype=np.float64)

    def _class_sizes(self, rows: Rows) -> Array:
        """Shape (k,): the summed weights, in the user's unit."""
        sizes = np.bincount(codes_of(rows), rows.each_weight * rows.unit, minlength=len(self.classes_))
        return sizes.astype(np.float64)


def codes_of(rows: Rows) -> Indices:
    return rows.Y[:, 0].astype(np.intp)


def with_classes_weighted(rows: Rows, class_weights: Array) -> Rows:
    """Each row's weight times its class's. The total weight stays, and with it the meaning of a penalty."""
    weights = rows.each_weight * class_weights[codes_of(rows)]
    return rows._replace(weights=weights / weights.mean())


def _with_classes_kept(rows: Rows) -> Rows:
    """A class that lies in one group is left out row by row. With its group it would vanish, and seem never right."""
    if rows.groups is None:
        return rows
    codes = codes_of(rows)
    n_groups = np.bincount(np.unique(np.column_stack([codes, rows.groups]), axis=0)[:, 0])
    own_groups = len(codes) + np.arange(len(codes))
    return rows._replace(groups=groups_at(np.where(n_groups[codes] == 1, own_groups, rows.groups), slice(None)))


def with_lone_rows_doubled(rows: Rows) -> Rows:
    """Where most rows are alone in their class, each of those twice.

    Leaving such a row out takes its class away, so validation would favour whatever avoids a row's own label.
    """
    codes = codes_of(rows)
    lone = np.bincount(codes)[codes] == 1
    if lone.mean() <= 0.5:
        return rows
    doubled = np.repeat(np.arange(len(codes)), 1 + lone)
    weights = (rows.each_weight / (1 + lone))[doubled]
    return Rows(taken(rows.X, doubled), rows.Y[doubled], weights / weights.mean(), rows.unit * float(weights.mean()))
