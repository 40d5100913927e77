"""How much the reproduction owes to its seed: the ELMs and linear ridge under seeds 0 to 4."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import PAPER_SETS, print_rows

import elmbench
from elmbench.analysis.published import overall_ratios
from elmbench.analysis.summary import geometric_mean
from elmbench.results.stored import read_run

SEEDS = range(5)


def main():
    config = {"datasets": PAPER_SETS, "methods": ["elm", "op-elm", "trop-elm", "ridge"]}
    results = []
    for seed in SEEDS:
        with TemporaryDirectory() as folder:
            mse = elmbench.run(config, out=folder, seed=seed).groupby(["method", "dataset"]).mse.mean()
            printed = overall_ratios(read_run(Path(folder)), "trop-elm-2011")
        result = {f"{method} / printed": ratio for method, ratio in printed.items()}
        results.append(
            result
            | {f"trop-elm / {other}": geometric_mean(mse["trop-elm"] / mse[other]) for other in ("op-elm", "ridge")}
        )
    rows = [[label, *(values := [result[label] for result in results]), np.median(values)] for label in results[0]]
    header = ["Ratio of mean MSE", *(f"Seed {seed}" for seed in SEEDS), "Median"]
    print_rows("Geometric mean over the data sets", header, rows, ["Misprinted cells are left out."])


if __name__ == "__main__":
    main()
