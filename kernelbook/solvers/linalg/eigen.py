"""Decompositions of a Gram matrix or of its features, and where rounding error begins in them."""

import numpy as np

from kernelbook.solvers.large.gram import Gram, dense
from kernelbook.solvers.linalg.lanczos import WIDTH, block_lanczos
from kernelbook.solvers.linalg.products import Operator, centred, product, upper_tiles, weighted
from kernelbook.validation import EPS, Array

# Up to this many rows the whole decomposition takes about a second, and needs NumPy alone.
DENSE_ROWS = 2_000


def weighted_gram(K: Array, weights: Array, centre: bool) -> tuple[Array, Array]:
    """Overwrite K with √S K √S, after centring in feature space if asked, where S = diag(weights).

    Return it, and what centring took from each column: the weighted mean of K's rows, or zeros.

    >>> weighted_gram(np.eye(2), np.ones(2), centre=True)[0]
    array([[ 0.5, -0.5],
           [-0.5,  0.5]])
    """
    root, share = np.sqrt(weights), weights / weights.sum()
    mean = K @ share if centre else np.zeros(len(K))
    K -= mean
    K -= (mean - share @ mean)[:, None]
    K *= root
    K *= root[:, None]
    return K, mean


def entry_noise(K: Array | Gram, weights: Array) -> float:
    """Return how far the rounding in K's entries can move an eigenvalue of √S K √S."""
    return EPS * float(weights @ np.abs(K.diagonal()))


def noise_floor(d: Array, n: int, noise: float, convex: bool) -> float:
    """Return the size up to which these eigenvalues of an n × n matrix cannot be told from zero.

    A semidefinite matrix has no negative eigenvalue, so any that was computed measures the error.
    That is how the coarser rounding of a matrix made in float32 is noticed.
    """
    witnessed = -2 * d.min(initial=0.0) if convex else 0.0
    return float(max(EPS * n * np.abs(d).max(initial=0.0), 8 * noise, witnessed))


def weighted_svd(
    features: Array, weights: Array, centre: bool, rounding: Array | float = 0.0
) -> tuple[Array, Array, Array, Array]:
    """Return U, s, V and the mean, with √S (Φ − mean) = U diag(s) Vᵀ, and every s above rounding.

    The mean is zero unless ``centre`` is true. ``rounding`` is any error that the entries of
    each column have beyond what their size implies.

    >>> weighted_svd(np.array([[3.0, 0.0], [4.0, 0.0]]), np.ones(2), centre=False)[1]
    array([5.])
    """
    root = np.sqrt(weights)[:, None]
    mean = weights / weights.sum() @ features if centre else np.zeros(features.shape[1])
    A = root * (features - mean)

    # Rank does not depend on the columns' units, so judge it with those taken out.
    with np.errstate(over="ignore"):
        units = np.linalg.norm(root * features, axis=0)
        if np.isinf(units @ units):
            raise ValueError("X is so large that its inner products overflow: rescale its columns.")
    basis, s, _ = np.linalg.svd(A / np.where(units > 0, units, 1), full_matrices=False)
    rank = (s > 4 * EPS * max(A.shape) * max(s[0], 1)).sum()
    basis = basis[:, : min(rank, len(A) - centre)]
    order = np.argsort(-units)  # large columns first keeps the small singular values accurate
    V, s, Ut = np.linalg.svd(A[:, order].T @ basis, full_matrices=False)
    V = V[np.argsort(order)]
    real = s > np.sqrt(weights.sum()) * (np.abs(V.T) * rounding).sum(axis=1)
    return basis @ Ut[real].T, s[real], V[:, real], mean


def is_partial(n: int, count: int | None) -> bool:
    """Return whether ``leading`` finds ``count`` of n eigenvectors without finding the rest."""
    return n > DENSE_ROWS and count is not None and count <= n // 20


def leading(
    K: Array | Gram, weights: Array, centre: bool, count: int | None
) -> tuple[Array, Array, Array]:
    """Return ``count`` or more eigenvalues of ``weighted_gram``, descending, with their vectors.

    Last comes the mean that centring took. An array K may be overwritten.

    >>> leading(np.diag([1.0, 3.0]), np.ones(2), False, None)[0]
    array([3., 1.])
    """
    n = len(K)
    partial = count if is_partial(n, count) else None
    if partial and (found := _by_products(K, weights, centre, partial)):
        return found
    A, mean = weighted_gram(np.ascontiguousarray(dense(K)), weights, centre)
    if partial:
        from scipy.linalg import eigh

        d, V = eigh(A, subset_by_index=(n - partial, n - 1), driver="evx")
    # LAPACK can come back short when the cut falls among equal values.
    if not partial or len(d) < partial:
        d, V = np.linalg.eigh(A)
    return d[::-1], V[:, ::-1], mean


def _by_products(
    K: Array | Gram, weights: Array, centre: bool, count: int
) -> tuple[Array, Array, Array] | None:
    """Return what ``leading`` does, or None if Lanczos is slow."""
    by_K, noise = _held(K), entry_noise(K, weights)
    unit = noise / EPS or 1.0  # keeps the squares in range
    times = weighted(lambda V: by_K(V) / unit, weights, centre)
    # One product finds the mean, and turns random vectors towards the leading eigenvectors.
    probes = np.random.default_rng(0).normal(size=(WIDTH, len(K))) / len(K)
    probes[0] = weights / weights.sum()
    image = by_K(probes)
    start = image / unit * np.sqrt(weights)
    start = centred(start, weights) if centre else start
    if (found := block_lanczos(times, len(K), count, noise / unit, start)) is None:
        return None
    return found[0] * unit, found[1], image[0].copy() if centre else np.zeros(len(K))


def _held(K: Array | Gram) -> Operator:
    """Return the function from V to VK. Half of a ``Gram`` is computed, once, and kept."""
    if not isinstance(K, Gram):
        return lambda V: V @ K
    if K.entry_cost:  # it is compiled, so Numba is loaded
        from kernelbook.solvers.linalg.strips import held_product

        return held_product(K)
    tiles = list(upper_tiles(K))
    return lambda V: product(V, tiles)
