"""Where the shipped files are, and how files are named and decoded."""

import codecs
import hashlib
import json
import locale
import os
import re
from contextlib import suppress
from pathlib import Path

from elmbench.errors import InputError

Place = str | os.PathLike[str]

#: Text that starts with a sign, and yet computes nothing.
_NO_FORMULA = re.compile(
    r"""[-+][-+/ ]*(?![a-z]{1,3}\d+\b)[\w .,%]*  # signs, then words or a number, but no cell such as A1
    | [-+][\d.,]+e[-+]\d+                       # a number with an exponent
    | [-+]\d+(\ \d|\ ?\(\d)[\d\ ()./-]*          # a telephone number
    | [-+]\d+[a-df-z][\w\ .-]*                   # a code such as -12a-7""",
    re.VERBOSE | re.IGNORECASE,
)


def shipped(*parts: str) -> Path:
    """A shipped config, catalogue or result: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    root = package / "shipped" if (package / "shipped").is_dir() else package.parent
    return root.joinpath(*parts)


def is_shipped(folder: Path) -> bool:
    return folder.resolve().is_relative_to(shipped("results", "baselines"))


def path_from(start: Path, folder: Path) -> str:
    """A relative path, so that a project can move as a whole; an absolute one to another drive of Windows."""
    try:
        return Path(os.path.relpath(folder.resolve(), start.resolve())).as_posix()
    except ValueError:
        return folder.resolve().as_posix()


def decode_text(
    content: bytes, source: str, advice: str, encoding: str | None = None, legacy: str | None = None
) -> tuple[str, str]:
    """A user's text with LF line ends, and its encoding: the one given, else Unicode, else a legacy one."""
    if not content.removeprefix(codecs.BOM_UTF8):
        return "", "utf-8"
    candidates = [encoding] if encoding else [json.detect_encoding(content), legacy or _legacy_encoding()]
    if candidates[0] == "utf-8" and not content.startswith(codecs.BOM_UTF8):
        with suppress(UnicodeDecodeError):
            return _with_line_feeds(content.decode()), "utf-8"
    from bs4 import UnicodeDammit  # here, since it takes longer to import than a small file takes to read

    decoded = UnicodeDammit(content, user_encodings=candidates)
    name = codecs.lookup(decoded.original_encoding or candidates[0]).name
    # The library goes on to guess among all encodings, which on a table's few words is a matter of luck.
    meant = [codecs.lookup(it).name for it in (*candidates, decoded.detector.sniffed_encoding) if it]
    if decoded.contains_replacement_characters or name not in meant:
        raise InputError(f"{source} is not text in {encoding or f'UTF-8, UTF-16 or {candidates[1]}'}. {advice}")
    return _with_line_feeds(decoded.unicode_markup or ""), name


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _legacy_encoding() -> str:
    """The one in which this machine's programs save text. Where that is Unicode or part of Windows-1252, the latter."""
    name = codecs.lookup(locale.getencoding()).name
    return "cp1252" if name in ("utf-8", "ascii", "iso8859-1") else name


def file_name(name: str) -> str:
    """A user's name for something as one harmless path component. Different names stay different."""
    if re.fullmatch(r"\w([\w.-]{0,78}\w)?", name):
        return name
    readable = re.sub(r"\W+", "-", name).strip("-")[:40] or "name"
    return f"{readable}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def csv_text(text: str) -> str:
    """The text as it is, or with an apostrophe before it if a spreadsheet would run it as a formula."""
    bare = text.strip()
    is_formula = len(bare) > 1 and bare.startswith(("=", "@", "+", "-")) and not _NO_FORMULA.fullmatch(bare)
    return f"'{text}" if is_formula else text
