"""Everything that the workbench measures, as a pure function of the table and the controls."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelbook.errors import ConvergenceWarning
from kernelbook.explorers.steps import Step
from kernelbook.explorers.workbench.design import Design, design
from kernelbook.explorers.workbench.sampling import FOLDS
from kernelbook.explorers.workbench.table import CLASSIFICATION, REGRESSION, Table
from kernelbook.kernels import Gaussian, Kernel, Laplacian, Linear, Polynomial
from kernelbook.models import SVC, SVR, Calibrated, KernelRidge
from kernelbook.models.selection.folds import make_folds
from kernelbook.models.selection.importance import importance
from kernelbook.models.wrapper import clone
from kernelbook.validation import Array, Indices

RIDGE = "ridge regression"
TASKS = (CLASSIFICATION, REGRESSION, RIDGE)
KERNELS = ("Gaussian", "Laplacian", "linear", "quadratic", "cubic")
SHUFFLING, NORM = "shuffling", "RFE's criterion"
RANKINGS = (SHUFFLING, NORM)
INNER_FOLDS = 3


@dataclass(frozen=True)
class Settings:
    """The values of the controls."""

    features: tuple[str, ...]
    task: str
    kernel: str
    h: float
    C: float
    epsilon: float
    rows: int
    ranking: str

    @property
    def goal(self) -> str:
        return CLASSIFICATION if self.task == CLASSIFICATION else REGRESSION

    def of_the_fit(self) -> "Settings":
        """These settings, with fixed values for those that have no bearing on the model."""
        h = self.h if self.kernel in ("Gaussian", "Laplacian") else 1.0
        epsilon = self.epsilon if self.task == REGRESSION else 0.0
        return replace(self, h=h, epsilon=epsilon, ranking=SHUFFLING)


@dataclass(frozen=True, eq=False)
class Fit:
    """`model` is fitted to all of `data`."""

    data: Design
    model: Any

    @property
    def classifies(self) -> bool:
        return isinstance(self.model, SVC)

    @property
    def calibrates(self) -> bool:
        return self.classifies and len(self.model.classes_) == 2


@dataclass(frozen=True, eq=False)
class Analysis(Fit):
    """A fit, with its cross-validation.

    `scores` and `baselines` have one entry a fold. `held_out` is each row's prediction by the fit
    that lacked its fold, and so is `chances`, the probability of the second of two classes.
    `ranking` goes from the feature that the model would miss most, with the fall that it causes.
    """

    scores: Array
    baselines: Array
    held_out: NDArray[Any]
    chances: Array | None
    ranking: dict[str, float]
    converged: bool


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def unit(table: Table) -> float:
    """What the sliders of an SVR count in: the target's standard deviation, to one digit."""
    return _rounded(float(np.nanstd(table.target.values)), 1)


def make_model(settings: Settings, n_columns: int, y_unit: float) -> Any:
    scale = _rounded(1 / n_columns, 2)  # keeps x·z near 1, however many columns there are
    kernels: list[Kernel] = [Gaussian(settings.h), Laplacian(settings.h), Linear()]
    kernels += [Polynomial(degree, scale=scale) for degree in (2, 3)]
    kernel = kernels[KERNELS.index(settings.kernel)]
    if settings.task == CLASSIFICATION:
        return SVC(kernel, C=settings.C, standardize=True)
    if settings.task == RIDGE:
        lam = _rounded(1 / settings.C, 2)
        return KernelRidge(kernel, lam=lam, fit_intercept=True, standardize=True)
    C, epsilon = (_rounded(value * y_unit, 3) for value in (settings.C, settings.epsilon))
    return SVR(kernel, C=C, epsilon=epsilon, standardize=True)


def _baseline(seen: NDArray[Any], unseen: NDArray[Any], classifies: bool) -> float:
    """The score of always answering with the commonest class, or with the mean."""
    if classifies:
        labels, sizes = np.unique(seen, return_counts=True)
        return float(np.mean(unseen == labels[sizes.argmax()]))
    if np.ptp(unseen) == 0:
        return float(unseen[0] == seen.mean())  # as a model's R² has it
    return float(1 - np.mean((unseen - seen.mean()) ** 2) / unseen.var())


