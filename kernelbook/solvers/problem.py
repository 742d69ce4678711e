"""The one quadratic program that every support vector machine here comes down to.

    minimise ½ cᵀKc − tᵀc    subject to    Σc = total,    lower ≤ c ≤ upper

For classification cᵢ = yᵢαᵢ (the book's aᵢ), the target tᵢ is yᵢ, and cᵢ lies between 0 and yᵢCᵢ.
For regression each row appears twice: αᵢ in [0, Cᵢ] with target yᵢ − ε, and −αᵢ* in [−Cᵢ, 0] with
target yᵢ + ε. In both the total is 0. For one class cᵢ = αᵢ lies in [0, 1], t = 0, and the total is
νn. The score is Kc + b. With the residual r = t − Kc, c is optimal just when some b has

    r ≤ b wherever c can rise,    r ≥ b wherever c can fall.
"""

import math
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from kernelbook.solvers.doubled import doubled
from kernelbook.solvers.large.gram import Gram
from kernelbook.validation import EPS, Array, as_number

EXACT_ROWS = 1_000
"""Up to this many rows, every answer is polished."""

FEW_ROWS = 300
"""Up to this many rows every strategy is quick, and none is worth importing Numba for."""


class SolverFailure(Exception):
    """A method has no answer to give. The message says why."""


def as_nu(value: object) -> float:
    """Return the ν of a one-class SVM."""
    if not 0 < (nu := as_number(value, "nu")) <= 1:
        raise ValueError(f"nu is a share of the rows: above 0 and at most 1, but is {value!r}.")
    return nu


