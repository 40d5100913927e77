"""A worker's guardian: a small process that ends the worker's process group, whatever state the worker is in.

A thread of the worker could not do that while C code holds the interpreter. Standard input is a pipe that
closes when the run ends or its process dies; the argument is a pipe with what the worker prints. This file
is run as a script, without site packages.
"""

import os
import select
import signal
import sys
from contextlib import suppress

#: So much of a worker's output is passed on to standard error.
MAX_OUTPUT = 16_384


def guard(worker: int, output: int) -> None:
    room = MAX_OUTPUT
    while 0 not in (ready := select.select([0, output], [], [], 0.2)[0]):
        text = os.read(output, 65_536) if ready else b""
        if text and room > 0:
            notice = b"\n[further output of this worker is dropped]\n" if len(text) >= room else b""
            with suppress(OSError):
                os.write(2, text[:room] + notice)
            room -= len(text)
        if os.getppid() != worker or (ready and not text):
            break
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    guard(int(sys.argv[1]), int(sys.argv[2]))
