"""From a model of a user's table to a `Network`, or to the reason why it cannot be one."""

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from elmbench.errors import InputError
from elmbench.fitted.export.estimators import classifier_parts, is_exportable, regressor_parts, unscaled
from elmbench.fitted.export.network import Features, Network
from elmbench.fitted.table import TableModel
from elmbench.solvers.arrays import Array
from elmbench.training.coders import OneHot
from elmbench.training.targets import Numbers

_WHAT_CAN = (
    "Export takes elm, op-elm, trop-elm, regularized-elm, weighted-elm, rvfl and adaptive-elm-light, "
    "with numbers and one-hot categories as inputs, and the mean imputer"
)


def network_of(table_model: TableModel) -> Network:
    if obstacle := _obstacle(table_model):
        raise InputError(f"this model cannot be exported, since {obstacle}. {_WHAT_CAN}")
    model, features = table_model.model, _features(table_model)
    if isinstance(model.target, Numbers):
        inputs, layer = regressor_parts(model.estimator)
        log_offset = model.target.offset if model.target.log else None
        layer = unscaled(layer, model.target.scaler)
        if log_offset is None:
            layer = layer._replace(floor=model.floored(layer.floor))
        network = Network(features, inputs, layer, log_offset=log_offset)
    else:
        inputs, layer, seen = classifier_parts(model.estimator)
        weights, bias = np.zeros((len(seen.weights), model.target.n_classes)), np.full(model.target.n_classes, -np.inf)
        weights[:, model.estimator.classes_], bias[model.estimator.classes_] = seen.weights, seen.bias
        network = Network(features, inputs, layer, seen._replace(weights=weights, bias=bias))
    if model.imputer is None:
        return network
    return network._replace(inputs=inputs._replace(fill=model.imputer.statistics_))


def _obstacle(table_model: TableModel) -> str | None:
    model, columns = table_model.model, table_model.schema.inputs
    if getattr(model.estimator, "effort", None) == "full":
        return 'it is the adaptive ELM with effort="full"'
    if not is_exportable(model.estimator):
        return f"its method is {table_model.method}"
    if dates := model.encoder.dates:
        return f"the column {columns[dates[0]].label!r} holds dates"
    if encoded := model.encoder.target_encoded:
        return f"the column {columns[encoded[0]].label!r} is target-encoded (the setting one_hot changes that)"
    if model.imputer is not None and type(model.imputer) is not SimpleImputer:
        return "it fills in missing values from other rows or columns"
    if model.imputer is not None and model.imputer.add_indicator:
        return "it has indicators of missing values"
    return None


def _features(table_model: TableModel) -> Features:
    encoder, rows = table_model.model.encoder, []
    for column in range(len(table_model.schema.inputs)):
        if isinstance(coder := encoder.coders.get(column), OneHot):
            rows += [(column, code, coder.commonest) for code in coder.codes]
        else:
            rows.append((column, -1, -1))
    source, category, commonest = np.array(rows, dtype=np.intp).T
    return Features(source, category, commonest, encoder.scaler.mean, encoder.scaler.scale, _numeric_marks(table_model))


def _numeric_marks(table_model: TableModel) -> Array:
    """Those of the setting `missing_values`, such as −999, with either decimal mark."""
    marks = pd.Series(table_model.schema.missing_values, dtype=object).str.replace(",", ".")
    numbers = pd.to_numeric(marks, errors="coerce").to_numpy(dtype=np.float64)
    return numbers[np.isfinite(numbers)]
