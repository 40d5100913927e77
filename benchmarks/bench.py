"""`make bench`: every ratio in one table. Name sections on the command line to run only those."""

import sys

from common import print_rows
from cores import jobs, threads
from imputer import imputer
from missing import missing
from rivals import peers, rivals
from scale import neurons, reading, rows, runner, wide
from speed import adaptive, solvers
from threadpoolctl import threadpool_limits

SECTIONS = {
    section.__name__: section
    for section in (
        solvers,
        neurons,
        rows,
        wide,
        adaptive,
        rivals,
        peers,
        missing,
        imputer,
        reading,
        runner,
        threads,
        jobs,
    )
}


def measured(name):
    """All sections have one BLAS thread, but for the one that measures what happens without a limit."""
    with threadpool_limits(None if name == "threads" else 1):
        return list(SECTIONS[name]())


if __name__ == "__main__":
    results = [row for name in sys.argv[1:] or SECTIONS for row in measured(name)]
    print_rows("Benchmarks", ["What", "Value", "Seconds"], results, ["Seconds are those of the first thing named."])
