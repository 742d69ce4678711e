"""The workbench's four pictures of an analysis."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from kernelbook import metrics, palette
from kernelbook.drawing import Area, Axis, Dots, Grid, Line, Mark, Panel, Text, classes
from kernelbook.drawing.scales import axis_around, short
from kernelbook.drawing.supports import tube
from kernelbook.explorers.steps import WORKING
from kernelbook.explorers.workbench.analysis import Analysis, Fit
from kernelbook.explorers.workbench.design import class_name
from kernelbook.validation import Array

ASPECT = 1.3
MOST_BARS = 8
_PROBABILITIES = [0, 0.25, 0.5, 0.75, 1]
_FOLDS, _RANKING = "Cross-validation", "Ranking"
_RELIABILITY, _CONFUSION = "Calibration, held out", "Confusion matrix, held out"
_RESIDUALS = "Residuals, held out"
_baseline = partial(Line, color=palette.GREY, dash="dotted", label="baseline")
_mean = partial(Line, color=palette.GREEN, width=1.5, label="mean of the folds")
_mean_residuals = partial(Dots, color=palette.PURPLE, shape="diamond", label="mean residual")


def _panel(title: str, x: Axis, y: Axis, marks: list[Mark]) -> Panel:
    return Panel(x, y, marks, title=title, aspect=ASPECT)


def blank(title: str = " ", *marks: Mark) -> Panel:
    return _panel(title, Axis("", 0, 1, ticks=[]), Axis("", 0, 1, ticks=[]), list(marks))


def awaited(fit: Fit) -> list[Panel]:
    """In place of the three panels that need the folds. Empty marks keep the legend as it is."""
    word = Text(0.5, 0.5, WORKING)
    if fit.classifies:
        last = blank(_RELIABILITY if fit.calibrates else _CONFUSION, word)
    else:
        last = blank(_RESIDUALS, word, _mean_residuals([], []))
    return [blank(_FOLDS, word, _baseline([], []), _mean([], [])), blank(_RANKING, word), last]


def _radius(fit: Fit) -> float:
    return 3.0 if len(fit.data.y) <= 500 else 2.0


def _supports(fit: Fit, points: Array) -> list[Mark]:
    if not hasattr(fit.model, "support_"):
        return []
    x, y = points[fit.model.support_].T
    size = _radius(fit) + 2.5
    return [
        Dots(
            x, y, color=palette.INK, hollow=True, radius=size, opacity=0.45, label="support vector"
        )
    ]


def class_fit(fit: Fit, order: Sequence[str]) -> Panel:
    """The rows on the first two columns in `order`, with a boundary only if there are no others."""
    data, model = fit.data, fit.model
    X, p = data.X, data.X.shape[1]
    codes = np.searchsorted(model.classes_, data.y)
    # Columns of 0 and 1 would put the rows in heaps, so they come last.
    best = sorted(range(p), key=lambda j: (len(set(X[:, j])) <= 2, order.index(data.sources[j])))
    shown = sorted(best[:2])
    across, marks = axis_around(data.names[shown[0]], X[:, shown[0]]), list[Mark]()
    if p == 1:
        points = np.column_stack([X, codes + np.random.default_rng(0).uniform(-0.3, 0.3, len(X))])
        up = Axis("one strip a class", -0.5, len(model.classes_) - 0.5, ticks=[])
    else:
        points, up = X[:, shown], axis_around(data.names[shown[1]], X[:, shown[1]])
    if p <= 2:
        grid = Grid(across, up, 44)
        scores = model.decision_function(grid.points[:, :p])
        if scores.ndim == 1:
            marks += grid.decision_surface(scores)
        else:
            leads = [s - np.delete(scores, k, axis=1).max(axis=1) for k, s in enumerate(scores.T)]
            marks += [grid.contour(lead, [0], width=1.2, label="boundary") for lead in leads]
    names = {k: short(class_name(label)) for k, label in enumerate(model.classes_)}
    if len(names) > len(palette.SHAPES):
        largest = sorted(np.argsort(-np.bincount(codes), kind="stable")[: len(palette.SHAPES) - 1])
        names = {**{k: names[k] for k in largest}, -1: "the other classes"}
        codes = np.where(np.isin(codes, largest), codes, -1)
    marks += [
        *_supports(fit, points),
        *classes(points, codes, names, radius=_radius(fit)),
    ]
    return _panel("The fit" if p <= 2 else f"The fit, seen in 2 of {p} columns", across, up, marks)


def number_fit(fit: Fit, target: str) -> Panel:
    """The target against the only column, or else against the fitted value."""
    data, model = fit.data, fit.model
    alone = data.X.shape[1] == 1
    x = data.X[:, 0] if alone else model.predict(data.X)
    across = (
        axis_around(data.names[0], x)
        if alone
        else axis_around("fitted value", np.append(x, data.y))
    )
    line = across.at(np.linspace(0, 1, 120))
    values = model.predict(line[:, None]) if alone else line
    curve: list[Mark] = [Line(line, values, color=palette.ORANGE, label="fit")]
    marks = [
        *_supports(fit, np.column_stack([x, data.y])),
        Dots(x, data.y, radius=_radius(fit)),
        *(tube(line, values, model.epsilon) if hasattr(model, "epsilon") else curve),
    ]
    return _panel("The fit", across, axis_around(target, data.y), marks)


def folds(analysis: Analysis, measure: str) -> Panel:
    k = np.arange(1, len(analysis.scores) + 1)
    ends, mean = [0.5, len(k) + 0.5], analysis.scores.mean()
    marks: list[Mark] = [
        _baseline(k, analysis.baselines),
        _mean(ends, [mean, mean]),
        Dots(k, analysis.scores, color=palette.GREEN),
    ]
    up = axis_around(f"held-out {measure}", [*analysis.scores, *analysis.baselines, 1])
    return _panel(_FOLDS, Axis("fold", ends[0], ends[1], ticks=k.tolist()), up, marks)


def ranking(analysis: Analysis, label: str) -> Panel:
    names, falls = list(analysis.ranking)[:MOST_BARS], np.array(list(analysis.ranking.values()))
    shown = falls[:MOST_BARS]
    tops = np.arange(len(names))[:, None]
    bars = Area(
        shown[:, None] * [0, 1, 1, 0],
        tops + np.array([0.1, 0.1, 0.9, 0.9]),
        color=palette.SKY,
        opacity=0.4,
    )
    left, right = min(0.0, shown.min()), max(0.0, shown.max())
    labels = [
        Text(left, k + 0.5, short(name), anchor="start", shift=(4, 0), halo=False)
        for k, name in enumerate(names)
    ]
    return _panel(
        _RANKING + f", first {MOST_BARS} of {len(falls)}" * (len(falls) > MOST_BARS),
        axis_around(label, [left, right if right > left else 1], most=40),
        Axis("", max(len(names), 4), 0, ticks={k + 0.5: str(k + 1) for k in range(len(names))}),
        [bars, *labels],
    )


def reliability(analysis: Analysis, chances: Array) -> Panel:
    positive = analysis.model.classes_[1]
    forecast, observed, sizes = metrics.reliability_curve(
        analysis.data.y == positive, chances, n_bins=8
    )
    marks: list[Mark] = [
        Line([0, 1], [0, 1], color=palette.GREY, width=1),
        Line(forecast, observed, color=palette.PURPLE, width=1.5),
        Dots(forecast, observed, color=palette.PURPLE, radius=2 + 9 * np.sqrt(sizes / sizes.sum())),
    ]
    label = f"predicted probability of {short(class_name(positive), 12)}"
    across = Axis(label, -0.06, 1.06, ticks=_PROBABILITIES)
    up = Axis("observed frequency", -0.06, 1.06, ticks=_PROBABILITIES)
    return _panel(_RELIABILITY, across, up, marks)


def confusion(analysis: Analysis) -> Panel:
    """In place of calibration, which takes two classes: what each class was taken for."""
    labels = analysis.model.classes_
    k = len(labels)
    counts = np.zeros((k, k), dtype=int)
    np.add.at(counts, tuple(np.searchsorted(labels, [analysis.data.y, analysis.held_out])), 1)
    marks: list[Mark] = []
    for i, j in np.argwhere(counts).tolist():
        x, y = j + np.array([0, 1, 1, 0]), i + np.array([0, 0, 1, 1])
        depth = 0.1 + 0.45 * counts[i, j] / counts[i].sum()
        marks.append(Area(x, y, color=palette.PURPLE, opacity=depth))
        marks += [Text(j + 0.5, i + 0.5, str(counts[i, j]), halo=False)] * (k <= 10)
    names = {i + 0.5: class_name(label) for i, label in enumerate(labels)}
    across = {at: short(name, max(2, 32 // k)) for at, name in names.items()} if k <= 10 else {}
    up = {at: short(name, 5) for at, name in names.items()}
    return _panel(
        _CONFUSION,
        Axis("predicted class", 0, k, ticks=across),
        Axis("true class", k, 0, ticks=up if k <= 10 else {}),
        marks,
    )


def residuals(analysis: Analysis) -> Panel:
    """In place of calibration: a calibrated regression errs by 0 on average at each prediction."""
    x, errors = analysis.held_out, analysis.data.y - analysis.held_out
    across = axis_around("held-out prediction", x)
    groups = np.array_split(np.argsort(x), min(8, len(x) // 5))
    means = np.array([[x[group].mean(), errors[group].mean()] for group in groups])
    marks: list[Mark] = [
        Dots(x, errors, color=palette.GREY, radius=2, opacity=0.6, edge=None),
        Line([across.low, across.high], [0, 0], color=palette.GREY, width=1),
        Line(*means.T, color=palette.PURPLE),
        _mean_residuals(*means.T),
    ]
    return _panel(_RESIDUALS, across, axis_around("residual", np.append(errors, 0)), marks)
