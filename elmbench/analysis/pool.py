"""A run and its baselines as one run, in which every method has a name of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from elmbench.analysis.pooling import pooled_alike
from elmbench.errors import InputError
from elmbench.results.manifest import MethodRecord
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun
from elmbench.results.totals import Confusion

_FIT = [*CASE, "repeat"]
#: Two processors give one method's scores to this share, and two methods hardly ever do.
_SAME_SCORE = 1e-4
#: Follows the name of a baseline's method that the run has too.
_OF_BASELINE = " (baseline)"


@dataclass(frozen=True)
class Pool:
    """`merged` has the run's methods, then the baselines', on the splits that the run has.

    `stored_names` gives, for each of the baselines' methods, its name where it is stored. `twins` leads from those that
    only repeat one of the run's methods to that method.
    """

    merged: StoredRun
    own: list[str]
    stored_names: dict[str, str] = field(default_factory=dict)
    twins: dict[str, str] = field(default_factory=dict)

    @property
    def rivals(self) -> list[str]:
        """The baselines' methods, each twin replaced by the run's."""
        return list(dict.fromkeys(self.twins.get(name, name) for name in self.stored_names))

    def stored_as(self, name: str) -> list[str]:
        """The baselines' methods that go by this name, here or where they are stored."""
        return [pooled for pooled, stored in self.stored_names.items() if name in (pooled, stored)]

    def control_name(self, name: str) -> str:
        """A control is a baseline's anyway, so its name need not say so."""
        return name.removesuffix(_OF_BASELINE) if name in self.stored_names else name


@dataclass
class _Stored:
    """A method of the baselines, with its fits from all that hold it."""

    name: str
    source: str
    record: MethodRecord
    fits: pd.DataFrame


def pool(run: StoredRun, baselines: Sequence[StoredRun]) -> Pool:
    """Raises `InputError` if a baseline calls other data, splits or corruptions by one of the run's names."""
    own = list(run.titles) or list(run.manifest.methods)
    methods = {name: run.manifest.methods[name] for name in own}
    parts, stored_names, twins = [run.scores[run.scores.method.isin(own)]], {}, {}
    found = _distinct_methods(run, baselines)
    for stored in found:
        suffix = ""
        if sum(other.name == stored.name for other in found) > 1:
            suffix = f" ({stored.source})"
        elif stored.name in own:
            suffix = _OF_BASELINE
        name = stored.name + suffix
        methods[name] = stored.record.model_copy(update={"title": stored.record.title + suffix})
        if suffix and stored.record.sweep:  # it is no point of the other's curve
            sweep = stored.record.sweep
            methods[name].sweep = sweep.model_copy(update={"name": sweep.name + suffix, "title": sweep.title + suffix})
        parts.append(stored.fits.assign(method=name))
        stored_names[name] = stored.name
        if _repeats(stored.fits, run.scores[run.scores.method == stored.name]):
            twins[name] = stored.name
    machines = {key: machine for source in (run, *baselines) for key, machine in source.manifest.machines.items()}
    # A run that names no metric is judged as its baseline was.
    metrics = next((source.manifest.config.metrics for source in (run, *baselines) if source.asked_metrics), [])
    config = run.manifest.config.model_copy(update={"metrics": metrics})
    changes = {"config": config, "methods": methods, "machines": machines, "forecasts": {}}
    changes["training_metrics"] = sorted({name for it in (run, *baselines) for name in it.manifest.training_metrics})
    manifest = run.manifest.model_copy(update=changes)
    scores = pd.concat(parts, ignore_index=True)
    return Pool(StoredRun(run.folder, pooled_alike(scores), manifest), own, stored_names, twins)


def _distinct_methods(run: StoredRun, baselines: Sequence[StoredRun]) -> list[_Stored]:
    """Where two baselines hold one fit, the first to have succeeded counts."""
    splits = run.scores[_FIT].drop_duplicates()
    found: list[_Stored] = []
    for baseline, source in zip(baselines, _source_names(baselines), strict=True):
        _check_comparable(run, baseline)
        shared = _with_positives_of(run, baseline).merge(splits)
        for name in baseline.titles:
            new = _Stored(name, source, baseline.manifest.methods[name], shared[shared.method == name])
            if known := next((old for old in found if old.name == name and _is_same_method(old, new)), None):
                fits = pd.concat([known.fits, new.fits]).sort_values("status", key=lambda s: s != "ok", kind="stable")
                known.fits = fits.drop_duplicates(_FIT).sort_values(_FIT)
            else:
                found.append(new)
    return found


