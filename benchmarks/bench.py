"""`make bench`: times and memory. Name sections on the command line to run only those."""

from common import publish, run_sections
from cores import jobs, threads
from grouped import group_costs
from imputer import imputer
from missing import missing
from rivals import peers, rivals
from scale import neurons, predicting, reading, rows, runner, wide
from speed import adaptive, solvers
from threadpoolctl import threadpool_limits

from elmbench.experiment.workers.machine import describe_machine

RATIOS = ["What", "Value", "Seconds of the first"]
#: Each section's title and header.
SECTIONS = {
    solvers: ("Fit times on the paper's data sets", RATIOS),
    neurons: ("Growth with the neurons, on 6,000 × 20", RATIOS),
    rows: ("Growth with the rows, of 20 inputs", RATIOS),
    wide: ("Growth with the inputs", RATIOS),
    adaptive: ("The adaptive ELM's time over CatBoost's", RATIOS),
    rivals: ("One tuned fit on 20,000 × 20", ["Method", "Seconds", "Over 2,000 rows", "Peak MB of the process"]),
    peers: ("Our test MSE over a public package's", ["Method", "Data set", "Ratio"]),
    group_costs: (
        "A fit with groups: its time ÷ that without",
        ["Method", "Rows", "Seconds without", "Groups of 3", "Groups of 12", "Ten blocks"],
    ),
    missing: ("Fitting and predicting with missing values", RATIOS),
    imputer: ("Imputing from the nearest rows", RATIOS),
    reading: ("Reading a file", RATIOS),
    predicting: ("Predicting a CSV file of 1,000,000 × 20", ["Command", "Seconds", "Time ÷ pandas's"]),
    runner: ("The runner", RATIOS),
    threads: ("Time with no limit on threads, over that with one", RATIOS),
    jobs: ("A second thread", RATIOS),
}


def measure(section):
    """All sections have one BLAS thread, but for the one that measures what happens without a limit."""
    with threadpool_limits(None if section is threads else 1):
        found = list(section())
    machine = describe_machine()
    note = f"On {machine['cores']} cores of {machine['cpu']}, with {machine['blas'][0]}."
    publish(section.__name__, *SECTIONS[section], found, [note])


if __name__ == "__main__":
    run_sections(SECTIONS, measure)
