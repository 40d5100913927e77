from pathlib import Path

import pandas as pd
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def plant():
    """With an identifier, a date, a many-valued and a few-valued text column, and missing cells."""
    return pd.read_csv(EXAMPLES / "plant.csv")


@pytest.fixture
def new_rows():
    return pd.read_csv(EXAMPLES / "plant-new.csv")


@pytest.fixture
def roles():
    return {"target": "output", "drop": "id", "dates": "day"}
