"""The case that a score belongs to: one column of a table."""

from typing import Any, NamedTuple

from elmbench.data.corruptions import AXES, CORRUPTIONS, NONE, Axis, Dose


class Case(NamedTuple):
    """A data set, its corruption along each axis, and for a series the horizon. These are columns of scores.csv."""

    dataset: str
    missing_mechanism: str = NONE
    missing_rate: float = 0.0
    noise_kind: str = NONE
    noise_level: float = 0.0
    horizon: int = 0

    def dose(self, axis: Axis) -> Dose:
        return Dose(getattr(self, axis.kind_column), getattr(self, axis.level_column))

    @property
    def doses(self) -> list[Dose]:
        """The corruptions that it has, in the order in which they are applied."""
        return [self.dose(axis) for axis in AXES if self.dose(axis).kind != NONE]

    def along(self, axis: Axis, dose: Dose) -> "Case":
        """The same case with another corruption, or none, along one axis."""
        changes: dict[str, Any] = {axis.kind_column: dose.kind, axis.level_column: dose.level}
        return self._replace(**changes)

    @property
    def order(self) -> list[tuple[int, float]]:
        """Sorts a data set's cases: the clean one first, then kind by kind with rising levels."""
        kinds = [NONE, *CORRUPTIONS]
        return [(kinds.index(self.dose(axis).kind), self.dose(axis).level) for axis in AXES]
