"""Where the shipped files are, and how files are named, decoded and written."""

import codecs
import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from elmbench.errors import InputError

Place = str | os.PathLike[str]


def shipped(*parts: str) -> Path:
    """A shipped config, catalogue or result: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    root = package / "shipped" if (package / "shipped").is_dir() else package.parent
    return root.joinpath(*parts)


def is_shipped(folder: Path) -> bool:
    return folder.resolve().is_relative_to(shipped("results", "baselines"))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process ends or the disk fills."""
    write_together({path: content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """As `write_atomically`, and no file is replaced until there has been room for all."""
    drafts = {path: path.with_name(f".{secrets.token_hex(6)}.tmp") for path in files}
    try:
        try:
            for path, content in files.items():
                if not path.parent.is_dir():
                    path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path].write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
            for path in files:
                os.replace(drafts[path], path)
                del drafts[path]
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def write_derived(folder: Path, group: str, files: Iterable[tuple[str, str | bytes]], stamp: str = "") -> None:
    """Write files by their paths from `folder`, and remove those that this group had before and has no more.

    An index tells them from files that the user put there. `is_current` recognises the `stamp`.
    """
    earlier, names = _index(folder, group)[1:], []
    for name, content in files:
        write_atomically(folder / name, content)
        names.append(name)
    stale = set(earlier) - set(names)
    for path in folder.glob("*/*") if stale else ():
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    if names or earlier:
        write_atomically(folder / f".{group}", "\n".join([stamp, *names]))


def is_current(folder: Path, group: str, stamp: str) -> bool:
    index = _index(folder, group)
    return index[0] == stamp and all((folder / name).exists() for name in index[1:])


def _index(folder: Path, group: str) -> list[str]:
    path = folder / f".{group}"
    return (path.read_text(encoding="utf-8", errors="ignore") if os.path.isfile(path) else "").split("\n")


def decode_text(
    content: bytes, source: str, advice: str, encoding: str | None = None, legacy: str | None = None
) -> tuple[str, str]:
    """A user's text with LF line ends, and its encoding: the one given, else Unicode, else `legacy` or Windows-1252."""
    from bs4 import UnicodeDammit  # here, since `--help` should not wait for it

    if not content.removeprefix(codecs.BOM_UTF8):
        return "", "utf-8"
    candidates = [encoding] if encoding else [json.detect_encoding(content), legacy or "cp1252"]
    decoded = UnicodeDammit(content, user_encodings=candidates)
    name = codecs.lookup(decoded.original_encoding or candidates[0]).name
    # The library goes on to guess among all encodings, which on a table's few words is a matter of luck.
    meant = [codecs.lookup(it).name for it in (*candidates, decoded.detector.sniffed_encoding) if it]
    if decoded.contains_replacement_characters or name not in meant:
        raise InputError(f"{source} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. {advice}")
    return (decoded.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n"), name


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
