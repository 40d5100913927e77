"""Multi-ELM's secondary ELMs (Chi et al., 2021, section 2.2.2), one for each pattern of missing inputs.

For a pattern, Hᶜ is what the primary neurons give from the known inputs alone, and a secondary ELM
learns the missing part Hᵐ from the complete rows. A pattern is a boolean vector (d,), true where missing.
"""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from elmbench.solvers.arrays import Array, Indices, Mask, row_blocks
from elmbench.solvers.elm.layer import ACTIVATIONS, HiddenLayer
from elmbench.solvers.linear.ridge import RidgePath
from elmbench.solvers.samples.scaling import Scaler

SIZES = (25, 50, 100, 200, 400)
_PENALTIES = np.logspace(-4, 3, 8)
#: The least penalty, over rows × neurons, at which the Gram matrix is formed in single precision. As |tanh| ≤ 1, that
#: product bounds the norm of the neurons' Gram matrix, and 4e-6 of it is some thirty rounding errors of 1.2e-7.
_SINGLE_PRECISION_PENALTY = 4e-6
#: The printed form has no penalty. This one, for each training row, stands in for a pseudo-inverse's cut-off.
_JITTER = 1e-10
#: The printed form takes this many pairs of a row and a primary neuron at a time.
_BLOCK_PAIRS = 512
#: One exponential is divided by another, and a double overflows at e⁷⁰⁹.
_MAX_EXPONENT = 300


def known_part(layer: HiddenLayer, X: Array) -> Array:
    """Hᶜ (n, m) of Chi et al., Eq. 3, for raw rows X (n, d): a missing input adds nothing to a neuron's sum."""
    return layer.outputs(np.where(np.isnan(X), layer.scaler.mean, X)).T


@dataclass(frozen=True)
class Secondaries:
    """What the secondary ELMs of one model share: `complete` (c, d) are the raw rows that they learn from.

    The printed form learns from about `pairs_per_neuron` × `size` pairs of a row and a primary neuron, or from all.
    """

    layer: HiddenLayer
    complete: Array
    seed: int
    size: int
    penalty: float
    pairs_per_neuron: int | None = None

    @cached_property
    def scaler(self) -> Scaler:
        return Scaler.fit(self.complete)

    @cached_property
    def outputs(self) -> Array:
        """H (c, m) on the complete rows."""
        return self.layer.outputs(self.complete).T

    @cached_property
    def standardised(self) -> Array:
        """The complete rows as secondary ELMs read them: (d, c)."""
        return np.ascontiguousarray(self.scaler.transform(self.complete).T)

    def inputs(self, X: Array, pattern: Mask) -> Array:
        """The known inputs (k, n) of raw rows, standardised."""
        return (self.standardised if X is self.complete else self.scaler.transform(X).T)[~pattern]

    def within_range(self, X: Array) -> Array:
        """Incomplete rows held to the complete rows' range, beyond which Hᵐ was not learnt and cannot match Hᶜ."""
        clipped = np.clip(X, self.complete.min(axis=0), self.complete.max(axis=0))
        return np.where(np.isnan(X).any(axis=1, keepdims=True), clipped, X)

    def draw(self, pattern: Mask, n_inputs: int) -> Array:
        """Each neuron's bias and weights (size, 1 + n_inputs). The pattern seeds them, whenever it is first met."""
        rng = np.random.RandomState(crc32(pattern.tobytes(), self.seed))
        drawn = rng.standard_normal((self.size, 1 + n_inputs))  # by rows, so a smaller layer is a prefix
        drawn[:, 1:] /= np.sqrt(max(n_inputs, 1))
        return drawn


class ResidualELM:
    """Hᵐ is defined as H − Hᶜ, so the sum of Chi et al., Eq. 3, holds for any activation.

    One ELM with m outputs, direct links from the known inputs and a ridge penalty maps those to Hᵐ.
    """

    def __init__(self, shared: Secondaries, pattern: Mask) -> None:
        self.shared, self.pattern = shared, pattern
        self._weights = shared.draw(pattern, int(np.sum(~pattern)))

    def features(self, X: Array, dtype: type = np.float64) -> Array:
        """Shape (1 + k + size, n): a constant, the known inputs and the hidden neurons."""
        known = self.shared.inputs(X, self.pattern)
        features: Array = np.empty((1 + len(known) + self.shared.size, len(X)), dtype)
        direct, hidden = features[: 1 + len(known)], features[1 + len(known) :]
        direct[0], direct[1:] = 1.0, known
        np.matmul(self._weights.astype(dtype), direct, out=hidden)
        if dtype is np.float32:
            np.tanh(hidden, out=hidden)
        else:
            ACTIVATIONS["tanh"](hidden)
        return features

    def targets(self) -> Array:
        """Hᵐ (c, m) on the complete rows."""
        shared = self.shared
        return shared.outputs - known_part(shared.layer, np.where(self.pattern, np.nan, shared.complete))

    def train(self) -> Array:
        """Output weights (1 + k + size, m)."""
        rows = self.shared.complete
        # Single precision halves the time, and is safe where the penalty dwarfs its rounding of the Gram matrix.
        safe = self.shared.penalty >= _SINGLE_PRECISION_PENALTY * len(rows) * self.shared.size
        features = self.features(rows, np.float32 if safe else np.float64)
        gram = (features @ features.T).astype(np.float64)
        gram.ravel()[len(gram) + 1 :: len(gram) + 1] += self.shared.penalty  # all but the constant
        return _solve(gram, features @ self.targets().astype(features.dtype))

    def missing_part(self, X: Array, weights: Array) -> Array:
        """The estimate (n, m) of Hᵐ for rows of this pattern."""
        return self.features(X).T @ weights


