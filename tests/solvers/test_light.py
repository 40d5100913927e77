import numpy as np
import pytest

from elmbench.solvers.adaptive.bumps import Bumps, Shape
from elmbench.solvers.adaptive.light import mixed_with_neighbours


def mixed(Z, count):
    return mixed_with_neighbours(Bumps(Shape(np.ones(Z.shape[1])), Z[:count]), Z, np.random.RandomState(0)).centres


@pytest.mark.parametrize(("n", "d"), [(5, 3), (150, 5), (40, 100), (3000, 8)])
def test_centres_are_spread_as_the_rows_are_and_none_is_near_its_row(n, d):
    Z = np.random.RandomState(1).standard_normal((n, d))
    centres = mixed(Z, 200)
    assert centres.var(axis=0).sum() == pytest.approx(Z[:200].var(axis=0).sum())
    assert np.abs(centres - Z[:200]).max(axis=1).min() > 0.03


def test_rounding_does_not_bring_whole_numbers_back():
    Z = np.random.RandomState(1).randint(0, 12, (150, 6)).astype(float)
    assert (mixed(Z, 150).round() == Z).all(axis=1).mean() < 0.05


def test_a_rows_duplicates_do_not_hide_it():
    Z = np.tile(np.random.RandomState(1).standard_normal((20, 4)), (15, 1))
    assert np.abs(mixed(Z, 20) - Z[:20]).max(axis=1).min() > 0.03
