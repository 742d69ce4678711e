"""What is kept of one solved problem."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from kernelbook.models.functions import Expansion, Hyperplane
from kernelbook.models.svm.gram import TrainingGram
from kernelbook.moved import Stored
from kernelbook.solvers.certificate import Certificate
from kernelbook.solvers.problem import Problem, Solution
from kernelbook.validation import EPS, Array, Indices


@dataclass(frozen=True, eq=False)
class SVMResult(Stored):
    """A fitted f(x) = Σ cᵢ k(x, xᵢ) + b, with cᵢ and the slack of each row, ‖w‖, and the proof."""

    function: Expansion | Hyperplane
    c: Array
    slack: Array
    norm: float
    certificate: Certificate
    solver: str = "unknown"  # Format 1 recorded neither.
    n_iter: int = 0

    @classmethod
    def of(
        cls,
        gram: TrainingGram,
        problem: Problem,
        solution: Solution,
        certificate: Certificate,
        rows: Indices,
        y: Array,
        epsilon: float | None = None,
        offset: float = 0.0,
    ) -> Self:
        """Describe the ``rows`` with targets y, of which the ``gram`` has those with weight.

        A regression has an ``epsilon``, and was solved for y less the ``offset``.
        """
        c, residual = problem.by_row(solution.c).copy(), solution.residual(problem)
        if problem.is_regression:  # one of a row's two targets is y − ε, and the other y + ε
            residual = problem.by_row(residual) / 2
        function = gram.function(c, solution.b + offset, solution.w)
        if len(c) < len(rows):
            unused = np.flatnonzero(~np.isin(rows, gram.rows))
            places = unused - np.arange(len(unused))
            c = np.insert(c, places, 0.0)
            residual = np.insert(residual, places, y[unused] - function(gram.X[rows[unused]]))
        slack = np.maximum(y * residual if epsilon is None else np.abs(residual) - epsilon, 0.0)
        norm = _norm(problem, solution)
        return cls(function, c, slack, norm, certificate, solution.solver, solution.n_iter)


def _norm(problem: Problem, solution: Solution) -> float:
    """Return ‖w‖. It is zero where w moves no score and is within the rounding of Σ cᵢφ(xᵢ)."""
    if not problem.convex:
        return math.nan
    norm = math.sqrt(max(solution.squared_norm(problem), 0.0))
    precision = math.sqrt(EPS) if solution.w is None else EPS
    rounding = 4 * precision * float(problem.lengths @ np.abs(solution.c))
    return 0.0 if norm <= min(rounding, 1e-5 / math.sqrt(problem.scale)) else norm
