"""Distances between rows, accurate wherever the origin is."""

from collections.abc import Callable

import numpy as np

from kernelbook.validation import Array, Indices

MEDIAN_ROWS = 1000
_BLOCK_ENTRIES = 2**15


def squared_distances(
    X: Array, Z: Array, times: Callable[[Array, Array], Array] = np.matmul
) -> Array:
    """Return ‖xᵢ − zⱼ‖² for every pair. Equal rows give exactly 0.

    ‖x‖² + ‖z‖² − 2 x·z is one fast matrix product, but it cancels when x and z are much closer to
    each other than to the origin. So the origin is moved into the data, and the entries that still
    cancel are computed again from differences. ``times`` computes that product.

    >>> squared_distances(np.array([[1e9], [1e9 + 3]]), np.array([[1e9]]))
    array([[0.],
           [9.]])
    """
    centre = Z.mean(axis=0)
    A = X - centre
    B = A if Z is X else Z - centre
    a, b = (A * A).sum(axis=1), (B * B).sum(axis=1)
    squared = times(A, B.T)
    rows = max(1, _BLOCK_ENTRIES // len(Z))
    pairs = max(1, _BLOCK_ENTRIES // X.shape[1])
    for start in range(0, len(X), rows):
        block = squared[start : start + rows]
        norms = a[start : start + rows, None] + b
        block *= -2
        block += norms
        norms *= 1e-3
        i, j = np.divmod(np.flatnonzero(block <= norms), len(Z))
        for first in range(0, len(i), pairs):
            p, q = i[first : first + pairs], j[first : first + pairs]
            block[p, q] = ((X[start + p] - Z[q]) ** 2).sum(axis=1)
    return np.asarray(squared)


def distinct_rows(X: Array) -> tuple[Indices, Indices]:
    """Return ``first`` and ``group``: X[first] is the distinct rows, sorted; X[first][group] is X.

    >>> distinct_rows(np.array([[5.0], [2.0], [5.0]]))[1].tolist()
    [1, 0, 1]
    """
    order = np.lexsort(X.T[::-1])
    ordered = X[order]
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    group = np.empty_like(order)
    group[order] = np.cumsum(is_new) - 1
    return order[is_new], group


def median_distance(X: Array, weights: Array | None = None) -> float:
    """Return the median non-zero distance between rows, or 1 if all the rows are equal.

    It is exact up to ``MEDIAN_ROWS`` distinct rows. Beyond that it uses a fixed sample of the
    sorted rows, so the order of X never matters. A weight counts as that many copies of its row.

    >>> median_distance(np.array([[0.0], [1.0], [5.0]]))
    4.0
    """
    first, group = distinct_rows(X)
    if len(first) == 1:
        return 1.0
    copies = np.bincount(group, weights).astype(np.float64)
    copies /= copies.max()
    if len(first) > MEDIAN_ROWS:
        sample = np.random.default_rng(0).choice(len(first), MEDIAN_ROWS, replace=False)
        first, copies = first[sample], copies[sample]
    unit = np.ldexp(1.0, np.frexp(np.ptp(X, axis=0).max())[1])  # keeps the squares in range
    rows = X[first] / unit
    above = ~np.tri(len(rows), dtype=bool)
    squared = squared_distances(rows, rows)[above]
    if copies.min() == copies.max():  # the pairs count equally, so they need not be sorted
        half = len(squared) // 2
        squared.partition(half)
        return float(unit * np.sqrt([squared[: len(squared) - half].max(), squared[half]]).mean())
    order = np.argsort(squared)
    pairs = np.cumsum(np.outer(copies, copies)[above][order])
    # Where the halfway mark falls between two distances, to rounding, take both.
    middle = order[np.searchsorted(pairs, pairs[-1] / 2 * np.array([1 - 1e-10, 1 + 1e-10]))]
    return float(unit * np.sqrt(squared[middle]).mean())
