"""A run as a baseline: its scores, without any value of its data."""

import re
from dataclasses import replace
from functools import reduce
from operator import add

import pandas as pd

from elmbench.data.case import Case
from elmbench.results.stored import StoredRun
from elmbench.results.totals import Sums

#: The mean and spread of fewer test rows than this would give their targets away.
_FEWEST_ROWS = 5
_FOLDER = re.compile(r"(?<![\w.])(?:[A-Za-z]:)?(?:[/\\][^/\\'\":]+)+[/\\]")
#: An error may quote a row. Small whole numbers stay, since they are counts and shapes.
_VALUE = re.compile(r"(?<![\w.])(?:\d+\.\d*|\d{4,})(?:e[-+]?\d+)?(?![\w.])")


def without_data(run: StoredRun) -> StoredRun:
    profile = run.manifest.profile and run.manifest.profile.model_copy(update={"quartiles": [], "samples": {}})
    manifest = run.manifest.model_copy(update={"profile": profile, "forecasts": {}})
    messages = run.scores.message.map(lambda text: _FOLDER.sub("", text))
    messages = messages.mask(run.scores.status == "failed", messages.map(lambda text: _VALUE.sub("…", text)))
    return replace(run, manifest=manifest, scores=run.scores.assign(message=messages, sums=_shared_sums(run.scores)))


def _shared_sums(scores: pd.DataFrame) -> pd.Series:
    """A fold of one row has its target for a mean, and so has a fold in which the target does not vary.

    The folds of such a round all get the round's mean, and their share of its spread. That leaves the round's
    scores as they are. A telling split outside any round needs no sums.
    """
    texts = scores.sums.copy()
    fits = scores[texts != ""]
    alone = fits["round"].fillna(-1.0 - fits.repeat)
    for _, folds in fits.sums.groupby([*(fits[key] for key in (*Case._fields, "method")), alone]):
        sums = list(map(Sums.parse, folds))
        if not any(map(_is_telling, sums)):
            continue
        whole = reduce(add, sums)
        shared = [replace(it, mean=whole.mean, spread=whole.spread * it.n / whole.n) for it in sums]
        texts[folds.index] = "" if _is_telling(whole) else list(map(str, shared))
    return texts


def _is_telling(sums: Sums) -> bool:
    return sums.n < _FEWEST_ROWS or bool((sums.spread <= sums.n * (1e-12 * sums.mean) ** 2).any())
