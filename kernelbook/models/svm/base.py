"""What the SVMs share: their arguments, and the steps of a fit on either side of the solver."""

import math
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from kernelbook.errors import warn_of_convergence
from kernelbook.kernels.definite import warn_of_rounding
from kernelbook.models.base import KernelEstimator
from kernelbook.models.svm.gram import MAX_ROWS, TrainingGram, check_size
from kernelbook.solvers.certificate import Certificate, certify
from kernelbook.solvers.problem import Problem, Solution
from kernelbook.validation import Array, as_flag, as_positive


@dataclass(eq=False, repr=False)
class Penalized(KernelEstimator):
    """An estimator whose loss is multiplied by C."""

    _: KW_ONLY
    C: float = 1.0


@dataclass(eq=False, repr=False)
class BaseSVM(KernelEstimator):
    """A support vector machine: for classification, for regression, or of one class."""

    _: KW_ONLY
    solver: str = "auto"
    tol: float = 1e-3
    polish: bool = True
    allow_indefinite: bool = False

    def _check_arguments(self, n_rows: int, regression: bool = False) -> None:
        """Refuse a bad argument, or more rows in one problem than the solver takes."""
        as_positive(self.tol, "tol")
        as_flag(self.polish, "polish")
        as_flag(self.allow_indefinite, "allow_indefinite")
        if not isinstance(self.solver, str) or self.solver not in MAX_ROWS:
            raise ValueError(f"solver must be one of {list(MAX_ROWS)}, but is {self.solver!r}.")
        if self.solver != "auto":
            check_size(self.solver, n_rows, regression)

    def _certify(self, problem: Problem, solution: Solution, gram: TrainingGram) -> Certificate:
        """Return the certificate, with a warning if it does not prove the solution optimal."""
        if gram.sampled and problem.convex:  # the bounds rest on the support vectors
            convex = gram.is_convex_on(problem.by_row(solution.c) != 0, self.allow_indefinite)
            problem = replace(problem, convex=convex)
        certificate = certify(problem, solution, float(self.tol))
        c, rounding = problem.by_row(solution.c), gram.rounding
        remedy = "pass the kernel itself" if problem.is_one_class else "lower C"
        if rounding is not None and warn_of_rounding(rounding * c, problem.spread, remedy):
            return replace(certificate, converged=False, shortfall="digits")
        if not certificate.converged:
            warn_of_convergence(
                f"The fit is not proved optimal to tol={self.tol:g}: its KKT violation is "
                f"{certificate.kkt_violation:.2g} and its duality gap {certificate.gap:.2g}. "
                f"{self._cause(problem, solution, certificate)}."
            )
        return certificate

    def _cause(self, problem: Problem, solution: Solution, certificate: Certificate) -> str:
        if certificate.kkt_violation < 1e-12 * problem.spread and self.tol < 1e-12:
            return "That tol is below rounding error: raise it"
        if problem.is_one_class and self.polish:
            return "Rounding error or the limit on work prevents more: raise tol"
        if not problem.convex:
            return "SMO ran out of steps on this indefinite kernel: lower C, or raise tol"
        if certificate.shortfall == "digits" or problem.noise(solution.c) > problem.spread:
            return (
                f"The kernel's values reach {problem.scale:.1g}, and with this C their rounding "
                "error hides the answer. Scale the features, as standardize=True does, or lower C"
            )
        if not self.polish:
            return "The solver's answer was left as it stood: pass polish=True, or raise tol"
        cause = "The rows may not be separable" if problem.hard else "C, or a weight, is very large"
        return (
            f"{cause}, and rounding error or the limit on work prevents more. "
            "Pass standardize=True, lower C, or raise tol"
        )


def row_costs(C: float, weights: Array) -> Array:
    """Return Cᵢ = C sᵢ. It is zero where the weight is, even if C is infinite."""
    C = as_positive(C, "C", infinity=True)
    with np.errstate(over="ignore"):
        costs = np.where(weights > 0, C, 0.0) * weights
    if np.count_nonzero(costs) < np.count_nonzero(weights) or costs.max() == math.inf != C:
        raise ValueError("C times a row's weight overflows or underflows: rescale the weights.")
    return costs
