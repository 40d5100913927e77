"""`make bench`: every ratio in one table. Name sections on the command line to run only those."""

import sys

from common import print_rows
from imputer import imputer
from missing import missing
from scale import neurons, reading, rows, runner
from speed import adaptive, solvers
from threadpoolctl import threadpool_limits

SECTIONS = {
    section.__name__: section for section in (solvers, neurons, rows, adaptive, missing, imputer, reading, runner)
}

if __name__ == "__main__":
    with threadpool_limits(1):
        results = [row for name in sys.argv[1:] or SECTIONS for row in SECTIONS[name]()]
    print_rows("Benchmarks", ["What", "Value", "Seconds"], results, ["Seconds are those of the first thing named."])
