"""Refit a linear SVC, SVR or ridge cheaply while its features are dropped."""

import math
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelbook.kernels import Linear
from kernelbook.models.base import Classifier, Regressor
from kernelbook.models.ridge.kernel_ridge import KernelRidge
from kernelbook.models.selection.importance import duals
from kernelbook.models.svm.base import row_costs
from kernelbook.models.svm.classes import weigh_classes
from kernelbook.models.svm.gram import median
from kernelbook.models.svm.one_vs_one import vote
from kernelbook.models.svm.svc import SVC
from kernelbook.models.svm.svr import SVR
from kernelbook.solvers.linalg.ridge import ridge_from_gram
from kernelbook.solvers.path.shrinking import ShrinkingGram
from kernelbook.solvers.path.warm_start import WarmStart
from kernelbook.solvers.problem import EXACT_ROWS, Problem
from kernelbook.validation import EPS, Array, Indices, Mask, as_weights

# A run drops up to _RUN of the weakest features. It looks at more candidates for a single SVM,
# whose weights change places sooner than their sums over several do.
_RUN, _CANDIDATES, _CANDIDATES_ALONE = 64, 104, 160
_TABLEAU_ENTRIES = 2**21


class LinearPath:
    """Starts from a model fitted to all of X, and follows its optimum."""

    @staticmethod
    def suits(fitted: Any, X: Array) -> bool:
        """Return whether this gives the model's own answers, and sooner."""
        if type(fitted) not in (SVC, SVR, KernelRidge) or type(fitted.kernel) is not Linear:
            return False
        if isinstance(fitted, KernelRidge):  # with few features, its SVD is cheaper than K
            plain = fitted.lam > 0 and fitted.alpha_.ndim == 1
            return plain and len(X) <= min(EXACT_ROWS, 4 * X.shape[1])
        return len(X) <= EXACT_ROWS

    def __init__(
        self, fitted: Any, X: Array, y: NDArray[Any], weights: Array | None = None
    ) -> None:
        self.fitted, self._y, self._weights = fitted, y, as_weights(weights, len(y))
        rows = fitted._preprocessor.scaled(X)
        centred = getattr(fitted, "fit_intercept", True)  # then the origin changes only b
        self._centre = median(rows) if centred else np.zeros(X.shape[1])
        self._gram = ShrinkingGram(rows - self._centre)
        self._level = float(median(y)) if isinstance(fitted, SVR) else 0.0
        self._rest = math.inf  # rounds to wait before running ahead
        self._patience = 1
        if not isinstance(fitted, KernelRidge):
            problems, members = self._programs()
            self._warm = WarmStart(problems, members, duals(fitted, y))
            self._candidates = _CANDIDATES if len(problems) > 1 else _CANDIDATES_ALONE
            entries = len(problems) * (max(map(len, problems)) + self._candidates) ** 2
            self._rest = 0 if entries <= _TABLEAU_ENTRIES else math.inf

    def keep(self, kept: Mask) -> None:
        """Drop the remaining columns that are not marked."""
        self._gram.keep(kept)

    def solve(self) -> tuple[Array, Array] | None:
        """Return a w and a b for each pair of classes, or None if K has too few digits."""
        K, model = self._gram.K, self.fitted
        if isinstance(model, KernelRidge):
            if EPS * (self._weights @ K.diagonal()) > 1e-9 * model.lam:
                return None
            lam, weights = float(model.lam), self._weights
            fit = ridge_from_gram(K.copy(), self._y, weights, lam, model.fit_intercept)
            return self._gram.weights(fit.alpha[None]), np.array([fit.b])
        answer = self._warm.solve(K)
        return None if answer is None else (self._gram.weights(answer[0]), answer[1] + self._level)

    def run_ahead(self, criterion: Array, most: int) -> tuple[Indices, Array, Array]:
        """Drop up to ``most`` columns singly, for much less than a ``solve`` each; perhaps none.

        Return their order, and w and b after each. Columns are numbered as at the call, in w
        too. The run ends before any column that is not the weakest of all, or that ties.
        """
        self._rest -= 1
        if self._rest > 0:
            return np.zeros(0, dtype=np.intp), np.zeros(0), np.zeros(0)
        chosen = np.argsort(criterion)[: self._candidates]
        order, c, b = self._warm.run_ahead(
            self._gram.K, self._gram.columns(chosen), min(most, _RUN)
        )
        order, count, w = chosen[order], 0, np.zeros(0)
        if len(order):
            w = self._gram.weights(c)
            before = np.vstack([criterion, np.einsum("tkj,tkj->tj", w[:-1], w[:-1])])
            least = before[np.arange(len(order)), order]
            before[:, order] += np.where(np.tri(len(order)), np.inf, 0.0)
            count = int(np.logical_and.accumulate(least * (1 + 1e-9) < before.min(axis=1)).sum())
        # Short runs cost more than they save, so wait longer after each.
        self._patience = 1 if count >= 4 else min(2 * self._patience, 64)
        self._rest = self._patience
        if count:
            kept = np.ones(len(criterion), dtype=bool)
            kept[order[:count]] = False
            self._warm.adopt(count)
            self._gram.keep(kept)
        return order[:count], w[:count], b[:count] + self._level

    def scores(self, X: Array, columns: Indices, w: Array, b: Array) -> Array:
        """Return each pair's score for new rows that hold just these columns."""
        preprocessor = self.fitted._preprocessor
        rows = (X - preprocessor.mean[columns]) / preprocessor.scale[columns] - self._centre[
            columns
        ]
        return np.asarray(rows @ w.T + b)

    @cached_property
    def sides(self) -> Array:
        """A row for each pair of classes, with −1 under its first class and +1 under its second."""
        eye = np.eye(len(self.fitted.classes_))
        return np.array([second - first for first, second in combinations(eye, 2)])

    def _programs(self) -> tuple[list[Problem], list[Indices]]:
        model, y, K = self.fitted, self._y, self._gram.K
        if isinstance(model, SVR):
            cost = row_costs(float(model.C), self._weights)
            problem = Problem.regression(K, y - self._level, cost, float(model.epsilon))
            return [problem], [np.arange(len(y))]
        cost = row_costs(float(model.C), weigh_classes(y, self._weights, model.class_weight)[1])
        signs = self.sides @ (model.classes_[:, None] == y)
        members = [np.flatnonzero(row) for row in signs]
        return [
            Problem.classification(K[np.ix_(rows, rows)], row[rows], cost[rows])
            for row, rows in zip(signs, members, strict=True)
        ], members


class Snapshot:
    """Stands in for the model at one point of a path, so that it can be scored without a fit.

    It predicts from w and b. Anything else that a scoring function asks for comes from a real fit.
    """

    def __init__(self, path: LinearPath, columns: Indices, w: Array, b: Array, refit: Any) -> None:
        self._path, self._at, self._refit = path, (columns, w, b), refit

    def _scores(self, X: Any) -> Array:
        return self._path.scores(np.asarray(X, dtype=np.float64), *self._at)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._path.fitted, name):
            raise AttributeError(f"{type(self._path.fitted).__name__} has no attribute {name!r}.")
        return getattr(self._refit(), name)

    def __sklearn_tags__(self) -> Any:
        return self._path.fitted.__sklearn_tags__()


class RegressorSnapshot(Snapshot):
    score = Regressor.score

    def predict(self, X: Any) -> Array:
        return self._scores(X)[:, 0]


class ClassifierSnapshot(Snapshot):
    score, predict = Classifier.score, SVC.predict

    @property
    def classes_(self) -> Any:
        return self._path.fitted.classes_

    def decision_function(self, X: Any) -> Array:
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else vote(scores.T, len(self.classes_), len(X))
