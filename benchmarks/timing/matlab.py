"""What it costs that a method is in Matlab."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import race

from elmbench.config.options import Options
from elmbench.experiment.fit import carry_out
from elmbench.experiment.runner import Runner

EMPTY = {
    "empty.m": "function y_pred = empty(X_train, y_train, X_test)\ny_pred = zeros(size(X_test, 1), 1);\nend\n",
    "empty.py": "class Empty:\n    def fit(self, X, y): pass\n    def predict(self, X): return 0 * X[:, 0]\n",
}


def succeed(fit):
    outcome = carry_out(fit).outcome
    assert outcome.status == "ok", outcome.message


def matlab():
    with TemporaryDirectory() as folder:
        for name, text in EMPTY.items():
            Path(folder, name).write_text(text)
        methods = [{"name": "matlab", "estimator": f"{folder}/empty.m"}, {"estimator": f"{folder}/empty.py:Empty"}]
        for name in ("boston", "computer"):
            fits = Runner({"datasets": [name], "methods": methods}, Options(repeats=1, out=f"{folder}/run")).selected
            succeed(fits[0])  # starts Octave, as a worker does once
            seconds = race({fit.recipe.name: partial(succeed, fit) for fit in fits}, rounds=51)
            rows, inputs = fits[0].trial.split.dataset.X.shape
            yield f"{rows:,} × {inputs}", 1000 * seconds["Empty"], 1000 * (seconds["matlab"] - seconds["Empty"])
