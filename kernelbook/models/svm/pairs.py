"""What the pairs of many classes can share: the import of Numba, a compiled kernel, and threads."""

from collections.abc import Iterator, Sequence
from itertools import combinations, repeat

import numpy as np

from kernelbook.kernels import Kernel
from kernelbook.models.preprocessing import Preprocessor
from kernelbook.solvers.large import block_smo, compiled
from kernelbook.solvers.large.head_start import Begun, head_starts
from kernelbook.solvers.problem import EXACT_ROWS, FEW_ROWS, Problem
from kernelbook.validation import Array, Indices, Mask


def merged(first: Indices, second: Indices) -> Indices:
    """Return two ascending lists of rows as one. The stable sort merges them in a single pass."""
    return np.sort(np.concatenate([first, second]), kind="stable")


def begin_pairs(
    preprocessor: Preprocessor, X: Array, costs: Array, members: Sequence[Mask], tol: float
) -> Iterator[Begun]:
    """Return, for each pair in order, its problem and a start for ``"auto"``, or else None.

    Those that have them are too large to be polished, and small enough to be one block of SMO.
    """
    kernel, used = preprocessor.kernel, costs > 0
    own = [np.flatnonzero(member[used]) for member in members]
    sizes = [len(first) + len(second) for first, second in combinations(own, 2)]
    suited = [EXACT_ROWS < n <= block_smo.LARGEST_BLOCK for n in sizes]
    if preprocessor.explicit or not compiled.repaid(sum(n * n for n in sizes if n > FEW_ROWS)):
        return repeat(None, len(sizes))
    trusted = isinstance(kernel, Kernel) and kernel.always_psd
    if not (any(suited) and trusted and (whole := preprocessor.compiled(X[used]))):
        return repeat(None, len(sizes))
    costs, members = costs[used], [member[used] for member in members]

    def problem(i: int, j: int) -> Problem:
        rows = merged(own[i], own[j])
        return Problem.classification(whole.take(rows), 2.0 * members[j][rows] - 1, costs[rows])

    pairs = zip(combinations(range(len(own)), 2), suited, strict=True)
    return head_starts((problem(*pair) if suits else None for pair, suits in pairs), tol)
