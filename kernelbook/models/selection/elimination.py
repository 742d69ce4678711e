"""The loop of recursive feature elimination: fit, drop the least important, and fit again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelbook.models.selection.data import Data
from kernelbook.models.selection.importance import importance
from kernelbook.models.selection.linear_path import (
    ClassifierSnapshot,
    LinearPath,
    RegressorSnapshot,
)
from kernelbook.models.selection.passing import fit_arguments
from kernelbook.models.wrapper import kind
from kernelbook.validation import Array, Indices, Mask

Answer = tuple[Array, Array] | None


def _none() -> Indices:
    return np.zeros(0, dtype=np.intp)


@dataclass(eq=False)
class Stage:
    """One round: the columns that remain, and the model on them.

    They are those of ``among`` whose places are not ``gone``. Most rounds of a run are never looked
    at, so only the columns just ``dropped`` are worked out beforehand.
    """

    unfitted: Any
    X: Array
    y: NDArray[Any]
    among: Indices
    path: LinearPath | None = None
    answer: Answer = None  # the path's w over ``among``, and its b
    gone: Indices = field(default_factory=_none)
    dropped: Indices = field(default_factory=_none)
    groups: NDArray[Any] | None = None
    weights: Array | None = None
    _fitted: Any = None

    @cached_property
    def _live(self) -> Mask:
        live = np.ones(len(self.among), dtype=bool)
        live[self.gone] = False
        return live

    @cached_property
    def columns(self) -> Indices:
        """The columns that remain."""
        return self.among[self._live]

    def fitted(self) -> Any:
        """Return the model, fitted to these columns."""
        if self._fitted is None:
            data = Data(self.X[:, self.columns], self.y, self.groups, self.weights)
            try:
                self._fitted = data.fit(self.unfitted)
            except ValueError as error:
                error.add_note(f"RFE had {len(self.columns)} of {self.X.shape[1]} features left.")
                raise
        return self._fitted

    def predictor(self) -> Any:
        """Return something that acts as ``fitted()`` does, for less work where possible."""
        if self.path is None or self.answer is None:
            return self.fitted()
        Snapshot = ClassifierSnapshot if kind(self.unfitted) == "classifier" else RegressorSnapshot
        w, b = self.answer
        return Snapshot(self.path, self.columns, w[:, self._live], b, self.fitted)

    def importance(self) -> Array:
        """Return the criterion of each remaining column."""
        if self.answer is None:
            return importance(self.fitted(), self.X[:, self.columns], self.y)
        return np.asarray(np.einsum("kj,kj->j", self.answer[0], self.answer[0])[self._live])


def eliminate(
    model: Any,
    X: Array,
    y: NDArray[Any],
    sizes: Sequence[int],
    groups: NDArray[Any] | None = None,
    weights: Array | None = None,
) -> Iterator[Stage]:
    """Yield a stage for each of the descending ``sizes``, of which the first is all of X's columns.

    >>> from kernelbook import SVC, Linear
    >>> X, y = np.array([[0.0, 0.0, 0.0], [2.0, 1.0, 3.0]]), np.array([0, 1])
    >>> [stage.columns.tolist() for stage in eliminate(SVC(Linear()), X, y, [3, 2, 1])]
    [[0, 1, 2], [0, 2], [2]]
    """
    stage = Stage(model, X, y, np.arange(X.shape[1]), groups=groups, weights=weights)
    given = fit_arguments(model, None, weights).get("sample_weight")  # it may decline them
    suits = LinearPath.suits(stage.fitted(), X) and (given is None or given.all())
    path = LinearPath(stage.fitted(), X, y, given) if suits else None

    def stage_of(among: Indices, answer: Answer, gone: Indices, dropped: Indices) -> Stage:
        return Stage(model, X, y, among, path, answer, gone, dropped, groups, weights)

    yield stage
    singly = sizes[0] - sizes[-1] == len(sizes) - 1
    done = 1
    while done < len(sizes):
        columns, criterion = stage.columns, stage.importance()
        order = _none()
        if path and singly and stage.answer:
            order, w, b = path.run_ahead(criterion, len(sizes) - done)
            for t, dropped in enumerate(columns[order, None]):
                stage = stage_of(columns, (w[t], b[t]), order[: t + 1], dropped)
                yield stage
        if not len(order):
            kept = _survivors(criterion, sizes[done])
            if path is not None:
                path.keep(kept)
            answer = path.solve() if path else None
            stage = stage_of(columns[kept], answer, _none(), columns[~kept])
            yield stage
        done += len(order) or 1


def _survivors(criterion: Array, size: int) -> Mask:
    """Mark the ``size`` largest. Among those that tie, to rounding, the first are dropped."""
    n_dropped = len(criterion) - size
    edge = criterion.min() if n_dropped == 1 else np.sort(criterion)[n_dropped - 1]
    rounding = 1e-10 * abs(edge)
    kept = criterion >= edge - rounding
    tied = np.flatnonzero(kept & (criterion <= edge + rounding))
    kept[tied[: np.count_nonzero(kept) - size]] = False
    return np.asarray(kept)
