"""One or several series in memory."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

import numpy as np

from elmbench.data.columns.kinds import SeriesSchema
from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays, digest_values
from elmbench.data.series.timeline import Timeline
from elmbench.solvers.arrays import Array, Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Series(Dataset):
    """A row for each value. The `times` count steps, and each group is one series.

    `moments` and `offsets` (n,) are the rows' own times, as a `Clock` has them. `labels` (g,) name the series.
    """

    settings: SeriesSchema
    moments: Array
    offsets: Array
    zone: tzinfo | None = None
    labels: tuple[Any, ...] = ()
    target_name: str = ""

    @classmethod
    def on(cls, timeline: Timeline, table: Dataset, settings: SeriesSchema, **more: Any) -> "Series":
        times = {"times": timeline.steps, "moments": timeline.moments, "offsets": timeline.offsets}
        return cls.of(table, settings=settings, zone=timeline.zone, **times, **more)

    @property
    def numbers(self) -> Indices:
        """Each row's series (n,)."""
        return self.groups if self.groups.size else np.zeros(len(self.y), dtype=np.intp)

    def shown_times(self, rows: Indices) -> Any:
        return self.settings.clock.shown(self.moments[rows], self.offsets[rows], self.zone)

    @cached_property
    def digest(self) -> str:
        """With the settings that decide a method's inputs. The steps stand for the rest of the clock."""
        keys = {"lags", "known_ahead", "differences", "calendar", "season"}
        settings = self.settings.model_dump(include=keys | ({"is_scaled"} if self.settings.is_scaled else set()))
        settings["clock"] = self.settings.clock.model_dump(include={"unit", "step"})
        arrays = digest_arrays(self.X, self.y, self.groups, self.moments, self.times)
        return digest_values(arrays, settings, self.categorical, self.dates, self.log_target)
