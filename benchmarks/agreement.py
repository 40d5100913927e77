"""The fast solver's PRESS ÷ the reference solver's, on the same neurons, for all 110 splits of `trop`."""

import numpy as np
from common import PAPER_SETS, fixed, publish, training_sets
from joblib import Parallel, delayed

from elmbench import OPELMRegressor, TROPELMRegressor
from elmbench.data.catalogue.entries import find_entry


def ratios(X, y, seed):
    return [
        model(random_state=seed).fit(X, y).loo_mse_ / model(solver="reference", random_state=seed).fit(X, y).loo_mse_
        for model in (OPELMRegressor, TROPELMRegressor)
    ]


def main():
    rows = []
    for name in PAPER_SETS:
        op, trop = np.transpose(Parallel(-1)(delayed(ratios)(*split) for split in training_sets(name, 10)))
        within = f"{np.sum((op <= 1.01) & (trop <= 1.01))} of {len(trop)}"
        rows.append(
            [find_entry(name).title, *(fixed(ratio, ".4f") for ratio in (op.max(), trop.min(), trop.max())), within]
        )
    header = ["Data set", "OP-ELM, worst", "TROP-ELM, best", "TROP-ELM, worst", "Splits with a ratio ≤ 1.01"]
    publish("agreement", "The fast solver's PRESS ÷ the reference solver's", header, rows)


if __name__ == "__main__":
    main()
