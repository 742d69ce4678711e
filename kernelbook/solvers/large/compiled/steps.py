"""The SMO of ``solvers/smo.py``, compiled, on a block whose matrix is at hand.

Regression keeps one coefficient a row, with ε|c| in the objective. So the residual that counts is
r − ε above zero and r + ε below it, and a step stops at zero. For classification ε = 0.

A step is over-relaxed: it goes past the pair's own optimum, which later steps tend to move further
the same way. Any factor below 2 still lowers the objective. Where K is nearly diagonal they do not
move it, so the factor grows from 1 with the similarity of the pair, 2Kᵢⱼ / (Kᵢᵢ + Kⱼⱼ).
"""

from typing import Any

import numpy as np

from kernelbook.solvers.large.compiled.lanes import (
    BYTES,
    MOST_LANES,
    called,
    compiled,
    full,
    inlined,
    largest,
    load,
    pick,
    store,
)
from kernelbook.solvers.large.compiled.matrix import CompiledGram
from kernelbook.solvers.large.compiled.tiles import FACTOR, aligned, fill_four
from kernelbook.solvers.large.gram import Gram, dense
from kernelbook.validation import Array

_STEP_COST = 40.0  # for each row, in the units of ``Gram.entry_cost``
_MOST_RELAXATION = 1.4


@inlined
def _shifts(c: float, lower: float, upper: float, epsilon: float) -> tuple[float, float]:
    """Return what to add to r if c is to rise, and if it is to fall. Infinity bars the way."""
    rise, fall = -epsilon if c >= 0 else epsilon, epsilon if c <= 0 else -epsilon
    return -np.inf if c >= upper else rise, np.inf if c <= lower else fall


@compiled
def shifted_residuals(
    r: Array, c: Array, box: Array, epsilon: float, up: Array, down: Array
) -> None:
    """Fill in the residuals for rising and for falling. c is optimal when max(up) ≤ min(down)."""
    for i in range(len(c)):
        rise, fall = _shifts(c[i], box[i, 0], box[i, 1], epsilon)
        up[i], down[i] = r[i] + rise, r[i] + fall


class KernelCache:
    """The matrix of a block. With a compiled kernel, a row is made when a step first needs it."""

    def __init__(self, K: Gram | Array) -> None:
        n = len(K)
        if isinstance(K, CompiledGram):
            self._source, self._slots = (K.panels, K.rows, K.form.table), np.full(n + 1, -1)
            self._rows = aligned((n, K.panels[:, 0].size), K.rows.dtype)
            self._slots[n] = 0  # how many rows have been made
        else:
            self._source = np.zeros((0, 0, 0)), np.zeros((0, 0)), np.zeros(0, FACTOR)
            self._slots = np.arange(n + 1)
            self._rows = aligned((n, n + -n % MOST_LANES), np.dtype(np.float64))
            self._rows[:, :n], self._rows[:, n:] = dense(K), 0.0
        self._work = aligned((6, self._rows.shape[1]), self._rows.dtype)
        self._diagonal, self._steps = K.diagonal(), 0
        self._work[:] = 0.0
        self._entry_cost = K.entry_cost if isinstance(K, CompiledGram) else 0.0
        # This stands in for a curvature that is zero or less, so that the step runs to the box.
        self._flat = float(np.finfo(self._rows.dtype).eps * (np.abs(self._diagonal).max() or 1.0))

    @property
    def repaid(self) -> bool:
        """Whether the steps so far have taken longer than making the rows again would."""
        return bool(self._steps * _STEP_COST >= self._slots[-1] * self._entry_cost)

    def improve(self, r: Array, c: Array, box: Array, epsilon: float, tol: float, most: int) -> int:
        """Take at most ``most`` steps towards ``tol``, changing r and c, and return how many."""
        n, work = len(c), self._work
        work[0, :n], work[0, n:], work[1, :n] = r, 0.0, self._diagonal
        matrix = self._rows, self._slots, self._source
        steps = _improve(matrix, work, c, box, epsilon, tol, most, self._flat)
        r[:] = work[0, :n]
        self._steps += steps
        return steps


