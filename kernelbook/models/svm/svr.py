"""Support vector regression."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kernelbook.models.base import Regressor
from kernelbook.models.preprocessing import Preprocessor, as_rows, column_names
from kernelbook.models.svm.base import BaseSVM, Penalized, row_costs
from kernelbook.models.svm.gram import median, training_gram
from kernelbook.models.svm.result import SVMResult
from kernelbook.solvers.certificate import Certificate
from kernelbook.solvers.problem import Problem
from kernelbook.solvers.routes import solve
from kernelbook.validation import Array, Indices, as_positive, as_vector, as_weights


@dataclass(eq=False, repr=False)
class SVR(Regressor, BaseSVM, Penalized):
    """Support vector regression: f(x) = Σ αᵢ k(x, xᵢ) + b, where errors up to ε are free.

    It minimises ½‖w‖² + C Σ sᵢ max(0, abs(yᵢ − f(xᵢ)) − ε), where the sᵢ are the sample weights.
    C and ε are in the units of y: multiply all three by a number, and f is multiplied by it.

    Parameters
    ----------
    kernel
        A kernel, a function (X, Z) -> Gram matrix, ``"precomputed"``, or None for a Gaussian with
        the median bandwidth.
    C
        The penalty parameter, which multiplies the total ε-insensitive loss. ``math.inf`` keeps
        every row inside the tube, and raises ``NotSeparableError`` where no function can.
    epsilon
        The tube's half-width ε ≥ 0.
    solver
        ``"primal"`` or ``"dual"`` for that program in cvxpy, ``"smo"``, or ``"auto"`` for whatever
        suits the problem. If a named solver fails, another takes over, with a warning.
    tol
        The largest violation of the optimality conditions to accept, in the units of y. It shrinks
        with y's standard deviation where that is below 1, and grows with it above 1,000. On over
        1,000 rows, SMO's answer is not polished if it meets this.
    polish
        Whether to go on from the solver's answer to the exact optimum, by the active-set method.
        Unpolished, no α from cvxpy is exactly zero, so every row counts as a support vector.
    standardize
        Whether to scale each column of X to mean 0 and variance 1 on the training rows.
    allow_indefinite
        Whether to accept a stationary point for a kernel that is not positive semidefinite.

    Attributes
    ----------
    alpha_
        The dual coefficients, one for each training row, between −Csᵢ and Csᵢ. They are positive
        on or above the tube's upper edge, negative on or below its lower edge, and zero inside.
    support_
        The rows with αᵢ ≠ 0, ascending.
    intercept_
        b. With the linear kernel it goes with ``coef_``, in the input's units.
    slack_
        How far each training row lies outside the tube.
    certificate_
        The proof that the fit is optimal: see ``Certificate``.
    solver_, n_iter_
        The strategy whose answer was kept, and its steps before any polish. It is ``"dual"``,
        ``"primal"``, ``"smo"``, ``"block-smo"``, ``"interior-point"`` or ``"active-set"``.
    kernel_
        The kernel, with any median bandwidth resolved.

    Examples
    --------
    The flattest line that passes within 1 of (0, 0), (1, 2) and (2, 4) is y = x + 1.

    >>> from kernelbook import Linear
    >>> model = SVR(Linear(), C=10.0, epsilon=1.0).fit([[0], [1], [2]], [0, 2, 4])
    >>> model.coef_, model.intercept_, model.alpha_
    (array([1.]), 1.0, array([-0.5,  0. ,  0.5]))
    """

    _: KW_ONLY
    epsilon: float = 0.1

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X, of shape (n, p), and y, of shape (n,). A row of weight zero is left out."""
        names, X = column_names(X), as_rows(self.kernel, X)
        y, weights = as_vector(y, len(X)), as_weights(sample_weight, len(X))
        costs, epsilon = row_costs(self.C, weights), as_positive(self.epsilon, "epsilon", zero=True)
        rows = np.flatnonzero(costs)
        self._check_arguments(len(rows), regression=True)
        if (span := float(y[rows].max()) - float(y[rows].min())) and not 1e-100 < span < 1e100:
            raise ValueError(
                f"y spans {span:.1g}, outside 1e-100 to 1e100: rescale y, C and epsilon alike."
            )

        preprocessor = Preprocessor.fit(self.kernel, self.standardize, X, names, weights)
        X = preprocessor.scaled(X)
        offset = float(median(y[rows]))  # Taking it from y changes only b, and saves digits.

        gram = training_gram(
            preprocessor, X, rows, self.solver, self.allow_indefinite, regression=True
        )
        problem = Problem.regression(
            gram.K, y[rows] - offset, costs[rows], epsilon, gram.features, gram.convex
        )
        solution = solve(problem, self.solver, float(self.tol), polish=self.polish)
        certificate = self._certify(problem, solution, gram)

        everything = np.arange(len(X))
        result = SVMResult.of(gram, problem, solution, certificate, everything, y, epsilon, offset)
        self._adopt(preprocessor)
        self._function = result.function
        self.alpha_: Array = result.c
        self.support_: Indices = np.flatnonzero(result.c)
        self.intercept_: float = result.function.intercept
        self.slack_: Array = result.slack
        self.certificate_: Certificate = certificate
        self.solver_: str = result.solver
        self.n_iter_: int = result.n_iter
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return f(x) for each row of X."""
        X = self._scaled(X)
        return self._function(X)

    @property
    def coef_(self) -> Array:
        """w = Σ αᵢxᵢ, of shape (p,), in the input's units. Only the linear kernel has it."""
        self._require_fit()
        return self._function.coef
