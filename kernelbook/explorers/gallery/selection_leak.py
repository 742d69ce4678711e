"""Genes chosen outside the folds and inside them, with true and with shuffled labels."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelbook import palette
from kernelbook.datasets import khan
from kernelbook.drawing import Axis, Dots, Line, Mark, Panel, Scene, Text, classes
from kernelbook.explorers.controls import Choice, Slider
from kernelbook.explorers.explorer import Explorer
from kernelbook.explorers.steps import WORKING, Step, ready
from kernelbook.kernels import Linear
from kernelbook.models import SVC
from kernelbook.models.selection.elimination import Stage, eliminate
from kernelbook.models.selection.folds import Fold, make_folds
from kernelbook.models.selection.linear_path import LinearPath
from kernelbook.models.wrapper import clone
from kernelbook.validation import Array, Indices

SIZES = (2308, 1154, 577, 289, 145, 73, 37, 19, 10, 5, 3, 2, 1)
SEEDS = {"shuffled": 0, "shuffled again": 1, "and again": 2, "the true tumours": None}
MODEL = SVC(Linear(), standardize=True)


@cache
def tumours(labels: str) -> tuple[Array, NDArray[Any]]:
    data = khan()
    two = np.isin(data.y, ["EWS", "RMS"])
    y, seed = np.where(data.y[two] == "RMS", 1, -1), SEEDS[labels]
    return data.X[two], y if seed is None else np.random.default_rng(seed).permutation(y)


@cache
def folds(labels: str) -> list[Fold]:
    return make_folds(5, *tumours(labels), stratify=True)


def _choose(labels: str, sizes: Sequence[int]) -> list[Indices]:
    return [stage.columns for stage in eliminate(MODEL, *tumours(labels), sizes)]


@cache
def _chosen_on_all(labels: str) -> Step[list[Indices]]:
    return Step(_choose, labels, SIZES)


def refit_to(X: Array, y: NDArray[Any], lists: list[Indices]) -> Iterator[Stage]:
    """Fit all the genes and then each of the shrinking lists, starting each fit from the last."""
    stage = Stage(MODEL, X, y, lists[0])
    yield stage
    path = LinearPath(stage.fitted(), X, y)
    for columns in lists[1:]:
        path.keep(np.isin(stage.columns, columns))
        stage = Stage(MODEL, X, y, columns, path, path.solve())
        yield stage


def _scores(stages: Iterable[Stage], X: Array) -> Array:
    return np.array([each.predictor().decision_function(X[:, each.columns]) for each in stages])


@cache
def _steps(labels: str) -> tuple[list[Step[Array]], list[Step[Array]]]:
    """For each fold, its scores at each size: with genes chosen on all the rows, and inside it."""
    (X, y), chosen = tumours(labels), _chosen_on_all(labels)

    def leaky(train: Indices, test: Indices) -> Array:
        return _scores(refit_to(X[train], y[train], chosen.result()), X[test])

    def honest(train: Indices, test: Indices) -> Array:
        return _scores(eliminate(MODEL, X[train], y[train], SIZES), X[test])

    return [Step(leaky, *f) for f in folds(labels)], [Step(honest, *f) for f in folds(labels)]


def _by_sample(labels: str, by_fold: list[Array]) -> Array:
    order = np.argsort(np.concatenate([test for _, test in folds(labels)]))
    return np.concatenate(by_fold, axis=-1)[..., order]


def held_out_scores(labels: str) -> tuple[Array, Array]:
    """Each sample's score at each size, with genes chosen on all the rows and inside each fold."""
    leaky, honest = (_by_sample(labels, [s.result() for s in steps]) for steps in _steps(labels))
    return leaky, honest


def _known_scores(labels: str, now: int) -> Array:
    """The two `held_out_scores`. A draft has only the first, at one size, and NaN for the rest."""
    chosen, (leaky, honest) = _chosen_on_all(labels), _steps(labels)
    if ready([chosen, *leaky, *honest]):
        return np.array(held_out_scores(labels))
    X, y = tumours(labels)
    lists = chosen.result() if chosen.done else _choose(labels, SIZES[: now + 1])
    X, scores = X[:, lists[now]], np.full((2, len(SIZES), len(y)), np.nan)
    for train, test in folds(labels):
        scores[0, now, test] = clone(MODEL).fit(X[train], y[train]).decision_function(X[test])
    return scores


def _percent(error: float) -> str:
    return WORKING if np.isnan(error) else f"{error:.0f}%"


def draw(genes: float, labels: str) -> Scene:
    y, now = tumours(labels)[1], SIZES.index(int(genes))
    scores = _known_scores(labels, now)
    leaky, honest = 100 * np.where(np.isnan(scores), np.nan, (scores > 0) != (y > 0)).mean(axis=2)
    curves = [
        Line([0.5, 5000], [50, 50], color=palette.GREY, dash="dotted", label="guessing"),
        Line([genes, genes], [-5, 100], color=palette.GREY, width=1),
        Line(SIZES, honest, color=palette.GREEN, label="chosen inside the folds"),
        Line(SIZES, leaky, color=palette.PURPLE, dash="dashed", label="chosen on all rows"),
        Dots(genes, honest[now], color=palette.GREEN),
        Dots(genes, leaky[now], color=palette.PURPLE, shape="diamond"),
    ]
    real = SEEDS[labels] is None
    names = {-1: "EWS", 1: "RMS"} if real else {-1: "group A", 1: "group B"}
    jitter = np.random.default_rng(0).uniform(-0.1, 0.1, len(y)) - 0.15 * y
    strips: list[Mark] = []
    for height, each, name in zip((1, 0), scores, ("on all rows", "inside the folds"), strict=True):
        points = np.column_stack([each[now].clip(-3, 3), height + jitter])
        strips.append(Line([0, 0], [height - 0.32, height + 0.32], width=1))
        strips += classes(points, y, names, radius=3.5)
        strips.append(Text(-3.1, height + 0.42, f"chosen {name}", anchor="start"))
    if np.isnan(honest[now]):
        curves.append(Text(48, 65, WORKING))
        strips.append(Text(0, 0, WORKING))
    if now == 0:
        note = "With every gene kept, nothing has been chosen and the two methods agree."
    elif real:
        note = "These tumours really differ, so a few genes chosen inside the folds also work."
    else:
        note = "These labels were shuffled. On new samples, no rule can beat guessing."
    across = Axis("genes kept", 0.77, 3000, log=True)
    return Scene(
        [
            Panel(across, Axis("error (%)", -3, 75), curves, title="Five-fold error", aspect=1.15),
            Panel(
                Axis("held-out score, cut at ±3", -3.25, 3.25),
                Axis("", -0.4, 1.58, ticks=[]),
                strips,
                title=f"The {len(y)} samples",
                aspect=1.15,
            ),
        ],
        alt="Cross-validated error against the number of genes, chosen on all the rows or inside "
        f"each fold, beside every sample's held-out score under each method. {note}",
        readout={
            "error, chosen on all": _percent(leaky[now]),
            "error, chosen inside": _percent(honest[now]),
        },
        note=note,
    )


EXPLORER = Explorer(
    draw,
    {"genes": Slider("genes kept", SIZES[::-1], 19), "labels": Choice("labels", list(SEEDS))},
    title="The leak",
    caption="Begin at the right, with all 2308 genes, and slide left to drop them by halves. In "
    "the upper strip the groups draw apart, and in the lower they stay mixed. Try other shuffles, "
    "and then the true labels.",
)
