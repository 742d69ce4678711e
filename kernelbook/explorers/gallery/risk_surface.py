"""The bandwidth and the penalty, against the fitted surface and its errors on COMPAS."""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelbook import palette
from kernelbook.datasets import compas
from kernelbook.drawing import Axis, Dots, Grid, Line, Mark, Panel, Ramp, Scene, Text
from kernelbook.drawing.scales import number
from kernelbook.explorers.controls import Slider
from kernelbook.explorers.explorer import Explorer
from kernelbook.explorers.steps import WORKING, Step, ready
from kernelbook.validation import Array

AGE, PRIORS = Axis("age (years)", 16, 82), Axis("prior offences", -1.5, 41)
BANDWIDTHS = (0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0)
NARROW = 0.7  # Up to here K has a high rank, and its eigenvectors are worth putting off.
PENALTY = Slider.log("penalty λ", 0.001, 1000, start=1, per_decade=4)
GRID = Grid(AGE, PRIORS, size=64)
RAMP = Ramp("score", 0, 1)
# The ramp is the same in both themes, so what is drawn over it must be too.
ON_RAMP = "#59636e"


class Table(NamedTuple):
    """The distinct training rows, how many people hold each, and their rate of re-arrest."""

    rows: Array
    counts: NDArray[np.intp]
    rates: Array
    spread: Array


@cache
def table() -> Table:
    X, _, y, _ = compas().split()
    rows, group, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    return Table(rows, counts, np.bincount(group, y) / counts, X.std(axis=0))


def kernel_factor(values: Array, column: int, h: float) -> Array:
    """The kernel is a product of one factor a column. This is one, against every distinct row."""
    rows, _, _, spread = table()
    levels, which = np.unique(rows[:, column], return_inverse=True)
    gaps = (values[:, None] - levels) / (h * spread[column])
    return np.asarray(np.exp(-(gaps**2) / 2)[:, which])


def _inner_products(A: Array, B: Array) -> Array:
    """ABᵀ. A browser has no BLAS, and there this is twice as fast as ``A @ B.T``."""
    return np.asarray(np.einsum("ik,jk->ij", np.ascontiguousarray(A), np.ascontiguousarray(B)))


@lru_cache(maxsize=len(BANDWIDTHS))
def _factor(h: float) -> tuple[Array, Array]:
    """F with √N K √N = FᵀF, where N holds the counts, and the smaller matrix FFᵀ.

    K is nearly of low rank, so pivoted Cholesky finds a thin factor that matches it to 1e-10.
    """
    rows, counts, _, _ = table()
    K = kernel_factor(rows[:, 0], 0, h) * kernel_factor(rows[:, 1], 1, h)
    factor, left, rank = np.zeros(K.shape), np.ones(len(K)), 0
    while left[pivot := left.argmax()] > 1e-10:
        explained = np.einsum("k,kj->j", factor[:rank, pivot], factor[:rank])
        factor[rank] = (K[pivot] - explained) / np.sqrt(left[pivot])
        left -= factor[rank] ** 2
        rank += 1
    F = factor[:rank] * np.sqrt(counts)
    small = np.empty((rank, rank))
    for i in range(rank):  # half the work of a full product
        small[i, i:] = small[i:, i] = _inner_products(F[i : i + 1], F[i:])[0]
    return F, small


def solve(right: Array, h: float, lam: float) -> Array:
    """(K + λN⁻¹)⁻¹ right, on the distinct rows, by Woodbury's identity."""
    F, small = _factor(h)
    root = np.sqrt(table().counts)
    scaled = root * right
    inner = np.linalg.solve(small + lam * np.eye(len(small)), F @ scaled)
    return np.asarray(root * (scaled - inner @ F) / lam)


@lru_cache(maxsize=len(BANDWIDTHS))
def _spectrum(h: float) -> Step[tuple[Array, Array]]:
    return Step(np.linalg.eigh, _factor(h)[1])


