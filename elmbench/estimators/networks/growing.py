"""What the networks that grow neuron by neuron share."""

from typing import Any, ClassVar

from numpy.random import RandomState

from elmbench.estimators.base.estimator import check_count
from elmbench.estimators.networks.base import AUTO, NetworkRegressor
from elmbench.solvers.networks.growth import Growing, Propose, Refitting, cross_validate, grown
from elmbench.solvers.networks.readout import LeftOut, Network
from elmbench.solvers.samples.rows import Rows

#: The scales of the weights that an incremental ELM chooses among. The first is the sources' own.
SCALES = (1.0, 0.0625, 0.125, 0.25, 0.5, 2.0)


class GrowingRegressor(NetworkRegressor):
    """A subclass gives `_proposal`. Validation stops the growth, where the sources want a target for the error."""

    n_neurons: int | str
    _stages: ClassVar[Any] = ({"scale": SCALES},)
    _kind: ClassVar[type[Growing]] = Refitting
    _usual_max_neurons = 200

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons, others=(AUTO,))

    def _proposal(self, **settings: Any) -> Propose:
        raise NotImplementedError

    def _size(self, rows: Rows, rng: RandomState, propose: Propose) -> tuple[int, LeftOut]:
        return cross_validate(self._kind, propose, rows, self._sizes, rng)

    @property
    def _sizes(self) -> range:
        if self.n_neurons == AUTO:
            return range(1, (self.max_neurons or self._usual_max_neurons) + 1)
        return range(int(self.n_neurons), int(self.n_neurons) + 1)

    def _validate(self, rows: Rows, rng: RandomState, **settings: Any) -> LeftOut:
        return self._size(rows, rng, self._proposal(**settings))[1]

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Network, LeftOut]:
        propose, start = self._proposal(**settings), rng.get_state()
        size, left_out = self._size(rows, rng, propose)
        rng.set_state(start)  # so that leave-one-out error has judged these very neurons
        return grown(self._kind, propose, rows, size, rng), left_out
