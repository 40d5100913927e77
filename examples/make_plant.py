"""Writes plant.csv and plant-new.csv, the made-up tables of the docs' examples: batches of an imaginary plant."""

from pathlib import Path

import numpy as np
import pandas as pd

N_TRAIN, N_NEW, N_SUPPLIERS = 500, 100, 130


def batches():
    rng, n = np.random.RandomState(0), N_TRAIN + N_NEW
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(np.sort(rng.randint(730, size=n)), unit="D")
    supplier = rng.randint(N_SUPPLIERS, size=n)
    speed, temperature = rng.uniform(20, 80, n), rng.normal(60, 5, n)
    grade = np.array(["coarse", "medium", "fine"])[np.digitize(speed + rng.normal(0, 8, n), [40, 60])]
    output = (
        100
        + 25 * np.tanh((speed - 50) / 15)
        - 0.2 * (temperature - 60) ** 2
        + 10 * np.sin(2 * np.pi * days.day_of_year.to_numpy() / 365)
        + rng.normal(0, 8, N_SUPPLIERS)[supplier]
        + rng.normal(0, 3, n)
    )
    return pd.DataFrame(
        {
            "id": [f"B{number:04d}" for number in range(1, n + 1)],
            "day": days.strftime("%Y-%m-%d"),
            "supplier": [f"S{number:03d}" for number in supplier],
            "grade": grade,
            "speed": speed.round(1),
            "temperature": np.where(rng.uniform(size=n) < 0.05, np.nan, temperature.round(1)),
            "output": output.round(1),
        }
    )


if __name__ == "__main__":
    table, folder = batches(), Path(__file__).parent
    new = table.sample(N_NEW, random_state=0).sort_index()
    table.drop(new.index).to_csv(folder / "plant.csv", index=False, lineterminator="\n")
    new.to_csv(folder / "plant-new.csv", index=False, lineterminator="\n")
