"""Many classes, by a vote among the two-class SVMs of every pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from kernelbook.models.preprocessing import Preprocessor
from kernelbook.models.svm.result import SVMResult
from kernelbook.moved import Stored
from kernelbook.validation import Array, Indices, Mask

_TILE_ENTRIES = 2**18


def vote(scores: Iterable[Array], n_classes: int, n_rows: int) -> Array:
    """Return a row's score for each class, from the scores of the pairs (0, 1), (0, 2), …"""
    votes, total = np.zeros((2, n_classes, n_rows))
    for (first, second), score in zip(combinations(range(n_classes), 2), scores, strict=True):
        votes[first] += score <= 0
        votes[second] += score > 0
        total[first] -= score
        total[second] += score
    return _break_ties(votes, total)


def _break_ties(votes: Array, total: Array) -> Array:
    return np.asarray(votes + total / (3 * (np.abs(total) + 1))).T


@dataclass(frozen=True, eq=False)
class OneVsOne(Stored):
    """The same vote for many rows, with each support vector's kernel values computed only once.

    For each class a, it holds its support vectors, their α against each class, and b in a's favour.
    """

    preprocessor: Preprocessor
    landmarks: list[Array | Indices]
    alphas: list[Array]
    intercepts: Array

    @classmethod
    def gather(
        cls,
        preprocessor: Preprocessor,
        X: Array,
        members: Sequence[Mask],
        pairs: Iterable[tuple[Indices, SVMResult]],
    ) -> Self:
        """Collect each pair's result, in order, and the rows of the scaled X that it was given."""
        k = len(members)
        alpha, intercepts = np.zeros((len(X), k)), np.zeros((k, k))
        for (i, j), (rows, result) in zip(combinations(range(k), 2), pairs, strict=True):
            c = result.c[nonzero := (result.c != 0).nonzero()[0]]
            alpha[rows[nonzero], np.where(c > 0, i, j)] = np.abs(c)
            intercepts[j, i] = result.function.intercept
        support = alpha.any(axis=1)
        own = [np.flatnonzero(member & support) for member in members]
        landmarks = [preprocessor.landmarks(X, rows) for rows in own]
        alphas = [alpha[rows] for rows in own]
        return cls(preprocessor, landmarks, alphas, intercepts - intercepts.T)

    def __call__(self, X: Array) -> Array:
        """Return what ``vote`` would, for the scaled X."""
        k = len(self.alphas)
        votes, total = np.zeros((2, k, len(X)))
        grams = [self.preprocessor.quick_gram(landmarks) for landmarks in self.landmarks]
        size = max(16, _TILE_ENTRIES // max(k * k, *map(len, self.alphas)))
        first = np.triu(np.ones((k, k), dtype=bool), 1)[:, :, None]  # wins a score of zero
        for start in range(0, len(X), size):
            tile = slice(start, start + size)
            sums = np.stack([a.T @ g(X[tile]).T for a, g in zip(self.alphas, grams, strict=True)])
            scores = sums - sums.transpose(1, 0, 2) + self.intercepts[:, :, None]
            votes[:, tile] = ((scores > 0) | ((scores == 0) & first)).sum(axis=1)
            total[:, tile] = scores.sum(axis=1)
        return _break_ties(votes, total)
