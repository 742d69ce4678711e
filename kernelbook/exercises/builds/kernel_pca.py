"""A bug in the embedding of new rows, and denoising by projection and approximate pre-images."""

from functools import partial
from typing import Any

import numpy as np

from kernelbook.exercises import Code
from kernelbook.kernels import Gaussian, Linear

READY_MADE = ("kernelbook.models", "kernelbook.solvers", "sklearn")
GAUSSIAN = Gaussian(1.5)


def _rows(rng: np.random.Generator, n: int) -> Any:
    """Rows that lie well apart, and so have an invertible Gram matrix."""
    along = rng.permutation(np.cumsum(rng.uniform(0.8, 1.4, n)))
    return np.column_stack([along, rng.uniform(-0.5, 0.5, n)]).round(2)


def two_sets(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    return GAUSSIAN, _rows(rng, size + 4), (0.8 * _rows(rng, size + 3)).round(2), 1 + size % 2


def two_matrices(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    k, X, X_new, m = two_sets(rng, size)
    return k(X, X), k(X_new[: size + 1], X), m


def combinations(rng: np.random.Generator, size: int, *, uneven: bool) -> tuple[Any, Any]:
    kernel = GAUSSIAN + Linear() if uneven else GAUSSIAN
    weights = rng.dirichlet(np.ones(size + 3), size + 1)
    return kernel(_rows(rng, size + 3)), (1.2 * weights - 0.2 / (size + 3)).round(3)


def starts(rng: np.random.Generator, size: int, *, remote: bool) -> tuple[Any, ...]:
    """Each point starts near its heaviest row, where the negative weights cannot prevail.

    If `remote`, one point must stay: it is far away, or at size 4 its weights are negated. At
    size 3 it is 8 bandwidths from the nearest row, where its total is about 1e-14 and not yet 0.
    """
    X, heaviest = _rows(rng, size + 2), rng.integers(size + 2, size=size + 1)
    weights = rng.uniform(-0.03, 0.3, (size + 1, size + 2))
    weights[np.arange(size + 1), heaviest] = 0.5
    Z = X[heaviest] + rng.uniform(-0.5, 0.5, (size + 1, 2))
    stays, h = rng.integers(size + 1), float(rng.choice([0.8, 1.5, 2]))
    if remote and size == 3:
        last = X[:, 0].argmax()
        Z[stays], weights[stays, last] = X[last] + [8 * h, 0], 0.5
    elif remote and size == 4:
        weights[stays] *= -1
    elif remote:
        Z[stays] += 500
    return X, weights.round(2), Z.round(1), h, 1 + size % 3


def embedded_distances(k, X, X_new, m):
    K = k(X, X)
    J = np.eye(len(X)) - 1 / len(X)
    d, V = np.linalg.eigh(J @ K @ J)
    d, V = d[::-1][:m], V[:, ::-1][:, :m]
    T = V * np.sqrt(d)
    T_new = (k(X_new, X) - K.mean(axis=0)) @ J @ V / np.sqrt(d)
    return np.linalg.norm(T_new[:, None] - T, axis=2)


def _leading(K, m):
    """The centred matrix's leading eigenvalues and vectors, with the starter's signs."""
    J = np.eye(len(K)) - 1 / len(K)
    d, V = np.linalg.eigh(J @ K @ J)
    d, V = d[::-1][:m], V[:, ::-1][:, :m]
    return d, V * np.sign(V[np.abs(V).argmax(axis=0), range(m)])


def _scores(K, m):
    d, V = _leading(K, m)
    return V * np.sqrt(d)


def _apart(T_new, T):
    return np.linalg.norm(T_new[:, None] - T, axis=2)


def _fitted_apart(k, X, X_new, m):
    return _apart(_scores(k(X_new), m), _scores(k(X), m))


def _fitted_together(k, X, X_new, m):
    T = _scores(k(np.vstack([X, X_new])), m)
    return _apart(T[len(X) :], T[: len(X)])


def _projected(origin, power, k, X, X_new, m):
    K, K_new = k(X), k(X_new, X)
    d, V = _leading(K, m)
    return _apart((K_new - origin(K, K_new)) @ V / d**power, V * np.sqrt(d))


def _training_mean(K, K_new):
    return K.mean(axis=0)


def _batch_mean(K, K_new):
    return K_new.mean(axis=0)


def projection_weights(K, K_new, m):
    n = len(K)
    J = np.eye(n) - 1 / n
    d, V = np.linalg.eigh(J @ K @ J)
    coefficients = V[:, -m:] / np.sqrt(d[-m:])
    scores = (K_new - K.mean(axis=0)) @ J @ coefficients
    return scores @ coefficients.T @ J + 1 / n


def _weights_with(origin, power, K, K_new, m):
    d, V = _leading(K, m)
    return (K_new - origin(K, K_new)) @ (V / d**power) @ V.T + 1 / len(K)


def nearest_start(K, weights):
    across = weights @ K
    own = np.sum(across * weights, axis=1)
    squared = np.diag(K) - 2 * across + own[:, None]
    return squared.argmin(axis=1), squared.min(axis=1)


def _start_with(weights, K, *, diagonal, own=1.0):
    across = weights @ K
    squared = diagonal - 2 * across + own * np.sum(across * weights, axis=1, keepdims=True)
    return squared.argmin(axis=1), squared.min(axis=1)


def _unsquared(K, weights):
    index, squared = nearest_start(K, weights)
    return index, np.sqrt(squared)


def preimage_steps(X, weights, Z, h, steps):
    Z = np.array(Z, dtype=float)
    for _ in range(steps):
        squared = np.sum((Z[:, None] - X) ** 2, axis=2)
        pull = weights * np.exp(-squared / (2 * h**2))
        total = pull.sum(axis=1)
        moves = total >= 1e-12
        Z[moves] = pull[moves] @ X / total[moves, None]
    return Z


def _moving_if(guard):
    """`preimage_steps` with another test of each point's total."""

    def moved(X, weights, Z, h, steps):
        for _ in range(steps):
            pull = weights * np.exp(-np.sum((Z[:, None] - X) ** 2, axis=2) / (2 * h**2))
            total = pull.sum(axis=1, keepdims=True)
            Z = np.where(guard(total), pull @ X / total, Z)
        return Z

    return moved


EXERCISES = [
    Code(
        "kernel-pca/embedded-distances",
        "Find the bug: new birds in the wrong place",
        embedded_distances,
        difficulty=2,
        cases={"a batch of new rows": two_sets},
        forbids=READY_MADE,
        bug=_fitted_apart,
        mistakes={
            "This fits the components to old and new rows together. The new rows must have no "
            "say in them.": _fitted_together,
            "The new rows are projected, but centred on their own mean. Use the training rows'.": (
                partial(_projected, _batch_mean, 0.5)
            ),
            "The new rows are projected without being centred.": (
                partial(_projected, lambda K, K_new: 0, 0.5)
            ),
            "The new rows' scores are too large by √dⱼ. The coefficients are vⱼ/√dⱼ.": (
                partial(_projected, _training_mean, 0)
            ),
        },
        hints=[
            "Where does the function compare a new row with a training row?",
            "Fit once, to `X`. Then centre `k(X_new, X)` on the training rows, and project.",
        ],
        explanation="""
            The starter fitted a second kernel PCA to the new rows, with its own origin and its
            own directions, and then compared coordinates on two different sets of axes. Two
            samples from one population can give similar pictures, which hides the fault. A batch
            of one species is spread out to fill a picture by itself. No rule for the signs can
            mend that: new rows must be projected onto the training rows' directions.
        """,
    ),
    Code(
        "kernel-pca/projection-weights",
        "Build a denoiser, part 1: the projection",
        projection_weights,
        difficulty=3,
        cases={"new points": two_matrices},
        forbids=READY_MADE,
        mistakes={
            "These weights add up to 0. The mean feature vector has not been added back.": (
                lambda K, K_new, m: projection_weights(K, K_new, m) - 1 / len(K)
            ),
            "One factor of 1/√dⱼ is missing. The score has one, and the direction has another.": (
                partial(_weights_with, _training_mean, 0.5)
            ),
            "The new points are centred on their own mean. Use the training rows'.": (
                partial(_weights_with, _batch_mean, 1)
            ),
            "The new points' kernel values have not been centred.": (
                partial(_weights_with, lambda K, K_new: 0, 1)
            ),
        },
        hints=[
            r"In feature space, $u_j = \sum_i V_{ij}\, (\Phi(x_i) - \bar\Phi)/\sqrt{d_j}$.",
            r"Collect the multiples of each $\Phi(x_i)$. The mean $\bar\Phi$ has $1/n$ of each.",
        ],
        explanation=r"""
            Each $v_j$ is orthogonal to the vector of ones, so the multiples of $\bar\Phi$ in
            $u_j$ cancel, and $\gamma_i = 1/n + \sum_j t_j(x)\, V_{ij}/\sqrt{d_j}$. The weights
            add up to 1, though some may be negative. Reversing an eigenvector reverses its score
            too, so for once the signs make no difference.
        """,
    ),
    Code(
        "kernel-pca/nearest-start",
        "Build a denoiser, part 2: a place to start",
        nearest_start,
        difficulty=2,
        cases={
            "a Gaussian kernel": partial(combinations, uneven=False),
            "a kernel whose diagonal varies": partial(combinations, uneven=True),
        },
        forbids=(),
        mistakes={
            "This takes k(x, x) to be 1, which holds for only some kernels.": (
                lambda K, weights: _start_with(weights, K, diagonal=1)
            ),
            "The rows are right, but the distances lack the squared length of Ψ, which is γᵀKγ.": (
                lambda K, weights: _start_with(weights, K, diagonal=np.diag(K), own=0)
            ),
            "The rows are right. Return the squared distances.": _unsquared,
        },
        hints=[
            r"Multiply out $\|\Phi(x_l) - \Psi\|^2$. Each of its three terms comes from $K$.",
            r"`weights @ K` holds every $\Psi \cdot \Phi(x_l)$.",
        ],
        explanation=r"""
            The squared distance is $K_{ll} - 2\,(K\gamma)_l + \gamma^\top K \gamma$. The last
            term does not affect which row is nearest. For a Gaussian kernel neither does the
            first, and the nearest row is the one with the largest $(K\gamma)_l$. That need not
            be the one with the largest weight, since a row also gains from its neighbours'.
        """,
    ),
    Code(
        "kernel-pca/preimage-steps",
        "Build a denoiser, part 3: the way back",
        preimage_steps,
        difficulty=3,
        cases={
            "points near the rows": partial(starts, remote=False),
            "a point that must stay where it is": partial(starts, remote=True),
        },
        forbids=READY_MADE,
        mistakes={
            "Far from every row, the kernel values round to zero and this divides 0 by 0. Leave "
            "such a point where it is.": _moving_if(lambda total: True),
            "A negative Σ cᵢ is below 1e-12 too, and its step would lead uphill. Leave such a "
            "point where it is.": _moving_if(lambda total: abs(total) >= 1e-12),
            "This moves a point whose Σ cᵢ is positive but below 1e-12. Compare the sum with "
            "1e-12, not with 0.": _moving_if(lambda total: total > 0),
            "This leaves a point only if its Σ cᵢ is exactly 0. A tiny or negative sum is below "
            "1e-12 too.": _moving_if(lambda total: total != 0),
            "This is the effect of one step. Work out the kernel values afresh at each new z.": (
                lambda X, weights, Z, h, steps: preimage_steps(X, weights, Z, h, 1)
            ),
            "The exponent has lost its 2: the denominator is 2h².": (
                lambda X, weights, Z, h, steps: preimage_steps(X, weights, Z, h / 2**0.5, steps)
            ),
            "This averages the rows with γ alone. Each weight also has a kernel value in it.": (
                lambda X, weights, Z, h, steps: weights @ X
            ),
        },
        hints=[
            r"Since $k(z, z) = 1$, only the term $-2 \sum_i \gamma_i\, k(z, x_i)$ depends on $z$.",
            r"The gradient of $k(z, x_i)$ with respect to $z$ is $k(z, x_i)\,(x_i - z)/h^2$.",
            r"So $c_i = \gamma_i\, k(z, x_i)$.",
        ],
        explanation=r"""
            The gradient vanishes where $\sum_i \gamma_i\, k(z, x_i)\,(x_i - z) = 0$, so $z$ is
            the average of the rows with weights $c_i = \gamma_i\, k(z, x_i)$. Their total is
            $\Phi(z) \cdot \Psi$. Where that is all but zero the objective is flat, and where it
            is negative the step would lead uphill. The objective is not convex, and with negative
            weights the steps are not certain to settle, so a good start matters.
        """,
    ),
]
