"""A hidden layer of Matérn bumps centred on training rows, beside the linear inputs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs, lapack
from scipy.spatial.distance import cdist

from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.pickles import upgraded

#: Distances are cut off here: outputs below e⁻³⁰ would be subnormal in single-precision products, and slow.
_MAX_DISTANCE = 30
#: Added to the unit diagonal of the centres' outputs, which are singular when centres nearly coincide.
_JITTER = 1e-6
#: A bump of order 0 has a kink at its centre. Within this distance its gradient is taken as 0.
_KINK_RADIUS = 1e-3


@dataclass(frozen=True)
class Shape:
    """The distance between rows is ‖(z − z′)·metric‖ / width. `order` 0, 1, 2 is Matérn's ν = 1/2, 3/2, 5/2.

    `metric` (d, d) is diagonal unless `full`. A `manhattan` bump takes the sum of absolute differences, so it is
    a product of one ridge for each input, and suits a target with steps along single inputs.
    """

    metric: Array
    width: float = 1.0
    order: int = 1
    manhattan: bool = False
    full: bool = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(upgraded(Shape, state))


@dataclass(frozen=True)
class Bumps:
    """Neuron j is the Matérn function of the distance to `centres[j]`; `centres` is (m, d). Rows Z are (n, d)."""

    shape: Shape
    centres: Array

    def __len__(self) -> int:
        return len(self.centres) + self.shape.metric.shape[1]

    @cached_property
    def _projection(self) -> Array:
        return self.shape.metric * np.sqrt(2 * self.shape.order + 1) / self.shape.width

    @cached_property
    def _manhattan_scale(self) -> float:
        """Brings the sum of absolute differences to the size of the Euclidean distance."""
        scales = np.linalg.norm(self.shape.metric, axis=0)
        return float(np.linalg.norm(scales) / max(scales.sum(), TINY))

    def distances(self, Z: Array, dtype: type = np.float64) -> Array:
        """Shape (n, m)."""
        P, C = Z @ self._projection, self.centres @ self._projection
        if self.shape.manhattan:
            return (cdist(P, C, "cityblock") * self._manhattan_scale).astype(dtype)
        left: Array = np.column_stack([P, np.vecdot(P, P), np.ones(len(P))]).astype(dtype)
        squares = left @ np.column_stack([-2 * C, np.ones(len(C)), np.vecdot(C, C)]).astype(dtype).T
        return np.sqrt(np.abs(squares, out=squares), out=squares)

    def outputs(self, Z: Array, dtype: type = np.float64) -> Array:
        """The bumps' outputs (n, m)."""
        r = self.distances(Z, dtype)
        np.clip(r, 0, _MAX_DISTANCE, out=r)
        decay = np.negative(r)
        np.exp(decay, out=decay)
        if self.shape.order == 0:
            return decay
        if self.shape.order == 2:
            r *= r / 3 + 1
        r += 1  # now Matérn's polynomial: 1 + r, or 1 + r + r²/3
        decay *= r
        return decay

    def whitener(self) -> Array:
        """L⁻¹ (m, m) for the factor LLᵀ of the centres' outputs.

        A ridge penalty on the whitened neurons penalises the function's roughness, not the size of the weights.
        """
        return inverse_factor(self.outputs(self.centres), _JITTER)

    def features(self, Z: Array, whitener: Array) -> Array:
        """The whitened bumps and the linear inputs (n, len(self)), in the precision of `whitener`."""
        whitened = lower_product(self.outputs(Z, whitener.dtype.type), whitener)
        return np.hstack([whitened, Z @ self.shape.metric], dtype=whitener.dtype)

    def gradients(self, Z: Array, weights: Array, slopes: Array) -> Array:
        """The gradients (n·q, d) of Σ weights·bump + z·slopes, for weights (m, q) and slopes (d, q).

        The formula holds only for the Euclidean distance.
        """
        r = self.distances(Z)
        steepness = np.exp(-r)  # −k′(r)/r
        if self.shape.order == 0:
            steepness *= np.where(r > _KINK_RADIUS, 1 / np.maximum(r, _KINK_RADIUS), 0)
        elif self.shape.order == 2:
            steepness *= (1 + r) / 3
        offsets = [steepness @ (w[:, None] * self.centres) - (steepness @ w)[:, None] * Z for w in weights.T]
        form = self._projection @ self._projection.T
        return np.vstack([offset @ form + slope for offset, slope in zip(offsets, slopes.T, strict=True)])


def inverse_factor(gram: Array, shift: float) -> Array:
    """L⁻¹ for LLᵀ = `gram` + shift·I, with the shift raised if rounding requires it."""
    while True:
        shifted = gram.copy()
        shifted.ravel()[:: len(gram) + 1] += shift
        factor, failed = lapack.dpotrf(shifted.T, lower=1, overwrite_a=1)
        if not failed:
            return lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
        shift *= 10


def lower_product(F: Array, L: Array) -> Array:
    """F·Lᵀ for a lower triangular L, in half the time of a general product. F is overwritten."""
    return get_blas_funcs("trmm", (L,))(1.0, L, F.T, lower=1, overwrite_b=1).T
