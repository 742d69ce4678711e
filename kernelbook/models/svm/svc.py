"""The support vector classifier."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelbook.errors import NotSeparableError
from kernelbook.models.base import Classifier
from kernelbook.models.functions import MANY_ENTRIES, Expansion
from kernelbook.models.preprocessing import Preprocessor, as_rows, column_names
from kernelbook.models.svm.base import BaseSVM, Penalized, row_costs
from kernelbook.models.svm.classes import ClassWeight, weigh_classes
from kernelbook.models.svm.gram import TrainingGram, training_gram
from kernelbook.models.svm.one_vs_one import OneVsOne, vote
from kernelbook.models.svm.pairs import begin_pairs, merged
from kernelbook.models.svm.result import SVMResult
from kernelbook.progress import progress
from kernelbook.solvers.certificate import Certificate
from kernelbook.solvers.large.head_start import Begun
from kernelbook.solvers.problem import Problem
from kernelbook.solvers.routes import solve
from kernelbook.validation import Array, Indices, Mask, as_labels, as_weights


@dataclass(eq=False, repr=False)
class SVC(Classifier, BaseSVM, Penalized):
    """The support vector classifier, with score f(x) = Σ αᵢyᵢ k(x, xᵢ) + b.

    It minimises ½‖w‖² + C Σ sᵢξᵢ subject to yᵢf(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0. Here yᵢ is +1 for
    ``classes_[1]`` and −1 for ``classes_[0]``, and sᵢ is the sample weight times the class weight.

    More than two classes go one against one. ``estimators_[a, b]`` is then the two-class ``SVC``
    for labels a < b, and has ``alpha_``, ``margin_``, ``slack_`` and ``certificate_`` in this
    model's place. A pair counts within its own rows: ``pair.alpha_[i]`` belongs to training row
    ``pair.rows_[i]``, and its support vectors are the training rows ``pair.rows_[pair.support_]``.
    All pairs share one scaling and one ``kernel_``, and take the same X as this model does.

    Parameters
    ----------
    kernel
        A kernel, a function (X, Z) -> Gram matrix, ``"precomputed"``, or None for a Gaussian with
        the median bandwidth.
    C
        The penalty parameter, which multiplies the total slack: a smaller C regularises more.
        ``math.inf`` is the hard margin, and raises ``NotSeparableError`` where there is none.
    solver
        ``"primal"`` or ``"dual"`` for that program in cvxpy, ``"smo"``, or ``"auto"`` for whatever
        suits the problem. If a named solver fails, another takes over, with a warning.
    tol
        The largest violation of the optimality conditions to accept. On over 1,000 rows, SMO's
        answer is not polished if it meets this.
    class_weight
        A weight for each label, or ``"balanced"`` to give the classes equal total weight. A label
        left out has weight 1. A dict that covers every label in y may name others too.
    polish
        Whether to go on from the solver's answer to the exact optimum, by the active-set method.
        Unpolished, no α from cvxpy is exactly zero, so every row counts as a support vector.
    standardize
        Whether to scale each column to mean 0 and variance 1 on the training rows.
    allow_indefinite
        Whether to accept a stationary point for a kernel that is not positive semidefinite.

    Attributes
    ----------
    classes_
        The labels, sorted. A class with no weight is left out.
    alpha_
        The dual coefficients, one for each training row, with 0 ≤ αᵢ ≤ Csᵢ.
    support_
        The rows with αᵢ > 0, ascending. With more than two classes, those of any pair.
    intercept_
        b. With the linear kernel it goes with ``coef_``, in the input's units. With more than
        two classes, both have an entry for each pair.
    margin_
        The margin width 2/‖w‖, which is twice the geometric margin. It is infinite if w = 0, and
        NaN for an indefinite kernel.
    slack_
        ξᵢ = max(0, 1 − yᵢf(xᵢ)), one for each training row.
    certificate_
        The proof that the fit is optimal: see ``Certificate``.
    solver_, n_iter_
        The strategy whose answer was kept, and its steps before any polish. It is ``"dual"``,
        ``"primal"``, ``"smo"``, ``"block-smo"``, ``"interior-point"`` or ``"active-set"``.
    kernel_
        The kernel, with any median bandwidth resolved.
    estimators_
        With more than two classes, a dict from each pair of labels to its ``SVC``.
    rows_
        The numbers of the training rows that this model was given, ascending.

    Examples
    --------
    >>> from kernelbook import Linear
    >>> model = SVC(Linear(), C=math.inf).fit([[0], [1], [3], [5]], ["no", "no", "yes", "yes"])
    >>> model.support_.tolist(), model.coef_, model.intercept_, model.margin_
    ([1, 2], array([1.]), -2.0, 2.0)
    >>> model.predict([[1.9], [2.1]]).tolist()
    ['no', 'yes']
    >>> model = SVC(Linear()).fit([[0], [8], [4], [9]], ["a", "c", "b", "c"])
    >>> list(model.estimators_), model.estimators_["b", "c"].rows_.tolist()
    ([('a', 'b'), ('a', 'c'), ('b', 'c')], [1, 2, 3])
    """

    _: KW_ONLY
    class_weight: ClassWeight = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X, of shape (n, p), and labels y. A row of weight zero is left out."""
        names, X = column_names(X), as_rows(self.kernel, X)
        y, weights = as_labels(y, len(X)), as_weights(sample_weight, len(X))
        classes, class_weighted = weigh_classes(y, weights, self.class_weight)
        costs, members = row_costs(self.C, class_weighted), [y == label for label in classes]
        used = costs > 0
        self._check_arguments(sum(sorted(int(np.count_nonzero(m & used)) for m in members)[-2:]))

        weights = weights * used
        preprocessor = Preprocessor.fit(self.kernel, self.standardize, X, names, weights)
        X = preprocessor.scaled(X)

        everything = np.arange(len(X))
        if len(classes) == 2:
            return self._fit_two_classes(preprocessor, X, members[1], costs, classes, everything)
        pairs, places = {}, list(combinations(range(len(classes)), 2))
        starts: Iterable[Begun] = [None] * len(places)
        if self.solver == "auto":
            starts = begin_pairs(preprocessor, X, costs, members, float(self.tol))
        own = [np.flatnonzero(member) for member in members]
        for (i, j), begun in zip(progress(places, "Fitting the pairs"), starts, strict=True):
            two, rows = classes[[i, j]], merged(own[i], own[j])
            pair = pairs[tuple(two.tolist())] = self._for_pair(preprocessor, two)
            pair._fit_two_classes(preprocessor, X, members[j], costs, two, rows, begun)
        support = np.concatenate([pair.rows_[pair.support_] for pair in pairs.values()])
        self._keep(preprocessor, classes, everything, np.unique(support), pairs)
        if not preprocessor.explicit:
            results = [(pair.rows_, pair._result()) for pair in pairs.values()]
            self._one_vs_one: OneVsOne | None = OneVsOne.gather(preprocessor, X, members, results)
        return self

    def _fit_two_classes(
        self,
        preprocessor: Preprocessor,
        X: Array,
        positive: Mask,
        costs: Array,
        classes: NDArray[Any],
        rows: Indices,
        begun: Begun = None,
    ) -> Self:
        """Fit these rows of the scaled X: form K, state the problem, solve it, certify and keep."""
        signs, used = 2.0 * positive[rows] - 1, costs[rows] > 0
        if begun:
            problem, start = begun
            gram = TrainingGram(preprocessor, X, rows[used], problem.K)
        else:
            gram = training_gram(preprocessor, X, rows[used], self.solver, self.allow_indefinite)
            problem = Problem.classification(
                gram.K, signs[used], costs[gram.rows], gram.features, gram.convex
            )
            start = None
        try:
            solution = solve(problem, self.solver, float(self.tol), polish=self.polish, start=start)
        except NotSeparableError as error:
            which = "The two classes are {!r} and {!r}.".format(*classes.tolist())
            raise NotSeparableError(f"{error} {which}") from None
        certificate = self._certify(problem, solution, gram)
        result = SVMResult.of(gram, problem, solution, certificate, rows, signs)
        self._keep(preprocessor, classes, rows, (result.c != 0).nonzero()[0], result)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the score f(x) for each row of X. A positive score means ``classes_[1]``.

        With more than two classes there is a column for each: the number of pairs that it wins,
        plus its total score squeezed into (−⅓, ⅓), which breaks ties.
        """
        X = self._scaled(X)
        if isinstance(self._fitted, SVMResult):
            return self._fitted.function(X)
        functions = [pair._result().function for pair in self._fitted.values()]
        sums = [function for function in functions if isinstance(function, Expansion)]
        many = any(f.large for f in sums) or len(X) * sum(len(f.c) for f in sums) > MANY_ENTRIES
        if many and self._one_vs_one is not None:
            return self._one_vs_one(X)
        return vote((function(X) for function in functions), len(self.classes_), len(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the label that ``decision_function`` favours for each row of X."""
        scores = self.decision_function(X)
        winners = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(np.intp)
        return np.asarray(self.classes_[winners])

    @property
    def estimators_(self) -> "dict[tuple[Any, ...], SVC]":
        """The two-class ``SVC`` of each pair of labels, where there are more than two."""
        self._require_fit()
        if isinstance(self._fitted, SVMResult):
            raise AttributeError("estimators_ needs more than two classes: use this SVC itself.")
        return self._fitted

    @property
    def alpha_(self) -> Array:
        """The dual coefficients αᵢ ≥ 0."""
        return np.abs(self._result("alpha_").c)

    @property
    def coef_(self) -> Array:
        """w = Σ αᵢyᵢxᵢ, of shape (p,), in the input's units. Only the linear kernel has it.

        With more than two classes it has a row for each pair, in the order of ``estimators_``. As
        in scikit-learn, a row is positive for the pair's *first* class: it is ``-pair.coef_``.
        """
        coefs = [result.function.coef for result in self._results()]
        return coefs[0] if len(coefs) == 1 else -np.array(coefs)

    @property
    def intercept_(self) -> Any:
        """The constant b. With more than two classes, an array of each ``-pair.intercept_``."""
        intercepts = [result.function.intercept for result in self._results()]
        return intercepts[0] if len(intercepts) == 1 else -np.array(intercepts)

    @property
    def margin_(self) -> float:
        """The margin width, 2/‖w‖."""
        norm = self._result("margin_").norm
        return 2 / norm if norm else math.inf

    @property
    def slack_(self) -> Array:
        """ξᵢ = max(0, 1 − yᵢf(xᵢ))."""
        return self._result("slack_").slack

    @property
    def certificate_(self) -> Certificate:
        """The proof that the fit is optimal."""
        return self._result("certificate_").certificate

    @property
    def solver_(self) -> str:
        """The strategy whose answer was kept. With many classes, each that any pair used."""
        return ", ".join(sorted({result.solver for result in self._results()}))

    @property
    def n_iter_(self) -> int:
        """The steps that it took. With many classes, the total over the pairs."""
        return sum(result.n_iter for result in self._results())

    def _results(self) -> list[SVMResult]:
        pairs = self.estimators_.values() if len(self.classes_) > 2 else [self]
        return [pair._result() for pair in pairs]

    def _result(self, wanted: str = "") -> SVMResult:
        self._require_fit()
        if not isinstance(self._fitted, SVMResult):
            raise AttributeError(
                f"With {len(self.classes_)} classes, each pair has its own {wanted}: "
                f"use estimators_[{next(iter(self._fitted))!r}].{wanted}, and so on."
            )
        return self._fitted

    def _for_pair(self, preprocessor: Preprocessor, classes: NDArray[Any]) -> "SVC":
        """Return an unfitted copy whose arguments suit the rows of two classes alone."""
        weights = self.class_weight
        if isinstance(weights, Mapping):
            weights = {label: weights[label] for label in classes.tolist() if label in weights}
        return replace(self, kernel=preprocessor.kernel, class_weight=weights)

    def _keep(
        self,
        preprocessor: Preprocessor,
        classes: NDArray[Any],
        rows: Indices,
        support: Indices,
        fitted: "SVMResult | dict[tuple[Any, ...], SVC]",
    ) -> None:
        self._adopt(preprocessor)
        self.classes_, self.rows_, self.support_, self._fitted = classes, rows, support, fitted
        self._one_vs_one = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = True
        return tags
