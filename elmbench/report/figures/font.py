"""The font of the figures' text."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager

_USUAL_FILE, _EXCERPT = "DejaVuSans.ttf", "DejaVu Sans, Latin only"
#: Latin-1, and the dash, the ellipsis and the minus sign.
_CHARACTERS = [*range(0x20, 0x100), *map(ord, "–…−")]


def font_families() -> list[str]:
    """Matplotlib's own, after an excerpt of its usual font. Characters beyond the excerpt come from the whole font.

    Each PDF embeds the letters that it uses, and picking them from 6,000 takes longer than drawing a small figure.
    """
    families, path = list(matplotlib.rcParams["font.family"]), Path(findfont(FontProperties()))
    if path.name != _USUAL_FILE:
        return families
    _register_excerpt(path)
    return [_EXCERPT, *families]


@cache
def _register_excerpt(path: Path) -> TemporaryDirectory[str]:
    """The folder of its file lasts as long as the process."""
    options = subset.Options(legacy_kern=True, notdef_outline=True, glyph_names=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=_CHARACTERS)
    folder = TemporaryDirectory(prefix="elmbench-")
    excerpt = Path(folder.name, _USUAL_FILE)
    with TTFont(path, lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(excerpt)
    fontManager.ttflist.append(FontEntry(fname=str(excerpt), name=_EXCERPT, weight=400, size="scalable"))
    return folder
