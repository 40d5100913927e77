"""A method's scores belong to its `version`. If one moves, stored fits would be reused wrongly: raise the version."""

import pytest

from elmbench.config.options import Options
from elmbench.experiment.fit import carry_out
from elmbench.experiment.runner import Runner
from elmbench.methods.recipe import IMPUTER_VERSIONS
from elmbench.methods.registry import METHODS, latest_versions

pytestmark = pytest.mark.slow

DATASETS = {"regression": "friedman1", "classification": "iris"}
#: By method and version: the MSE on the first split of `friedman1`, and a classifier's log loss on that of `iris`.
#: A forecaster has its MSE on the series `airline`.
SCORES = {
    ("elm", 1): [5.9316, 0.088214],
    ("elm-no-intercept", 1): [65.538],
    ("op-elm", 1): [7.462, 0.08598],
    ("trop-elm", 1): [7.253, 0.084278],
    ("multi-elm", 2): [5.9316, 0.088214],
    ("adaptive-elm", 4): [1.3388, 0.097681],
    ("adaptive-elm-light", 2): [1.6273, 0.071866],
    ("penalized-elm", 1): [7.0705],
    ("regularized-elm", 1): [6.7904, 0.093718],
    ("kernel-elm", 1): [2.8224, 0.14375],
    ("weighted-elm", 1): [0.090464],
    ("weighted-kernel-elm", 1): [0.14421],
    ("svm", 2): [2.9997, 0.19373],
    ("mlp", 2): [2.0541, 0.05798],
    ("gp", 1): [1.0621],
    ("ridge", 1): [6.5733, 0.14519],
    ("pls", 1): [6.6797, 0.1481],
    ("hist-gb", 1): [3.1497, 0.30111],
    ("extra-trees", 1): [4.3022, 0.10716],
    ("random-forest", 1): [4.6165, 0.12507],
    ("catboost", 1): [2.4328, 0.15284],
    ("i-elm", 1): [6.5237, 0.15498],
    ("em-elm", 1): [6.4612, 0.06676],
    ("eem-elm", 1): [6.7229, 0.10004],
    ("cs-elm", 1): [7.5025, 0.23511],
    ("rvfl", 1): [3.2302, 0.17947],
    ("edrvfl", 1): [3.4434, 0.11637],
    ("bls", 1): [3.7311, 0.16383],
    ("scn", 1): [3.7873, 0.09592],
    ("swim", 1): [4.2806, 0.12585],
    ("hist-gb-tuned", 1): [3.3779, 0.14849],
    ("dummy", 1): [25.572, 1.0991],
    ("os-elm", 1): [7.0009, 0.10292],
    ("esn", 1): [293.68],
    ("persistence", 1): [2307.96],
    ("seasonal-naive", 1): [1751.73],
    ("ets", 2): [467.23],
    ("theta", 1): [372.92],
}
#: By imputer and version: the MSE of ridge on the first split of `diabetes`, with a fifth of the cells hidden.
IMPUTED = {("mean", 1): 3564.48, ("knn", 2): 3248.92, ("iterative", 1): 3301.64}
#: Rounding steers these optimisers, so another processor may end a little elsewhere.
LOOSE = {"mlp": 0.25, "svm": 0.05, "gp": 0.02, "ets": 0.02, "theta": 0.02}


def first_scores(config):
    return [carry_out(fit)[0].values for fit in Runner(config, Options(repeats=1)).selected]


@pytest.mark.parametrize("name", METHODS)
def test_a_method_gives_the_scores_of_its_version(name, request):
    if obstacle := METHODS[name].unavailable():
        pytest.skip(obstacle)
    datasets = [dataset for task, dataset in DATASETS.items() if METHODS[name].does(task)]
    if METHODS[name].needs:
        request.getfixturevalue("mirror")
        datasets = [{"name": "airline", "windows": "plain"}]
    found = [
        scores.get("mse") or scores["log_loss"] for scores in first_scores({"datasets": datasets, "methods": [name]})
    ]
    assert found == pytest.approx(SCORES[name, latest_versions()[name]], rel=LOOSE.get(name, 2e-3))


@pytest.mark.parametrize("name", ["mean", "knn", "iterative"])
def test_an_imputer_gives_the_scores_of_its_version(name):
    config = {"datasets": ["diabetes"], "missing": {"rates": 0.2}, "methods": [{"method": "ridge", "imputer": name}]}
    assert first_scores(config)[0]["mse"] == pytest.approx(IMPUTED[name, IMPUTER_VERSIONS.get(name, 1)], rel=1e-4)
