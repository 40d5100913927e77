"""LIBSVM's sparse text: a target, then `index:value` for each input that is not 0."""

import re
from io import BytesIO

import numpy as np
import pandas as pd

from elmbench.data.formats.matrices import dense
from elmbench.data.formats.settings import RawTable, Reading, check_width
from elmbench.errors import InputError

_LINE = re.compile(rb"[-+]?[.\d]+(?:[eE][-+]?\d+)?(?:[ \t]+qid:\d+)?(?:[ \t]+\d+:[-+.\w]+)+\s*(?:#.*)?")
_TIME_OF_DAY = re.compile(rb"\d\d?:[0-5]\d([ap]m)?", re.IGNORECASE)
#: So many lines show whether a text is LIBSVM's.
_PROBE_LINES = 20
_HOURS = 24


def is_libsvm(head: bytes) -> bool:
    """A row of zeros is its target alone."""
    lines = [line for line in map(bytes.strip, head.split(b"\n", _PROBE_LINES)[:-1]) if line[:1] not in b"#"]
    with_pairs = [line for line in lines if len(line.split()) > 1]
    return bool(with_pairs) and all(map(_LINE.fullmatch, with_pairs)) and not _are_times(with_pairs)


def _are_times(lines: list[bytes]) -> bool:
    """Rows such as `3.2 14:05`. LIBSVM's indices start at 0 or 1, and it writes no number with a leading zero."""
    pairs = [pair for line in lines for pair in line.split()[1:]]
    if not all(map(_TIME_OF_DAY.fullmatch, pairs)):
        return False
    has_leading_zero = any(re.search(rb"\b0\d", pair) for pair in pairs)
    return has_leading_zero or all(1 < int(pair.partition(b":")[0]) <= _HOURS for pair in pairs)


def read_libsvm(content: bytes, source: str, reading: Reading) -> RawTable:
    """The target is the first column, `y`, and an input is named by its index."""
    from sklearn.datasets import load_svmlight_file

    X, y, queries = load_svmlight_file(BytesIO(content), zero_based=True, query_id=True)
    first = 0 if 0 in X.indices else 1
    check_width(source, X.shape[1] - first + 1)
    cells = pd.DataFrame(np.column_stack([y, dense(X, source, len(content))[:, first:]]), range(1, len(y) + 1))
    table = RawTable(
        source, ["y", *map(str, range(first, X.shape[1]))], cells, ["LIBSVM"], outputs=[0], omits_zeros=True
    )
    if len(queries) and reading.groups == "qid":
        cells[len(table.names)] = queries
        table.names.append("qid")
    else:
        table.has_unused_queries = bool(len(queries))
    return table


def align_indices(table: RawTable, trained: list[str]) -> None:
    """Give a further file the `trained` columns. It does not mention a last one that is 0 throughout."""
    here, there = ({int(name) for name in names if name.isdecimal()} for names in (table.names, trained))
    if here and there and min(here) != min(there) and (max(here) - max(there)) * (min(here) - min(there)) > 0:
        raise InputError(
            f"{table.source} has the indices {min(here)} to {max(here)}, and the training file {min(there)} to "
            f"{max(there)}; count both from 0, or both from 1"
        )
    table.names = [*table.names, *map(str, sorted(there - here))]
    table.cells = table.cells.reindex(columns=range(len(table.names)), fill_value=0.0)
