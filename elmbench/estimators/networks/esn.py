"""The echo state network."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.estimator import check_count, check_share
from elmbench.estimators.networks.base import AUTO, NetworkRegressor
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge
from elmbench.solvers.networks.reservoir import Reservoir
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class ESNRegressor(NetworkRegressor):
    """Echo state network: a fixed random recurrent layer, and ridge regression on its state and the inputs.

    Each row of X holds a stretch of a series, the oldest value first. The layer starts from rest in every row, so
    that it has the inputs of any other method, and rows may come in any order.

    Parameters
    ----------
    n_neurons : int, default=100
        Size of the recurrent layer.
    n_steps : int or None, default=None
        The first so many columns are the series, or all if None. The others enter only the ridge regression.
    scale : float or "auto", default="auto"
        The input weights are uniform on (−scale, scale). "auto" chooses from 0.1, 0.3 and 1.
    spectral_radius : float or "auto", default="auto"
        The largest absolute eigenvalue of the recurrent weights. "auto" chooses from 0.6, 0.9 and 1.1.
    leak : float or "auto", default="auto"
        The share of the state that each step renews. "auto" chooses from 0.2, 0.5 and 1.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights. "auto" chooses from 1e-5 to 1e5 by leave-one-out error.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    best_params_ : dict
        The settings that the search chose, or that were given.
    network_ : Network
        The hidden layer and its output weights, for the scaled inputs and the standardised targets.
    n_neurons_ : int
        Its number of neurons, with the direct links.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    H. Jaeger, GMD Report 148 (2001).

    Examples
    --------
    >>> import numpy as np
    >>> from elmbench import ESNRegressor
    >>> rows = np.lib.stride_tricks.sliding_window_view(np.sin(np.arange(200) / 3) ** 3, 6)
    >>> model = ESNRegressor(20, random_state=0).fit(rows[:150, :-1], rows[:150, -1])
    >>> round(model.score(rows[150:, :-1], rows[150:, -1]), 2)
    1.0
    """

    n_neurons: int = 100
    _: KW_ONLY
    n_steps: int | None = None
    scale: float | str = "auto"
    spectral_radius: float | str = "auto"
    leak: float | str = "auto"
    alpha: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _stages = ({"scale": (0.3, 0.1, 1.0)}, {"leak": (0.5, 0.2, 1.0)}, {"spectral_radius": (0.9, 0.6, 1.1)})
    _penalty_grid = np.logspace(-5, 5, 21)

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons)
        check_count("n_steps", self.n_steps, others=(None,))
        if self.leak != AUTO:
            check_share("leak", self.leak)

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Network, LeftOut]:
        n_steps = int(self.input_scaler_.used[: self.n_steps].sum())
        radius, leak, scale = (settings[name] for name in ("spectral_radius", "leak", "scale"))
        reservoir = Reservoir.draw(self.n_neurons, rows.X.shape[1], n_steps, radius, leak, scale, rng)
        return fit_ridge(reservoir, rows, self._penalties)
