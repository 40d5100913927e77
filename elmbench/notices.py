"""The logger of what elmbench tells its user. In a Python program, each of its warnings is a Python warning too."""

import logging
import sys
import warnings
from types import FrameType


class ElmbenchWarning(UserWarning):
    """Something that the command would point out, such as rows that were left out."""


class _AsWarnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warnings.warn(record.getMessage(), ElmbenchWarning, stacklevel=_level_of_the_user())


def _level_of_the_user() -> int:
    frame: FrameType | None = sys._getframe(1)
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("elmbench", "logging"):
        frame, level = frame.f_back, level + 1
    return level


log = logging.getLogger("elmbench")
log.addHandler(_AsWarnings(logging.WARNING))
