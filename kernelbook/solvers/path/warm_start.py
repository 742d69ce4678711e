"""Follow the optimum of several SVMs while the Gram matrix that they share changes a little.

Usually the same coefficients stay free, and one linear system gives the new optimum. If not, those
that left their box are fixed, those that want to move are freed, and the system is solved again.
If that does not settle, the active-set method takes over. Whichever route gave an answer, it is
accepted only if it meets the optimality conditions of ``problem.py``.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from kernelbook.errors import NotSeparableError
from kernelbook.solvers.exact.active_set import active_set
from kernelbook.solvers.path.tableau import Tableau
from kernelbook.solvers.problem import Problem
from kernelbook.validation import EPS, Array, Indices, Mask

_TOL = 1e-9
_GUESSES = 4


class WarmStart:
    """Programs of one kind, each on its own ``members`` among n rows, with a feasible ``start``.

    ``start`` has a row for each program and a column for each of the n rows. The programs' own K is
    not used. All are solved at once, since NumPy's overhead is most of the cost.

    >>> X, y = np.array([[0.0], [2.0], [5.0]]), np.array([-1.0, 1.0, 1.0])
    >>> problem = Problem.classification(X @ X.T, y, C=10.0)
    >>> warm = WarmStart([problem], [np.arange(3)], np.array([[-0.5, 0.5, 0.0]]))
    >>> c, b = warm.solve(X @ X.T / 4)
    >>> c.round(9), b.round(9)
    (array([[-2.,  2.,  0.]]), array([-1.]))
    """

    def __init__(self, problems: Sequence[Problem], members: Sequence[Indices], start: Array):
        self._problems, self._members, self._n = problems, members, start.shape[1]
        copies = 2 if problems[0].is_regression else 1
        self._row = np.tile(np.arange(self._n), copies)  # the row of each coefficient
        self._slots = [np.flatnonzero(np.isin(self._row, rows)) for rows in members]
        # A row that a program lacks has the box [0, 0].
        self._c, self._target, self._lower, self._upper = np.zeros((4, len(start), len(self._row)))
        for k, (problem, slots) in enumerate(zip(problems, self._slots, strict=True)):
            self._c[k, slots] = problem.from_rows(start[k, members[k]])
            self._target[k, slots] = problem.target
            self._lower[k, slots], self._upper[k, slots] = problem.lower, problem.upper
        self._tol = _TOL * problems[0].spread
        self._stale = True  # whether the systems have yet to be laid out for c

    def solve(self, K: Array) -> tuple[Array, Array] | None:
        """Return each program's c by row, and its b; or None if K's rounding hides the answer."""
        if self._stale:
            self._set_free((self._lower < self._c) & (self._c < self._upper), self._c)
        c, b, settled = self._guess(K)
        self._stale = not settled.all()
        if not all(self._finish(K, int(k), c, b) for k in np.flatnonzero(~settled)):
            return None
        self._c, self._b = c, b
        return (self._by_row(c), b) if self._resolved(K, c) else None

    def run_ahead(self, K: Array, X: Array, most: int) -> tuple[Indices, Array, Array]:
        """From the last answer, drop up to ``most`` of the columns X of a linear K, weakest first.

        Return their order, and c by row and b after each. Every one is optimal, but it is for the
        caller to say how many to ``adopt``: a column outside X may have become the weakest.
        """
        problems = [self._problem(K, k) for k in range(len(self._slots))]
        cs = [c[slots] for c, slots in zip(self._c, self._slots, strict=True)]
        candidates = [X[self._row[slots]] for slots in self._slots]
        with np.errstate(all="ignore"):  # a proposal that overflows fails the checks
            order = np.zeros(0, dtype=np.intp)
            with suppress(np.linalg.LinAlgError):
                order, packed, b = Tableau(problems, cs, self._b, candidates, most).eliminate()
            if not len(order):
                return order, np.zeros(0), np.zeros(0)
            c = np.zeros((len(order), *self._c.shape))
            for k, slots in enumerate(self._slots):
                c[:, k, slots] = packed[:, k, : len(slots)]
            rows, dropped = self._by_row(c), X[:, order]
            flat = rows.reshape(-1, self._n)  # a few large products are quicker than many small
            w = (flat @ dropped) * np.tri(len(order)).repeat(len(self._c), axis=0)
            f = (flat @ K - w @ dropped.T).reshape(rows.shape)
            r = self._target - f.take(self._row, axis=2) - b[..., None]
            room = np.minimum(c - self._lower, self._upper - c)
            near = _TOL * np.abs(c).max(axis=2)
            wrong = np.where(r > 0, c < self._upper, c > self._lower) & ~(np.abs(r) <= self._tol)
            optimal = ~wrong.any(axis=2) & (room.min(axis=2) >= 0) & (room.max(axis=2) > near)
            optimal &= np.abs(c.sum(axis=2)) <= 1e-3 * near
            good = np.logical_and.accumulate(optimal.all(axis=1) & self._resolved(K, c))
        self._ahead = c, b
        return order[good], rows[good], b[good]

    def adopt(self, count: int) -> None:
        """Move on by the first ``count`` of the last run's eliminations."""
        self._c, self._b = self._ahead[0][count - 1], self._ahead[1][count - 1]
        self._stale = True

    def _resolved(self, K: Array, c: Array) -> Mask:
        """Return whether the rounding in Kc is within the tolerance."""
        noise = EPS * K.diagonal().max() * np.abs(c).sum(axis=-1).max(axis=-1)
        return np.asarray(noise < self._tol)

    def _problem(self, K: Array, k: int) -> Problem:
        rows = self._row[self._slots[k]]
        return replace(self._problems[k], K=K.take(rows, axis=0).take(rows, axis=1))

    def _guess(self, K: Array) -> tuple[Array, Array, Mask]:
        """Return c, b, and which programs they solve."""
        for _ in range(_GUESSES):
            c, b = self._stationary(K)
            r = self._target - self._scores(c, K) - b[:, None]
            violating = np.where(r > 0, self._rises, self._falls) & (np.abs(r) > self._tol)
            # A coefficient just short of its bound must not pass for free, and so decide b.
            near = _TOL * np.abs(c).max(axis=1, keepdims=True)
            low, high = c - self._lower <= near, self._upper - c <= near
            out = (low | high) & self._free
            settled = ~(violating | out).any(axis=1) & self._any_free
            if settled.all() or not (violating | out).any():
                break
            bounds = np.where(out, np.where(low, self._lower, self._upper), c)
            self._set_free((self._free | violating) & ~out, bounds)
        return c, b, settled

    def _stationary(self, K: Array) -> tuple[Array, Array]:
        """Solve for the free coefficients and b: their residuals are zero, and Σc = 0."""
        A = K.take(self._entries)
        A *= self._block
        A += self._frame
        rhs = self._rhs
        if self._any_fixed:
            pull = self._scores(self._fixed, K).take(self._places)
            rhs = rhs - pull * self._real
        x = np.zeros_like(rhs)
        with suppress(np.linalg.LinAlgError):  # more are free than the rank allows
            x = np.linalg.solve(A, rhs[..., None])[..., 0]
        x[~(np.abs(x) < 1e100)] = 0.0  # nearly singular: a bad guess, which must not overflow
        c = self._fixed.copy()
        c[self._free] = x[self._real]
        return c, x[:, -1]

    def _set_free(self, free: Mask, c: Array) -> None:
        """Lay out the systems for these free sets, padded to one size. The last unknown is b."""
        self._free, self._fixed = free, np.where(free, 0.0, c)
        self._rises, self._falls = free | (c < self._upper), free | (c > self._lower)
        counts = free.sum(axis=1)
        self._any_free, self._any_fixed = counts > 0, bool(self._fixed.any())
        size = int(counts.max()) + 1
        self._real = real = np.arange(size) < counts[:, None]
        self._places = np.zeros(real.shape, dtype=np.intp)
        self._places[real] = np.flatnonzero(free)
        rows = self._places % self._n
        self._entries = (self._n * rows)[:, :, None] + rows[:, None, :]
        ones = real.astype(np.float64)
        self._block = ones[:, :, None] * ones[:, None, :]
        self._frame = np.zeros_like(self._block)
        self._frame.reshape(len(free), -1)[:, :: size + 1] = 1 - ones
        self._frame[:, -1] = self._frame[:, :, -1] = ones
        self._frame[:, -1, -1] = counts == 0
        self._rhs = self._target.take(self._places) * ones
        self._rhs[:, -1] = -self._fixed.sum(axis=1)

    def _finish(self, K: Array, k: int, c: Array, b: Array) -> bool:
        """Solve program k from its last answer, into c and b. Return whether that succeeded."""
        slots, problem = self._slots[k], self._problem(K, k)
        try:
            solution = active_set(problem, self._c[k, slots])
        except NotSeparableError:
            return False
        c[k], b[k] = 0.0, solution.b
        c[k, slots] = solution.c
        return solution.violation(problem) <= self._tol

    def _by_row(self, c: Array) -> Array:
        return c if c.shape[-1] == self._n else c[..., : self._n] + c[..., self._n :]

    def _scores(self, c: Array, K: Array) -> Array:
        f = self._by_row(c) @ K
        return f if c.shape[1] == self._n else np.hstack([f, f])
