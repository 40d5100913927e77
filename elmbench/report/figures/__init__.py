"""A run's figures. Each is drawn only if the run has what it shows."""

import warnings
from dataclasses import dataclass
from io import BytesIO

import matplotlib

from elmbench.analysis.measure import Measure, default_measure
from elmbench.report.figures import curves, errors, overall, paper, printed, sweeps
from elmbench.report.figures.style import SETTINGS, Drawing, Palette
from elmbench.results.stored import StoredRun

OF_SCORES = (
    overall.accuracy_against_time,
    overall.critical_difference,
    sweeps.sweeps,
    curves.against_missing_rate,
    curves.against_noise,
    errors.per_split,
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
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        drawings = [drawing for draw in OF_SCORES for drawing in draw(run, measure, palette)]
        if with_paper:
            drawings += [drawing for draw in OF_PAPER for drawing in draw(run, palette)]
        return [_save(drawing) for drawing in drawings]


def _save(drawing: Drawing) -> Picture:
    png, pdf = BytesIO(), BytesIO()
    # The layout is the slow part. Left to `savefig` it is done for each format, with a trial drawing.
    if engine := drawing.figure.get_layout_engine():
        engine.execute(drawing.figure)
    drawing.figure.set_layout_engine(None)
    drawing.figure.savefig(png, format="png", dpi=150, pil_kwargs={"compress_level": 3})
    drawing.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(drawing.name, drawing.caption, png.getvalue(), pdf.getvalue())
