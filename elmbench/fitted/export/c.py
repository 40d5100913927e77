"""A network as one C99 file."""

import json
import textwrap
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from elmbench.data.columns.kinds import ColumnSchema
from elmbench.fitted.export.network import Network
from elmbench.fitted.table import TableModel
from elmbench.solvers.adaptive.outputs.odds import FLOORS
from elmbench.solvers.arrays import LARGEST_LOG

#: Each of a neuron's weighted sum `a`. For a Matérn bump, that is its squared distance.
_ACTIVATIONS = {
    "linear": "a",
    "sigmoid": "1 / (1 + exp(-a))",
    "tanh": "tanh(a)",
    "threshold": "a >= 0",
    "sine": "sin(a)",
    "rbf": "exp(a)",
    "relu": "fmax(a, 0)",
    "bell": "exp(-a * a)",
    "matern": "(1 + sqrt(fabs(a))) * exp(-sqrt(fabs(a)))",
}
#: In a comment, these would end it, open another, or begin a trigraph. Each has the JSON that means the same.
_UNSAFE = {"*/": r"*\/", "/*": r"/\u002a", "??": r"?\u003f"}
_NUMBERS = {"nan": "NAN", "inf": "INFINITY", "-inf": "-INFINITY"}
_LINE_WIDTH = 120


def to_c(model: TableModel, network: Network) -> str:
    environment = Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    environment.filters |= {"quoted": _quoted, "title_of": _title_of, "braces": _braces}
    template = environment.from_string((files(__package__) / "predict.c.jinja").read_text(encoding="utf-8"))
    kinds, places = np.unique(network.layer.activations, return_inverse=True)
    return template.render(
        model=model,
        **network._asdict(),
        activations={kind: _ACTIVATIONS[kind] for kind in kinds},
        activation_of=places,
        floors=FLOORS,
        largest_log=LARGEST_LOG,
    )


def _quoted(text: str) -> str:
    """A user's text as a JSON string, which is safe in a comment."""
    quoted = "".join(
        letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in json.dumps(text, ensure_ascii=False)
    )
    for unsafe, safe in _UNSAFE.items():
        quoted = quoted.replace(unsafe, safe)
    return quoted


def _title_of(column: ColumnSchema) -> str:
    return _quoted(column.name) if column.name else f"column {column.position} of the training table, counted from 0"


def _braces(values: Any) -> str:
    """An array's initialiser, or a number, with all its digits."""
    values = np.asarray(values)
    if values.ndim == 0:
        return _NUMBERS.get(text := repr(values.item()), text)
    if values.ndim == 2:
        return "{\n" + "".join(f"    {_braces(row)},\n" for row in values) + "}"
    return (
        "{" + "\n     ".join(textwrap.wrap(", ".join(map(_braces, values)), _LINE_WIDTH, break_on_hyphens=False)) + "}"
    )
