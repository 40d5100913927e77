"""How the time of `compare` grows with the number of data sets."""

import logging
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import race

import elmbench
from elmbench.results.baselines import open_run


def comparing():
    """A plain ELM meets every stored rival, and all tables and figures are written."""
    logging.getLogger("elmbench").setLevel(logging.WARNING)
    stored = open_run("uci121", baseline=True)
    names, calls = list(stored.manifest.datasets), {}
    with TemporaryDirectory() as folder:
        for n in (10, len(names)):
            run = Path(folder, str(n))
            elmbench.run({"datasets": names[:n], "methods": [{"name": "mine", "method": "elm"}]}, out=run)
            calls[n] = partial(elmbench.compare, run, "uci121", against="all", out=run / "compared")
        seconds = race(calls, rounds=3, patience=20)
    for n, taken in seconds.items():
        yield f"{n} data sets", taken, taken / seconds[10]
