"""A network as a .mat file, and the Matlab function that reads any such file."""

import json
from importlib.resources import files
from io import BytesIO
from typing import Any

import numpy as np
from scipy.io import savemat

from elmbench.fitted.export.network import Network
from elmbench.fitted.table import TableModel
from elmbench.solvers.adaptive.outputs.odds import FLOORS
from elmbench.solvers.arrays import LARGEST_LOG

FUNCTION_FILE = "elmbench_predict.m"


def function_source() -> str:
    return (files(__package__) / FUNCTION_FILE).read_text(encoding="utf-8")


def to_mat(model: TableModel, network: Network) -> bytes:
    """The variables have the names of the network's fields. What a model lacks is empty, and places count from 1."""
    features, classes = network.features, network.probabilities
    variables: dict[str, Any] = features._asdict() | network.inputs._asdict() | network.layer._asdict()
    variables |= {name: getattr(features, name) + 1.0 for name in ("source", "category", "commonest")}
    variables |= {
        "activations": np.array(network.layer.activations, dtype=object),
        "class_weights": classes and classes.weights,
        "class_bias": classes and classes.bias,
        "coefficients": classes and classes.coefficients,
        "floors": np.array(FLOORS),
        "log_offset": network.log_offset,
        "largest_log": LARGEST_LOG,
        "names": _names(model),
    }
    content = BytesIO()
    savemat(content, {name: np.zeros((0, 0)) if value is None else value for name, value in variables.items()})
    return content.getvalue()


def _names(model: TableModel) -> str:
    """As JSON in ASCII, since Octave cuts short any other text that SciPy writes."""
    schema = model.schema
    inputs = [
        {"name": column.name, "column": column.position + 1, "categories": column.categories}
        for column in schema.inputs
    ]
    outputs = schema.targets[0].categories or [column.name for column in schema.targets]
    return json.dumps({"method": model.method, "inputs": inputs, "outputs": outputs})
