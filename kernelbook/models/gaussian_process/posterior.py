"""A Gaussian process, conditioned on noisy observations."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from kernelbook.models.ridge.problem import RidgeProblem
from kernelbook.moved import Stored
from kernelbook.solvers.linalg.cholesky import cholesky, cholesky_solve, solve_lower, times
from kernelbook.validation import Array

_MAX_RESIDUAL = 1e-5  # in (K + σ²I)α = y, as a fraction of the largest y


@dataclass(frozen=True, eq=False)
class Posterior(Stored):
    """The Cholesky ``factor`` L of K + σ²I, α = (K + σ²I)⁻¹y, and log p(y).

    K and y are those of the merged rows. The mean of s equal rows has the noise σ²/s.
    """

    factor: Array
    alpha: Array
    log_marginal_likelihood: float

    @classmethod
    def of(cls, K: Array, problem: RidgeProblem, noise: float) -> Self:
        """Condition on the problem's y. Raise ``LinAlgError`` if rounding hides the answer."""
        y, variances = problem.mean_y, noise / problem.total
        L = cholesky(K, variances)
        alpha = cholesky_solve(L, y)
        residual = times(K, alpha) + variances * alpha - y
        if not np.abs(residual).max() <= _MAX_RESIDUAL * np.abs(y).max():
            raise np.linalg.LinAlgError("The matrix is singular to rounding error.")
        of_means = -y @ alpha / 2 - np.log(L.diagonal()).sum() - len(y) * math.log(2 * math.pi) / 2
        return cls(L, alpha, float(of_means) + within_repeats(problem, noise)[0])

    def explained(self, cross: Array) -> Array:
        """Return V, such that the data lowers the covariance of f by VᵀV. ``cross`` is k(Z, X)."""
        return solve_lower(self.factor, cross.T)


def within_repeats(problem: RidgeProblem, noise: float) -> tuple[float, float, float]:
    """Return what the scatter of equal rows about their means adds to log p(y).

    Then come its first and second derivatives in log σ². A row counts as its weight in copies.
    With no noise, copies add nothing.
    """
    if noise == 0:
        return 0.0, 0.0, 0.0
    scatter = float(problem.weights @ (problem.y - problem.mean_y[problem.group]) ** 2) / noise
    repeats = float(problem.total.sum()) - len(problem.total)
    value = scatter + repeats * math.log(2 * math.pi * noise) + float(np.log(problem.total).sum())
    return -value / 2, (scatter - repeats) / 2, -scatter / 2