@dataclass(frozen=True, eq=False)
class Problem:
    """The program above. ``features`` is a Φ with ΦΦᵀ = K, where one is known.

    On many rows K is a ``Gram``, which acts as the array would and never holds it.

    >>> X, y = np.array([[0.0], [2.0]]), np.array([-1.0, 1.0])
    >>> problem = Problem.classification(X @ X.T, y, C=10.0)
    >>> problem.lower, problem.upper
    (array([-10.,   0.]), array([ 0., 10.]))
    """

    K: Array
    target: Array
    lower: Array
    upper: Array
    features: Array | None = None
    convex: bool = True
    is_regression: bool = False
    total: float = 0.0
    _last_scores: list[tuple[bytes, Array]] = field(default_factory=list, init=False, repr=False)
    last_certificate: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def classification(
        cls,
        K: Array | Gram,
        y: Array,
        C: Array | float,
        features: Array | None = None,
        convex: bool = True,
    ) -> Self:
        """Return the dual of the SVM for labels y = ±1. C is positive: one value, or one a row."""
        bound = y * C
        return cls(cast(Array, K), y, np.minimum(bound, 0), np.maximum(bound, 0), features, convex)

    @classmethod
    def regression(
        cls,
        K: Array | Gram,
        y: Array,
        C: Array | float,
        epsilon: float,
        features: Array | None = None,
        convex: bool = True,
    ) -> Self:
        """Return the dual of support vector regression, with a tube of half-width ``epsilon``."""
        # Any tube that holds every row gives the same flat fit, and a huge ε would round y away.
        epsilon = min(epsilon, float(np.ptp(y)))
        target, zero = np.concatenate([y - epsilon, y + epsilon]), np.zeros(len(y))
        lower, upper = np.concatenate([zero, zero - C]), np.concatenate([zero + C, zero])
        features = None if features is None else np.tile(features, (2, 1))
        return cls(doubled(K), target, lower, upper, features, convex, is_regression=True)

    @classmethod
    def one_class(
        cls,
        K: Array | Gram,
        nu: float,
        weights: Array,
        features: Array | None = None,
        convex: bool = True,
    ) -> Self:
        """Return the dual of the one-class SVM. A row's positive weight is its upper bound."""
        zero, total = np.zeros(len(weights)), nu * float(weights.sum())
        if not 1e-50 < total < 1e50:
            raise ValueError(
                f"nu times the total weight is {total:.1g}, outside 1e-50 to 1e50: change either."
            )
        upper = np.minimum(weights, 2 * total)  # a further bound is never met, and costs digits
        return cls(cast(Array, K), zero, zero, upper, features, convex, total=total)

    @property
    def is_one_class(self) -> bool:
        return self.total > 0

    def start(self) -> Array:
        """Return a feasible c: zero, except that the first rows are filled up to the total."""
        if not self.is_one_class:
            return np.zeros(len(self))
        before = np.append(0.0, np.cumsum(self.upper)[:-1])
        return np.asarray((self.total - before).clip(0.0, self.upper))

    def __len__(self) -> int:
        return len(self.target)

    @property
    def n_rows(self) -> int:
        """The number of training rows."""
        return len(self) // 2 if self.is_regression else len(self)

    def by_row(self, c: Array) -> Array:
        """Return each training row's coefficient: yᵢαᵢ, or αᵢ − αᵢ* for regression."""
        return c[: self.n_rows] + c[self.n_rows :] if self.is_regression else c

    def from_rows(self, c: Array) -> Array:
        """Undo ``by_row``, leaving at most one of αᵢ and αᵢ* above zero."""
        return np.concatenate([np.maximum(c, 0), np.minimum(c, 0)]) if self.is_regression else c

    def scores(self, c: Array) -> Array:
        """Return Kc. The last is kept, since the polish and the certificate each want it often."""
        last, key = self._last_scores, c.tobytes()
        if not last or last[0][0] != key:
            last[:] = [(key, self.K @ c)]
        return last[0][1].copy()

    @cached_property
    def tube(self) -> tuple[Array, float]:
        """The y and ε of a regression."""
        below, above = self.target.reshape(2, -1)
        return (below + above) / 2, float((above - below).sum()) / len(self)

    @cached_property
    def spread(self) -> float:
        """The size of the scores: 1 for labels, and y's standard deviation for regression."""
        if self.is_one_class:
            return self.total * self.scale  # the most that Kc can be
        return (float(self.target[: self.n_rows].std()) if self.is_regression else 0.0) or 1.0

    def tolerance(self, tol: float) -> float:
        """Return the violation to accept: ``tol``, unless y is too small or large for that."""
        return tol * self.spread / min(max(self.spread, 1.0), 1e3)

    def in_units(self, unit: float) -> Self:
        """Return the same program with scores and coefficients divided by ``unit``."""
        if unit == 1:
            return self
        lower, upper, total = self.lower / unit, self.upper / unit, self.total / unit
        return replace(self, target=self.target / unit, lower=lower, upper=upper, total=total)

    @property
    def dimension(self) -> float:
        """The number of explicit features, or infinity if there are none."""
        return math.inf if self.features is None else self.features.shape[1]

    @cached_property
    def cost(self) -> Array:
        """The width of each coefficient's box, Cᵢ."""
        return self.upper - self.lower

    @cached_property
    def hard(self) -> bool:
        """Whether the margin is hard, so that the program may be unbounded."""
        return bool(np.isinf(self.cost).any())

    @cached_property
    def scale(self) -> float:
        """The size of K's entries. Tolerances are relative to it, so units do not matter."""
        size = np.abs(self.K.diagonal()).max()
        if not self.convex:  # the diagonal need not hold the largest entry
            size = max(
                size, np.abs(self.K[np.arange(8)] if isinstance(self.K, Gram) else self.K).max()
            )
        # If K is zero, any unit will do. This one leaves the solvers a C of moderate size.
        return float(size) or (1.0 if self.hard else 1 / float(self.cost.max()))

    @cached_property
    def lengths(self) -> Array:
        """Each row's length in feature space, √Kᵢᵢ."""
        return np.sqrt(np.abs(self.K.diagonal()))

    @property
    def has_repeats(self) -> bool:
        """Whether two rows of a held K seem equal, so that they could share c in many ways."""
        n = self.n_rows
        sums = np.sort(self.K[:n, :n] @ np.sqrt(np.arange(n, 2.0 * n)))
        return bool((sums[1:] - sums[:-1] <= EPS * n * n * self.scale).any())

    def check_range(self) -> None:
        """Refuse a K or a C whose products would overflow or underflow."""
        largest = 0.0 if self.features is None else float(abs(self.features).max())
        if (largest and not 1e-100 < largest < 1e100) or not 1e-200 < self.scale < 1e200:
            raise ValueError(
                "The kernel's values are outside 1e-200 to 1e200: rescale the features, or pass "
                "standardize=True."
            )
        size = float(self.cost.max()) * self.scale
        if not self.hard and not 1e-100 < size < 1e100:
            raise ValueError(
                f"C times the kernel's largest value is {size:.1g}, outside 1e-100 to 1e100. "
                "Rescale C or the features. For a hard margin, use C=math.inf."
            )

    def noise(self, c: Array) -> float:
        """Return a bound on the rounding in the scores Kc, using |Kᵢⱼ| ≤ √(Kᵢᵢ Kⱼⱼ)."""
        return EPS * float(self.lengths @ np.abs(c) * self.lengths.max())


