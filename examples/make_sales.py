"""Writes sales.csv, an invented series: a shop's daily sales, with a trend, a weekly season and days with an offer."""

from pathlib import Path

import numpy as np
import pandas as pd

KNOWN_DAYS, PLANNED_DAYS = 365, 7

rng = np.random.RandomState(0)
days = pd.date_range("2025-01-01", periods=KNOWN_DAYS + PLANNED_DAYS)
offer = (rng.uniform(size=len(days)) < 0.15).astype(int)
level = 200 + np.cumsum(rng.normal(0.2, 1.5, len(days)))
week = np.array([0.9, 0.85, 0.9, 1.0, 1.2, 1.4, 0.75])[days.day_of_week]
sales = pd.Series(level * week * (1 + 0.2 * offer) + rng.normal(0, 6, len(days))).round().astype("Int64")
table = pd.DataFrame({"day": days, "offer": offer, "sales": sales[:KNOWN_DAYS]}, index=sales.index)
table.to_csv(Path(__file__).with_name("sales.csv"), index=False, lineterminator="\n")
