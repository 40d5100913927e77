"""Data sets that need no download. Generated values are rounded, so every platform gets the same digest."""

from collections.abc import Callable

import numpy as np

from elmbench.solvers.arrays import Array


def diabetes() -> tuple[Array, Array]:
    from sklearn.datasets import load_diabetes

    return load_diabetes(return_X_y=True, scaled=False)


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


BUILTIN: dict[str, Callable[[], tuple[Array, Array]]] = {"diabetes": diabetes, "friedman1": friedman1, "sines": sines}
