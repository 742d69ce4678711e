"""The derivatives of a Gram matrix in the logarithms of its kernel's hyperparameters.

The marginal likelihood needs only the sums Σⱼ Wᵢⱼ ∂Kᵢⱼ/∂log θ, for a matrix W. So W is passed down
through the sums and products by the chain rule, and no ∂K/∂θ is kept.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kernelbook.kernels import Gaussian, Kernel, OnColumns, Periodic, Product, Scaled, Sum
from kernelbook.kernels.distances import squared_distances
from kernelbook.solvers.linalg.cholesky import times
from kernelbook.validation import Array

Values = dict[str, Any]
"""By a name such as ``left__bandwidth``: one number, or one for each column."""

Gradient = Callable[[Array], Values]
"""From W to the n sums Σⱼ Wᵢⱼ ∂Kᵢⱼ/∂log θ, for each number θ among the hyperparameters."""

_STEP = 1e-5  # of a central difference
_FAR = 200.0  # a ‖x − z‖²/h² beyond which K is negligible, and underflow slows the arithmetic


@dataclass(eq=False)
class Rows:
    """The rows X, with their distances, which are kept from one step of a search to the next."""

    X: Array

    @cached_property
    def squared_distances(self) -> Array:
        return squared_distances(self.X, self.X, times)


def differentiate(kernel: Kernel, rows: Rows) -> tuple[Array, Gradient]:
    """Return k(X), which must not be changed, and its ``Gradient``."""
    return _RULES.get(type(kernel), _by_differences)(kernel, rows)


def _within(part: str, values: Values) -> Values:
    return {f"{part}__{name}": value for name, value in values.items()}


def _row_sums(A: Array, B: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", A, B))


def _sum(kernel: Sum, rows: Rows) -> tuple[Array, Gradient]:
    (A, left), (B, right) = differentiate(kernel.left, rows), differentiate(kernel.right, rows)
    return A + B, lambda W: _within("left", left(W)) | _within("right", right(W))


def _product(kernel: Product, rows: Rows) -> tuple[Array, Gradient]:
    (A, left), (B, right) = differentiate(kernel.left, rows), differentiate(kernel.right, rows)
    return A * B, lambda W: _within("left", left(W * B)) | _within("right", right(W * A))


def _scaled(kernel: Scaled, rows: Rows) -> tuple[Array, Gradient]:
    (K, base), factor = differentiate(kernel.base, rows), float(kernel.factor)

    def gradient(W: Array) -> Values:
        unscaled = {"factor": _row_sums(W, K), **_within("base", base(W))}
        return {name: factor * value for name, value in unscaled.items()}

    return factor * K, gradient


def _on_columns(kernel: OnColumns, rows: Rows) -> tuple[Array, Gradient]:
    K, base = differentiate(kernel.base, Rows(rows.X[:, kernel.columns]))
    return K, lambda W: _within("base", base(W))


def _gaussian(kernel: Gaussian, rows: Rows) -> tuple[Array, Gradient]:
    """∂K/∂log h = K ‖x − z‖²/h², or that column's share of it."""
    h = np.asarray(kernel.bandwidth)
    Z = (rows.X - rows.X.mean(axis=0)) / h
    squared = squared_distances(Z, Z, times) if h.ndim else rows.squared_distances
    scale = 1.0 if h.ndim else 1 / h / h
    K = squared * (-0.5 * scale)
    np.exp(np.maximum(K, -0.5 * _FAR, out=K), out=K)

    def gradient(W: Array) -> Values:
        if not h.ndim:
            return {"bandwidth": scale * np.einsum("ij,ij,ij->i", W, K, squared)}
        M = W * K
        np.fill_diagonal(M, 0.0)  # it would only cancel
        sums = M.sum(axis=1)[:, None] * Z**2 - 2 * Z * times(M, Z) + times(M, Z**2)
        return {"bandwidth": sums.T}

    return K, gradient


def _periodic(kernel: Periodic, rows: Rows) -> tuple[Array, Gradient]:
    """With the angles a = π(x − z)/period, K = exp(−2 sin²a / h²)."""
    if (X := rows.X).shape[1] > 1:
        return _by_differences(kernel, rows)
    # The rules for the sine and cosine of a difference need n of each, and not n².
    angle = (X[:, 0] - X.mean()) * (math.pi / kernel.period)
    sin, cos, h = np.sin(angle), np.cos(angle), kernel.bandwidth
    sine = np.outer(sin, cos) - np.outer(cos, sin)
    K = np.exp(-2 * (sine / h) ** 2)

    def gradient(W: Array) -> Values:
        M = W * K * sine * (4 / h**2)
        # Σⱼ Mᵢⱼ (aᵢ − aⱼ) cos(aᵢ − aⱼ)
        period = sum(w * (angle * times(M, w) - times(M, angle * w)) for w in (cos, sin))
        return {"bandwidth": _row_sums(M, sine), "period": period}

    return K, gradient


def _by_differences(kernel: Kernel, rows: Rows) -> tuple[Array, Gradient]:
    """Serve any kernel, at the cost of two more Gram matrices for each number."""

    def slopes(W: Array, name: str, value: Array) -> list[Array]:
        def total(step: Array) -> Array:
            moved = (value * np.exp(step).reshape(value.shape)).tolist()
            return _row_sums(W, kernel.set_params(**{name: moved})(rows.X))

        return [(total(step) - total(-step)) / (2 * _STEP) for step in _STEP * np.eye(value.size)]

    def gradient(W: Array) -> Values:
        values = kernel.positive_params().items()
        return {name: np.array(slopes(W, name, np.asarray(value))) for name, value in values}

    return kernel(rows.X), gradient


# By exact type, since a subclass may compute another function.
_RULES: dict[type, Callable[[Any, Rows], tuple[Array, Gradient]]] = {
    Sum: _sum,
    Product: _product,
    Scaled: _scaled,
    OnColumns: _on_columns,
    Gaussian: _gaussian,
    Periodic: _periodic,
}
