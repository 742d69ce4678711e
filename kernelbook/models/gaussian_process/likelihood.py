"""The log marginal likelihood as a function of the hyperparameters, and its maximum.

With α = (K + σ²I)⁻¹y and W = ααᵀ − (K + σ²I)⁻¹,

    ∂ log p(y) / ∂θ = ½ Σᵢⱼ Wᵢⱼ ∂(K + σ²I)ᵢⱼ / ∂θ.

So one inverse serves every hyperparameter. The search is over their logarithms.

On many rows, the search is also told the curvature. With uᵢ = ∂(K + σ²I)/∂θᵢ α, the *average
information* ½ uᵢᵀ(K + σ²I)⁻¹uⱼ stands in for the Hessian of −log p(y), and costs only n².

The inverse is then most of a step's cost, and far from the maximum an estimate of it will do. With
m random probes, a slope errs by about 1/√m of its standard error, the root of its curvature. The
value is always exact, and so is the gradient once no slope is much above its standard error.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import cast

import numpy as np

from kernelbook.errors import warn_of_convergence
from kernelbook.kernels import Kernel
from kernelbook.models.gaussian_process.derivatives import Rows, Values, differentiate
from kernelbook.models.gaussian_process.posterior import Posterior, within_repeats
from kernelbook.models.preprocessing import ResolvedKernel
from kernelbook.models.ridge.problem import RidgeProblem
from kernelbook.solvers.bfgs import MAX_STEPS, Point, minimize
from kernelbook.solvers.linalg.cholesky import (
    cholesky_inverse,
    cholesky_solve,
    estimated_inverse,
    times,
)
from kernelbook.validation import Array

RESTARTS, RESTART_ROWS = 4, 200
INFORMED_ROWS = 1_000  # on more, the search uses the average information
_PROBES = 64
_RANGE = math.log(1e30)  # how far a hyperparameter may move, either way
_LEAST_NOISE = 1e-10  # as a fraction of the mean of y²


def hyperparameters(kernel: ResolvedKernel, noise: float, fixed: Collection[str]) -> Values:
    """Return the values to search over. ``fixed`` names the others, in full or by their ends.

    >>> from kernelbook import Periodic
    >>> hyperparameters(2.0 * Periodic(), 0.1, fixed=["period"])
    {'factor': 2.0, 'base__bandwidth': 1.0, 'noise': 0.1}
    """
    values = (kernel.positive_params() if isinstance(kernel, Kernel) else {}) | {"noise": noise}
    if not isinstance(fixed, list | tuple | set | frozenset):
        raise ValueError(f'fixed must be a list of names, such as ["noise"], but is {fixed!r}.')
    held = set()
    for end in fixed:
        if not (named := {name for name in values if f"__{name}".endswith(f"__{end}")}):
            raise ValueError(f"fixed names {end!r}, but the hyperparameters are {list(values)}.")
        held |= named
    return {name: value for name, value in values.items() if name not in held and np.all(value)}


class Likelihood:
    """−log p(y) and its gradient, in the logarithms of some hyperparameters' ``values``.

    K is needed only for a function or a matrix, which has no hyperparameters of its own.
    """

    def __init__(
        self, problem: RidgeProblem, K: Array | None, noise: float, values: Values
    ) -> None:
        self.problem, self._K, self._noise, self._values = problem, K, noise, values
        self.names = np.array([name for name, value in values.items() for _ in np.ravel(value)])
        self.start = np.log(np.hstack(list(values.values())))
        self.size = float(np.average(problem.y**2, weights=problem.weights)) or 1.0
        self.lower, self.upper = self.start - _RANGE, self.start + _RANGE
        is_noise, least = self.names == "noise", math.log(_LEAST_NOISE * self.size)
        self.lower[is_noise] = np.minimum(self.start[is_noise], least)
        self._rows = Rows(problem.rows[problem.distinct])
        self._estimating = False
        self._estimated: list[Array] = []  # the points whose gradients were estimates

    def search(self, start: Array) -> tuple[Point, bool]:
        """Return the lowest point found from a start, and whether the search ended."""
        self._estimating, self._estimated = True, []
        found = minimize(self, start.clip(self.lower, self.upper), self.lower, self.upper)
        self._estimating = False
        if any((x == found[0].x).all() for x in self._estimated):
            return minimize(self, found[0].x, self.lower, self.upper)
        return found

    def settings(self, x: Array) -> tuple[ResolvedKernel, float]:
        """Return the kernel and the noise at the point x."""
        kernel, values = self.problem.preprocessor.kernel, {}
        for name, first in self._values.items():
            values[name] = np.exp(x[self.names == name]).reshape(np.shape(first)).tolist()
        noise = values.pop("noise", self._noise)
        return kernel.set_params(**values) if isinstance(kernel, Kernel) else kernel, noise

    def __call__(self, x: Array) -> tuple[float, Array] | tuple[float, Array, Array]:
        problem, (kernel, noise) = self.problem, self.settings(x)
        K, gradient = self._K, None
        try:
            if isinstance(kernel, Kernel):
                K, gradient = differentiate(kernel, self._rows)
            posterior = Posterior.of(cast(Array, K), problem, noise)
        except (np.linalg.LinAlgError, ValueError):  # singular, or the kernel overflows
            return math.inf, np.zeros(len(x))

        def sums(W: Array) -> Array:
            found = (gradient(W) if gradient else {}) | {"noise": W.diagonal() * variances}
            return np.vstack([found[name] for name in self._values])

        alpha, variances, is_noise = posterior.alpha, noise / problem.total, self.names == "noise"
        _, slope, curvature = within_repeats(problem, noise)
        value, L, n = -posterior.log_marginal_likelihood, posterior.factor, len(alpha)
        if n <= INFORMED_ROWS:
            W = np.outer(alpha, alpha) - cholesky_inverse(L)
            return value, sums(W).sum(axis=1) / -2 - slope * is_noise

        u = sums(np.broadcast_to(alpha, (n, n)))
        of_fit = times(u, alpha) / 2 + slope * is_noise
        information = times(u, cholesky_solve(L, u.T)) / 2 - np.diag(curvature * is_noise)
        if self._estimating:
            slopes = sums(estimated_inverse(L, _PROBES)).sum(axis=1) / 2 - of_fit
            free = np.where(slopes > 0, x > self.lower, x < self.upper)
            if (np.abs(slopes) > 1 + np.sqrt(np.abs(information.diagonal())))[free].any():
                self._estimated.append(x)
                return value, slopes, information
            self._estimating = False  # the maximum is near
        return value, sums(cholesky_inverse(L)).sum(axis=1) / 2 - of_fit, information


def optimized(
    problem: RidgeProblem, K: Array | None, noise: float, values: Values, restarts: int | None
) -> tuple[RidgeProblem, float]:
    """Return the problem with the most likely kernel that was found, and the most likely noise."""
    likelihood = Likelihood(problem, K, noise, values)
    if restarts is None:
        restarts = RESTARTS if len(problem.distinct) <= RESTART_ROWS else 0
    best, ended = likelihood.search(likelihood.start)
    for number in range(restarts):
        found = likelihood.search(_other_start(likelihood, number))
        if found[0].value < best.value - 1e-6:  # of equal answers, keep the one from the start
            best, ended = found
    if not ended:
        warn_of_convergence(
            f"The marginal likelihood was still rising after {MAX_STEPS} steps: fit again from "
            "kernel_ and noise_, or name some hyperparameters in fixed."
        )
    kernel, noise = likelihood.settings(best.x)
    return replace(problem, preprocessor=replace(problem.preprocessor, kernel=kernel)), noise


def _other_start(likelihood: Likelihood, number: int) -> Array:
    """Return by turns a rougher f with little noise, and a smoother f with much.

    Those are the usual rival explanations. Each pair of starts is further from the given one.
    """
    x, size, smoother = likelihood.start.copy(), likelihood.size, number % 2
    stretch = math.log(5) * (number // 2 + 1)
    x[np.char.endswith(likelihood.names, "bandwidth")] += stretch if smoother else -stretch
    x[likelihood.names == "noise"] = math.log(size * (0.1 if smoother else 1e-4))
    if (factors := np.char.endswith(likelihood.names, "factor")).any():
        x[factors] += math.log(size) - x[factors].max()
    return np.asarray(x)
