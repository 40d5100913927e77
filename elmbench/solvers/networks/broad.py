"""The nodes of a broad learning system (Chen and Liu, 2018).

A feature node is affine in the inputs. So it is kept as d weights and a bias, and so is an enhancement node's sum.
"""

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.networks.readout import layer_of
from elmbench.solvers.rivals.proximal import soft_threshold

#: The authors' lasso penalty and its ADMM iterations, and the constant that they append to inputs and feature nodes.
_LASSO, _ITERATIONS, _CONSTANT = 1e-3, 50, 0.1
#: A node whose range is below this is constant.
_MIN_RANGE = 1e-12
#: On huge raw inputs, ADMM's step of 1 would be lost in rounding. It is then this share of the matrix's trace.
_ROUNDING = 1e-14


def feature_nodes(X: Array, n_groups: int, group_size: int, rng: RandomState) -> Array:
    """Shape (n_groups × group_size, d + 1). On the rows X (n, d) each node runs from 0 to 1."""
    inputs = np.column_stack([X, np.full(len(X), _CONSTANT)])
    gram, groups = inputs.T @ inputs, []
    for _ in range(n_groups):
        projection = rng.uniform(-1, 1, (group_size, len(gram)))
        nodes = sparse_decoder(projection, gram)
        sums = inputs @ nodes.T
        low, span = sums.min(axis=0), np.ptp(sums, axis=0)
        affine = np.column_stack([nodes[:, :-1], _CONSTANT * nodes[:, -1] - low])
        groups.append(affine / np.where(span > _MIN_RANGE, span, np.inf)[:, None])
    return np.vstack(groups)


def sparse_decoder(projection: Array, gram: Array, iterations: int = _ITERATIONS) -> Array:
    """W (k, d) that minimises ½‖XPᵀW − X‖² + λΣ|W|, from the `projection` P (k, d) and the `gram` matrix XᵀX."""
    moments = projection @ gram
    projected = moments @ projection.T
    inverse = np.linalg.inv(projected + max(1.0, _ROUNDING * projected.trace()) * np.eye(len(projection)))
    sparse: Array = np.zeros_like(moments)
    dual = np.zeros_like(moments)
    for _ in range(iterations):
        dual += inverse @ (moments + sparse - dual)
        sparse = soft_threshold(dual, _LASSO)
        dual -= sparse
    return sparse


def enhancement_nodes(X: Array, features: Array, count: int, peak: float, rng: RandomState) -> Array:
    """Shape (count, d + 1): an orthonormal map of the feature nodes, whose largest value on X is `peak` in size."""
    left, _, right = np.linalg.svd(rng.uniform(-1, 1, (count, len(features) + 1)), full_matrices=False)
    constant = np.append(np.zeros(X.shape[1]), _CONSTANT)
    nodes = left @ right @ np.vstack([features, constant])
    largest = max(np.abs(X[block] @ nodes[:, :-1].T + nodes[:, -1]).max() for block in row_blocks(len(X)))
    return nodes * peak / largest


def broad_layer(features: Array, enhancements: Array) -> HiddenLayer:
    """Both kinds of node side by side.

    A ridge fit does not change when its inputs are rotated or shifted. The feature nodes span at most d directions, so
    that many stand for all of them.
    """
    _, lengths, directions = np.linalg.svd(features[:, :-1], full_matrices=False)
    return layer_of(enhancements, "tanh", np.column_stack([lengths[:, None] * directions, np.zeros(len(lengths))]))
