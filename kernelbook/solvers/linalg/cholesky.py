"""What follows from a Cholesky factor L. NumPy has no triangular solver, so these work by halves.

With L = [[A, 0], [B, D]], nearly all the arithmetic is then in matrix products. On many rows
SciPy's LAPACK routines are used if they are there, since they skip the zeros and work in place.

SciPy's wheels bring a second BLAS, with threads of its own, and idle threads spin for a while.
So a loop over these functions must multiply by ``times``, or the two will fight for the cores.
"""

from typing import Any

import numpy as np

from kernelbook.validation import Array

_FEW_ROWS = 48
_MANY_ROWS = 1_000  # on fewer, importing SciPy would take longer than it saves


def cholesky(K: Array, diagonal: Array) -> Array:
    """Return L, with LLᵀ = K + diag(diagonal), or raise ``LinAlgError``.

    >>> cholesky(np.array([[3.0, 2.0], [2.0, 1.0]]), np.ones(2))
    array([[2., 0.],
           [1., 1.]])
    """
    A = K.copy()
    A.flat[:: len(A) + 1] += diagonal
    if (scipy := _scipy(len(A))) is None:
        return np.asarray(np.linalg.cholesky(A), np.float64)
    upper, failed = scipy.lapack.dpotrf(A.T, overwrite_a=True)  # LAPACK reads by columns
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return np.asarray(upper.T)


def solve_lower(L: Array, right: Array) -> Array:
    """Return L⁻¹ times a vector or a matrix.

    >>> solve_lower(np.array([[2.0, 0.0], [1.0, 1.0]]), np.array([4.0, 5.0]))
    array([2., 3.])
    """
    if len(L) <= _FEW_ROWS:
        return np.asarray(np.linalg.solve(L, right))
    h = len(L) // 2
    top = solve_lower(L[:h, :h], right[:h])
    return np.concatenate([top, solve_lower(L[h:, h:], right[h:] - L[h:, :h] @ top)])


def cholesky_solve(L: Array, y: Array) -> Array:
    """Return (LLᵀ)⁻¹y. With its rows and columns reversed, Lᵀ is lower triangular too."""
    if (scipy := _scipy(len(L))) is not None:
        return np.asarray(scipy.lapack.dpotrs(L.T, y)[0])
    return solve_lower(L.T[::-1, ::-1], solve_lower(L, y)[::-1])[::-1].copy()


def cholesky_inverse(L: Array) -> Array:
    """Return (LLᵀ)⁻¹ = L⁻ᵀL⁻¹. L is overwritten."""
    if (scipy := _scipy(len(L))) is None:
        _invert(L)
        _square(L)
        return L
    inverse: Array = scipy.lapack.dpotri(L.T, overwrite_c=True)[0].T
    _mirror(inverse)
    return inverse


def estimated_inverse(L: Array, probes: int) -> Array:
    """Return Hutchinson's estimate of (LLᵀ)⁻¹: the mean of (L⁻ᵀz)(L⁻ᵀz)ᵀ over z of random signs.

    The signs are always the same, so the estimate changes smoothly with L.

    >>> estimated_inverse(np.array([[2.0]]), 3)
    array([[0.25]])
    """
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (len(L), probes))
    if (scipy := _scipy(len(L))) is None:
        Z = solve_lower(L.T[::-1, ::-1], signs[::-1])[::-1]
    else:
        Z = scipy.lapack.dtrtrs(L.T, signs)[0]
    return times(Z, Z.T / probes)


def times(A: Array, B: Array) -> Array:
    """Return a matrix times a matrix or a vector, by the BLAS that factors matrices of its size."""
    if (scipy := _scipy(max(A.shape))) is None:
        return A @ B
    if B.ndim == 1:
        return np.asarray(scipy.blas.dgemv(1.0, A.T, B, trans=True))
    return np.asarray(scipy.blas.dgemm(1.0, B.T, A.T).T)


def _scipy(rows: int) -> Any:
    """Return ``scipy.linalg``, or None if the rows are few or SciPy is missing."""
    if rows <= _MANY_ROWS:
        return None
    try:
        from scipy import linalg
    except ImportError:
        return None
    return linalg


def _mirror(A: Array) -> None:
    """Copy the lower triangle to the upper, which holds zeros."""
    if len(A) <= _FEW_ROWS:
        A += np.tril(A, -1).T
        return
    h = len(A) // 2
    A[:h, h:] = A[h:, :h].T
    _mirror(A[:h, :h])
    _mirror(A[h:, h:])


def _invert(L: Array) -> None:
    """Replace L by L⁻¹ = [[A⁻¹, 0], [−D⁻¹BA⁻¹, D⁻¹]]."""
    if len(L) <= _FEW_ROWS:
        L[:] = np.tril(np.linalg.inv(L))
        return
    h = len(L) // 2
    A, B, D = L[:h, :h], L[h:, :h], L[h:, h:]
    _invert(A)
    _invert(D)
    np.negative(D @ (B @ A), out=B)


def _square(L: Array) -> None:
    """Replace L by LᵀL = [[AᵀA + BᵀB, BᵀD], [DᵀB, DᵀD]]."""
    if len(L) <= _FEW_ROWS:
        L[:] = L.T @ L
        return
    h = len(L) // 2
    A, B, D = L[:h, :h], L[h:, :h], L[h:, h:]
    _square(A)
    A += B.T @ B
    B[:] = D.T @ B
    L[:h, h:] = B.T
    _square(D)
