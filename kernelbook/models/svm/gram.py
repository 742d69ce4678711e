"""The Gram matrix of an SVM's training rows: an array or, for many rows, a ``Gram``."""

from dataclasses import dataclass, replace

import numpy as np

from kernelbook.errors import TooLargeError
from kernelbook.kernels import Kernel
from kernelbook.kernels.definite import diagonal_shift
from kernelbook.models.functions import Expansion, Hyperplane
from kernelbook.models.preprocessing import Preprocessor
from kernelbook.solvers.exact.active_set import MAX_FEATURES
from kernelbook.solvers.large import compiled
from kernelbook.solvers.large.gram import FeatureGram, Gram, LazyGram, dense, held
from kernelbook.solvers.problem import EXACT_ROWS, FEW_ROWS
from kernelbook.validation import Array, Indices, Mask

# The most coefficients for which each solver holds K. "auto" does so only where Numba is missing.
MAX_ROWS = {"auto": 15_000, "smo": 15_000, "primal": 4_000, "dual": 4_000}
CHECKED_ROWS = 4_000  # the most rows on which a kernel function is tested for definiteness
_NUMPY_ROWS = 128  # up to here, NumPy makes K as quickly as compiled code does
_HELD_ROWS = 550  # beyond here, compiled code is quicker if it makes only the rows that it needs


@dataclass(frozen=True, eq=False)
class TrainingGram:
    """K for these ``rows`` of the scaled X, and any explicit features, measured from ``centre``.

    ``sampled`` says that ``convex`` rests on only some of the rows. ``rounding`` is how far a
    coefficient of 1 on each row can move a score, if K was saved with few digits.
    """

    preprocessor: Preprocessor
    X: Array
    rows: Indices
    K: Array | Gram
    convex: bool = True
    features: Array | None = None
    centre: Array | None = None
    sampled: bool = False
    rounding: Array | None = None

    def is_convex_on(self, chosen: Mask | slice, allow_indefinite: bool) -> bool:
        """Test the kernel on an even spread of those rows, and refuse it or not as a fit would."""
        rows = self.rows[chosen]
        spread = np.linspace(0, len(rows) - 1, min(len(rows), CHECKED_ROWS // 2)).astype(np.intp)
        test = self.preprocessor.training_gram
        return not len(rows) or test(self.X, rows[spread], allow_indefinite)[1]

    def function(self, c: Array, b: float, w: Array | None) -> Expansion | Hyperplane:
        """Return f(x) = Σ cᵢ k(x, xᵢ) + b, from its weights w if there are explicit features."""
        if w is not None and self.centre is not None:
            return Hyperplane(self.preprocessor, self.centre, w, b)
        support = (c != 0).nonzero()[0]
        landmarks = self.preprocessor.landmarks(self.X, self.rows[support])
        large = isinstance(self.K, Gram) and len(c) > EXACT_ROWS
        return Expansion(self.preprocessor, landmarks, c[support], b, large)


def training_gram(
    preprocessor: Preprocessor,
    X: Array,
    rows: Indices,
    solver: str,
    allow_indefinite: bool,
    regression: bool = False,
    centred: bool = True,
) -> TrainingGram:
    """Return the matrix of these rows of the scaled X, in the form that suits the solver."""
    n, kernel, given = len(rows), preprocessor.kernel, (preprocessor, X, rows)
    short = isinstance(kernel, Kernel) and kernel.dimension(X.shape[1]) <= MAX_FEATURES
    auto = solver == "auto"
    numba = auto and not short and compiled.repaid(n * n if n > FEW_ROWS else 0)
    large = auto and n > EXACT_ROWS and (short or numba)
    if not large:
        check_size(solver, n, regression)

    if preprocessor.explicit:
        # Moving the origin into the data changes only b, and saves the digits of K. But the
        # one-class SVM separates the rows from the origin, so it cannot be ``centred``.
        features = preprocessor.features(X[rows])
        centre = median(features) if centred else np.zeros(features.shape[1])
        features = features - centre
        with np.errstate(over="ignore", invalid="ignore"):  # Problem.check_range names the cause
            K = FeatureGram(features) if large else features @ features.T
        return TrainingGram(*given, K, True, features, centre)
    trusted = isinstance(kernel, Kernel) and kernel.always_psd
    if numba and trusted and n > _NUMPY_ROWS and (quick := preprocessor.compiled(X.take(rows, 0))):
        return TrainingGram(*given, quick if n > _HELD_ROWS else dense(quick))
    checked_rows = MAX_ROWS["smo"] if preprocessor.precomputed else CHECKED_ROWS
    if not large or (not trusted and n <= checked_rows):
        whole, convex = preprocessor.training_gram(X, rows, allow_indefinite)
        rounding = diagonal_shift(whole) if convex and not trusted else None
        # An indefinite K has many stationary points, so earlier fits must not decide the strategy.
        large = large or (auto and not convex and n > EXACT_ROWS and compiled.available())
        return TrainingGram(*given, held(whole) if large else whole, convex, rounding=rounding)

    def entries(i: Indices, j: Indices) -> Array:
        return X[np.ix_(i, j)] if preprocessor.precomputed else preprocessor.gram(X[i], X[j])

    if trusted:
        return TrainingGram(*given, LazyGram(entries, rows))
    gram = TrainingGram(*given, LazyGram(entries, rows), sampled=True)
    return replace(gram, convex=gram.is_convex_on(slice(None), allow_indefinite))


def median(X: Array) -> Array:
    """Return ``np.median(X, axis=0)``, by a sort, which is several times as quick as its partition.

    >>> median(np.array([[1.0, 8.0], [4.0, 0.0], [2.0, 0.0], [9.0, 0.0]]))
    array([3., 0.])
    """
    middle = np.sort(X, axis=0)[(len(X) - 1) // 2 : len(X) // 2 + 1]
    return np.asarray(middle.sum(axis=0) / len(middle))


def check_size(solver: str, n: int, regression: bool) -> None:
    """Refuse more rows than the solver can hold the matrix of."""
    copies = 2 if regression else 1  # coefficients for each row
    size = copies * n
    if size > MAX_ROWS[solver]:
        remedy = (
            "Install Numba, fit a sample of the rows, or use Ridge on Nystroem features."
            if solver == "auto"
            else 'Use solver="auto".'
        )
        raise TooLargeError(
            f"{n:,} rows are too many for solver={solver!r}, which takes "
            f"{MAX_ROWS[solver] // copies:,}: its matrix alone would need "
            f"{8e-9 * size * size:.1f} GB. {remedy}"
        )
