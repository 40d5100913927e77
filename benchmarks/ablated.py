"""A plug-in for the ablation: the adaptive ELM without one ingredient."""

from elmbench import AdaptiveELMRegressor
from elmbench.solvers.adaptive.metric import Ingredients


class Ablated(AdaptiveELMRegressor):
    def __init__(self, without="nothing", standardize=True, random_state=None):
        super().__init__(standardize=standardize, random_state=random_state)
        self.without = without

    @property
    def _ingredients(self):
        return Ingredients(**{name: False for name in self.without.split("+") if name != "nothing"})
