"""What is to be predicted. Data sets, recipes, metrics and manifests all say it in their `task`."""

from typing import Final, Literal

Task = Literal["regression", "classification"]

REGRESSION: Final = "regression"
CLASSIFICATION: Final = "classification"
