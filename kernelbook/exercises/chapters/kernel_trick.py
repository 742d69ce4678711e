"""Exercises for the chapter on the kernel trick."""

import math
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from kernelbook.drawing.scales import number
from kernelbook.exercises import Code, MultipleChoice, Number, Widget
from kernelbook.exercises.builds import kernel_trick as build
from kernelbook.exercises.code import Trial
from kernelbook.exercises.compare import agrees, show
from kernelbook.explorers.gallery import kernel_builder, sum_of_bumps
from kernelbook.kernels import Gaussian, Polynomial, check_psd


def _rows(rng: np.random.Generator, n: int, p: int) -> Any:
    return rng.uniform(-1.5, 1.5, (n, p)).round(1)


def with_offset(rng: np.random.Generator, size: int, p: int) -> tuple[Any, ...]:
    """Each offset recurs, so that feature vectors from different calls can be multiplied.

    Two or three distinct rows have a positive definite kernel matrix. An answer that factors it
    therefore runs, and can be told why it is wrong.
    """
    entries = rng.choice(np.r_[-15:0, 1:16], (min(size + 1, 3), p), replace=False) / 10
    return entries, (4.0, 3.0, 0.5)[size % 3]


def two_sets(rng: np.random.Generator, size: int, p: int) -> tuple[Any, ...]:
    return _rows(rng, size + 1, p), _rows(rng, size + 2, p), float(rng.choice([0.7, 1.5, 3]))


def two_models(rng: np.random.Generator, size: int, k: Any, extra: int) -> tuple[Any, ...]:
    X, Z = _rows(rng, size + 1, 2), _rows(rng, size + 1 + extra, 2)
    return k, X, rng.normal(size=len(X)).round(1), Z, rng.normal(size=len(Z)).round(1)


def quadratic_features(X, c):
    A = np.column_stack([np.full(len(X), np.sqrt(c)), X])
    i, j = np.triu_indices(A.shape[1])
    return A[:, i] * A[:, j] * np.where(i == j, 1, np.sqrt(2))


def _pairs(X, constant, cross):
    A = np.column_stack([np.full(len(X), constant), X])
    i, j = np.triu_indices(A.shape[1])
    return A[:, i] * A[:, j] * np.where(i == j, 1, cross)


# Each slip as the constant that joins x, given c, and the factor on a product of two entries.
SLIPS = {
    "A product of two different entries arises twice in the square, so it needs √2.": (
        math.sqrt,
        1,
    ),
    "The 2 on a cross term is split between x and z, so each gets √2.": (math.sqrt, 2),
    "This is a feature map for (x·z + c²)². The offset is split too: each point gets √c.": (
        float,
        math.sqrt(2),
    ),
    "This is a feature map for (x·z + 1)². The offset c is unused.": (lambda c: 1, math.sqrt(2)),
}


def _slipped(message, X, c):
    constant, cross = SLIPS[message]
    return _pairs(X, constant(c), cross)


def _factored(X, c):
    d, V = np.linalg.eigh((X @ X.T + c) ** 2)
    return V * np.sqrt(d)


NO_MAP = (
    "This is no feature map: a feature vector must depend on its row and c alone. A factor of "
    "the kernel matrix depends on the other rows too, and says nothing about a new point."
)


def _real(features):
    return np.asarray(features, dtype=complex).real


def _agree(F, G, K):
    return F.shape[1] == G.shape[1] and agrees(K, F @ G.T, 1e-5)


def gives_the_kernel(features, X, c):
    """The columns may come in any order, so both the answer and a slip show in F Fᵀ."""
    F = _real(features)
    if _agree(F, F, (X @ X.T + c) ** 2):
        return None
    for message in SLIPS:
        wrong = _slipped(message, X, c)
        if _agree(F, F, wrong @ wrong.T):
            return f"its inner products are wrong. {message}"
    return "its inner products, F @ F.T, are not (X @ X.T + c)**2."


def maps_single_rows(calls):
    for ((X, c), F), ((Z, offset), G) in combinations(calls, 2):
        if c == offset and not _agree(_real(F), _real(G), (X @ Z.T + c) ** 2):
            return (
                f"With\n  X = {show(X)}\n  Z = {show(Z)}\n  c = {c}\n"
                f"the feature vectors of X and Z, from two calls, do not give (X @ Z.T + c)**2.\n"
                f"{NO_MAP}"
            )
    return None


