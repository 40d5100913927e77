"""Data sets that need no download. Generated values are rounded, so every platform gets the same digest."""

from collections.abc import Callable
from functools import partial

import numpy as np

from elmbench.solvers.arrays import Array


def _bundled(name: str, **options: bool) -> tuple[Array, Array]:
    from sklearn import datasets

    return getattr(datasets, f"load_{name}")(return_X_y=True, **options)


def friedman1() -> tuple[Array, Array]:
    """Friedman's first function: five inputs that matter, five that do not, and unit noise."""
    from sklearn.datasets import make_friedman1

    X, y = make_friedman1(n_samples=450, noise=1.0, random_state=0)
    return X.round(6), y.round(6)


def sines() -> tuple[Array, Array]:
    """A noisy sum of two sines of the first input. The second input is irrelevant."""
    rng = np.random.RandomState(0)
    X = rng.uniform(-1, 1, (300, 2))
    y = np.sin(3 * X[:, 0]) + 0.6 * np.sin(9 * X[:, 0]) + 0.2 * rng.standard_normal(len(X))
    return X.round(6), y.round(6)


BUILTIN: dict[str, Callable[[], tuple[Array, Array]]] = {
    "diabetes": partial(_bundled, "diabetes", scaled=False),
    "iris": partial(_bundled, "iris"),
    "wine": partial(_bundled, "wine"),
    "wdbc": partial(_bundled, "breast_cancer"),
    "digits": partial(_bundled, "digits"),
    "friedman1": friedman1,
    "sines": sines,
}
