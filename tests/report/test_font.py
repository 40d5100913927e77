"""The excerpt of the figures' font."""

from matplotlib import rc_context
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font

from elmbench.report.figures.font import font_families


def has_letter(family, letter):
    return bool(
        FT2Font(findfont(FontProperties(family=[family]), fallback_to_default=False)).get_char_index(ord(letter))
    )


def test_letters_beyond_the_excerpt_come_from_the_whole_font():
    excerpt, whole = font_families()
    assert has_letter(excerpt, "é")
    assert not has_letter(excerpt, "Ж")
    assert has_letter(whole, "Ж")


def test_a_font_that_the_user_chose_stays():
    with rc_context({"font.family": ["DejaVu Serif"]}):
        assert font_families() == ["DejaVu Serif"]
