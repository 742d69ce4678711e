"""The leading eigenpairs of a symmetric matrix, by the block Lanczos method with restarts.

The search space is spanned by a random block of vectors V, then VA, VA², and so on. A narrow block
needs the fewest products, but sees only as many copies of a repeated eigenvalue as it has vectors.
So if it finds nearly that many, the search begins again with a block wider than the pairs wanted.
"""

import numpy as np

from kernelbook.solvers.linalg.products import Operator
from kernelbook.validation import EPS, Array

WIDTH = 16  # reading the matrix takes about as long as multiplying this many vectors by it
_SPARE = 3  # vectors in a block beyond the copies that it is trusted to find
_TOL = 5e-13  # on ‖Av − dv‖, as a fraction of d
_CLOSE = 1e-6  # eigenvalues that differ by a smaller fraction count as copies


def block_lanczos(
    times: Operator, n: int, count: int, noise: float, start: Array | None = None
) -> tuple[Array, Array] | None:
    """Return the top eigenvalues, descending, and their vectors; or None if that takes too long.

    ``noise`` is the rounding error in a product with a unit vector. ``start`` is the first block.

    >>> block_lanczos(lambda V: V * 0.5 ** np.arange(400), 400, 2, 0.0)[0].round(9)
    array([1. , 0.5])
    """
    width = WIDTH if start is None else len(start)
    steps = max(1, count // width)  # between checks, which cost more the more pairs are wanted
    room = max(5 * (count + _SPARE), 12 * WIDTH)
    if room + width > n:
        return None
    # Q has orthonormal rows, and H = QAQᵀ. Only the first ``size`` rows are in use.
    (Q, image), H, size = np.empty((2, room, n)), np.zeros((room, room)), 0
    rng, first = np.random.default_rng(1), 0
    new = _orthonormal(np.zeros((width, n)) if start is None else start, Q[:0], rng)
    for _ in range(n // (steps * width)):  # by then a dense method would have been as quick
        for _ in range(steps):
            added, size = slice(size, size + width), size + width
            Q[added], image[added] = new, times(new)
            # H is block tridiagonal, except just after a restart.
            near, first = slice(first, size), added.start
            H[added, near] = image[added] @ Q[near].T
            new = _orthonormal(image[added] - H[added, near] @ Q[near], Q[:size], rng)
        if size < count:
            continue
        d, Y = np.linalg.eigh(H[:size, :size])
        d, Y, rounding = d[::-1], Y.T[::-1].copy(), 4 * noise + 64 * EPS * np.abs(d).max()
        if _may_hide_copies(d[:count], width - _SPARE, rounding):
            del Q, image  # frees their memory
            return block_lanczos(times, n, count, noise, rng.normal(size=(count + _SPARE, n)))
        V = Y[:count] @ Q[:size]
        residual = np.linalg.norm(Y[:count] @ image[:size] - d[:count, None] * V, axis=1)
        if (residual <= np.maximum(_TOL * d[:count], rounding)).all():
            return d[:count], V.T
        if size + steps * width > room:
            kept = room // 2
            Q[:kept], image[:kept] = Y[:kept] @ Q[:size], Y[:kept] @ image[:size]
            H[:] = 0.0
            H[:kept, :kept], size, first = np.diag(d[:kept]), kept, 0
    return None


def _may_hide_copies(d: Array, copies: int, rounding: float) -> bool:
    """Return whether the descending d has that many close values in a row, and then a lower one."""
    first, last = d[:-copies], d[copies - 1 : -1]
    close = first - last <= _CLOSE * np.abs(first) + 100 * rounding
    return bool((close & (first - d[-1] > rounding)).any())


def _orthonormal(V: Array, Q: Array, rng: np.random.Generator) -> Array:
    """Return orthonormal rows that span what V adds to Q, and are random where it adds nothing."""
    V = V / (np.abs(V).max() or 1.0) + EPS * (rng.random(V.shape) - 0.5)
    V, least = _whitened(V)[0], 0.0
    while least < 0.5:  # cancellation magnifies what rounding left along Q
        V, least = _whitened(V - V @ Q.T @ Q)
    return V


def _whitened(V: Array) -> tuple[Array, float]:
    """With VVᵀ = UDUᵀ, return D^−½ UᵀV and the least of D. Rounding grows as that falls."""
    d, U = np.linalg.eigh(V @ V.T)
    return (U / np.sqrt(d.clip(EPS * d[-1]))).T @ V, float(d[0])
