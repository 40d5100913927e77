"""Estimates of PRESS whose cost does not depend on the number of rows.

GCV gives every row the mean leverage, so it is blind to the few rows that a model extrapolates to, and
those often decide PRESS. The screen treats the rows of highest leverage exactly and only the others as
GCV does. It merely proposes values of λ: what is reported comes from an exact pass.
"""

import numpy as np

from elmbench.solvers.arrays import Array, Indices, Scratch
from elmbench.solvers.press.nested import NestedRidge
from elmbench.solvers.press.selection import gcv

#: Up to this many rows, all are treated exactly.
ALL_ROWS = 200
#: Of more, those above this leverage are, within these bounds on their number.
_HIGH_LEVERAGE = 0.2
_MIN_EXACT_ROWS, _MAX_EXACT_ROWS = 32, 400
#: Leverage is estimated from a sketch of z with this many entries.
_SKETCH = 12


class Screen:
    """Built from the least penalised models, under which each row's leverage is at its highest."""

    def __init__(self, at_min_penalty: NestedRidge) -> None:
        design = at_min_penalty.design
        self.n = design.n
        rows = np.arange(self.n) if self.n <= ALL_ROWS else _high_leverage_rows(at_min_penalty)
        self._outputs = design.centred_rows(rows, at_min_penalty.neurons) * design.gain[at_min_penalty.neurons, None]
        self._Y, self._mean_slack = design.Y[rows], design.mean_slack(rows)
        self._scratch = Scratch()
        self._total = float(np.vdot(design.Y, design.Y))

    def __call__(self, models: NestedRidge) -> tuple[Array, float]:
        """Each size's estimated PRESS (m,), and a lower bound on PRESS at this or any larger λ.

        Both are means over the outputs. The bound is the training error, which grows with λ.
        """
        n_exact, q = self._Y.shape
        residuals, slack = models.residuals(
            models.inverse, self._outputs.copy(), self._Y, self._mean_slack, self._scratch
        )
        squared_error = exact_rows_error = np.vecdot(residuals, residuals).sum(axis=1)
        loo = models.loo(residuals, slack, self._Y, self._mean_slack)
        by_output = np.vecdot(loo, loo)
        estimate = by_output.sum(axis=1)
        if not (others := self.n - n_exact):
            models.known_press = by_output / self.n
        else:
            squared_error = models.squared_error(self._total)
            degrees = models.degrees() - (n_exact - slack.sum(axis=(1, 2)))
            estimate += others * gcv(np.maximum(squared_error - exact_rows_error, 0.0), degrees, others)
        return estimate / (self.n * q), float(squared_error.min()) / (self.n * q)


def _high_leverage_rows(models: NestedRidge) -> Indices:
    """Rows with a large ‖z‖², estimated from a few mixtures of z's entries at a fraction of the cost."""
    m = len(models.neurons)
    mixer = (np.arange(m) % _SKETCH == np.arange(_SKETCH)[:, None]) @ models.whitener
    leverage = models.design.squared_lengths(mixer, models.neurons)
    count = min(max(int(np.sum(leverage > _HIGH_LEVERAGE)), _MIN_EXACT_ROWS), _MAX_EXACT_ROWS, len(leverage))
    return np.argpartition(leverage, -count)[-count:]
