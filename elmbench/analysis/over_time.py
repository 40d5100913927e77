"""Methods' losses over the test times of a series or a stream, and the test that compares them."""

from collections.abc import Iterable

import numpy as np

from elmbench.analysis.significance import PairedTest, diebold_mariano
from elmbench.results.metrics import Metric
from elmbench.results.trace import LOSS_OF, Trace


def joined(texts: Iterable[str], splits: Iterable[str]) -> Trace:
    """From one method's fits in order, and their splits' digests. Seeds are averaged, and windows follow each other."""
    windows: dict[str, list[Trace]] = {}
    for text, split in zip(texts, splits, strict=True):
        windows.setdefault(split, []).append(Trace.parse(text))
    means = [Trace(seeds[0].n_times, np.mean([it.losses for it in seeds], axis=0)) for seeds in windows.values()]
    return Trace.in_a_row(means)


def sequential_test(ours: Trace, theirs: Trace, metric: Metric, contrast: float, span: float) -> PairedTest:
    """The test of the metric's loss, with the interval moved to the scale of the scores' `contrast`.

    `span` is the horizon, or a stream's block: so many errors in a row come from the same knowledge.
    """
    if metric.name not in LOSS_OF:
        return PairedTest(contrast)
    differences = ours.of_metric(metric.name) - theirs.of_metric(metric.name)
    test = diebold_mariano(differences, max(span, 1) * len(differences) / ours.n_times)
    if test.low is None or test.high is None:
        return PairedTest(contrast)
    # A metric may weigh the rows otherwise than its loss does. Where the two disagree, neither method is ahead.
    if test.mean * (-contrast if metric.higher_is_better else contrast) <= 0:
        return PairedTest(contrast, p_value=1.0)
    low, high = sorted(contrast * bound / test.mean for bound in (test.low, test.high))
    return PairedTest(contrast, low, high, test.p_value)
