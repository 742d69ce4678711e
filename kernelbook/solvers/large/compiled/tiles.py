"""Kernel values, made in registers and used at once.

One set of rows is laid out in panels: ``panels[t, k]`` holds feature k of as many rows as there are
lanes. Each panel meets four rows of Z at a time. A ``form`` is a table of factors (``forms.py``),
and each is one of these, where d = ‖x − z‖ comes from differences and so never cancels:

    GAUSSIAN         2^(scale d²)
    MATERN           2^(scale d) (1 + a d + b d²)
    POWER            (scale x·z + a)^degree
    NEAR_GAUSSIAN    2^(scale (x·z − ½‖x‖² − ½‖z‖²)), in half the operations, for rows near 0
"""

import math
from ctypes import addressof, c_char
from typing import Any

import numpy as np

from kernelbook.solvers.large.compiled.lanes import (
    BYTES,
    compiled,
    exp2,
    full,
    inlined,
    load,
    sqrt,
    store,
)

GAUSSIAN, MATERN, POWER, NEAR_GAUSSIAN = range(4)
# A factor reads the columns from ``first`` up to ``stop``; a NEAR_GAUSSIAN has −½‖x‖² at ``stop``.
# After the ``last`` factor of a term, their product is added to the kernel with the ``weight``.
FACTOR = np.dtype(
    [(name, np.intp) for name in ("kind", "first", "stop", "degree", "last")]
    + [(name, np.float64) for name in ("scale", "a", "b", "weight")]
)

_RUN = 64  # rows of Z that are summed in their own precision, before the sum moves to double


def pack(rows: Any) -> Any:
    """Return the rows as panels, padded with zeros."""
    (n, p), lanes = rows.shape, BYTES // rows.itemsize
    whole, panels = n // lanes, aligned((-(-n // lanes), p, lanes), rows.dtype)
    panels[:whole] = rows[: whole * lanes].reshape(whole, lanes, p).transpose(0, 2, 1)
    panels[whole:] = 0.0
    panels[whole:, :, : n % lanes] = rows[whole * lanes :].T
    return panels


def aligned(shape: tuple[int, ...], dtype: Any) -> Any:
    """Return an empty array that starts on a cache line, so that no load straddles two."""
    memory = np.empty(math.prod(shape) * dtype.itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, memory, -addressof(c_char.from_buffer(memory.data)) % 64)


@inlined
def _matern(squared: Any, factor: Any) -> Any:
    d = sqrt(squared)
    return exp2(d * factor.scale) * (d * factor.a + squared * factor.b + 1.0)


@inlined
def _factor(panels: Any, t: int, Z: Any, rows: Any, factor: Any) -> Any:
    """Return one factor between panel t and four rows of Z."""
    _, p, lanes = panels.shape
    z0, z1, z2, z3 = Z[rows[0]], Z[rows[1]], Z[rows[2]], Z[rows[3]]
    first, stop = np.uintp(factor.first), np.uintp(factor.stop)  # spares the tests for k < 0
    a = b = c = d = full(panels, 0.0)
    if factor.kind <= MATERN:
        for k in range(first, stop):
            x = load(panels, (t * p + np.intp(k)) * lanes)
            e, f, g, h = x - z0[k], x - z1[k], x - z2[k], x - z3[k]
            a, b, c, d = a + e * e, b + f * f, c + g * g, d + h * h
    else:
        if factor.kind == NEAR_GAUSSIAN:
            x = load(panels, (t * p + factor.stop) * lanes)
            a, b, c, d = x + z0[stop], x + z1[stop], x + z2[stop], x + z3[stop]
        for k in range(first, stop):
            x = load(panels, (t * p + np.intp(k)) * lanes)
            a, b, c, d = a + x * z0[k], b + x * z1[k], c + x * z2[k], d + x * z3[k]
    if factor.kind == MATERN:
        return _matern(a, factor), _matern(b, factor), _matern(c, factor), _matern(d, factor)
    a, b, c, d = a * factor.scale, b * factor.scale, c * factor.scale, d * factor.scale
    if factor.kind != POWER:
        return exp2(a), exp2(b), exp2(c), exp2(d)
    a, b, c, d = e, f, g, h = a + factor.a, b + factor.a, c + factor.a, d + factor.a
    for _ in range(factor.degree - 1):
        a, b, c, d = a * e, b * f, c * g, d * h
    return a, b, c, d


@inlined
def _four(panels: Any, t: int, Z: Any, rows: Any, form: Any) -> Any:
    """Return the kernel between panel t and four rows of Z."""
    if len(form) == 1 and form[0].weight == 1:  # the usual case has fewer values to keep
        return _factor(panels, t, Z, rows, form[0])
    a = b = c = d = full(panels, 0.0)
    e = f = g = h = one = full(panels, 1.0)
    for k in range(len(form)):
        factor = form[k]
        values = _factor(panels, t, Z, rows, factor)
        e, f, g, h = e * values[0], f * values[1], g * values[2], h * values[3]
        if factor.last:
            w = factor.weight
            a, b, c, d = a + e * w, b + f * w, c + g * w, d + h * w
            e = f = g = h = one
    return a, b, c, d


@inlined
def _from(j: int, count: int) -> Any:
    """Return j to j + 3. The last of ``count`` rows fills any gap."""
    return j, min(j + 1, count - 1), min(j + 2, count - 1), min(j + 3, count - 1)


@inlined
def fill_four(panels: Any, Z: Any, rows: Any, form: Any, out: Any, places: Any) -> None:
    """Write the kernel between four rows of Z and every panel, in four rows of ``out``."""
    count, _, lanes = panels.shape
    for t in range(count):
        a, b, c, d = _four(panels, t, Z, rows, form)
        store(out, (places[0] * count + t) * lanes, a)
        store(out, (places[1] * count + t) * lanes, b)
        store(out, (places[2] * count + t) * lanes, c)
        store(out, (places[3] * count + t) * lanes, d)


@compiled
def fill(panels: Any, Z: Any, form: Any, out: Any) -> None:
    """Set out[j, i] = k(zⱼ, xᵢ). ``out`` has a column for every lane of every panel."""
    for j in range(0, len(Z), 4):
        rows = _from(j, len(Z))
        fill_four(panels, Z, rows, form, out, rows)


@compiled
def accumulate(panels: Any, Z: Any, w: Any, form: Any, out: Any, v: Any, back: Any) -> None:
    """Add Σⱼ wⱼ k(zⱼ, xᵢ) to out[i]. w ends in three extra zeros.

    If there are weights v, one for each lane, also add Σᵢ vᵢ k(zⱼ, xᵢ) to the lanes of back[j].
    ``back`` has four rows more than that needs, of which the last is used as room for a sum.
    """
    count, _, lanes = panels.shape
    for first in range(0, len(Z), _RUN):
        for t in range(count):
            total = full(panels, 0.0)
            for j in range(first, min(first + _RUN, len(Z)), 4):
                a, b, c, d = _four(panels, t, Z, _from(j, len(Z)), form)
                total += a * w[j] + b * w[j + 1] + c * w[j + 2] + d * w[j + 3]
                if len(v):
                    weights = load(v, t * lanes)
                    _add(back, j * lanes, a * weights)
                    _add(back, (j + 1) * lanes, b * weights)
                    _add(back, (j + 2) * lanes, c * weights)
                    _add(back, (j + 3) * lanes, d * weights)
            store(back, back.size - lanes, total)
            for lane in range(lanes):
                out[t, lane] += back[-1, lane]


@inlined
def _add(array: Any, position: int, lanes: Any) -> None:
    store(array, position, load(array, position) + lanes)
