"""A table as data."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

#: Marks of a rival that is significantly better, or worse, than the variant.
BETTER, WORSE = "↑", "↓"
#: Stands for a training score that a method lacks.
DASH = "–"
DASH_KEY = {DASH: f"{DASH}: no training score was recorded."}
#: In print, more data sets than this run down the page.
MAX_DATASETS_ACROSS = 4


@dataclass(frozen=True)
class Cell:
    """`text` is shown to people. CSV gets `value`, unrounded, if there is one, and `remark` apart from it.

    A cell of `mean_and_sd` has a `spread`. `mark` is a sign after the figure, which the table's notes explain.
    `is_figures` says that a text without a `value` is made of numbers. `power` is the power of ten that was taken
    out of the row which this cell labels.
    """

    text: str = ""
    value: float | None = None
    best: bool = False
    remark: str = ""
    spread: float | None = None
    mark: str = ""
    is_figures: bool = False
    power: int = 0

    @property
    def width(self) -> int:
        """In characters, with the star that marks the best."""
        return len(self.text) + 1 if self.best else len(self.text)


@dataclass(frozen=True)
class Table:
    """`name` names its files. The first `stubs` columns label the rows; an empty first label continues a row.

    The last `footer` rows sum the others up. `for_print` holds the same figures, laid out for a paper's page.
    `rows_share_units` says that the means along any one row are of one quantity.
    """

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = field(default_factory=list)
    stubs: int = 1
    footer: int = 0
    for_print: "Table | None" = None
    rows_share_units: bool = False

    @cached_property
    def text_columns(self) -> set[int]:
        """The columns without numbers, which are aligned left."""
        return {i for i in range(len(self.header)) if all(row[i].value is None for row in self.rows)}

    @property
    def is_prose(self) -> bool:
        """All stubs: sentences that wrap, rather than numbers that move to another panel."""
        return self.stubs == len(self.header)

    def with_keys(self, keys: Mapping[str, str]) -> "Table":
        """With the note for each of these signs that one of its cells ends in."""
        texts = [cell.text for row in self.rows for cell in row]
        return self.with_notes([note for sign, note in keys.items() if any(it.endswith(sign) for it in texts)])

    def with_notes(self, more: Sequence[str]) -> "Table":
        for_print = self.for_print and self.for_print.with_notes(more)
        return replace(self, notes=[*self.notes, *more], for_print=for_print)

    def upright(self) -> "Table":
        """A table with a column for each of many data sets, turned so that they are its rows."""
        if self.stubs > 1 or len(self.header) - 1 <= MAX_DATASETS_ACROSS:
            return self
        header = ["Data set", *(row[0].text for row in self.rows)]
        rows = [[Cell(title), *(row[i] for row in self.rows)] for i, title in enumerate(self.header) if i]
        return Table(self.name, self.title, header, rows, self.notes, rows_share_units=True)

    def panels(self, width: int) -> Iterator[list[int]]:
        """Groups of columns, each beginning with the stubs, that fit into `width` characters."""
        widths = [max(len(title), *(row[i].width for row in self.rows), 0) + 2 for i, title in enumerate(self.header)]
        stubs = list(range(self.stubs))
        panel = list(stubs)
        for column in range(self.stubs, len(widths)):
            if panel != stubs and sum(widths[i] for i in panel) + widths[column] - 2 > width:
                yield panel
                panel = list(stubs)
            panel.append(column)
        yield panel


def power_of_ten(value: float, digits: int = 3) -> int:
    """The one that is written out once `value` is rounded to these digits: none, that is 0, from 0.01 to 999."""
    exponent = _exponent(value, digits)
    return 0 if -2 <= exponent < 3 else exponent


def _exponent(value: float, digits: int) -> int:
    return int(f"{value:.{digits - 1}e}".partition("e")[2] or 0)


def format_number(value: float, digits: int = 3) -> str:
    """Significant digits, with a short exponent outside 0.01 to 999."""
    if not math.isfinite(value):
        return "n/a" if math.isnan(value) else str(value)
    if value == 0:
        return "0"
    if power := power_of_ten(value, digits):
        return f"{value:.{digits - 1}e}".partition("e")[0] + f"e{power}"
    return f"{value:.{max(digits - 1 - _exponent(value, digits), 0)}f}"


def number(value: float, digits: int = 3) -> Cell:
    return Cell(format_number(value, digits), value)


def mean_and_sd(mean: float, sd: float, mark: str = "") -> Cell:
    """Such as "4.54 ± 0.21" or "(1.71 ± 0.04)e-4", and `mark` after it. One split has no deviation."""
    text = format_number(mean)
    if math.isfinite(mean) and math.isfinite(sd):
        larger = max(abs(mean), sd)
        power = power_of_ten(larger)
        decimals = 2 - _exponent(larger, 3) + power
        if 0 < sd < 0.5 * 10.0 ** (power - decimals):  # it would be rounded to nothing
            decimals += 1
        text = " ± ".join(f"{value / 10.0**power:.{decimals}f}" for value in (mean, sd))
        if power:
            text = f"({text})e{power}"
    return Cell(f"{text} {mark}".strip(), mean, spread=sd, mark=mark)


def count(value: float) -> Cell:
    return Cell(f"{value:.0f}", value)
