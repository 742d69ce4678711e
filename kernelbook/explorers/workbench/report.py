"""An analysis as a scene, with the account of the table and the code beneath it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from html import escape
from typing import Any

import numpy as np

from kernelbook import metrics
from kernelbook.drawing import Panel, Scene
from kernelbook.drawing.scales import number
from kernelbook.explorers.steps import WORKING, ready
from kernelbook.explorers.workbench import panels
from kernelbook.explorers.workbench.analysis import (
    RANKINGS,
    SHUFFLING,
    Analysis,
    CrossValidation,
    Fit,
    Settings,
    begin,
    unit,
)
from kernelbook.explorers.workbench.design import Design, unused
from kernelbook.explorers.workbench.script import script
from kernelbook.explorers.workbench.table import REGRESSION, Table
from kernelbook.models import SVC, SVR, KernelRidge
from kernelbook.models.encoding.columns import listed

_LABELS = ("cross-validated", "baseline", "support vectors", "rows used", "held-out error")


@dataclass(frozen=True, eq=False, kw_only=True)
class Report(Scene):
    """`analysis` is None, and `code` empty, if the settings could not be used.

    A live view's draft has its `code`, but no `analysis` yet.
    """

    analysis: Analysis | None = None
    notes: Sequence[str] = ()
    code: str = ""

    def appendix(self) -> str:
        items = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        code = f"<b>The same in code</b><pre>{escape(self.code)}</pre>" if self.code else ""
        return (
            '<div class="kb-appendix mathjax_ignore tex2jax_ignore">'
            f"<b>What was done with the table</b><ul>{items}</ul>{code}</div>"
        )


def _last_panel(analysis: Analysis) -> tuple[Panel, str]:
    """Calibration or what stands in for it, and the error that goes with it."""
    y = analysis.data.y
    if analysis.chances is not None:
        brier = metrics.brier_score(y == analysis.model.classes_[1], analysis.chances)
        return panels.reliability(analysis, analysis.chances), f"{brier:.3f}"
    if analysis.classifies:
        return panels.confusion(analysis), f"{np.sum(analysis.held_out != y):,}"
    rmse = float(np.sqrt(np.mean((analysis.held_out - y) ** 2)))
    return panels.residuals(analysis), number(rmse, 3)


def _last_words(fit: Fit) -> tuple[str, str]:
    """The name of that error, and a sentence on that panel."""
    if fit.calibrates:
        return "Brier score", "Calibration is by Platt scaling; a larger dot holds more rows."
    if fit.classifies:
        return (
            "held-out errors",
            "Calibration needs two classes, so the last panel is a confusion matrix.",
        )
    return "held-out RMSE", "The last panel shows residuals, whose means should lie along 0."


def _three(value: float) -> str:
    return f"{value:.3f}".replace("-", "−") if abs(value) < 1000 else number(value, 2)


def _draw(work: CrossValidation, ranking: str, earlier: Sequence[str] = ()) -> Report:
    """The panels and numbers. A draft shows the fit on the leaders of an `earlier` ranking."""
    fit, analysis = work.fit, work.analysis(ranking) if ready(work.steps(ranking)) else None
    model, n, target = fit.model, len(fit.data.y), fit.data.target
    score_name = "accuracy" if fit.classifies else "R²"
    if analysis is None:
        order, others = [*earlier, *fit.data.sources], panels.awaited(fit)
        score = baseline = error = WORKING
        findings = "Its cross-validation is still being worked out."
    else:
        order, (last, error) = list(analysis.ranking), _last_panel(analysis)
        shuffled = ranking == SHUFFLING
        fall = f"fall in {score_name} when shuffled" if shuffled else "fall in ‖w‖² when removed"
        others = [panels.folds(analysis, score_name), panels.ranking(analysis, fall), last]
        score, baseline = _three(analysis.scores.mean()), _three(analysis.baselines.mean())
        findings = (
            f"Its cross-validated {score_name} is {score}, and the baseline's {baseline}. "
            f"The features rank: {listed(order, panels.MOST_BARS)}."
        )
    first = panels.class_fit(fit, order) if fit.classifies else panels.number_fit(fit, target)
    error_name, word = _last_words(fit)
    constant = "commonest class" if fit.classifies else "mean"
    return Report(
        [first, *others],
        alt=f"The fit of a model of {target} to {n:,} rows, as {first.y.label} against "
        f"{first.x.label}. {findings}",
        readout={
            f"{score_name}, 5 folds": score,
            "baseline": baseline,
            "support vectors": f"{len(model.support_):,}"
            if hasattr(model, "support_")
            else "ridge has none",
            "rows used": f"{n:,} of {fit.data.length:,}",
            error_name: error,
        },
        note=f"The baseline predicts the {constant}. {word}"
        if work.converged
        else "A fit stopped short of its optimum, so these numbers are rough. Lower C.",
        analysis=analysis,
    )


def evaluate(model: Any, data: Design, *, ranking: str = SHUFFLING) -> Report:
    """Cross-validate, fit and rank as the workbench does, and return its four panels.

    `model` is an `SVC`, `SVR` or `KernelRidge`, and is left fitted. `data` is from `prepare`.
    The result's ``analysis`` has ``scores`` and ``baselines``, one a fold, and the ``ranking``.
    """
    if not isinstance(model, SVC | SVR | KernelRidge):
        raise ValueError(f"model must be an SVC, SVR or KernelRidge, but is {model!r}.")
    if ranking not in RANKINGS:
        raise ValueError(f"ranking must be one of {list(RANKINGS)}, but is {ranking!r}.")
    return _draw(CrossValidation(model, data), ranking)


class Reporter:
    """Reports on one table, and keeps its latest fits. `remarks` join the notes."""

    def __init__(self, table: Table, remarks: Sequence[str]) -> None:
        self._table, self._remarks = table, remarks
        self._begin = lru_cache(maxsize=16)(partial(begin, table))
        self._leading: list[str] = []  # so that a draft's axes do not jump while a slider moves

    def report(self, settings: Settings) -> Report:
        """Draw the analysis, or say why there is none."""
        table, (task, why) = self._table, self._table.guess()
        guess = f"The task was guessed to be {task}, as “{table.target.name}” {why}."
        try:
            work = self._begin(settings.of_the_fit())
            drawn = _draw(work, settings.ranking, self._leading)
        except ValueError as error:
            return Report(
                [panels.blank()] * 4,
                alt=f"No model. {error}",
                readout=dict.fromkeys(_LABELS, "none"),
                note=f"No model. {error}",
                notes=[guess, *table.notes, *unused(table, settings.features), *self._remarks],
            )
        if drawn.analysis:
            self._leading = list(drawn.analysis.ranking)
        notes = [guess, *work.fit.data.notes, *self._remarks]
        notes.append("Every column is standardised, within each fold.")
        if settings.task == REGRESSION:
            notes.append(
                f"The sliders for C and ε count in units of {number(unit(table))}, which is about "
                "the target's standard deviation."
            )
        return replace(drawn, notes=notes, code=script(table, settings, work.fit.model))
