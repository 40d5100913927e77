"""The case that a score belongs to: one column of a table."""

from typing import Any, NamedTuple

from elmbench.data.corruptions.kinds import AXES, CORRUPTIONS, NONE, Axis, CorruptionLevel


class Case(NamedTuple):
    """A data set, its corruption along each axis, and for a series the horizon. These are columns of scores.csv."""

    dataset: str
    missing_mechanism: str = NONE
    missing_rate: float = 0.0
    noise_kind: str = NONE
    noise_level: float = 0.0
    horizon: int = 0

    def corruption_level(self, axis: Axis) -> CorruptionLevel:
        return CorruptionLevel(getattr(self, axis.kind_column), getattr(self, axis.level_column))

    @property
    def corruption_levels(self) -> list[CorruptionLevel]:
        """The corruptions that it has, in the order in which they are applied."""
        return [self.corruption_level(axis) for axis in AXES if self.corruption_level(axis).kind != NONE]

    def along(self, axis: Axis, corruption: CorruptionLevel) -> "Case":
        """The same case with another corruption, or none, along one axis."""
        changes: dict[str, Any] = {axis.kind_column: corruption.kind, axis.level_column: corruption.level}
        return self._replace(**changes)

    @property
    def order(self) -> list[tuple[int, float]]:
        """Sorts a data set's cases: the clean one first, then kind by kind with rising levels."""
        kinds = [NONE, *CORRUPTIONS]
        return [(kinds.index(self.corruption_level(axis).kind), self.corruption_level(axis).level) for axis in AXES]