@lru_cache(maxsize=len(BANDWIDTHS))
def errors(h: float) -> tuple[Array, Array]:
    """The training and the leave-one-person-out mean squared error, for each λ on the slider."""
    d, V = _spectrum(h).result()
    P = _inner_products(_factor(h)[0].T, V.T)  # √N K √N = PPᵀ, and PᵀP = diag(d)
    counts, rates = table().counts[:, None], table().rates[:, None]
    shrink = 1 / np.add.outer(d, PENALTY.values)
    fitted = P @ (shrink * (P.T @ (np.sqrt(counts) * rates))) / np.sqrt(counts)
    leverage = P**2 @ shrink / counts
    loss = counts * ((fitted - rates) ** 2 + rates * (1 - rates)) / counts.sum()
    return loss.sum(axis=0), (loss / (1 - leverage) ** 2).sum(axis=0)


def surface(h: float, lam: float) -> Array:
    """The score at `GRID.points`."""
    steps = np.linspace(0, 1, GRID.size)
    a = solve(table().rates, h, lam)
    scores = (kernel_factor(PRIORS.at(steps), 1, h) * a) @ kernel_factor(AGE.at(steps), 0, h).T
    return np.asarray(scores.ravel())


def _error_curves(h: float, lam: float) -> tuple[list[Mark], list[str], str]:
    """The marks, the three read-outs that go with them, and a verdict."""
    training_line = partial(Line, color=palette.GREEN, dash="dashed", label="training")
    held_out_line = partial(Line, color=palette.PURPLE, label="leave-one-out")
    if h <= NARROW and not ready([_spectrum(h)]):
        word = Text(1, 0.15, WORKING)
        return [training_line([], []), held_out_line([], []), word], [WORKING] * 3, ""
    lams, (training, held_out) = np.array(PENALTY.values), errors(h)
    now, best = np.abs(lams - lam).argmin(), held_out.argmin()
    marks = [
        training_line(lams, training),
        held_out_line(lams, held_out),
        Dots(lam, training[now], color=palette.GREEN),
        Dots(lam, held_out[now], color=palette.PURPLE),
    ]
    if held_out[now] - held_out[best] < 0.001:
        verdict = "The leave-one-out error is within 0.001 of the best for this h."
    elif now < best:
        verdict = "Overfitting: with so little penalty the fit follows noise in the training set."
    else:
        verdict = "Underfitting: so much penalty shrinks the scores towards zero."
    return marks, [f"{training[now]:.4f}", f"{held_out[now]:.4f}", number(lams[best])], verdict


def draw(h: float, lam: float) -> Scene:
    rows, counts, _, spread = table()
    scores, lams = surface(h, lam), PENALTY.values
    curves, (training, held_out, best), verdict = _error_curves(h, lam)
    picture = [
        *GRID.shade(scores, RAMP, steps=10),
        GRID.above(-scores, 0.01, color=palette.DIVERGING[1], opacity=1, label="below −0.01"),
        GRID.contour(scores, [-0.01], color=ON_RAMP, width=1.5, dash="dashed"),
        Dots(*rows.T, color=ON_RAMP, radius=0.6 + np.sqrt(counts) / 5, edge=None, label="people"),
    ]
    up = Axis("mean squared error", 0.1, 0.165)
    marker = Line([lam, lam], [up.low, up.high], color=palette.GREY, width=1)
    across = Axis(
        "penalty λ", lams[0] / 1.5, lams[-1] * 1.5, log=True, ticks=[0.001, 0.1, 10, 1000]
    )
    return Scene(
        [
            Panel(AGE, PRIORS, picture, title="The score", aspect=1.1),
            Panel(across, up, [marker, *curves], title="Its errors, at this h", aspect=1.1),
        ],
        ramps=[RAMP],
        alt="The fitted score over age and priors, beside its training and leave-one-out errors "
        "as the penalty varies.",
        readout={
            "training MSE": training,
            "leave-one-out MSE": held_out,
            "best λ for this h": best,
            "range of the scores": f"{scores.min():z.2f} to {scores.max():.2f}".replace("-", "−"),
        },
        note=f"This h is {h * spread[0]:.0f} years, or {h * spread[1]:.1f} priors. {verdict}",
    )


EXPLORER = Explorer(
    draw,
    {"h": Slider("bandwidth h", BANDWIDTHS, 1.0), "lam": PENALTY},
    title="The bandwidth and the penalty",
    caption="Lower λ: the training error falls, but the surface breaks into hills and hollows and "
    "the leave-one-out error climbs. Then widen h and watch the best λ move left. Very different "
    "surfaces have nearly equal errors, because they differ where hardly anyone is.",
)