def _shuffled_scores(fitted: Any, data: Design, test: Indices) -> Array:
    """For each feature, the score on the `test` rows once its values are shuffled among them."""
    features, rng = dict.fromkeys(data.sources), np.random.default_rng(0)
    repeats = max(1, min(5, 40 // len(features)))
    X, y = np.tile(data.X[test], (repeats, 1)), np.tile(data.y[test], repeats)
    order = np.concatenate([rng.permutation(len(test)) for _ in range(repeats)])
    sources, shuffled = np.array(data.sources, dtype=object), X[order]
    return np.array([fitted.score(np.where(sources == f, shuffled, X), y) for f in features])


def _norm_falls(fitted: Any, data: Design) -> Array:
    """RFE's criterion, summed over the columns that encode each feature."""
    positions = {name: k for k, name in enumerate(dict.fromkeys(data.sources))}
    owners = [positions[source] for source in data.sources]
    return np.asarray(np.bincount(owners, importance(fitted, data.X, data.y)), dtype=float)


class _Tested(NamedTuple):
    """The fit that lacks one fold, and what it makes of that fold."""

    fitted: Any
    predictions: NDArray[Any]
    chances: Array | None
    score: float


class CrossValidation:
    """Fits `model` to all of `data` at once, and leaves the folds as steps to be taken."""

    def __init__(self, model: Any, data: Design) -> None:
        self.fit, self.converged = Fit(data, model), True
        self._folds = make_folds(FOLDS, data.X, data.y, stratify=self.fit.classifies)
        with self._noting_convergence():
            model.fit(data.X, data.y)
        self._tests = [Step(self._test, train, test) for train, test in self._folds]
        self._falls = {
            SHUFFLING: [Step(self._shuffle, k) for k in range(FOLDS)],
            NORM: [Step(_norm_falls, model, data)],
        }

    @contextmanager
    def _noting_convergence(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            yield
        self.converged &= not any(issubclass(each.category, ConvergenceWarning) for each in caught)

    def _test(self, train: Indices, test: Indices) -> _Tested:
        X, y, model = self.fit.data.X, self.fit.data.y, self.fit.model
        with self._noting_convergence():
            if self.fit.calibrates:  # That needs held-out scores too, from within `train`.
                calibrated = Calibrated(model, cv=INNER_FOLDS).fit(X[train], y[train])
                fitted, chances = calibrated.model_, calibrated.predict_proba(X[test])[:, 1]
            else:
                fitted, chances = clone(model).fit(X[train], y[train]), None
            return _Tested(fitted, fitted.predict(X[test]), chances, fitted.score(X[test], y[test]))

    def _shuffle(self, k: int) -> Array:
        tested, (_, test) = self._tests[k].result(), self._folds[k]
        with self._noting_convergence():
            return tested.score - _shuffled_scores(tested.fitted, self.fit.data, test)

    def steps(self, ranking: str) -> list[Step[Any]]:
        """The slow part of `analysis`."""
        return [*self._tests, *self._falls[ranking]]

    def analysis(self, ranking: str) -> Analysis:
        data, y, tests = self.fit.data, self.fit.data.y, [step.result() for step in self._tests]
        order = np.argsort(np.concatenate([test for _, test in self._folds]))
        chances = [each.chances for each in tests if each.chances is not None]
        falls = np.mean([step.result() for step in self._falls[ranking]], axis=0)
        totals = dict(zip(dict.fromkeys(data.sources), falls.tolist(), strict=True))
        return Analysis(
            data,
            self.fit.model,
            np.array([each.score for each in tests]),
            np.array([_baseline(y[a], y[b], self.fit.classifies) for a, b in self._folds]),
            np.concatenate([each.predictions for each in tests])[order],
            np.concatenate(chances)[order] if chances else None,
            ranking=dict(sorted(totals.items(), key=lambda item: -item[1])),
            converged=self.converged,
        )


def begin(table: Table, settings: Settings) -> CrossValidation:
    """Fit to all the rows. A setting that cannot be used raises a `ValueError`."""
    data = design(table, settings.features, settings.goal, settings.rows)
    y_unit = 1.0 if settings.task == CLASSIFICATION else unit(table)
    return CrossValidation(make_model(settings, data.X.shape[1], y_unit), data)


def analyse(table: Table, settings: Settings) -> Analysis:
    """Fit, cross-validate and rank. A setting that cannot be used raises a `ValueError`."""
    return begin(table, settings).analysis(settings.ranking)
