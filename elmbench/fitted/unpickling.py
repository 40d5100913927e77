"""Unpickling that can build only a fixed list of classes, and so runs no code of the file's choosing.

skops does the like in a format of its own, but cannot read the pickles in the model files of release 0.3.0.
"""

import pickle
from contextlib import suppress
from io import BytesIO
from typing import Any

from elmbench.migrations.modules import present_name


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
    "elmbench.estimators.adaptive.regressor": "AdaptiveELMRegressor",
    "elmbench.estimators.adaptive.classifier": "AdaptiveELMClassifier",
    "elmbench.estimators.rivals.boosting": _twins("TunedBoosting"),
    "elmbench.estimators.rivals.catboost": _twins("CatBoost"),
    "elmbench.estimators.elm.classifiers": "ELMClassifier MultiELMClassifier OPELMClassifier TROPELMClassifier",
    "elmbench.estimators.elm.plain": "ELMRegressor",
    "elmbench.estimators.rivals.forecasters": f"ETS Persistence SeasonalNaive Theta {_twins('Persistence')}",
    "elmbench.estimators.rivals.gp": "GPRegressor",
    "elmbench.estimators.rivals.gp_torch": "Process",
    "elmbench.estimators.rivals.imputer": "KNNImputer",
    "elmbench.estimators.elm.kernel": _twins("KernelELM"),
    "elmbench.estimators.rivals.mlp": _twins("MLP"),
    "elmbench.estimators.elm.multi": "MultiELMRegressor",
    "elmbench.estimators.networks.bls": _twins("BLS"),
    "elmbench.estimators.networks.cselm": _twins("CSELM"),
    "elmbench.estimators.networks.edrvfl": _twins("EnsembleDeepRVFL"),
    "elmbench.estimators.networks.eemelm": _twins("EEMELM"),
    "elmbench.estimators.networks.emelm": _twins("EMELM"),
    "elmbench.estimators.networks.esn": "ESNRegressor",
    "elmbench.estimators.networks.ielm": _twins("IELM"),
    "elmbench.estimators.networks.rvfl": _twins("RVFL"),
    "elmbench.estimators.networks.scn": _twins("SCN"),
    "elmbench.estimators.networks.swim": _twins("SWIM"),
    "elmbench.estimators.elm.no_intercept": "NoInterceptELMRegressor",
    "elmbench.estimators.elm.online": "OSELMRegressor",
    "elmbench.estimators.elm.online_classifier": "OSELMClassifier",
    "elmbench.estimators.elm.penalized": "PenalizedELMRegressor",
    "elmbench.estimators.elm.pruned": "OPELMRegressor TROPELMRegressor",
    "elmbench.estimators.elm.regularized": _twins("RegularizedELM"),
    "elmbench.estimators.rivals.pls": _twins("PLS"),
    "elmbench.estimators.rivals.ridge": _twins("Ridge"),
    "elmbench.estimators.rivals.svm": _twins("SVM"),
    "elmbench.estimators.elm.weighted": "WeightedELMClassifier WeightedKernelELMClassifier",
    "elmbench.solvers.adaptive.bumps": "Bumps Shape",
    "elmbench.solvers.adaptive.ensemble": "Ensemble",
    "elmbench.solvers.adaptive.inputs.factors": "Factors",
    "elmbench.solvers.adaptive.outputs.finish": "Finish",
    "elmbench.solvers.adaptive.inputs.imputation": "Filler",
    "elmbench.solvers.adaptive.member": "Logarithm Member",
    "elmbench.solvers.adaptive.metric": "Ingredients",
    "elmbench.solvers.adaptive.outputs.neighbours": "Neighbours",
    "elmbench.solvers.adaptive.outputs.noise": "Noise",
    "elmbench.solvers.adaptive.outputs.odds": "Odds",
    "elmbench.solvers.adaptive.sample": "Sample",
    "elmbench.solvers.adaptive.steps": "Steps",
    "elmbench.solvers.adaptive.outputs.duplicates": "DuplicateCounts",
    "elmbench.solvers.adaptive.inputs.views": "View",
    "elmbench.solvers.samples.bounds": "Bounds",
    "elmbench.solvers.elm.gaussian": "InputModel",
    "elmbench.solvers.elm.layer": "Columns HiddenLayer",
    "elmbench.solvers.linear.least_squares": "LeastSquares",
    "elmbench.solvers.networks.deep": "Stack StandardisedLayer",
    "elmbench.solvers.networks.readout": "Network",
    "elmbench.solvers.networks.reservoir": "Reservoir",
    "elmbench.solvers.elm.online": "ScaleWatch",
    "elmbench.solvers.samples.scaling": "Scaler",
    "elmbench.solvers.elm.secondary": "Secondaries",
    "elmbench.training.coders": "Calendar OneHot TargetMeans",
    "elmbench.training.encoder": "Encoder",
    "elmbench.migrations.forecasters": "Horizons",
    "elmbench.problems.series.forecaster": "Forecaster Part",
    "elmbench.problems.series.intervals": "Intervals",
    "elmbench.problems.series.scaling": "Scaling",
    "elmbench.problems.series.training": "ForecasterModel",
    "elmbench.training.margins": "Margins",
    "elmbench.training.model": "Effort Model",
    "elmbench.training.targets": "Classes Numbers",
}
ALLOWED = frozenset((module, name) for module, names in _BY_MODULE.items() for name in names.split())


class NotAllowedError(pickle.UnpicklingError):
    """A pickle names something that is not in the list."""


class _Restricted(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (present := present_name(module, name)) not in ALLOWED:
            raise NotAllowedError(f"{module}.{name}")
        return super().find_class(*present)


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
            if present_name(module, name) not in ALLOWED:
                found[f"{module}.{name}"] = None
            return type("Inert", (_Inert,), {})

    with suppress(Exception):  # a pickle that stand-ins cannot follow has still named what came before
        Lister(BytesIO(pickled)).load()
    return list(found)
