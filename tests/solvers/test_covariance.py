"""The Gaussian process's solve for many rows."""

import numpy as np
import pytest
from sklearn.gaussian_process.kernels import RBF, Matern

from elmbench.solvers.rivals import covariance


@pytest.mark.parametrize(
    ("kernel", "noise", "is_factorised"),
    [(Matern(3.0, nu=2.5), 0.1, False), (RBF(30.0), 1e-3, False), (Matern(0.5, nu=2.5), 1e-6, True)],
    ids=["smooth", "of low rank", "rough"],
)
def test_it_equals_a_direct_solve(monkeypatch, kernel, noise, is_factorised):
    rng, n = np.random.RandomState(0), 900
    X, noises = rng.standard_normal((n, 2)), noise * rng.uniform(0.5, 2, n)
    X[5] = X[3]
    y, K = np.sin(X[:, 0]) + np.sqrt(noises) * rng.standard_normal(n), kernel(X) + np.diag(noises)
    sizes, factorise = [], covariance.cho_factor
    monkeypatch.setattr(covariance, "_FACTORISED_ROWS", 100)
    monkeypatch.setattr(covariance, "cho_factor", lambda A, **how: sizes.append(len(A)) or factorise(A, **how))
    found, expected = covariance.solve_covariance(np.tril(K), noises, y), np.linalg.solve(K, y)
    assert (n in sizes) == is_factorised
    np.testing.assert_allclose(kernel(X + 0.1, X) @ found, kernel(X + 0.1, X) @ expected, atol=1e-8)
