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
from elmbench.solvers.linear.single import ridge_in_single
from elmbench.solvers.samples.scaling import Scaler

SIZES = (25, 50, 100, 200, 400)
_PENALTIES = np.logspace(-4, 3, 8)
#: The least penalty, over rows × neurons, at which the Gram matrix is formed in single precision. As |tanh| ≤ 1, that
#: product bounds the norm of the neurons' Gram matrix, and 4e-6 of it is some thirty rounding errors of 1.2e-7.
_SINGLE_PRECISION_PENALTY = 4e-6
#: The printed form has no penalty. This one, for each training row, stands in for a pseudo-inverse's cut-off.
_JITTER = 1e-10
#: The printed form takes this many pairs of a row and a primary neuron at a time.
_BLOCK_PAIRS = 2048
#: In single precision it holds the features of all pairs, if they are at most so many: 64 MiB.
_MAX_HELD_FEATURES = 2**24
#: One exponential is multiplied by another, and the two types overflow at e⁷⁰⁹ and e⁸⁸.
_MAX_EXPONENT: dict[type, int] = {np.float64: 300, np.float32: 43}


def known_part(layer: HiddenLayer, X: Array) -> Array:
    """Hᶜ (n, m) of Chi et al., Eq. 3, for raw rows X (n, d): a missing input adds nothing to a neuron's sum."""
    return layer.outputs(np.where(np.isnan(X), layer.scaler.mean, X)).T


@dataclass(frozen=True)
class Secondaries:
    """What the secondary ELMs of one model share: `complete` (c, d) are the raw rows that they learn from.

    The printed form learns from about `pairs_per_neuron` × `size` pairs of a row and a primary neuron, or from all.
    With `tries_single`, it does so in single precision where that is enough.
    """

    layer: HiddenLayer
    complete: Array
    seed: int
    size: int
    penalty: float
    pairs_per_neuron: int | None = None
    tries_single: bool = False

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
        self._neuron_sums = weights[:, pattern] @ described.T + biases

    def factors(self, X: Array, neurons: slice, dtype: type = np.float64) -> tuple[Array, Array]:
        """e⁻²ᵃ (size, n) and e⁻²ᵇ (size, m), for the parts a of the hidden sums from rows X and b from m `neurons`."""
        row_sums = self._on_known @ self.shared.inputs(X, self.pattern)
        return _tanh_factor(row_sums, dtype), _tanh_factor(self._neuron_sums[:, neurons], dtype)

    def targets(self) -> Array:
        """Hᵐ (c, m) on the complete rows."""
        missing = self.shared.layer.scaler.transform(self.shared.complete)[:, self.pattern]
        return self.shared.layer.activate(self._missing_weights @ missing.T).T

    def train(self) -> Array:
        """Least-squares output weights (1 + size,)."""
        weights = self.train_in_single() if self.shared.tries_single else None
        return self._train_in_double() if weights is None else weights

    def train_in_single(self) -> Array | None:
        """The same in half the time, or None where the features are too many to hold or need more digits."""
        parts, penalty = self._training_pairs()
        targets, width = np.concatenate([Y.ravel() for _, _, Y in parts]), 1 + self.shared.size
        if width * len(targets) > _MAX_HELD_FEATURES:
            return None
        features, start = np.empty((width, len(targets)), np.float32), 0
        for X, neurons, Y in parts:
            _pair_features(*self.factors(X, neurons, np.float32), out=features[:, start : start + Y.size])
            start += Y.size
        return ridge_in_single(features, targets, penalty)

    def missing_part(self, X: Array, weights: Array) -> Array:
        """The estimate (n, m) of Hᵐ for rows of this pattern."""
        m = len(self.shared.layer)
        blocks = (self.factors(X[rows], slice(None)) for rows in row_blocks(len(X), max(1, _BLOCK_PAIRS // m)))
        return np.concatenate([(weights @ _pair_features(*factors)).reshape(m, -1).T for factors in blocks])

    def _train_in_double(self) -> Array:
        parts, penalty = self._training_pairs()
        width = 1 + self.shared.size
        gram, moments = penalty * np.eye(width), np.zeros(width)
        for X, neurons, Y in parts:
            of_rows, of_neurons = self.factors(X, neurons)
            for block in row_blocks(len(Y), max(1, _BLOCK_PAIRS // len(X))):
                features = _pair_features(of_rows, of_neurons[:, block])
                gram += features @ features.T
                moments += features @ Y[block].ravel()
        return _solve(gram, moments)

    def _training_pairs(self) -> tuple[list[tuple[Array, slice, Array]], float]:
        """In parts, each of n raw rows, m primary neurons and their pairs' targets (m, n); and the ridge penalty."""
        rows, targets, stride = self.shared.complete, self.targets(), self._stride()
        # Every stride-th row meets every stride-th neuron, so each row and each neuron has its share of the pairs.
        slices = [slice(start, None, stride) for start in range(stride)]
        return [(rows[part], part, targets[part, part].T) for part in slices], _JITTER * targets.size / stride

    def _stride(self) -> int:
        """One pair in this many is used."""
        shared, n, m = self.shared, len(self.shared.complete), len(self.shared.layer)
        if shared.pairs_per_neuron is None:
            return 1
        return min(max(1, round(n * m / (shared.pairs_per_neuron * shared.size))), n, m)


def _tanh_factor(a: Array, dtype: type) -> Array:
    limit = _MAX_EXPONENT[dtype]
    return np.exp(np.clip(-2.0 * a, -limit, limit)).astype(dtype, copy=False)


def _pair_features(of_rows: Array, of_neurons: Array, out: Array | None = None) -> Array:
    """From `PrintedELM.factors`, a constant and the hidden neurons (1 + size, m·n), with the row varying fastest.

    tanh(a + b) = 2/(e⁻²ᵃe⁻²ᵇ + 1) − 1 takes n + m exponentials for a hidden neuron instead of n·m.
    """
    (size, n), m = of_rows.shape, of_neurons.shape[1]
    features = np.empty((1 + size, m * n)) if out is None else out
    features[0] = 1.0
    # A matrix product of two terms gives the denominators in one pass, and sooner than broadcasting does.
    left = np.stack([of_neurons, np.ones_like(of_neurons)], axis=2)
    right = np.stack([of_rows, np.ones_like(of_rows)], axis=1)
    np.matmul(left, right, out=features[1:].reshape(size, m, n))
    hidden = np.divide(2.0, features[1:], out=features[1:])
    hidden -= 1.0
    return features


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
