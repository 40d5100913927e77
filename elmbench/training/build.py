"""From a config's method to a fitted `Model`. The runner and `fit` both come here, so their predictions agree."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer

from elmbench.data.dataset import Dataset
from elmbench.data.task import CLASSIFICATION
from elmbench.methods.recipe import Recipe
from elmbench.models.imputer import KNNImputer
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices
from elmbench.training.encoder import Encoder
from elmbench.training.forecasting import ForecasterModel, in_own_units
from elmbench.training.margins import Margins
from elmbench.training.model import Model
from elmbench.training.targets import Classes, Numbers
from elmbench.training.tuner import Tuner, inner_folds

try:
    from sklearn.impute import IterativeImputer
except ImportError:  # it is experimental before scikit-learn 1.10, and from then on this switch draws a warning
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

#: With this many errors, the coverage of a 90% interval is known to about one point.
_ENOUGH_ERRORS = 1000


@dataclass(frozen=True)
class Trainer:
    """Unless the model `meets_nan`, in training or later, it gets no imputer, and so none is timed."""

    recipe: Recipe
    dataset: Dataset
    seed: int
    meets_nan: bool = True
    is_streamed: bool = False

    def fit(self, rows: Indices) -> Model:
        """To these rows of the data set, with any tuning."""
        self.recipe.load()
        with self._seeded():
            if not (space := self.recipe.treatment.tune):
                return self._build({}).fit(*self._arguments(rows))
            kept, _ = self.dataset.for_validation(rows)

            def restore(predicted: Predicted, held: Indices) -> Predicted:
                return in_own_units(replace(predicted, positive=self.dataset.positive), self.dataset, kept[held], kept)

            folds = inner_folds(self.dataset, kept, self.seed)
            tuner = Tuner(self._build, space, folds, self.recipe.search, self.seed, self.dataset.classes, restore)
            return tuner.fit(*self._arguments(rows))

    def inputs(self, rows: Indices, test: Indices) -> tuple[Array, Array]:
        """The training and the test inputs as the estimator would get them. It is not fitted."""
        model = self._build({})
        with self._seeded():
            Z, _ = model.encode_training(*self._arguments(rows))
            model.fit_imputer(Z)
            return model.filled(Z), model.filled(model.encoder.transform(self.dataset.X[test]))

    def margins(self, model: Model, rows: Indices) -> Margins:
        """From the errors of a cross-validation among the `rows` that trained it, with the parameters that it chose."""
        y, lagged = self.dataset.y, self.dataset.lagged
        are_independent = not self.dataset.groups.size and not self.dataset.times.size
        errors: list[Any] = []
        with self._seeded():
            for train, held in inner_folds(self.dataset, rows, self.seed):
                fitted = self._build(model.chosen).fit(*self._arguments(rows[train]))
                predictions = fitted.answer(self.dataset, rows[held]).predictions
                truth = y[rows[held]].reshape(predictions.shape)
                scaled = model.target.transform(predictions) - model.target.transform(truth)
                errors.append(scaled / lagged.spreads(rows[held]) if lagged else scaled)
                if are_independent and sum(map(len, errors)) >= _ENOUGH_ERRORS:
                    break
        return Margins.fit(np.vstack(errors), None if lagged else model.encoder.range_of(self.dataset.X[rows]))

    def _arguments(self, rows: Indices) -> tuple[Array, Array, Indices | None]:
        kept, groups = self.dataset.for_validation(rows)
        return self.dataset.X[kept], self.dataset.y[kept], groups

    def _build(self, chosen: dict[str, Any]) -> Model:
        dataset, recipe = self.dataset, self.recipe
        if dataset.lagged and recipe.method.forecaster:
            return ForecasterModel(resolve_name(recipe.method.forecaster)(), Encoder(), Numbers())
        is_classes = dataset.task == CLASSIFICATION
        return Model(
            recipe.build(self.seed, **chosen),
            Encoder.of(dataset, self.seed),
            Classes(len(dataset.classes)) if is_classes else Numbers(dataset.log_target, recipe.method.centred_target),
            self._imputer() if recipe.treatment.imputer and self.meets_nan else None,
            complete_rows_only=recipe.treatment.train_on == "complete",
            is_streamed=self.is_streamed,
        )

    def _imputer(self) -> Any:
        kind, indicators = self.recipe.treatment.imputer, self.recipe.treatment.indicators
        if kind == "knn":
            return KNNImputer(add_indicator=indicators)
        shared = {"add_indicator": indicators, "keep_empty_features": True}
        if kind == "iterative":
            return IterativeImputer(random_state=self.seed, **shared)
        return SimpleImputer(**shared)

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """For users' estimators that draw from NumPy's global stream."""
        np.random.seed(self.seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[IterativeImputer\]", ConvergenceWarning)
            yield
