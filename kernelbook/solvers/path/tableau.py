"""Propose the next few dozen eliminations of a linear SVM, without solving a system for each.

Let u hold c, b, and a variable vⱼ for each of a few candidate features, the columns of X. Put

    g = Hu − (t, 0, 0),    H = [[K, 1, X], [1ᵀ, 0, 0], [Xᵀ, 0, I]].

At the optimum g is zero for b and for each free cᵢ; these are *swept*. A feature in use has vⱼ = 0,
so gⱼ = wⱼ. Sweeping it too, so that gⱼ = 0, turns K into K − xⱼxⱼᵀ. So dropping a feature, freeing
a coefficient and fixing one are each a single pivot of the sweep operator's tableau T. The vector z
holds −u where swept and g elsewhere, and a pivot on k moves z along column k of T.

While many features remain, a feature is dropped at once, and coefficients that end up out of bounds
are then exchanged. With few, that would meet singular systems. So vⱼ moves gradually, and each
coefficient is exchanged just as it reaches a bound.

Nothing here is trusted: ``WarmStart.run_ahead`` checks every proposal against the data.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from kernelbook.solvers.problem import Problem
from kernelbook.validation import Array, Indices

_WEAK_PIVOT = 0.6  # a feature's pivot is 1 less its leverage on the free rows
_EXCHANGES = 160  # the most that one program may make


class Tableau:
    """Programs at their optima (c, b), each with its own rows of the candidate features.

    >>> X, y = np.array([[1.0, 2.0], [-1.0, -2.0]]), np.array([1.0, -1.0])
    >>> problem = Problem.classification(X @ X.T, y, C=1.0)
    >>> order, c, b = Tableau([problem], [y / 10], np.zeros(1), [X], 1).eliminate()
    >>> order.tolist(), c.round(9)
    ([0], array([[[ 0.125, -0.125]]]))
    """

    def __init__(
        self,
        problems: Sequence[Problem],
        cs: Sequence[Array],
        b: Array,
        candidates: Sequence[Array],
        most: int,
    ) -> None:
        self._m = m = max(map(len, problems))  # where b stands; smaller programs are padded
        self._most = most
        shape = len(problems), m + 1 + candidates[0].shape[1]
        # T is kept as T₀ − LᵀR, where each pivot adds a row to L and to R. The programs drop a
        # feature together, in the row at ``stop``. Each makes its exchanges before its ``first``.
        self._T = np.zeros((*shape, shape[1]))
        self._L, self._R = np.zeros((2, shape[0], _EXCHANGES + most, shape[1]))
        self._first, self._stop = [_EXCHANGES] * len(problems), _EXCHANGES
        self._z, self._low, self._high = np.zeros(shape), *np.full((2, *shape), np.inf)
        self._low *= -1
        self._fixed, self._free = np.zeros((2, *shape))
        self._free[:, m] = 1.0
        self._problems = problems
        for p, (c, X) in enumerate(zip(cs, candidates, strict=True)):
            self._lay_out(p, c, float(b[p]), X)

    def eliminate(self) -> tuple[Indices, Array, Array]:
        """Return the candidates as they are dropped, and each program's c and b after each."""
        order, u = [], np.empty((self._most, *self._z.shape))
        for j, after in zip(self._eliminations(), u, strict=False):
            order.append(j)
            np.subtract(self._fixed, self._free * self._z, out=after)
        u = u[: len(order)]
        return np.array(order, dtype=np.intp), u[..., : self._m], u[..., self._m]

    def _eliminations(self) -> Iterator[int]:
        """Drop and yield the candidate of least Σwⱼ², again and again."""
        m, z, L, R = self._m, self._z, self._L, self._R
        w = z[:, m + 1 :]
        gone = np.zeros(w.shape[1])
        for _ in range(self._most):
            j = int((np.add.reduce(w * w) + gone).argmin())
            k, gone[j] = m + 1 + j, np.inf
            column = self._column(k)
            if min(pivots := column[:, k].tolist()) < _WEAK_PIVOT:
                if not all(self._approach(p, k) for p, d in enumerate(pivots) if d < _WEAK_PIVOT):
                    return
                column = self._column(k)
            L[:, self._stop] = column
            z -= z[:, k, None] * np.divide(column, column[:, k, None], out=R[:, self._stop])
            self._stop += 1
            while np.count_nonzero(outside := (z < self._low) | (z > self._high)):
                p, i = divmod(int(outside.argmax()), z.shape[1])
                if not self._exchange(p, i, z[p, i] < self._low[p, i]):
                    return
            yield j

    def _lay_out(self, p: int, c: Array, b: float, X: Array) -> None:
        problem, H, n, m = self._problems[p], self._T[p], len(c), self._m
        H[:n, :n], H[:n, m + 1 :], H[m + 1 :, :n] = problem.K, X, X.T
        H[:n, m] = H[m, :n] = 1.0
        np.fill_diagonal(H[m + 1 :, m + 1 :], 1.0)
        free = (problem.lower < c) & (c < problem.upper)
        swept = np.append(np.flatnonzero(free), m)
        B = H[swept]
        inverse = np.linalg.inv(B[:, swept])
        B[:, swept] = -np.eye(len(swept))
        H[swept] = H[:, swept] = 0.0
        H -= B.T @ (inverse @ B)

        self._z[p, :n] = np.where(free, -c, problem.K @ c + b - problem.target)
        self._z[p, m], self._z[p, m + 1 :] = -b, c @ X
        self._free[p, :n], self._fixed[p, :n] = free, np.where(free, 0.0, c)
        self._low[p, :n] = np.where(free, -problem.upper, np.where(c < problem.upper, 0, -np.inf))
        self._high[p, :n] = np.where(free, -problem.lower, np.where(c > problem.lower, 0, np.inf))

    def _column(self, k: int) -> Array:
        """Return column k of each program's tableau."""
        used = slice(min(self._first), self._stop)
        return np.asarray(self._T[:, k] - (self._L[:, None, used, k] @ self._R[:, used])[:, 0])

    def _approach(self, p: int, k: int) -> bool:
        """Move program p until no bound stands in the way of a pivot on k. False if stuck."""
        T, L, R, z = self._T[p], self._L[p], self._R[p], self._z[p]
        low, high, used = self._low[p], self._high[p], slice(self._first[p], self._stop)
        column = T[k] - L[used, k] @ R[used]
        while True:
            direction = column if z[k] < 0 else -column
            rates = np.abs(direction / (np.where(direction > 0, high, low) - z))
            i = int(rates.argmax())
            if not rates[i] * abs(z[k]) > column[k]:
                return True
            z += direction / rates[i]
            if not self._exchange(p, i, direction[i] < 0):
                return False
            column -= L[self._first[p], k] * R[self._first[p]]
            column[i] = T[k, i]

    def _exchange(self, p: int, k: int, too_low: bool) -> bool:
        """Fix program p's coefficient k if it is free, or else free it. Return False if stuck."""
        T, L, R, z, t = self._T[p], self._L[p], self._R[p], self._z[p], self._first[p] - 1
        used = slice(t, self._stop)
        column = T[k] - L[used, k] @ R[used]
        pivot, sign = column[k], -1.0 if self._free[p, k] else 1.0
        if t < 0 or not sign * pivot > 0:
            return False
        goal = self._low[p, k] if too_low else self._high[p, k]
        step = (goal - z[k]) / pivot
        z += step * column
        if sign > 0:
            z[k], self._fixed[p, k], self._free[p, k] = -self._fixed[p, k] - step, 0.0, 1.0
            limits = -self._problems[p].upper[k], -self._problems[p].lower[k]
        else:
            z[k], self._fixed[p, k], self._free[p, k] = step, -goal, 0.0
            limits = (-np.inf, 0.0) if too_low else (0.0, np.inf)
        self._low[p, k], self._high[p, k] = limits
        L[t], R[t] = column, column / pivot
        T[k] = T[:, k] = sign * R[t]
        T[k, k], L[used, k], R[used, k] = -1 / pivot, 0.0, 0.0
        self._first[p] = t
        return True
