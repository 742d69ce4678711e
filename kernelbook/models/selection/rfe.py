"""Recursive feature elimination."""

from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelbook.kernels import Linear
from kernelbook.models.preprocessing import Preprocessor, column_names
from kernelbook.models.selection.cross_validation import first_best, scoring_folds
from kernelbook.models.selection.data import Data
from kernelbook.models.selection.elimination import eliminate
from kernelbook.models.selection.folds import Fold, in_fold
from kernelbook.models.selection.scoring import Scoring, check_scoring, score
from kernelbook.models.selection.size import check_sizes
from kernelbook.models.transformer import Names, Transformer
from kernelbook.models.wrapper import Selector, check_model, takes_gram
from kernelbook.progress import progress
from kernelbook.validation import Array, as_count, as_flag, as_matrix, is_text


@dataclass(eq=False, repr=False)
class RFE(Transformer, Selector):
    """Recursive feature elimination: fit, drop the features that matter least, and fit again.

    Feature j's criterion is the fall in ‖w‖² when j is removed and α is held fixed: cᵀKc − cᵀK₋ⱼc,
    where c is the signed α and K₋ⱼ is the Gram matrix without j. For the linear kernel it is wⱼ².
    With other kernels it can be negative, for a feature that only gets in the way. It is summed
    over pairs of classes or targets, and the least goes first. Among ties, the first is dropped.

    The criterion depends on the features' units, unless the model has ``standardize=True`` or is a
    pipeline that scales them. Every round is a fit to the remaining columns, so a median bandwidth
    is measured anew.

    Parameters
    ----------
    model
        An ``SVC``, ``SVR`` or ridge with any kernel but ``"precomputed"``, or a scikit-learn model
        that has ``coef_``; or a search over one, or a pipeline of scalers that ends in one. It is
        left unchanged.
    n_features
        How many features to keep. None picks the fewest among those with the best cross-validated
        score. The elimination is then repeated inside each fold, so test rows never help to choose.
    step
        How many features to drop in a round; or, below 1, what fraction of those that remain
        (rounded down, but at least one).
    cv, scoring, seed
        As for ``cross_val_score``. The folds are used only when ``n_features`` is None.

    Attributes
    ----------
    selected_
        The numbers of the columns that were kept, ascending.
    ranking_
        For each column: 1 if it was kept, 2 if it was dropped in the last round, and so on.
    model_
        The model, fitted to the selected columns. ``predict`` takes all the columns, and uses it.
    sizes_, cv_scores_
        When ``n_features`` is None: each number of features, ascending, and its mean score.
        ``fold_scores_`` has a row a size and a column a fold.

    Examples
    --------
    >>> from kernelbook import SVC, Gaussian
    >>> X, y = [[7, -1, -1], [7, 1, 1], [7, -1, 1], [7, 1, -1]], [1, 1, 0, 0]
    >>> rfe = RFE(SVC(Gaussian(), C=10.0), n_features=2).fit(X, y)
    >>> rfe.selected_.tolist(), rfe.ranking_.tolist(), rfe.transform([[7, 8, 9]])
    ([1, 2], [2, 1, 1], array([[8., 9.]]))
    """

    _: KW_ONLY
    n_features: int | None = None
    step: float = 1
    cv: Any = 5
    scoring: Scoring = None
    seed: int = 0

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Select columns of X, of shape (n, p), and fit the model to them.

        ``sample_weight`` and ``groups`` are as for ``cross_val_score``.
        """
        check_model(self.model)
        check_scoring(self.model, self.scoring)
        if takes_gram(self.model):
            raise ValueError(
                "RFE cannot drop features from a precomputed kernel: give the model a kernel, and "
                "pass the features as X."
            )
        if is_text(X):
            raise ValueError(
                "X holds text, and RFE drops columns of numbers: encode it as such columns first. "
                "A string kernel has no columns to drop."
            )
        names, X = column_names(X), as_matrix(X)
        data = Data.of(self.model, X, y, groups, sample_weight)
        sizes, results = self._sizes(X.shape[1]), {}
        if self.n_features is None:
            folds = scoring_folds(self.model, data, self.cv, self.scoring, self.seed)
            check_sizes([self.model], data)
            table = np.array([self._curve(data, sizes, fold, k) for k, fold in enumerate(folds)])
            table = table.T[::-1]
            scores = table.mean(axis=1)
            results = {"sizes_": np.array(sizes[::-1]), "cv_scores_": scores, "fold_scores_": table}
            sizes = sizes[: len(sizes) - first_best(scores)]

        ranking = np.ones(X.shape[1], dtype=np.intp)
        stages = eliminate(self.model, X, data.y, sizes, data.groups, data.weights)
        for done, stage in enumerate(progress(stages, "Eliminating", len(sizes))):
            ranking[stage.dropped] = len(sizes) - done + 1
        self._keep(
            stage.fitted(),
            selected_=stage.columns,
            ranking_=ranking,
            n_features_in_=X.shape[1],
            feature_names_in_=None if names is None else np.array(names, dtype=object),
            **results,
        )
        self._selected = stage.columns
        self._columns = Preprocessor.fit(Linear(), False, X, names)
        return self

    def get_support(self, indices: bool = False) -> NDArray[Any]:
        """Return whether each column was kept; or, with ``indices``, the numbers of those kept.

        >>> from kernelbook import Ridge
        >>> RFE(Ridge(), n_features=1).fit([[1, 0], [0, 1]], [1, 5]).get_support()
        array([False,  True])
        """
        self._require_fit()
        kept = np.isin(np.arange(self.n_features_in_), self._selected)
        return np.flatnonzero(kept) if as_flag(indices, "indices") else kept

    def _transform(self, X: ArrayLike) -> Array:
        return self._columns.transform(X, "RFE")[:, self._selected]

    def _names_out(self, names: Names) -> Names:
        return names[self._selected]

    def _input(self, X: ArrayLike) -> Array:
        return self._transform(X)

    def _sizes(self, p: int) -> list[int]:
        """Return the number of features in each round."""
        fewest = 1 if self.n_features is None else as_count(self.n_features, "n_features")
        if fewest > p:
            raise ValueError(f"n_features is {fewest}, but X has {p} feature(s): ask for fewer.")
        fraction = isinstance(self.step, Real) and 0 < self.step < 1
        count = 1 if fraction else as_count(self.step, "step, unless it is a fraction below 1,")
        sizes = [p]
        while sizes[-1] > fewest:
            part = int(self.step * sizes[-1] + 1e-9) if fraction else 0  # 0.29 × 100 is under 29
            sizes.append(max(fewest, sizes[-1] - max(count, part)))
        return sizes

    def _curve(self, data: Data, sizes: list[int], fold: Fold, k: int) -> list[float]:
        """Eliminate on a fold's training rows, and score each size on its test rows."""
        train, test = data.split(fold)
        stages = eliminate(self.model, train.X, train.y, sizes, train.groups, train.weights)
        with in_fold(k, self.model):
            return [
                score(each.predictor(), test.X[:, each.columns], test.y, self.scoring, test.weights)
                for each in progress(stages, f"Eliminating in fold {k}", len(sizes))
            ]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True  # it is made dense, whatever the model
        return tags
