"""The estimators' docstrings and docs/reference/equations.md agree with the code."""

import ast
import doctest
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest
from numpydoc.docscrape import NumpyDocString

import elmbench
from elmbench.estimators.rivals.catboost import CatBoostClassifier, CatBoostRegressor

PUBLIC = [getattr(elmbench, name) for name in elmbench.__all__ if name.endswith(("Regressor", "Classifier"))]
NEEDS = {
    "GPRegressor": "elmbench.estimators.rivals.gp_torch",
    "CatBoostRegressor": "catboost",
    "CatBoostClassifier": "catboost",
}
EQUATIONS = Path(__file__).parents[2] / "docs" / "reference" / "equations.md"


@pytest.fixture(params=[*PUBLIC, CatBoostRegressor, CatBoostClassifier], ids=lambda estimator: estimator.__name__)
def estimator(request):
    return request.param


def test_the_documented_parameters_are_the_signature(estimator):
    documented = NumpyDocString(estimator.__doc__)["Parameters"]
    signature = inspect.signature(estimator).parameters
    assert sorted(parameter.name for parameter in documented) == sorted(signature)
    for name, kind, description in documented:
        type_, _, default = kind.partition(", default=")
        assert type_, name
        assert description, name
        assert repr(ast.literal_eval(default)) == repr(signature[name].default), name


@pytest.mark.slow
def test_the_example_runs_and_its_model_has_the_documented_attributes(estimator):
    if estimator.__name__ in NEEDS:
        pytest.importorskip(NEEDS[estimator.__name__])
    example = doctest.DocTestParser().get_doctest(estimator.__doc__, {}, estimator.__name__, None, 0)
    assert doctest.DocTestRunner(verbose=False).run(example, clear_globs=False).failed == 0
    model = example.globs["model"]
    assert type(model) is estimator
    # Only a fit to a data frame sets the names.
    documented = {entry.name for entry in NumpyDocString(estimator.__doc__)["Attributes"]} - {"feature_names_in_"}
    assert documented
    assert documented <= set(vars(model))


def test_every_function_in_the_table_of_equations_exists():
    names = re.findall(r"`(\w+(?:\.\w+)+)`", EQUATIONS.read_text(encoding="utf-8"))
    assert names
    assert [name for name in names if not callable(resolve_name(f"elmbench.{name}"))] == []


def test_the_table_has_every_equation_and_algorithm():
    _, miche, chi = EQUATIONS.read_text(encoding="utf-8").split("\n## ")
    assert re.findall(r"^\| Eq\. (\d+) ", miche, re.M) == [str(number) for number in range(1, 20)]
    assert re.findall(r"^\| Algorithm (\d+) ", miche, re.M) == ["1", "2"]
    assert re.findall(r"^\| Eq\. (\d+) ", chi, re.M) == ["1", "2", "3"]
