import pytest
from sklearn.base import is_classifier

import elmbench

#: I-ELM learns too slowly for these tests. Of the other networks, one of each kind stands for the rest.
ELMS = [name for name in elmbench.__all__ if "ELM" in name and not name.startswith("IELM")]
ELMS += ["RVFLClassifier", "SCNRegressor"]
#: Smaller, and so quicker and less wild on few rows; the code paths are the same.
SMALL = {"n_neurons": 20, "folds": 2, "n_secondary": 25, "scale": 0.5}


@pytest.fixture(params=ELMS)
def elm(request):
    """Each of the ELM regressors and classifiers."""
    model = getattr(elmbench, request.param)(random_state=0)
    return model.set_params(**{key: value for key, value in SMALL.items() if key in model.get_params()})


@pytest.fixture
def task(problem):
    """A problem with numbers or labels as targets, to suit the model."""

    def make(model, n):
        X, y = problem(n)
        return X, (y > 0.5) * 1 if is_classifier(model) else y

    return make


@pytest.fixture
def outputs():
    """Predictions, or a classifier's probabilities."""
    return lambda model, X: model.predict_proba(X) if is_classifier(model) else model.predict(X)