class PrintedELM:
    """The paper to the letter: Hᵐ = φ(xᵐ·wᵐ), although Chi et al., Eq. 2, holds only for a linear φ.

    One ELM maps (known inputs, a neuron's weights on the missing inputs) to that neuron's Hᵐ, so it has a
    training row for each complete row and primary neuron.
    """

    def __init__(self, shared: Secondaries, pattern: Mask) -> None:
        self.shared, self.pattern = shared, pattern
        biases, weights = np.hsplit(shared.draw(pattern, len(pattern)), [1])
        self._on_known = weights[:, ~pattern]
        self._missing_weights = shared.layer.weights[:, : len(pattern)][:, pattern]
        described = Scaler.fit(self._missing_weights).transform(self._missing_weights)
        self._neuron_factor = 1 / _tanh_factor(weights[:, pattern] @ described.T + biases)

    def features(self, X: Array, neurons: slice = slice(None)) -> Array:
        """Shape (1 + size, n·m) for m of the primary `neurons`, with the row varying fastest.

        tanh(a + b) = 2e²ᵇ/(e²ᵇ + e⁻²ᵃ) − 1 takes n + m exponentials for a hidden neuron instead of n·m.
        """
        row_factor = _tanh_factor(self._on_known @ self.shared.inputs(X, self.pattern))
        neuron_factor = self._neuron_factor[:, neurons, None]
        features = np.empty((1 + self.shared.size, neuron_factor.shape[1], len(X)))
        features[0] = 1.0
        hidden = np.add(row_factor[:, None, :], neuron_factor, out=features[1:])
        np.divide(2 * neuron_factor, hidden, out=hidden)
        hidden -= 1.0
        return features.reshape(len(features), -1)

    def targets(self) -> Array:
        """Hᵐ (c, m) on the complete rows."""
        missing = self.shared.layer.scaler.transform(self.shared.complete)[:, self.pattern]
        return self.shared.layer.activate(self._missing_weights @ missing.T).T

    def train(self) -> Array:
        """Least-squares output weights (1 + size,)."""
        rows, targets, width = self.shared.complete, self.targets(), 1 + self.shared.size
        gram, moments = np.zeros((width, width)), np.zeros(width)
        stride = self._stride()
        # Every stride-th row meets every stride-th neuron, so each row and each neuron has its share of the pairs.
        for part in (slice(start, None, stride) for start in range(stride)):
            X, Y = rows[part], targets[part, part]
            for block in row_blocks(len(X), max(1, _BLOCK_PAIRS // Y.shape[1])):
                features = self.features(X[block], part)
                gram += features @ features.T
                moments += features @ Y[block].T.ravel()
        gram.ravel()[:: width + 1] += _JITTER * targets.size / stride
        return _solve(gram, moments)

    def missing_part(self, X: Array, weights: Array) -> Array:
        """The estimate (n, m) of Hᵐ for rows of this pattern."""
        m = len(self.shared.layer)
        blocks = row_blocks(len(X), max(1, _BLOCK_PAIRS // m))
        return np.concatenate([(weights @ self.features(X[block])).reshape(m, -1).T for block in blocks])

    def _stride(self) -> int:
        """One pair in this many is used."""
        shared, n, m = self.shared, len(self.shared.complete), len(self.shared.layer)
        if shared.pairs_per_neuron is None:
            return 1
        return min(max(1, round(n * m / (shared.pairs_per_neuron * shared.size))), n, m)


def _tanh_factor(a: Array) -> Array:
    return np.exp(np.clip(-2.0 * a, -_MAX_EXPONENT, _MAX_EXPONENT))


def _solve(gram: Array, moments: Array) -> Array:
    return cho_solve(cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False), moments, check_finite=False)


def choose_size_and_penalty(
    largest: Secondaries, patterns: Mask, sizes: tuple[int, ...], groups: Indices | None = None
) -> tuple[int, float]:
    """The size and ridge penalty with the lowest leave-one-out error in Hᵐ over a few `patterns` (p, d)."""
    errors = np.zeros((len(sizes), len(_PENALTIES)))
    for pattern in patterns:
        secondary = ResidualELM(largest, pattern)
        features, targets = secondary.features(largest.complete)[1:], secondary.targets()
        for index, size in enumerate(sizes):
            path = RidgePath(features[: len(features) - largest.size + size].T, targets, groups=groups)
            errors[index] += path.press(_PENALTIES)
    size_index, penalty_index = np.unravel_index(errors.argmin(), errors.shape)
    return sizes[size_index], float(_PENALTIES[penalty_index])
