"""From a config's method to a fitted `Model`. The runner and `fit` both come here, so their predictions agree."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer

from elmbench.config.methods import Preprocessing
from elmbench.data.dataset import Dataset
from elmbench.data.input_scaling import STANDARD, InputScaling
from elmbench.data.splits.validation import inner_folds, with_groups
from elmbench.estimators.rivals.imputer import KNNImputer
from elmbench.methods.matlab.estimator import MatlabMethod
from elmbench.methods.recipe import Recipe
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices
from elmbench.training.encoder import Encoder
from elmbench.training.matlab import MatlabModel
from elmbench.training.model import Model
from elmbench.training.targets import Classes, Numbers
from elmbench.training.tuner import Tuner

try:
    from sklearn.impute import IterativeImputer
except ImportError:  # it is experimental before scikit-learn 1.10, and from then on this switch draws a warning
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

#: With this many errors, the coverage of a 90% interval is known to about one point.
_ENOUGH_ERRORS = 1000


@dataclass(frozen=True)
class Trainer:
    """Fits methods to the rows of a table. A kind of problem whose methods need more has a subclass.

    Unless the model `meets_nan`, in training or later, it gets no imputer, and so none is timed.
    """

    dataset: Dataset
    seed: int
    meets_nan: bool = True
    scaling: InputScaling = STANDARD

    def gap(self, rows: Indices) -> int:
        """The steps in time that validation among these rows leaves out after its training rows."""
        return 0

    def fit(self, recipe: Recipe, rows: Indices) -> Model:
        """To these rows of the data set, with any tuning."""
        recipe.load()
        with self._seeded():
            if not (space := recipe.preprocessing.tune):
                return self.build(recipe, {}).fit(*self.arguments(rows))
            kept, _ = with_groups(self.dataset, rows, self.gap(rows))

            def restore(predicted: Predicted, held: Indices) -> Predicted:
                return self.for_scoring(predicted, kept[held], kept)

            folds, build = inner_folds(self.dataset, kept, self.seed, self.gap(rows)), partial(self.build, recipe)
            tuner = Tuner(build, space, folds, recipe.search, self.seed, self.dataset.classes, restore)
            return tuner.fit(*self.arguments(rows))

    def inputs(self, preprocessing: Preprocessing, rows: Indices, test: Indices) -> tuple[Array, Array]:
        """The training and the test inputs as an estimator would get them."""
        model = self._around(None, preprocessing)
        with self._seeded():
            Z, _ = model.encode_training(*self.arguments(rows))
            model.fit_imputer(Z)
            return model.filled(Z), model.filled(model.encoder.transform(self.dataset.X[test]))

    def arguments(self, rows: Indices) -> tuple[Array, Array, Indices | None]:
        """The inputs, targets and groups that a model gets for these training rows."""
        kept, groups = with_groups(self.dataset, rows, self.gap(rows))
        return self.dataset.X[kept], self.dataset.y[kept], groups

    def for_scoring(self, predicted: Predicted, rows: Indices, train: Indices) -> Predicted:
        """From a model's predictions for these `rows` to what the metrics take."""
        return replace(predicted, positive=self.dataset.positive)

    def refit(self, recipe: Recipe, model: Model, rows: Indices) -> Model:
        """To other rows, with the parameters that tuning chose for this `model`."""
        with self._seeded():
            return self.build(recipe, model.chosen).fit(*self.arguments(rows))

    def validation_errors(self, recipe: Recipe, model: Model, rows: Indices) -> Array:
        """A model's standardised errors in a cross-validation among the `rows` that trained it."""
        are_independent = not self.dataset.groups.size and not self.dataset.times.size
        errors = []
        for train, held in inner_folds(self.dataset, rows, self.seed):
            predictions = self.refit(recipe, model, rows[train]).answer(self.dataset, rows[held]).predictions
            truth = self.dataset.y[rows[held]].reshape(predictions.shape)
            errors.append(model.target.transform(predictions) - model.target.transform(truth))
            if are_independent and sum(map(len, errors)) >= _ENOUGH_ERRORS:
                break
        return np.vstack(errors).astype(np.float64)

    def build(self, recipe: Recipe, chosen: dict[str, Any]) -> Model:
        """An unfitted model, with the parameters that tuning has `chosen`."""
        return self._around(recipe.build(self.seed, **chosen), recipe.preprocessing, recipe.method.centred_target)

    def _around(self, estimator: Any, preprocessing: Preprocessing, centred_target: bool = True) -> Model:
        dataset = self.dataset
        return (MatlabModel if isinstance(estimator, MatlabMethod) else Model)(
            estimator,
            self._encoder(),
            Classes(len(dataset.classes)) if dataset.classes else Numbers(dataset.log_target, centred_target),
            self._imputer(preprocessing) if preprocessing.imputer and self.meets_nan else None,
            complete_rows_only=preprocessing.train_on == "complete",
        )

    def _encoder(self) -> Encoder:
        return replace(Encoder.of(self.dataset, self.seed), scaling=self.scaling)

    def _imputer(self, preprocessing: Preprocessing) -> Any:
        if preprocessing.imputer == "knn":
            return KNNImputer(add_indicator=preprocessing.indicators)
        shared = {"add_indicator": preprocessing.indicators, "keep_empty_features": True}
        if preprocessing.imputer == "iterative":
            return IterativeImputer(random_state=self.seed, **shared)
        return SimpleImputer(**shared)

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """For users' estimators that draw from NumPy's global stream."""
        np.random.seed(self.seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[IterativeImputer\]", ConvergenceWarning)
            yield
