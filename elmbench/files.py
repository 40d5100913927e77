"""Where the shipped files are, and how files are named, decoded and written."""

import codecs
import hashlib
import os
import re
import secrets
from pathlib import Path

from elmbench.errors import InputError


def shipped(*parts: str) -> Path:
    """A shipped config, catalogue or result: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    root = package / "shipped" if (package / "shipped").is_dir() else package.parent
    return root.joinpath(*parts)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process ends or the disk fills."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(content.encode() if isinstance(content, str) else content)
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def decode_text(content: bytes) -> str:
    """Text as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    elif (head := content[:200]).count(0) > len(head) // 3:
        text = content.decode("utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be", "replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def file_name(name: str) -> str:
    """A user's name for something as one harmless path component. Different names stay different."""
    if re.fullmatch(r"\w([\w.-]{0,78}\w)?", name):
        return name
    readable = re.sub(r"\W+", "-", name).strip("-")[:40] or "name"
    return f"{readable}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def csv_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. `from_csv_text` undoes it."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text


def from_csv_text(text: str) -> str:
    return text.removeprefix("'")
