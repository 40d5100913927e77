"""What `tune: true` searches for each built-in method, written as in a config.

Each holds all the settings that the method would otherwise search by itself, so that the budget is all that it gets.
"""

from typing import Any

_PENALTY = {"log": [1e-5, 1e5]}
_GAMMA = {"log": [1e-4, 10]}
_SCALE = {"log": [2**-5, 8]}
_PLAIN = {"n_neurons": {"int": [10, 1000]}, "alpha": _PENALTY, "init": ["paper", "scaled"]}
_KERNEL = {"gamma": _GAMMA, "alpha": _PENALTY}
_MIXED_LAYER = {"n_neurons": {"int": [10, 500]}, "init": ["paper", "scaled"]}
_FOREST = {"max_features": {"range": [0.1, 1]}, "min_samples_leaf": {"int": [1, 10]}}
_GROWN = {"n_neurons": {"int": [5, 500]}, "scale": _SCALE}

SPACES: dict[str, dict[str, Any]] = {
    "elm": _PLAIN,
    "weighted-elm": _PLAIN,
    "os-elm": _PLAIN,
    "esn": {"scale": _SCALE, "spectral_radius": {"range": [0.3, 1.3]}, "leak": {"range": [0.1, 1]}, "alpha": _PENALTY},
    "op-elm": _MIXED_LAYER,
    "trop-elm": _MIXED_LAYER,
    "regularized-elm": _MIXED_LAYER,
    "kernel-elm": _KERNEL,
    "weighted-kernel-elm": _KERNEL,
    "i-elm": {"n_neurons": {"int": [10, 2000]}, "scale": _SCALE},
    "em-elm": _GROWN,
    "eem-elm": _GROWN,
    "cs-elm": _GROWN,
    "rvfl": {
        "n_neurons": {"int": [3, 1024]},
        "activation": ["sigmoid", "tanh", "relu", "sine", "bell"],
        "scale": _SCALE,
        "alpha": _PENALTY,
    },
    "edrvfl": {
        "n_neurons": {"int": [32, 1024]},
        "n_layers": {"int": [2, 10]},
        "activation": ["selu", "relu", "sigmoid"],
        "scale": _SCALE,
        "alpha": _PENALTY,
    },
    "bls": {
        "n_groups": {"int": [1, 21]},
        "group_size": {"int": [5, 50]},
        "n_enhancement": {"int": [5, 1024]},
        "scale": {"log": [0.25, 50]},
        "alpha": _PENALTY,
    },
    "scn": {"n_neurons": {"int": [5, 250]}},
    "swim": {"n_neurons": {"int": [16, 1024]}, "activation": ["tanh", "relu"], "alpha": {"log": [1e-8, 1e4]}},
    "svm": {"C": {"log": [2**-5, 2**12]}, "gamma": _GAMMA, "epsilon": {"log": [2**-7, 1]}},
    "mlp": {"n_neurons": {"int": [2, 100]}, "alpha": {"log": [1e-3, 100]}},
    "pls": {"n_components": {"int": [1, 30]}},
    "hist-gb": {
        "learning_rate": {"log": [0.01, 0.5]},
        "max_iter": {"int": [20, 500]},
        "max_leaf_nodes": {"int": [2, 64]},
        "min_samples_leaf": {"int": [1, 40]},
        "l2_regularization": {"log": [1e-3, 100]},
    },
    "extra-trees": _FOREST,
    "random-forest": _FOREST,
    "catboost": {"depth": {"int": [2, 8]}, "learning_rate": {"log": [0.005, 0.3]}, "l2_leaf_reg": {"log": [0.3, 30]}},
}
