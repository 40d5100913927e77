"""This process's one Matlab or Octave. It gets commands on its standard input, and matrices in a .mat file.

oct2py serves only Octave, and MathWorks' engine only Matlab, so neither is used.
"""

import atexit
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

from scipy.io import loadmat, savemat

from elmbench.errors import InputError

_OCTAVE_FLAGS = ("--quiet", "--no-history", "--no-window-system", "--no-line-editing")
_MATLAB_FLAGS = ("-nodisplay", "-nosplash", "-nodesktop", "-singleCompThread")


class MatlabError(RuntimeError):
    """The user's function raised an error, or ended the process."""


def program() -> str:
    """The path of Matlab, or else of Octave. ELMBENCH_MATLAB may name either."""
    named = os.environ.get("ELMBENCH_MATLAB")
    if found := next(filter(None, map(shutil.which, [named] if named else ["matlab", "octave-cli", "octave"])), None):
        return found
    if named:
        raise InputError(f"ELMBENCH_MATLAB names {named}, which is no program")
    raise InputError("a .m file needs Matlab or Octave, and neither is on the PATH; on Debian, apt install octave")


@cache
def version_of(path: str) -> str:
    """Matlab is slow to start, and has its release in its path."""
    if not _is_octave(path):
        return os.path.realpath(path)
    return subprocess.run([path, "--version"], capture_output=True, text=True, check=False).stdout.partition("\n")[0]


class Process:
    """It is in its worker's process group, so it ends with the worker."""

    def __init__(self) -> None:
        path, self._marker, self._code = program(), token_hex(8), ""
        self._name, flags = ("Octave", _OCTAVE_FLAGS) if _is_octave(path) else ("Matlab", _MATLAB_FLAGS)
        self._child: Any = subprocess.Popen(
            [path, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
        atexit.register(self.close)
        # A crash would else save the workspace into the user's folder.
        setup, flush = ("crash_dumps_octave_core(false); ", "fflush(stdout);") if _is_octave(path) else ("", "")
        self._ask(f"{setup}addpath({_quoted(Path(__file__).parent)}); disp('{self._marker}'); {flush}")

    def call(self, folder: str, name: str, digest: str, split: dict[str, Any]) -> dict[str, Any]:
        """The variables that `elmbench_call` gives for the function `name`, whose code has this `digest`."""
        # Another method may have functions or global variables of the same names.
        reset, self._code = "" if self._code == folder + digest else "clear all; ", folder + digest
        with TemporaryDirectory(prefix="elmbench-") as temporary:
            savemat(file := Path(temporary, "split.mat"), split, long_field_names=True)
            arguments = ", ".join(map(_quoted, (folder, name, file, self._marker)))
            if message := self._ask(f"{reset}elmbench_serve({arguments});"):
                raise MatlabError(message)
            return dict(loadmat(file))

    def close(self) -> int:
        self._child.kill()
        with suppress(OSError):
            self._child.stdin.close()
        self._child.stdout.close()
        return int(self._child.wait())

    def _ask(self, command: str) -> str:
        """What follows the marker. All else that is printed goes to standard error."""
        with suppress(BrokenPipeError):
            print(command, file=self._child.stdin, flush=True)
        for line in self._child.stdout:
            printed, marker, message = line.partition(self._marker)
            sys.stderr.write(printed.removesuffix(">> "))
            if marker:
                return str(message.strip())
        running.cache_clear()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        code = self.close()
        raise MatlabError(f"{self._name} " + (f"died of signal {-code}" if code < 0 else f"exited with status {code}"))


@cache
def running() -> Process:
    """Started at its first use, and again after a crash."""
    return Process()


def _is_octave(path: str) -> bool:
    return "octave" in Path(path).name.lower()


def _quoted(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
