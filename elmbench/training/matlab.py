"""The model of a Matlab function, whose one call trains, and gives the predictions and any scores."""

from typing import Any, Self

from elmbench.data.dataset import Dataset
from elmbench.methods.matlab.answers import are_probabilities
from elmbench.solvers.arrays import Array, Indices
from elmbench.training.model import Answers, Model, for_all_classes
from elmbench.training.targets import Classes


class MatlabModel(Model):
    def fit_encoded(self, Z: Array, targets: Any, groups: Indices | None = None) -> Self:
        self.estimator.n_classes = self.target.n_classes if isinstance(self.target, Classes) else 0
        return super().fit_encoded(Z, targets, groups)

    def answer(self, dataset: Dataset, rows: Indices) -> Answers:
        """The call counts as the fit, by Matlab's own clock, so without the passing of the rows."""
        Z = self.encoder.transform(dataset.X[rows])
        self.fit_seconds += self.estimator.returned(self.filled(Z)).seconds
        return Answers(*self.answers_encoded(Z), 0.0)

    @property
    def has_probabilities(self) -> bool:
        return isinstance(self.target, Classes) and self.estimator.plugin.gives_probabilities

    def predict_proba_encoded(self, Z: Array) -> Array:
        probabilities = self.decision_scores_encoded(Z)
        if probabilities is None or not are_probabilities(probabilities):
            raise ValueError("probabilities must have a column for each class, and rows that sum to 1")
        return probabilities

    def decision_scores_encoded(self, Z: Array) -> Array | None:
        _, scores, classes, _ = self.estimator.returned(self.filled(Z))
        if scores is None:
            return None
        return for_all_classes(scores, classes, self.estimator.n_classes, self.has_probabilities)
