"""Writes shops.csv, twelve invented series: eight years of monthly sales, in shops of very different sizes."""

from pathlib import Path

import numpy as np
import pandas as pd

rng = np.random.RandomState(0)
months = pd.period_range("2018-01", periods=96, freq="M")
tables = []
for number, size in enumerate(np.geomspace(100, 20_000, 12), start=1):
    level = np.cumsum(rng.normal(0.003, 0.015, len(months)))
    season = rng.uniform(0.1, 0.3) * np.cos(2 * np.pi * (months.month.to_numpy() - rng.randint(6, 13)) / 12)
    sales = size * np.exp(level + season + rng.normal(0, 0.04, len(months)))
    tables.append(pd.DataFrame({"shop": f"S{number:02}", "month": months, "sales": sales.round().astype(int)}))
pd.concat(tables).to_csv(Path(__file__).with_name("shops.csv"), index=False, lineterminator="\n")
