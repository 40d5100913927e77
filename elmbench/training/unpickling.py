"""Unpickling that can build only a fixed list of classes, and so runs no code of the file's choosing.

skops does the like in a format of its own, but cannot read the pickles in the model files of release 0.3.0.
"""

import pickle
from contextlib import suppress
from io import BytesIO
from typing import Any


def _twins(*stems: str) -> str:
    return " ".join(f"{stem}{kind}" for stem in stems for kind in ("Regressor", "Classifier"))


_LOSSES = (
    "AbsoluteError HalfBinomialLoss HalfGammaLoss HalfMultinomialLoss HalfPoissonLoss HalfSquaredError PinballLoss"
)
_COMPILED_LOSSES = " ".join(f"Cy{loss} __pyx_unpickle_Cy{loss}" for loss in _LOSSES.split())

#: By module, all that the built-in methods' models are made of. None may import or open what a file names.
_BY_MODULE = {
    "builtins": "complex frozenset range set slice",
    "numpy": "dtype ndarray",
    "numpy._core.multiarray": "_reconstruct scalar",
    "numpy._core.numeric": "_frombuffer",
    "numpy.random._mt19937": "MT19937",
    "numpy.random._pcg64": "PCG64",
    "numpy.random._pickle": "__bit_generator_ctor __generator_ctor __randomstate_ctor",
    "numpy.random.bit_generator": "SeedSequence __pyx_unpickle_SeedSequence",
    "sklearn._loss._loss": _COMPILED_LOSSES,
    "sklearn._loss.link": "IdentityLink Interval LogLink LogitLink MultinomialLogit",
    "sklearn._loss.loss": _LOSSES,
    "sklearn.calibration": "CalibratedClassifierCV _CalibratedClassifier _SigmoidCalibration",
    "sklearn.dummy": _twins("Dummy"),
    "sklearn.ensemble._forest": _twins("ExtraTrees", "RandomForest"),
    "sklearn.ensemble._hist_gradient_boosting.binning": "_BinMapper",
    "sklearn.ensemble._hist_gradient_boosting.gradient_boosting": _twins("HistGradientBoosting"),
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.impute._base": "MissingIndicator SimpleImputer",
    "sklearn.impute._iterative": "IterativeImputer _ImputerTriplet",
    "sklearn.kernel_ridge": "KernelRidge",
    "sklearn.linear_model._bayes": "BayesianRidge",
    "sklearn.linear_model._logistic": "LogisticRegression",
    "sklearn.linear_model._ridge": "RidgeCV",
    "sklearn.multioutput": "MultiOutputRegressor",
    "sklearn.neural_network._multilayer_perceptron": _twins("MLP"),
    "sklearn.preprocessing._label": "LabelBinarizer LabelEncoder",
    "sklearn.svm._classes": "SVC SVR",
    "sklearn.tree._classes": _twins("DecisionTree", "ExtraTree"),
    "sklearn.tree._tree": "Tree",
    "elmbench.models.adaptive": _twins("AdaptiveELM"),
    "elmbench.models.boosting": _twins("TunedBoosting"),
    "elmbench.models.catboost": _twins("CatBoost"),
    "elmbench.models.classifiers": "ELMClassifier MultiELMClassifier OPELMClassifier TROPELMClassifier",
    "elmbench.models.elm": "ELMRegressor",
    "elmbench.models.forecasters": f"ETS Persistence SeasonalNaive {_twins('Persistence')}",
    "elmbench.models.gp": "GPRegressor",
    "elmbench.models.gp_torch": "Process",
    "elmbench.models.imputer": "KNNImputer",
    "elmbench.models.kernel": _twins("KernelELM"),
    "elmbench.models.mlp": _twins("MLP"),
    "elmbench.models.multi": "MultiELMRegressor",
    "elmbench.models.networks.bls": _twins("BLS"),
    "elmbench.models.networks.cselm": _twins("CSELM"),
    "elmbench.models.networks.edrvfl": _twins("EnsembleDeepRVFL"),
    "elmbench.models.networks.eemelm": _twins("EEMELM"),
    "elmbench.models.networks.emelm": _twins("EMELM"),
    "elmbench.models.networks.esn": "ESNRegressor",
    "elmbench.models.networks.ielm": _twins("IELM"),
    "elmbench.models.networks.rvfl": _twins("RVFL"),
    "elmbench.models.networks.scn": _twins("SCN"),
    "elmbench.models.networks.swim": _twins("SWIM"),
    "elmbench.models.no_intercept": "NoInterceptELMRegressor",
    "elmbench.models.online": _twins("OSELM"),
    "elmbench.models.penalized": "PenalizedELMRegressor",
    "elmbench.models.pruned": "OPELMRegressor TROPELMRegressor",
    "elmbench.models.regularized": _twins("RegularizedELM"),
    "elmbench.models.ridge": _twins("Ridge"),
    "elmbench.models.svm": _twins("SVM"),
    "elmbench.models.weighted": "WeightedELMClassifier WeightedKernelELMClassifier",
    "elmbench.solvers.adaptive.bumps": "Bumps Shape",
    "elmbench.solvers.adaptive.ensemble": "Ensemble",
    "elmbench.solvers.adaptive.factors": "Factors",
    "elmbench.solvers.adaptive.finish": "Finish",
    "elmbench.solvers.adaptive.holes": "Filler",
    "elmbench.solvers.adaptive.member": "Logarithm Member",
    "elmbench.solvers.adaptive.metric": "Ingredients",
    "elmbench.solvers.adaptive.neighbours": "Neighbours",
    "elmbench.solvers.adaptive.noise": "Noise",
    "elmbench.solvers.adaptive.odds": "Odds",
    "elmbench.solvers.adaptive.sample": "Sample",
    "elmbench.solvers.adaptive.steps": "Steps",
    "elmbench.solvers.adaptive.tallies": "Tallies",
    "elmbench.solvers.adaptive.views": "View",
    "elmbench.solvers.bounds": "Bounds",
    "elmbench.solvers.gaussian": "InputModel",
    "elmbench.solvers.layer": "Columns HiddenLayer",
    "elmbench.solvers.least_squares": "LeastSquares",
    "elmbench.solvers.networks.deep": "Stack StandardisedLayer",
    "elmbench.solvers.networks.readout": "Network",
    "elmbench.solvers.networks.reservoir": "Reservoir",
    "elmbench.solvers.online": "ScaleWatch",
    "elmbench.solvers.scaling": "Scaler",
    "elmbench.solvers.secondary": "Secondaries",
    "elmbench.training.coders": "Calendar OneHot TargetMeans",
    "elmbench.training.encoder": "Encoder",
    "elmbench.training.forecasting": "ForecasterModel",
    "elmbench.training.margins": "Margins",
    "elmbench.training.model": "Effort Model",
    "elmbench.training.series_model": "Horizons",
    "elmbench.training.targets": "Classes Numbers",
}
ALLOWED = frozenset((module, name) for module, names in _BY_MODULE.items() for name in names.split())


class NotAllowedError(pickle.UnpicklingError):
    """A pickle names something that is not in the list."""


class _Restricted(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in ALLOWED:
            raise NotAllowedError(f"{module}.{name}")
        return super().find_class(module, name)


def load_restricted(pickled: bytes) -> Any:
    return _Restricted(BytesIO(pickled)).load()


class _Inert:
    """Stands in for any class, function or object, and does nothing."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        pass

    def __call__(self, *arguments: Any, **keywords: Any) -> "_Inert":
        return self

    __setstate__ = __setitem__ = append = extend = add = __call__


def names_not_allowed(pickled: bytes) -> list[str]:
    """All that it names beyond the list, found without importing or calling any of it."""
    found: dict[str, None] = {}

    class Lister(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if (module, name) not in ALLOWED:
                found[f"{module}.{name}"] = None
            return type("Inert", (_Inert,), {})

    with suppress(Exception):  # a pickle that stand-ins cannot follow has still named what came before
        Lister(BytesIO(pickled)).load()
    return list(found)
