"""A model's outputs when one column of its rows is shuffled, without redoing the work for the other columns."""

from contextlib import suppress

import numpy as np

from elmbench.errors import InputError
from elmbench.fitted.export.conversion import network_of
from elmbench.fitted.export.evaluation import network_outputs, prepared
from elmbench.fitted.export.network import Network
from elmbench.fitted.table import TableModel
from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.training.model import Model

_BLOCK_CELLS = 2**19
#: With fewer encoded inputs, the neurons take more time than the inputs do.
_WIDE = 30
#: Taking a larger standardised input out of a sum of squares would leave too few digits of the others.
_LARGEST_INPUT = 1e3
#: A network stands in for its model if their outputs agree to this share of their spread.
_AGREEMENT = 1e-7


class ModelShuffler:
    """For any model. The rows X (n, d) are encoded once, and only those that a shuffle changes are predicted again.

    `outputs` (n, q) are the probabilities if the model has any, and else its predictions.
    """

    def __init__(self, model: Model, X: Array) -> None:
        self._model, self.encoded, self.spans = model, model.encoder.transform(X), model.encoder.spans(X)
        self.outputs = self._predict(self.encoded.copy())

    def shuffled(self, column: int, orders: Indices) -> Array:
        """The outputs (s, n, q) when each row i has this column's value of the row `order[i]`, for `orders` (s, n)."""
        span, outputs = self.spans[column], np.tile(self.outputs, (len(orders), 1, 1))
        before, after = self.encoded[:, span], self.encoded[orders, span]
        changed = np.argwhere(((before != after) & ~(np.isnan(before) & np.isnan(after))).any(axis=2))
        # The shuffles share a call where they fit into one block, since a call costs as much as hundreds of rows.
        for block in row_blocks(len(changed), max(_BLOCK_CELLS // self.encoded.shape[1], len(before))):
            shuffles, rows = changed[block].T
            Z = self.encoded[rows]
            Z[:, span] = after[shuffles, rows]
            outputs[shuffles, rows] = self._predict(Z)
        return outputs

    def _predict(self, Z: Array) -> Array:
        model = self._model
        if model.has_probabilities:
            return model.predict_proba_encoded(Z)
        return model.floored(model.target.inverse(model.predict_encoded(Z)))


class NetworkShuffler:
    """The same for one hidden layer, in a time that does not depend on the number of columns.

    With the `prepared` inputs u and the mixing M, a neuron sums w·(uM) and v‖uM‖². A change Δ of a few inputs adds
    Δ·(Mw) to the first term, and v(2Δ·(uG) + ΔGΔᵀ) to the second, where G = MMᵀ.
    """

    def __init__(self, network: Network, encoded: Array, spans: list[slice]) -> None:
        self._network, self._spans, self.inputs = network, spans, prepared(network.inputs, encoded)
        weights, mixing = network.layer.weights, network.inputs.mixing
        slopes, self._of_square = weights[:, :-2], weights[:, -1]
        self._slopes = slopes if mixing is None else slopes @ mixing.T
        self._gram = None if mixing is None else mixing @ mixing.T
        self._mixed = self.inputs if self._gram is None else self.inputs @ self._gram
        squares = np.vecdot(self.inputs, self._mixed)
        self._sums = self._slopes @ self.inputs.T + weights[:, [-2]] + np.outer(self._of_square, squares)
        self._scratch = self._sums.copy()
        self.outputs = network_outputs(network, self._scratch)

    def shuffled(self, column: int, orders: Indices) -> Array:
        return np.array([self._in_order(self._spans[column], order) for order in orders])

    def _in_order(self, span: slice, order: Indices) -> Array:
        change = self.inputs[order, span] - self.inputs[:, span]
        mixed_change = change if self._gram is None else change @ self._gram[span, span]
        of_squares = np.vecdot(change, 2 * self._mixed[:, span] + mixed_change)
        weights = np.column_stack([self._slopes[:, span], self._of_square])
        np.matmul(weights, np.vstack([change.T, of_squares]), out=self._scratch)
        self._scratch += self._sums
        return network_outputs(self._network, self._scratch)


def shuffler_for(model: TableModel, X: Array) -> ModelShuffler | NetworkShuffler:
    general = ModelShuffler(model.model, X)
    if general.encoded.shape[1] >= _WIDE and np.nanmax(np.abs(general.encoded), initial=0) < _LARGEST_INPUT:
        with suppress(InputError):  # it is no such network
            quick = NetworkShuffler(network_of(model), general.encoded, general.spans)
            if np.all(np.abs(quick.outputs - general.outputs) <= _AGREEMENT * general.outputs.std(axis=0)):
                return quick
    return general