@dataclass(frozen=True, eq=False)
class Solution:
    """Coefficients c and intercept b; with explicit features, also the weights w = Φᵀc.

    w is kept beside c because Φᵀc cancels badly when the margin is thin or C is large. ``solver``
    names the strategy that found them in ``n_iter`` steps, unless it ran ``out_of_steps`` first.
    """

    c: Array
    b: float
    w: Array | None = None
    _: KW_ONLY
    solver: str = ""
    n_iter: int = 0
    out_of_steps: bool = False

    @classmethod
    def start(cls, problem: Problem) -> Self:
        """Return the feasible point from which a search starts."""
        return cls(problem.start(), 0.0)

    @classmethod
    def complete(cls, problem: Problem, c: Array, w: Array | None = None, **how: Any) -> Self:
        """Return c with its best b: the mean residual of the free coefficients.

        When none is free, a whole interval is optimal, and b is its midpoint, as in LIBSVM.
        """
        c = problem.from_rows(problem.by_row(c))
        if w is None and problem.features is not None:
            w = problem.features.T @ c
        r = cls(c, 0.0, w).residual(problem)
        rise, fall = c < problem.upper, c > problem.lower
        if len(free := r[rise & fall]):
            b = free.sum() / len(free)
        else:  # with ν = 1 nothing can rise, and the interval has only one end
            b = (r[rise].max() + r[fall].min()) / 2 if rise.any() else r.min()
        return cls(c, float(b), w, **how)

    def in_units(self, unit: float) -> Self:
        """Return the solution of ``Problem.in_units``."""
        if unit == 1:
            return self
        w = None if self.w is None else self.w / unit
        return replace(self, c=self.c / unit, b=self.b / unit, w=w)

    def steps_of(self, solver: str) -> int:
        """Return the steps that this strategy has already taken to get here."""
        return self.n_iter if self.solver == solver else 0

    def residual(self, problem: Problem) -> Array:
        """Return each target less its score."""
        if self.w is None or problem.features is None:
            return problem.target - problem.scores(self.c) - self.b
        return problem.target - problem.features @ self.w - self.b

    def squared_norm(self, problem: Problem) -> float:
        """Return ‖w‖², which is cᵀKc."""
        return float(problem.scores(self.c) @ self.c if self.w is None else self.w @ self.w)

    def violation(self, problem: Problem) -> float:
        """Return how far the optimality conditions are from holding, in units of the score.

        An interior-point method leaves nothing exactly at a bound. So a residual counts for no
        more than the coefficient's room to follow it, as a fraction of a coefficient's size.
        """
        r = self.residual(problem)
        size = np.minimum(problem.cost, np.abs(self.c).max() or EPS / problem.scale)
        room = np.where(r > 0, problem.upper - self.c, self.c - problem.lower)
        r[room <= 0] = 0.0
        if len(near := ((room > 0) & (room < 1e-3 * size)).nonzero()[0]):
            limit = room[near] / size[near] * problem.spread
            r[near] = r[near].clip(-limit, limit)
        return float(r.max(initial=0.0) - r.min(initial=0.0))
