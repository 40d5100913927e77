"""Masks that hide input cells. Each hides exactly floor(rate × rows × inputs) of the whole table's observed cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_arrays
from elmbench.data.splits import share_of
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array, Mask
from elmbench.solvers.scaling import Scaler

#: Change in the log odds of being hidden for one standard deviation of what drives MAR or MNAR.
SLOPE = 2.0


@dataclass(frozen=True, eq=False)
class Holes:
    """`hidden` (n, d) is true where a cell is hidden."""

    mechanism: str
    rate: float
    hidden: Mask

    @cached_property
    def digest(self) -> str:
        return digest_arrays(np.packbits(self.hidden))


def draw_holes(dataset: Dataset, seed: int, repeat: int, mechanism: str, rate: float) -> Holes:
    """Hide the cells whose log odds plus logistic noise are highest.

    That is a logistic probability for each cell, with the intercept that gives the exact count.
    """
    X = dataset.X
    rng = np.random.RandomState(derive_seed("mask", seed, dataset.identity, repeat, mechanism, float(rate)))
    Z = np.nan_to_num(Scaler.fit(X).transform(X))
    log_odds = _driven_by_others(Z, rate, rng) if mechanism == "mar" else SLOPE * Z * (mechanism == "mnar")
    priority = np.where(np.isnan(X), -np.inf, log_odds + rng.logistic(size=X.shape)).ravel()
    count, available = share_of(X.size, rate), int(np.isfinite(priority).sum())
    if count > available:
        why = "MAR keeps at least one input whole" if mechanism == "mar" else "the others are missing already"
        raise InputError(
            f"a {mechanism} rate of {rate:g} needs {count} cells of {dataset.name}, "
            f"but only {available} can be hidden: {why}"
        )
    hidden = np.zeros(X.size, dtype=bool)
    if count:
        hidden[np.argpartition(priority, -count)[-count:]] = True
    return Holes(mechanism, rate, hidden.reshape(X.shape))


def _driven_by_others(Z: Array, rate: float, rng: np.random.RandomState) -> Array:
    """MAR: three tenths of the inputs stay whole (fewer at high rates), and random mixtures of them drive the rest."""
    d = Z.shape[1]
    whole = rng.permutation(d)[: max(1, min(3 * d // 10, int(d * (1 - rate) / 2 + 0.5)))]
    drivers = Z[:, whole] @ rng.standard_normal((len(whole), d))
    log_odds = SLOPE * Scaler.fit(drivers).transform(drivers)
    log_odds[:, whole] = -np.inf
    return log_odds
