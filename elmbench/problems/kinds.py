"""The kinds of problem. A new one is a subclass of `Problem` and an entry here."""

from elmbench.config.datasets import DatasetConfig
from elmbench.problems.base import Problem
from elmbench.problems.series.problem import SeriesProblem
from elmbench.problems.stream import StreamProblem
from elmbench.problems.table import TableProblem

#: The first that claims a data set gets it.
PROBLEMS: list[Problem] = [SeriesProblem(), StreamProblem(), TableProblem()]


def problem_of(entry: DatasetConfig) -> Problem:
    return next(problem for problem in PROBLEMS if problem.claims(entry))
