"""A user's .m file: its function's signature, and the other files that it rests on."""

import hashlib
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from elmbench.data.digest import digest_values
from elmbench.errors import InputError
from elmbench.methods.matlab.estimator import MatlabMethod
from elmbench.methods.matlab.process import program, version_of
from elmbench.methods.plugins import Plugin

NO_MODEL = "a Matlab function trains and predicts in one call, and leaves no fitted model"
SIGNATURE = "function y_pred = f(X_train, y_train, X_test, split)"

_WORD = r"[A-Za-z]\w*"
_COMMENT = r"(?ms)^\s*[%#]\{\s*$.*?^\s*[%#]\}\s*$|[%#][^\n]*|\.\.\.[^\n]*\n"
_DECLARATION = r"\s*function\b([^=\n]+)=\s*\w+\s*\(([^)]*)\)"
_ADDED_PATH = r"""addpath\W+?(?:genpath\W+?)?['"]([^'"\n]+)"""
_CODE = r"\.(m|p|oct|mex\w*)"


@dataclass(frozen=True)
class MatlabPlugin(Plugin):
    """`module` is the file's name, and `attribute` the function's. `words` are all the names in its code."""

    words: frozenset[str] = frozenset()
    takes_split: bool = False
    gives_probabilities: bool = False
    allows_nan: bool = False

    def load(self) -> Any:
        return partial(MatlabMethod, self)


def find_function(path: Path) -> MatlabPlugin:
    if not path.is_file():
        raise InputError(f"there is no file {path}; the path is relative to the config")
    if not re.fullmatch(_WORD, path.stem, re.ASCII):
        raise InputError(f"Matlab cannot call {path.name}: name it by letters, digits and underscores")
    path = path.resolve()
    files, words = _used_files(path)
    text = files[path].decode("utf-8-sig", "replace")
    declared = re.match(_DECLARATION, re.sub(_COMMENT, "", text))
    if not declared or (len(inputs := declared[2].split(",")) < 3 and "varargin" not in declared[2]):
        raise InputError(f"{path.name} must begin as `{SIGNATURE}`, where `split` is optional")
    digests = sorted((file.name, hashlib.sha256(content).hexdigest()) for file, content in files.items())
    return MatlabPlugin(
        path.name,
        path.stem,
        str(path.parent),
        digest_values(digests, version_of(program())),
        {it.relative_to(path.parent).as_posix(): files[it] for it in files if it.is_relative_to(path.parent)},
        words=frozenset(words),
        takes_split=len(inputs) > 3 and inputs[3].strip() != "varargin",
        gives_probabilities=re.findall(_WORD, declared[1])[1:2] == ["probabilities"],
        allows_nan=bool(re.search(r"%\s*elmbench:\s*allow_nan", text)),
    )


def _used_files(path: Path) -> tuple[dict[Path, bytes], set[str]]:
    """The file, and each other that these name: beside it, in a subfolder that they name, or after an `addpath`."""
    files: dict[Path, bytes] = {}
    words, beside, queue = {"private"}, list(path.parent.iterdir()), {path}
    folders: set[Path] = set()
    while queue:
        for file in queue:
            files[file] = file.read_bytes()
            text = files[file].decode("latin-1") if file.suffix == ".m" else ""
            words |= set(re.findall(_WORD, text))
            folders |= {(path.parent / added).resolve() for added in re.findall(_ADDED_PATH, text)}
        folders |= {it for it in beside if it.name.lstrip("+@") in words and it.is_dir()}
        candidates = [*beside, *(it for folder in folders for it in folder.rglob("*"))]
        named = {it for it in candidates if it.stem in words and re.fullmatch(_CODE, it.suffix) and it.is_file()}
        queue = named - files.keys()
    return files, words
