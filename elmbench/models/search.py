"""A derivative-free search for the baselines' hyperparameters."""

from collections.abc import Callable
from functools import cache

Point = tuple[int, ...]


def compass_search(error: Callable[[Point], float], start: Point, low: Point, high: Point) -> Point:
    """Minimise `error` on an integer lattice between `low` and `high`, in steps of 2 and then 1.

    Besides each axis it tries the diagonal that raises the first coordinate and lowers the second:
    a weaker penalty with a smoother model is a valley in which steps along the axes get stuck.
    """
    error = cache(error)
    axes = [tuple(int(i == j) for j in range(len(start))) for i in range(len(start))]
    directions = [*axes, (1, -1, *axes[0][2:])]
    best = start
    for size in (2, 1):
        previous = None
        while best != previous:
            previous = best
            for direction in directions:
                for step in (size, -size):
                    while True:
                        trial = tuple(
                            min(max(x + step * move, lowest), highest)
                            for x, move, lowest, highest in zip(best, direction, low, high, strict=True)
                        )
                        # A gain of under a thousandth is far below the noise of cross-validation.
                        if not error(trial) < error(best) * 0.999:
                            break
                        best = trial
    return best
