"""Plug-ins for the ablation: the adaptive ELM with some of its ingredients switched the other way."""

from dataclasses import replace

from elmbench import AdaptiveELMClassifier, AdaptiveELMRegressor


def switched(ingredients, names):
    return replace(
        ingredients, **{name: not getattr(ingredients, name) for name in names.split("+") if name != "nothing"}
    )


class Ablated(AdaptiveELMRegressor):
    def __init__(self, switch="nothing", standardize=True, random_state=None):
        super().__init__(standardize=standardize, random_state=random_state)
        self.switch = switch

    @property
    def _ingredients(self):
        return switched(AdaptiveELMRegressor._ingredients, self.switch)


class AblatedClassifier(AdaptiveELMClassifier):
    def __init__(self, switch="nothing", standardize=True, random_state=None):
        super().__init__(standardize=standardize, random_state=random_state)
        self.switch = switch

    @property
    def _ingredients(self):
        return switched(AdaptiveELMClassifier._ingredients, self.switch)

    def _regressor(self):
        return AdaptiveELMRegressor(copies="keep", random_state=self.random_state)