@called
def _make(matrix: Any, work: Any, i: int, middle: float) -> None:
    """Make row i. Four cost little more than one, so add the worst violators that are not made."""
    K, slots, (panels, Z, form) = matrix
    r, rise, fall, place, made = work[0], work[2], work[3], work[4], work[5]
    a = b = c = d = i
    for count in range(4):
        a, b, c, d = i, a, b, c
        slots[i], made[i] = slots[-1], np.inf
        slots[-1] += 1
        if count == 3 or slots[-1] == len(Z):
            break
        best, at = full(K, -np.inf), full(K, 0.0)
        for k in range(0, K.shape[1], panels.shape[2]):
            excess = load(r, k) - middle
            up, down = excess + load(rise, k), 0.0 - (excess + load(fall, k))
            need = pick(up, down, up, down) - load(made, k)
            best, at = pick(need, best, need, best), pick(need, best, load(place, k), at)
        i = int(largest(pick(largest(best), best, 0.0, at)))
        if slots[i] >= 0:
            break
    fill_four(panels, Z, (a, b, c, d), form, K, (slots[a], slots[b], slots[c], slots[d]))


@compiled
def _improve(
    matrix: Any, work: Any, c: Array, box: Array, epsilon: float, tol: float, most: int, flat: float
) -> int:
    K, slots, _ = matrix
    width, lanes = K.shape[1], BYTES // K.itemsize
    r, diagonal, rise, fall, place = work[0], work[1], work[2], work[3], work[4]
    for k in range(width):
        rise[k], fall[k], place[k] = -np.inf, np.inf, k
    for k in range(len(c)):
        rise[k], fall[k] = _shifts(c[k], box[k, 0], box[k, 1], epsilon)

    middle = 0.0
    if slots[-1] == 0:  # the first step, of length zero, reads the first row that was made
        _make(matrix, work, len(c) - 1, middle)
    row_i = row_j = 0
    step = 0.0
    for steps in range(most + 1):
        # Apply the last step, and find the i with the largest residual among those that can rise.
        best, at, low = full(K, -np.inf), full(K, 0.0), full(K, np.inf)
        for k in range(0, width, lanes):
            moved = load(r, k) - (load(K, row_i + k) - load(K, row_j + k)) * step
            store(r, k, moved)
            up, down = moved + load(rise, k), moved + load(fall, k)
            best, at = pick(up, best, up, best), pick(up, best, load(place, k), at)
            low = pick(low, down, down, low)
        top, bottom = largest(best), -largest(0.0 - low)
        if steps == most or not top - bottom >= tol:
            return steps
        middle = (top + bottom) * 0.5
        i = int(largest(pick(top, best, 0.0, at)))
        if slots[i] < 0:
            _make(matrix, work, i, middle)
        row_i = slots[i] * width

        # Find the j that promises the largest gain.
        best, at = full(K, 0.0), full(K, 0.0)
        for k in range(0, width, lanes):
            slope = top - (load(r, k) + load(fall, k))
            slope = pick(slope, 0.0, slope, 0.0)
            curvature = load(diagonal, k) + diagonal[i] - load(K, row_i + k) * 2.0
            gain = slope * slope / pick(curvature, flat, curvature, flat)
            best, at = pick(gain, best, gain, best), pick(gain, best, load(place, k), at)
        if not largest(best) > 0:
            return steps
        j = int(largest(pick(largest(best), best, 0.0, at)))
        if slots[j] < 0:
            _make(matrix, work, j, middle)
        row_j = slots[j] * width

        stop_i = 0.0 if c[i] < 0 < epsilon else box[i, 1]
        stop_j = 0.0 if c[j] > 0 and epsilon > 0 else box[j, 0]
        room_i, room_j = stop_i - c[i], c[j] - stop_j
        curvature = max(diagonal[i] + diagonal[j] - 2.0 * K[slots[i], j], flat)
        similarity = 1.0 - curvature / (diagonal[i] + diagonal[j])
        relaxation = min(1.0 + 2.0 * max(similarity, 0.0), _MOST_RELAXATION)
        step = min(relaxation * (top - (r[j] + fall[j])) / curvature, min(room_i, room_j))
        c[i] = stop_i if step == room_i else min(c[i] + step, stop_i)
        c[j] = stop_j if step == room_j else max(c[j] - step, stop_j)
        rise[i], fall[i] = _shifts(c[i], box[i, 0], box[i, 1], epsilon)
        rise[j], fall[j] = _shifts(c[j], box[j, 0], box[j, 1], epsilon)
    return most