class AnyWidth(Code):
    """A code exercise whose output has a row for each row of the reference's, of any length."""

    def _fault(self, trial: Trial, expected: Any) -> str | None:
        try:
            F = np.asarray(trial.output, dtype=complex)
        except (TypeError, ValueError, OverflowError):
            return super()._fault(trial, expected)
        well_formed = F.ndim == 2 and len(F) == len(expected) and np.isfinite(F).all()
        return super()._fault(trial, F.real if well_formed else expected)


def gaussian_matrix(X, Z, h):
    differences = X[:, None, :] - Z[None, :, :]
    return np.exp(-(differences**2).sum(axis=2) / (2 * h**2))


def _squared(X, Z):
    return ((X[:, None] - Z[None]) ** 2).sum(axis=2)


def model_distance(k, X, alpha, Z, other):
    cross = alpha @ k(X, Z) @ other
    return alpha @ k(X, X) @ alpha - 2 * cross + other @ k(Z, Z) @ other


TOO_FAR = "That is too much: an eigenvalue is negative."
MORE = "That is positive definite, but you can take away more."


def largest_subtraction(first, rule, second, a):
    if not check_psd(kernel_builder.gram(first, rule, second, a)):
        return TOO_FAR
    return MORE if check_psd(kernel_builder.gram(first, rule, second, a + 0.1)) else None


TOO_LOW = "Some point is below y = 1."
POSITIVE = "No αᵢ is negative yet. That happens only where the curve passes above a point."
SHALLOW = "A coefficient is negative, but not low enough."
LEVEL = [[-3, 1.5], [-1, 1.5], [1, 1.5], [3, 1.5]]


def upside_down(points, kernel, h, lam):
    x, y = points.X.T
    if y.min() < 1:
        return TOO_LOW
    lowest = sum_of_bumps.coefficients(Gaussian(h)(x[:, None]), y, lam).min()
    if lowest >= 0:
        return POSITIVE
    if round(lowest, 2) <= -2:  # as the figure shows it
        return None
    return f"{SHALLOW} The lowest αᵢ is {number(lowest, 3)}.", 0.5


