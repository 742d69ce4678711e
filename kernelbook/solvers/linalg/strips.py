"""Compiled products with a symmetric matrix that is held as strips of its upper half.

BLAS copies a matrix into its own layout at every product, which takes longer than multiplying a
few vectors by it. Here an entry is read once, and serves 16 vectors and its own mirror image.
"""

from typing import Any

import numpy as np

from kernelbook.solvers.large.compiled.lanes import BYTES, compiled, full, load, store
from kernelbook.solvers.large.compiled.tiles import aligned
from kernelbook.solvers.large.gram import Gram
from kernelbook.solvers.linalg.products import Operator
from kernelbook.validation import Array

_LANES = BYTES // 8
_HEIGHT = 512  # of a strip: a multiple of four
_RUN = 1024  # columns whose vectors stay in the processor's cache while a strip's rows pass


def held_product(K: Gram) -> Operator:
    """Compute half of K, and return the function from V to VK."""
    n, strips = len(K), []
    index = np.arange(n + -n % 4).clip(max=n - 1)  # the rows that make up a four meet only zeros
    for start in range(0, n, _HEIGHT):
        strip = K.block(index[start : start + _HEIGHT], index[start:])
        fours = np.arange(len(strip)).reshape(-1, 4)
        strip[fours[:, :, None], fours[:, None]] /= 2  # these squares are their own mirror images
        strips.append((start, strip))

    def times(V: Array) -> Array:
        image = np.empty(V.shape)
        vectors, out = aligned((2, len(index), _LANES), np.dtype(np.float64))
        for first in range(0, len(V), _LANES):
            some = V[first : first + _LANES]
            vectors[:], out[:] = 0.0, 0.0
            vectors[:n, : len(some)] = some.T
            for start, strip in strips:
                _add_product(strip, vectors[start:], out[start:])
            image[first : first + _LANES] = out[:n, : len(some)].T
        return image

    return times


@compiled
def _add_product(strip: Any, vectors: Any, out: Any) -> None:
    """Add Sᵢⱼ vectors[j] to out[i], and Sᵢⱼ vectors[i] to out[j].

    Rows go four at a time, starting from their 4 × 4 square on the diagonal.
    """
    height, width = strip.shape
    for first in range(0, width, _RUN):
        for i in range(0, height, 4):
            at = i * _LANES
            u0, u1 = load(vectors, at), load(vectors, at + _LANES)
            u2, u3 = load(vectors, at + 2 * _LANES), load(vectors, at + 3 * _LANES)
            a = b = c = d = full(out, 0.0)
            for j in range(np.uintp(max(first, i)), np.uintp(min(first + _RUN, width))):
                s0, s1, s2, s3 = strip[i, j], strip[i + 1, j], strip[i + 2, j], strip[i + 3, j]
                to = np.intp(j) * _LANES
                v = load(vectors, to)
                a, b, c, d = a + v * s0, b + v * s1, c + v * s2, d + v * s3
                store(out, to, load(out, to) + u0 * s0 + u1 * s1 + u2 * s2 + u3 * s3)
            for total in (a, b, c, d):
                store(out, at, load(out, at) + total)
                at += _LANES
