"""The first steps of many problems of one block each, taken ahead of time on other threads.

About half of such a fit is Python, which threads cannot share. The other half is one call of the
compiled SMO, which can run while Python certifies the problem before it. Giving a thread any more
than that call loses, since it then contends for the interpreter.
"""

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import cast

import numpy as np

from kernelbook.solvers.large.block_smo import single_precision
from kernelbook.solvers.large.gram import Gram
from kernelbook.solvers.problem import Problem, Solution

_MOST_WORKERS = 2  # Python cannot keep more busy
_SWEEPS = 2  # steps for each row. A harder problem gains more by setting rows aside
_AIM = 0.5  # of tol: a few more steps here spare many problems a second pass

Begun = tuple[Problem, Solution] | None


def head_starts(problems: Iterable[Problem | None], tol: float) -> Iterator[Begun]:
    """Yield each classification and a feasible start, which no number of threads changes."""
    from concurrent.futures import ThreadPoolExecutor

    from kernelbook.solvers.large.compiled.matrix import threads

    searches = (_search(problem, tol) if problem else lambda: None for problem in problems)
    if not (workers := min(threads() - 1, _MOST_WORKERS)):
        yield from map(operator.call, searches)  # which frees each cache before the next is made
        return
    with ThreadPoolExecutor(workers) as pool:
        waiting = deque(pool.submit(search) for search in islice(searches, 2 * workers))
        while waiting:
            waiting.extend(pool.submit(search) for search in islice(searches, 1))
            yield waiting.popleft().result()


def _search(problem: Problem, tol: float) -> Callable[[], Begun]:
    """Do all that needs Python, and return the rest."""
    from kernelbook.solvers.large.compiled.steps import KernelCache

    K, c = cast(Gram, problem.K), problem.start()
    if (single := single_precision(problem, K, tol)) is None:
        return lambda: (problem, Solution(c, 0.0))
    r, box = problem.target.copy(), np.column_stack([problem.lower, problem.upper])
    improve = partial(KernelCache(single).improve, r, c, box, 0.0, _AIM * tol, _SWEEPS * len(c))
    return lambda: (problem, Solution(c, 0.0, solver="block-smo", n_iter=improve()))