EXERCISES = [
    Number(
        "kernel-trick/feature-weight",
        "The scale of a basis function",
        math.sqrt(6),
        difficulty=1,
        within=0.01,
        reason="The square contains 6x₁z₁, and each point takes √6.",
        mistakes={
            "That is the coefficient of x₁z₁. It must be split between x and z.": 6,
            "That is the number for an offset of 1. Here the offset is 3.": math.sqrt(2),
            "The cross term of a square has a factor of 2.": math.sqrt(3),
            "The 3 is split between x and z as well, so it goes under the root.": 3 * math.sqrt(2),
        },
        hints=[
            r"Multiply out $(x_1 z_1 + x_2 z_2 + 3)^2$, and find the term in $x_1 z_1$ alone.",
            r"Write that term as $(a x_1)(a z_1)$.",
        ],
        explanation=r"""
            $(x \cdot z + 3)^2 = (x \cdot z)^2 + 6\, x \cdot z + 9$, and
            $6 x_1 z_1 = (\sqrt6\, x_1)(\sqrt6\, z_1)$. So the number is $\sqrt6 = 2.45$.
        """,
    ),
    AnyWidth(
        "kernel-trick/quadratic-features",
        "The long way round",
        quadratic_features,
        difficulty=2,
        cases={
            "two features": partial(with_offset, p=2),
            "four features": partial(with_offset, p=4),
        },
        verify=gives_the_kernel,
        together=maps_single_rows,
        forbids=("kernelbook.Polynomial", "kernelbook.kernels.Power", "kernelbook.kernels.Product"),
        may_use=(),
        mistakes={**{message: partial(_slipped, message) for message in SLIPS}, NO_MAP: _factored},
        hints=[
            r"Add the entry $\sqrt c$ to each row. The kernel is then the square of an inner "
            "product, with no offset.",
            r"The basis functions of $(u \cdot v)^2$ are $u_j^2$, and $\sqrt2\, u_j u_l$ for "
            "$j < l$.",
        ],
        explanation=r"""
            With $u = (\sqrt c, x)$ and $v = (\sqrt c, z)$, the kernel is
            $(u \cdot v)^2 = \sum_j \sum_l (u_j u_l)(v_j v_l)$. A pair with $j \ne l$ appears twice
            in that sum, so we keep it once and multiply it by $\sqrt2$.
        """,
    ),
    Code(
        "kernel-trick/gaussian-matrix",
        "The Gaussian kernel",
        gaussian_matrix,
        difficulty=1,
        cases={"one feature": partial(two_sets, p=1), "three features": partial(two_sets, p=3)},
        forbids=(
            "kernelbook.Gaussian",
            "sklearn.metrics.pairwise.rbf_kernel",
            "sklearn.gaussian_process.kernels.RBF",
        ),
        may_use=(),
        mistakes={
            "The 2 is missing from the divisor 2h².": (
                lambda X, Z, h: np.exp(-_squared(X, Z) / h**2)
            ),
            "This divides by 2 and then multiplies by h². Put brackets round 2 * h**2.": (
                lambda X, Z, h: np.exp(-_squared(X, Z) / 2 * h**2)
            ),
            "The bandwidth is not squared.": lambda X, Z, h: np.exp(-_squared(X, Z) / (2 * h)),
            "The distance is not squared.": (
                lambda X, Z, h: np.exp(-np.sqrt(_squared(X, Z)) / (2 * h**2))
            ),
            "h is used as if it were γ, which is 1/(2h²).": (
                lambda X, Z, h: np.exp(-h * _squared(X, Z))
            ),
            "The matrix is transposed. Its rows belong to X.": (
                lambda X, Z, h: gaussian_matrix(Z, X, h)
            ),
        },
        hints=[
            "Two loops will do. Or `X[:, None, :] - Z[None, :, :]` gives every difference at once.",
            "That array has shape `(n, m, p)`. Square it, and add up along its last axis.",
        ],
        explanation=r"""
            Indexing with `None` adds an axis of length 1, which NumPy stretches to match the other
            array. For large arrays, $\|x\|^2 - 2\, x \cdot z + \|z\|^2$ needs less memory, but it
            loses digits when the points are close together and far from the origin.
        """,
    ),
    MultipleChoice(
        "kernel-trick/surely-kernel",
        "Kernels from kernels",
        "b",
        difficulty=2,
        reasons={
            "a": "With the linear kernel and x = 0, it gives −1 for a squared norm.",
            "b": "It is a limit of sums of positive multiples of powers of k.",
            "c": "Its values are positive, but that is not the test. With the linear kernel, the "
            "points 0 and 1 would be a squared distance 1 − 2 + 1/e apart, which is negative.",
            "d": "This function is zero whenever x = z, so every feature vector would be zero, and "
            "so would the function everywhere. For a Gaussian k, it is not.",
        },
        hints=[
            "Which can be built from $k$ by sums, products, positive multiples and limits?",
            "For the others, try the linear kernel on one or two numbers.",
        ],
        explanation=r"""
            $e^k = 1 + k + k^2/2! + \dots$ uses only the rules. The series of $e^{-k}$ has negative
            terms, and for $k = xz$ its matrix on the points 0 and 1 has determinant $1/e - 1 < 0$.
            Having positive entries and being positive semidefinite are different things.
        """,
    ),
    Widget(
        "kernel-trick/largest-subtraction",
        "The most that you can take away",
        kernel_builder.EXPLORER,
        difficulty=2,
        caption="The function is (x·z + 1)² − a x·z. Watch its eigenvalues as a grows.",
        start={"first": "(x·z + 1)²", "second": "x·z", "a": 0},
        only=["a"],
        judge=largest_subtraction,
        answer={"a": 2},
        mistakes={MORE: {"a": 1}, TOO_FAR: {"a": 2.1}},
        hints=[
            "One of the three positive eigenvalues falls as $a$ grows. Where does it reach zero?",
            r"Multiply out $(x \cdot z + 1)^2$. How much of $x \cdot z$ does it contain?",
        ],
        explanation=r"""
            The function is $(x \cdot z)^2 + (2 - a)\, x \cdot z + 1$, a sum of kernels as long as
            $a \le 2$. At $a = 2$ the linear basis function has gone, and two positive eigenvalues
            are left. Beyond that, it would need the factor $\sqrt{2 - a}$, which is not real.
        """,
    ),
    Widget(
        "kernel-trick/upside-down",
        "A negative coefficient",
        sum_of_bumps.EXPLORER,
        difficulty=2,
        caption="Drag the points, but keep them all at y = 1 or above.",
        start={"points": LEVEL, "h": 1, "lam": 0.1},
        only=["points"],
        judge=upside_down,
        answer={"points": [[-1.6, 2.6], [-1, 1.1], [-0.4, 2.6], [3, 1.5]]},
        mistakes={
            TOO_LOW: {"points": [[-3, -2.5], *LEVEL[1:]]},
            POSITIVE: {"points": [[-3, 2], *LEVEL[1:]]},
            SHALLOW: {"points": [[-2, 2], [-1, 1.1], *LEVEL[2:]]},
        },
        hints=[
            r"$\alpha_i$ is the residual over $\lambda$, so the curve must pass 0.2 above a point.",
            "Put a low point close to a high one, or between two.",
        ],
        explanation=r"""
            Squeeze a low point between two high ones. Their terms alone would carry the curve far
            above it, so its own term must pull downwards. A coefficient is a correction to what
            the neighbours already say, and its sign is that of the residual, not of the target.
        """,
    ),
    MultipleChoice(
        "kernel-trick/representer-fails",
        "Where the theorem stops",
        "a",
        difficulty=2,
        reasons={
            "a": "Dropping the part of w orthogonal to the rows can raise this penalty.",
            "b": "This still grows with ‖w‖, so dropping the orthogonal part still lowers it.",
            "c": "The proof never differentiates the loss. It needs only unchanged scores.",
            "d": "The solution may be hard to find, but the proof does not use convexity.",
        },
        hints=[
            "The proof has two steps. What does each need from the loss, and from the penalty?",
            r"Take one row, $(2, 1)$, with target 5. Which perfect fit has the least "
            r"$|w_1| + |w_2|$?",
        ],
        explanation=r"""
            The proof needs a loss that sees $w$ only through the training scores, and a penalty
            that grows with $\|w\|$. The sum of absolute values is not a function of $\|w\|$. For
            the single row $(2, 1)$ with target 5, it is 3 for the perfect fit $(2, 1)$ but
            only 2.5 for $(2.5, 0)$. The same goes for any other non-zero score: the penalty is
            least with all the weight on the first feature, and that is no multiple of the row.
            This penalty is the one that the *lasso* uses.
        """,
    ),
    Code(
        "kernel-trick/model-distance",
        "A distance in a space that you cannot see",
        model_distance,
        difficulty=2,
        cases={
            "a Gaussian kernel": partial(two_models, k=Gaussian(1.0), extra=0),
            "a polynomial kernel": partial(two_models, k=Polynomial(2), extra=1),
        },
        forbids=(),
        mistakes={
            "The cross term is missing: ‖w − w′‖² is ‖w‖² − 2w·w′ + ‖w′‖².": (
                lambda k, X, a, Z, b: a @ k(X, X) @ a + b @ k(Z, Z) @ b
            ),
            "The cross term w·w′ must be subtracted twice.": (
                lambda k, X, a, Z, b: model_distance(k, X, a, Z, b) + a @ k(X, Z) @ b
            ),
            "This is the distance. Return its square.": (
                lambda k, X, a, Z, b: np.sqrt(abs(model_distance(k, X, a, Z, b)))
            ),
            "This is the distance for the linear kernel. Every inner product must go through k.": (
                lambda k, X, a, Z, b: np.sum((X.T @ a - Z.T @ b) ** 2)
            ),
        },
        hints=[
            r"Multiply out $(w - w') \cdot (w - w')$.",
            r"$w \cdot w' = \sum_i \sum_j \alpha_i \alpha'_j\, k(x_i, z_j)$, and the other two "
            "terms are of the same kind.",
        ],
        explanation=r"""
            $\|w - w'\|^2 = w \cdot w - 2\, w \cdot w' + w' \cdot w'$, and each of these is a
            kernel matrix between two vectors of coefficients. We have measured a distance between
            two vectors without knowing one coordinate of either.
        """,
    ),
    *build.EXERCISES,
]
