"""The fits of `make reproduce-tables`, beside those of the last release."""

from jobs.papers import fit_seconds
from timing.release import now_and_released

SLOWEST = {"multi-elm-printed": "Multi-ELM as printed", "svm": "SVM", "gp": "GP", "mlp": "MLP"}


def reproduction():
    """One repeat of every data set, so a tenth of the whole."""
    now, released = now_and_released(fit_seconds, list(SLOWEST), rounds=1)
    for title, seconds, before in zip(["all methods", *SLOWEST.values()], now, released, strict=True):
        yield f"One split of the papers' experiments: {title}", seconds, seconds / before, "0.3.0", 0.5
