"""A hidden layer of Matérn bumps centred on or among the training rows, beside the linear inputs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

import numpy as np

from elmbench.migrations.pickles import Upgraded
from elmbench.solvers.adaptive import distances
from elmbench.solvers.adaptive.boxes import box_sums
from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.linear.triangular import sure_inverse_factor

#: Distances are cut off here: outputs below e⁻³⁰ would be subnormal in single-precision products, and slow.
_MAX_DISTANCE = 30
#: Added to the unit diagonal of the centres' outputs, which are singular when centres nearly coincide.
_JITTER = 1e-6
#: A bump of order 0 has a kink at its centre. Within this distance its gradient is taken as 0.
_KINK_RADIUS = 1e-3
#: Of more inputs than this, the linear part sees the span of so many rows, which keeps the cost linear in the inputs.
_MAX_LINEAR_INPUTS = 1000
#: A direction whose squared length is below this share of the largest is rounding.
_SPAN_CUTOFF = 1e-12


def stretched(Z: Array, metric: Array) -> Array:
    """Z·metric, for a matrix or its diagonal."""
    return Z * metric if metric.ndim == 1 else Z @ metric


@dataclass(frozen=True)
class Shape(Upgraded):
    """The distance between rows is ‖(z − z′)·metric‖ / width. `order` 0, 1, 2 is Matérn's ν = 1/2, 3/2, 5/2.

    `metric` is a matrix (d, d) if `full`, else its diagonal (d,). A `manhattan` bump takes the sum of absolute
    differences, so it is a product of one ridge for each input, and suits a target with steps along single inputs.
    """

    metric: Array
    width: float = 1.0
    order: int = 1
    manhattan: bool = False
    full: bool = False


@dataclass(frozen=True)
class Bumps:
    """Neuron j is the Matérn function of the distance to `centres[j]`; `centres` is (m, d). Rows Z are (n, d)."""

    shape: Shape
    centres: Array

    def __len__(self) -> int:
        return len(self.centres) + len(self.shape.metric)

    @cached_property
    def projection(self) -> Array:
        return self.shape.metric * np.sqrt(2 * self.shape.order + 1) / self.shape.width

    @cached_property
    def _manhattan_scale(self) -> float:
        """Brings the sum of absolute differences to the size of the Euclidean distance."""
        scales = np.linalg.norm(np.atleast_2d(self.shape.metric), axis=0)
        return float(np.linalg.norm(scales) / max(scales.sum(), TINY))

    def placed(self, Z: Array) -> Array:
        """Rows in the space where a bump takes its distances."""
        P = stretched(Z, self.projection)
        return P * self._manhattan_scale if self.shape.manhattan else P

    def _distance_blocks(self, Z: Array, dtype: type) -> Iterator[Array]:
        """The distances (b, m), for a few rows at a time."""
        P, C = self.placed(Z), self.placed(self.centres)
        if self.shape.manhattan:
            return (block.astype(dtype, copy=False) for block in distances.manhattan(P, C))
        return distances.euclidean(P, C, dtype)

    def _matern(self, r: Array) -> Array:
        """Overwrites the distances r."""
        r.clip(0, _MAX_DISTANCE, out=r)
        decay = np.negative(r)
        np.exp(decay, out=decay)
        if self.shape.order == 0:
            return decay
        if self.shape.order == 2:
            r *= r * (1 / 3) + 1
        r += 1  # now Matérn's polynomial: 1 + r, or 1 + r + r²/3
        decay *= r
        return decay

    def outputs(self, Z: Array, dtype: type = np.float64, out: Array | None = None) -> Array:
        """The bumps' outputs (n, m), written to `out` if that is given."""
        outputs, first = np.empty((len(Z), len(self.centres)), dtype) if out is None else out, 0
        for r in self._distance_blocks(Z, dtype):
            outputs[first : first + len(r)] = self._matern(r)
            first += len(r)
        return outputs

    def weighted(self, Z: Array, weights: Array, loops: ModuleType | None = None) -> Array:
        """The outputs times `weights` (m, q), if possible by the compiled `loops`."""
        shape = self.shape
        if shape.manhattan and shape.order == 0:
            if (sums := box_sums(self.placed(Z), self.placed(self.centres), weights, loops)) is not None:
                return sums
        elif loops and not shape.manhattan:
            left, right = distances.factors(self.placed(Z), self.placed(self.centres), np.float64)
            return loops.summed_materns(left, right.T.copy(), weights, shape.order, _MAX_DISTANCE)
        return np.concatenate([self._matern(r) @ weights for r in self._distance_blocks(Z, np.float64)])

    def whitener(self) -> Array:
        """L⁻¹ (m, m) for the factor LLᵀ of the centres' outputs.

        A ridge penalty on the whitened neurons penalises the function's roughness, not the size of the weights.
        """
        return sure_inverse_factor(self.outputs(self.centres), _JITTER)

    def linear_map(self, Z: Array) -> Array:
        """From rows to the linear inputs beside the bumps: the metric, or (d, r) for a wide table.

        Ridge weights lie in the span of the rows, so with fewer rows than inputs a basis of that span loses nothing.
        """
        metric, rows = self.shape.metric, Z[:_MAX_LINEAR_INPUTS]
        if len(metric) <= len(rows):
            return metric
        P = stretched(rows, metric)
        values, vectors = np.linalg.eigh(P @ P.T)
        spanning = values > _SPAN_CUTOFF * values[-1]
        return stretched((vectors[:, spanning] / np.sqrt(values[spanning])).T @ P, metric.T).T

    def gradients(self, Z: Array, weights: Array, slopes: Array) -> Array:
        """The gradients (n·q, d) of Σ weights·bump + z·slopes, for weights (m, q) and slopes (d, q).

        The formula holds only for the Euclidean distance.
        """
        r = np.concatenate(list(self._distance_blocks(Z, np.float64)))
        steepness = np.exp(-r)  # −k′(r)/r
        if self.shape.order == 0:
            steepness *= np.where(r > _KINK_RADIUS, 1 / np.maximum(r, _KINK_RADIUS), 0)
        elif self.shape.order == 2:
            steepness *= (1 + r) / 3
        offsets = [steepness @ (w[:, None] * self.centres) - (steepness @ w)[:, None] * Z for w in weights.T]
        along = (stretched(stretched(offset, self.projection), self.projection.T) for offset in offsets)
        return np.vstack([gradient + slope for gradient, slope in zip(along, slopes.T, strict=True)])
