"""Data sets that need no download. Generated values are rounded, so every platform gets the same digest."""

import math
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


def mackey_glass() -> Array:
    """dx/dt = 0.2 x(t − 17) / (1 + x(t − 17)¹⁰) − 0.1 x from x = 1.2, by Heun's method in steps of 0.1.

    It gives 3,000 values, one for each unit of time after the first 500.
    """

    def slope(now: float, delayed: float) -> float:
        return 0.2 * delayed / (1 + math.prod([delayed] * 10)) - 0.1 * now

    x = [1.2] * 171
    for _ in range(35_000):
        first = slope(x[-1], x[-171])
        x.append(x[-1] + 0.05 * (first + slope(x[-1] + 0.1 * first, x[-170])))
    return np.array(x[-30_000::10]).round(8)


def lorenz() -> Array:
    """x of Lorenz's system with σ = 10, ρ = 28 and β = 8/3 from (1, 1, 1), by Runge and Kutta in steps of 0.01.

    It gives 3,000 values, 0.02 apart, after the first 10 units of time.
    """

    def slope(state: Array) -> Array:
        x, y, z = state
        return np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])

    states = [np.ones(3)]
    for _ in range(7000):
        k1 = slope(now := states[-1])
        k2 = slope(now + 0.005 * k1)
        k3 = slope(now + 0.005 * k2)
        states.append(now + 0.01 / 6 * (k1 + 2 * k2 + 2 * k3 + slope(now + 0.01 * k3)))
    return np.array(states)[-6000::2, 0].round(8)


#: Chaos would magnify a last digit, so these use only the four operations, which every processor rounds alike.
GENERATED_SERIES = {"mackey_glass": mackey_glass, "lorenz": lorenz}
