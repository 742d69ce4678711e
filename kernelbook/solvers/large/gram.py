"""A kernel matrix that is never held: its entries are computed when they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from kernelbook.validation import Array, Indices

_TILE_ENTRIES = 2**20


class Gram(ABC):
    """Stands in for the symmetric array K, in all the ways that the solvers use one.

    >>> X = np.array([[1.0], [2.0], [3.0]])
    >>> K = LazyGram(lambda i, j: X[i] @ X[j].T, np.arange(3))
    >>> K[1], K.diagonal(), K @ np.array([1.0, 0.0, 1.0])
    (array([2., 4., 6.]), array([1., 4., 9.]), array([ 4.,  8., 12.]))
    """

    __array_ufunc__ = None  # makes NumPy leave ``c @ K`` to __rmatmul__
    entry_cost = 0.0  # the time that compiled code takes over an entry, counted in features
    entry_bytes = 8
    _last: tuple[Array, Array, float] | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def diagonal(self) -> Array:
        """Return each Kᵢᵢ."""

    @abstractmethod
    def block(self, rows: Indices, columns: Indices) -> Array:
        """Return the entries in these rows and columns."""

    @abstractmethod
    def take(self, index: Indices) -> "Gram":
        """Return the matrix of just these training rows."""

    @property
    def single_precision(self) -> "Gram | None":
        """A quicker form of this matrix, good to about seven digits, if there is one."""
        return None

    def times(self, columns: Indices, w: Array) -> Array:
        """Return K[:, columns] @ w, for distinct columns."""
        f, size = np.zeros(len(self)), max(1, _TILE_ENTRIES // max(len(columns), 1))
        for start in range(0, len(self) if len(columns) else 0, size):
            rows = np.arange(start, min(start + size, len(self)))
            f[rows] = self.block(rows, columns) @ w
        return f

    def __matmul__(self, c: Array) -> Array:
        """Return Kc, as Kc′ + K(c − c′) for the last c′ if that is quicker and as accurate."""
        if self._last and (c == self._last[0]).all():
            return self._last[1].copy()
        columns = (c != 0).nonzero()[0]
        w, f = c[columns], np.zeros(len(c))
        size = float(np.abs(w).sum())  # of all the terms in f, on which its rounding depends
        if self._last:
            old, old_f, old_size = self._last
            moved = (c != old).nonzero()[0]
            change = c[moved] - old[moved]
            total = old_size + float(np.abs(change).sum())
            if total <= 2 * size and len(moved) <= len(columns):
                columns, w, f, size = moved, change, old_f, total
        if len(columns):
            f = f + self.times(columns, w)
            self._last = c.copy(), f, size
        return f.copy()

    def __rmatmul__(self, c: Array) -> Array:
        return self @ c

    def __getitem__(self, key: Any) -> Any:
        """Serve K[i], K[rows], K[np.ix_(rows, columns)] and K[i, :n], and K[:n, :n] as a Gram."""
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        index = np.arange(len(self))
        if isinstance(rows, slice):
            return self if len(index[rows]) == len(self) else self.take(index[rows])
        entries = self.block(np.ravel(rows), index[columns].ravel())
        return entries if np.ndim(rows) else entries[0]


class LazyGram(Gram):
    """From any function that takes two lists of row numbers, and gives the block between them."""

    def __init__(self, entries: Callable[[Indices, Indices], Array], index: Indices) -> None:
        self._entries, self._index = entries, index

    def __len__(self) -> int:
        return len(self._index)

    def diagonal(self) -> Array:
        return self._diagonal

    @cached_property
    def _diagonal(self) -> Array:
        parts = np.array_split(self._index, len(self) // 128 + 1)
        return np.concatenate([self._entries(part, part).diagonal().copy() for part in parts])

    def block(self, rows: Indices, columns: Indices) -> Array:
        return self._entries(self._index[rows], self._index[columns])

    def take(self, index: Indices) -> Gram:
        return LazyGram(self._entries, self._index[index])


class FeatureGram(LazyGram):
    """ΦΦᵀ, for explicit features Φ."""

    def __init__(self, features: Array) -> None:
        super().__init__(lambda i, j: features[i] @ features[j].T, np.arange(len(features)))
        self._features = features

    def diagonal(self) -> Array:
        return np.asarray(np.einsum("ij,ij->i", self._features, self._features))

    def take(self, index: Indices) -> Gram:
        return FeatureGram(self._features[index])

    def times(self, columns: Indices, w: Array) -> Array:
        return self._features @ (w @ self._features[columns])


class DoubledGram(Gram):
    """[[K, K], [K, K]], for regression's two coefficients a row."""

    def __init__(self, K: Gram) -> None:
        self._K, self._n = K, len(K)

    def __len__(self) -> int:
        return 2 * self._n

    def diagonal(self) -> Array:
        return np.tile(self._K.diagonal(), 2)

    def block(self, rows: Indices, columns: Indices) -> Array:
        return self._K.block(rows % self._n, columns % self._n)

    def take(self, index: Indices) -> Gram:
        return self._K.take(index % self._n)

    def __getitem__(self, key: Any) -> Any:
        first = slice(self._n)
        whole = isinstance(key, tuple) and all(isinstance(k, slice) and k == first for k in key)
        return self._K if whole else super().__getitem__(key)

    def __matmul__(self, c: Array) -> Array:
        # Taking out a power of two lets K recognise the last c in other units of y.
        c = c[: self._n] + c[self._n :]
        unit = np.ldexp(1.0, np.frexp(np.abs(c).max())[1])
        return np.tile(self._K @ (c / unit) * unit, 2)


def held(K: Array) -> Gram:
    """Return an array as a ``Gram``."""
    return LazyGram(lambda i, j: K[np.ix_(i, j)], np.arange(len(K)))


def dense(K: Array | Gram) -> Array:
    """Return K as an array."""
    return K[np.arange(len(K))] if isinstance(K, Gram) else K
