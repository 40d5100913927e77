"""Time a job with today's package and with that of release 0.3.0, in turn. It needs a clone."""

import json
import os
import subprocess
import sys
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np
from common import ROOT, extract_commit

RELEASE = "04c82ce"
_CALL = "import json, sys; from {} import {} as job; print(json.dumps(job(*json.loads(sys.argv[1]))))"


@cache
def _released():
    folder = TemporaryDirectory()
    extract_commit(RELEASE, folder.name)
    subprocess.run([sys.executable, "-m", "compileall", "-q", "elmbench"], cwd=folder.name, check=True)
    return folder


def _call(tree, job, arguments):
    with TemporaryDirectory() as folder:
        printed = subprocess.check_output(
            [sys.executable, "-c", _CALL.format(job.__module__, job.__name__), json.dumps(arguments)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tree), str(ROOT / "benchmarks")])},
        )
    return json.loads(printed.splitlines()[-1])


def now_and_released(job, *arguments, rounds=3):
    """The medians of what `job(*arguments)` returns, a number or a list of them: today, and in the release.

    Each call has a new process and an empty folder. The job's module, in `jobs/`, imports only names that both have.
    """
    found = [[_call(tree, job, arguments) for tree in (ROOT, _released().name)] for _ in range(rounds)]
    return np.median(found, axis=0)