def _with_positives_of(run: StoredRun, baseline: StoredRun) -> pd.DataFrame:
    """The baseline's scores, with the run's positive class wherever it has the other."""
    ours, scores = run.manifest.datasets, baseline.scores
    differing = [
        name
        for name, theirs in baseline.manifest.datasets.items()
        if name in ours and theirs.positive_class not in ("", ours[name].positive_class)
    ]
    if not (turned := scores.dataset.isin(differing) & (scores.confusion != "")).any():
        return scores
    all_totals = map(Confusion.parse, scores.confusion[turned])
    scores = scores.copy()
    scores.loc[turned, "confusion"] = [str(Confusion(it.counts, 1 - it.positive)) for it in all_totals]
    scores.loc[turned, ["sensitivity", "specificity"]] = scores.loc[turned, ["specificity", "sensitivity"]].to_numpy()
    return scores


def _source_names(baselines: Sequence[StoredRun]) -> list[str]:
    names = [baseline.folder_name for baseline in baselines]
    return [name if names.count(name) == 1 else f"{name} {place}" for place, name in enumerate(names, 1)]


def _is_same_method(old: _Stored, new: _Stored) -> bool:
    """By what ran. A later release may describe one method with more parameters, so equal scores count too."""
    tasks = old.record.tasks.keys() & new.record.tasks.keys()
    if old.record.setup == new.record.setup and all(old.record.tasks[t] == new.record.tasks[t] for t in tasks):
        return True
    return _repeats(old.fits, new.fits) or _repeats(new.fits, old.fits)


def _repeats(fits: pd.DataFrame, others: pd.DataFrame) -> bool:
    """Whether `others` has every one of these successful fits, with the same score."""
    both = fits[fits.status == "ok"].merge(others, "left", on=_FIT, suffixes=("", "_other"))
    return not both.empty and all(
        np.allclose(both[column], both[f"{column}_other"], rtol=_SAME_SCORE, atol=0, equal_nan=True)
        for column in ("mse", "accuracy", "log_loss")
    )


def _check_comparable(run: StoredRun, baseline: StoredRun) -> None:
    for name, metric in run.manifest.own_metrics.items():
        if baseline.manifest.own_metrics.get(name, metric) != metric:
            raise InputError(
                f"cannot compare with {baseline.folder_name}: the code of the metric {name} differs; "
                "run both with the same, and keep it in a file of its own"
            )
    for name, ours in run.manifest.datasets.items():
        if not (theirs := baseline.manifest.datasets.get(name)):
            continue
        if ours.digest != theirs.digest and ours.scheme == theirs.scheme:
            what = "data, or the lags and other inputs," if ours.problem == "series" else "data"
            raise InputError(f"cannot compare with {baseline.folder_name}: the {what} of {name} differ")
        if any(theirs.splits.get(repeat, digest) != digest for repeat, digest in ours.splits.items()):
            raise _refusal(run, baseline, "splits", name)
        for corruption, draws in ours.corruptions.items():
            others = theirs.corruptions.get(corruption, {})
            if any(others.get(repeat, drawn).digest != drawn.digest for repeat, drawn in draws.items()):
                raise _refusal(run, baseline, f"draws of {corruption}", name)


def _refusal(run: StoredRun, baseline: StoredRun, what: str, dataset: str) -> InputError:
    def settings(stored: StoredRun) -> dict[str, object]:
        config = stored.manifest.config
        record = stored.manifest.datasets[dataset]
        return {
            "seed": config.seed,
            "train_fraction": config.splits.get("train_fraction"),
            "the scheme": record.protocol,
            "the number of splits": None if record.extends else len(record.splits),
        }

    ours, theirs = settings(run), settings(baseline)
    causes = [
        f"{key} is {ours[key]} in the run and {theirs[key]} in the baseline"
        for key in ours
        if ours[key] != theirs[key] and None not in (ours[key], theirs[key])
    ]
    message = f"cannot compare with {baseline.folder_name}: the {what} of {dataset} differ"
    return InputError("; ".join([message, *causes, "run --like BASELINE draws the baseline's"]))
