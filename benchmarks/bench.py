"""`make bench`: times and memory. Name sections on the command line to run only those."""

from common import publish, run_sections
from threadpoolctl import threadpool_limits
from timing import commands, large, papers, streams
from timing.comparing import comparing
from timing.cores import jobs, patterns, threads
from timing.grouped import group_costs
from timing.imputer import imputer
from timing.light import light
from timing.matlab import matlab
from timing.missing import missing
from timing.rivals import peers, rivals
from timing.scale import neurons, predicting, reading, rows, runner, wide
from timing.speed import adaptive, solvers

from elmbench.experiment.workers.machine import describe_machine


def waits():
    quick = commands.one_row, commands.predict_command, commands.explaining, commands.reports, commands.refusing
    for measured in (*quick, large.series, large.categories, papers.reproduction):
        yield from measured()


_AGAINST_A_GOAL = ["Job", "Seconds", "Ratio", "Divided by", "Our goal"]
#: Each section's title and header.
SECTIONS = {
    waits: ("Commands and functions", _AGAINST_A_GOAL),
    streams.one_row: ("OS-ELM predicts and learns one row", _AGAINST_A_GOAL),
    streams.growth_with_neurons: ("OS-ELM with twice the neurons", _AGAINST_A_GOAL),
    streams.million_rows: ("OS-ELM against the batch solution", ["Rows, one by one", "Seconds", "Largest gap"]),
    large.busy_core: ("With no limit on threads, beside a busy core", _AGAINST_A_GOAL),
    solvers: (
        "One fit to the paper's data sets",
        ["Solver", "Seconds, five largest sets", "Time ÷ TROP-ELM's", "Seconds, six small sets", "Time ÷ TROP-ELM's"],
    ),
    neurons: ("TROP-ELM on 6,000 rows of 20 inputs", ["Neurons", "Seconds", "Time ÷ that of the hidden layer alone"]),
    rows: (
        "One fit to many rows of 20 inputs",
        ["Method", "Rows", "Seconds", "Time ÷ that for a tenth of the rows", "Peak MB beyond the input"],
    ),
    wide: ("The adaptive ELM on 200 rows", ["Inputs", "Seconds", "Time ÷ that for 200 inputs", "MB of its pickle"]),
    adaptive: (
        "The adaptive ELM beside CatBoost",
        ["Task", "Seconds, five largest sets", "Time ÷ CatBoost's", "Seconds, Computer", "Time ÷ CatBoost's"],
    ),
    light: (
        "The light model beside TROP-ELM and the full model",
        ["Data sets", "Error ÷ TROP-ELM's", "Error ÷ the full model's", "Seconds a fit", "Time ÷ TROP-ELM's"],
    ),
    rivals: (
        "One tuned fit on 20,000 × 20",
        ["Method", "Seconds", "Time ÷ that for 2,000 rows", "Peak MB of the process"],
    ),
    peers: ("Our test MSE ÷ a public package's", ["Method and package", "Data set", "Ratio"]),
    group_costs: (
        "A fit with groups: its time ÷ that without",
        ["Method", "Rows", "Seconds without", "Groups of 3", "Groups of 12", "Ten blocks"],
    ),
    missing: (
        "Multi-ELM, fitting and predicting",
        ["Table", "Missing", "Seconds", "Time ÷ that of KNN + ELM", "Peak MB", "MSE ÷ that of mean + ELM"],
    ),
    imputer: (
        "Our KNN imputer, with a quarter of the values missing",
        ["Rows × columns", "Seconds", "Time ÷ scikit-learn's", "Peak MB", "Memory ÷ scikit-learn's"],
    ),
    streams.online: (
        "OS-ELM with 100 neurons predicts and learns one row",
        ["Target", "Milliseconds", "Time ÷ pyoselm's"],
    ),
    streams.stream_memory: (
        "OS-ELM learns a million rows",
        ["Target", "Peak MB in the first 100,000", "Peak in the last 100,000 ÷ that"],
    ),
    reading: ("Reading a CSV file of 1,000,000 × 20", ["Reader", "Seconds", "Time ÷ pandas's"]),
    predicting: ("Predicting a CSV file of 1,000,000 × 20", ["Command", "Seconds", "Time ÷ pandas's"]),
    runner: ("The runner's own cost", ["Job", "Seconds"]),
    comparing: ("Comparing a method with all rivals of uci121", ["On", "Seconds", "Time ÷ that for 10"]),
    threads: (
        "Fitting and predicting with no limit on threads",
        ["Rank among all estimators", "Estimator and data set", "Seconds", "Time ÷ that with one thread"],
    ),
    patterns: (
        "One fit to 3,000 × 8 with 15% missing",
        ["Method", "Seconds with one thread", "Speed-up from the second"],
    ),
    matlab: ("One fit of an empty method", ["Table", "Milliseconds as a plug-in", "Milliseconds more in Octave"]),
    jobs: ("One fit with n_jobs=2", ["Method", "Rows", "Seconds with one thread", "Speed-up from the second"]),
}


def measure(section):
    """All sections have one BLAS thread, but for those that measure what happens without a limit."""
    with threadpool_limits(None if section in (threads, large.busy_core) else 1):
        found = list(section())
    machine = describe_machine()
    note = f"On {machine['cores']} cores of {machine['cpu']}, with {machine['blas'][0]}."
    publish(section.__name__, *SECTIONS[section], found, [note])


if __name__ == "__main__":
    run_sections(SECTIONS, measure)
