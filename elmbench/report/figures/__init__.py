"""A run's figures. Each is drawn only if the run has what it shows."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

import matplotlib

from elmbench.analysis.measure import Measure, default_measure
from elmbench.report.figures import (
    curves,
    effects,
    errors,
    overall,
    paper,
    predicted,
    printed,
    sensitivity,
    series,
    sweeps,
)
from elmbench.report.figures.font import font_families
from elmbench.report.figures.forecast import Panel, forecast_figure
from elmbench.report.figures.style import DPI, SETTINGS, Drawing, Palette
from elmbench.results.stored import StoredRun

if TYPE_CHECKING:
    from elmbench.analysis.importance import Explanation

OF_SCORES = (
    overall.accuracy_against_time,
    overall.critical_difference,
    sensitivity.sensitivity,
    sweeps.sweeps,
    curves.against_missing_rate,
    curves.against_noise,
    series.forecasts,
    series.against_horizon,
    series.over_time,
    errors.per_split,
    predicted.predicted_against_true,
)
OF_PAPER = (printed.against_printed, paper.irrelevant_input, paper.loo_against_neurons)


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: bytes
    pdf: bytes


def draw_figures(run: StoredRun, measure: Measure | None = None, with_paper: bool = True) -> list[Picture]:
    measure = measure or default_measure(run)
    palette = Palette(run)
    with _styled():
        drawings = [drawing for draw in OF_SCORES for drawing in draw(run, measure, palette)]
        if with_paper:
            drawings += [drawing for draw in OF_PAPER for drawing in draw(run, palette)]
        return [_save(drawing) for drawing in drawings]


def draw_effects(found: "Explanation") -> list[Picture]:
    with _styled():
        return [_save(drawing) for drawing in effects.effects(found)]


def draw_forecasts(shown: Sequence[Panel], method: str, level: float | None) -> Picture:
    with _styled():
        return _save(Drawing("forecasts", "", forecast_figure(shown, method, level)))


@contextmanager
def _styled() -> Iterator[None]:
    settings = SETTINGS | {"font.family": font_families()}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _save(drawing: Drawing) -> Picture:
    png, pdf = BytesIO(), BytesIO()
    # The layout is the slow part. Left to `savefig` it is done for each format, with a trial drawing.
    if engine := drawing.figure.get_layout_engine():
        engine.execute(drawing.figure)
    drawing.figure.set_layout_engine(None)
    drawing.figure.savefig(png, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
    drawing.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(drawing.name, drawing.caption, png.getvalue(), pdf.getvalue())
