"""Multi-ELM's cost: beside KNN imputation on white wine, and on a wide table with almost no complete row."""

import tracemalloc

import numpy as np
from common import fixed, race
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.pipeline import make_pipeline

from elmbench import ELMRegressor, MultiELMRegressor
from elmbench.data.catalogue.entries import load_dataset
from elmbench.data.corruptions.kinds import CorruptionLevel
from elmbench.data.dataset import Dataset
from elmbench.data.splits.split import draw_split
from elmbench.solvers.samples.scaling import Scaler


def wide_table():
    """7,500 rows, so 5,000 train: 40 inputs made of 8 factors and noise."""
    rng = np.random.RandomState(0)
    X = rng.standard_normal((7500, 8)) @ rng.standard_normal((8, 40)) + rng.standard_normal((7500, 40))
    Z = X / X.std(axis=0)
    return Dataset("wide", "5,000 × 40", X, Z[:, :4].sum(axis=1) + np.sin(Z[:, 4]) + 0.3 * rng.standard_normal(7500))


def measure(dataset, rate, layer, **multi):
    split = draw_split(dataset, 0, 0, 2 / 3)
    X = CorruptionLevel("mcar", rate).draw(split, 0, 0).apply(dataset).X
    X, y = Scaler.fit(X[split.train]).transform(X), dataset.y / dataset.y[split.train].std()
    layer = {**layer, "standardize": False, "random_state": 0}
    models = {
        "Multi-ELM": MultiELMRegressor(**layer, **multi),
        "KNN + ELM": make_pipeline(KNNImputer(), ELMRegressor(**layer)),
        "mean + ELM": make_pipeline(SimpleImputer(), ELMRegressor(**layer)),
    }

    def error(model):
        return np.mean((model.fit(X[split.train], y[split.train]).predict(X[split.test]) - y[split.test]) ** 2)

    seconds = race({name: lambda model=model: error(model) for name, model in models.items()}, rounds=3, patience=5)
    tracemalloc.start()
    mse, peak = error(models["Multi-ELM"]), tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    slowness = seconds["Multi-ELM"] / seconds["KNN + ELM"]
    return dataset.title, fixed(rate, ".0%"), seconds["Multi-ELM"], slowness, peak, mse / error(models["mean + ELM"])


def missing():
    # The sizes are those of Chi et al., Table 3, for white wine at 15%.
    layer = {"n_neurons": 33, "activation": "tanh", "init": "scaled"}
    yield measure(load_dataset("wine_white"), 0.15, layer, n_secondary=214)
    yield measure(wide_table(), 0.2, {})
