"""The bug of the chapter on tuning, and its build: a search on grouped, stratified folds."""

from functools import partial
from typing import Any

import numpy as np

from kernelbook.exercises import Code
from kernelbook.exercises.separating import separating
from kernelbook.kernels import Gaussian

READY_MADE = ("kernelbook.GridSearch", "kernelbook.cross_val_score", "sklearn.model_selection")


def groups_of_rows(rng: np.random.Generator, size: int, *, mixed: bool) -> tuple[Any, ...]:
    """No two groups are of one size. Unless they are `mixed`, each has rows of a single class."""
    count = size + 3
    group = rng.permutation(np.repeat(np.arange(count), np.arange(1, count + 1)))
    own = rng.permutation(np.arange(count) % (2 + size % 2))[group]
    y = np.where(mixed & (rng.random(len(group)) < 0.4), rng.permutation(own), own)
    return rng.permutation(40)[group], y, 2 + (size > 2)


def balanced_folds(groups, y, k):
    names, group = np.unique(groups, return_inverse=True)
    own = np.zeros((len(names), y.max() + 1))
    np.add.at(own, (group, y), 1)
    table, fold = np.zeros((k, own.shape[1])), np.zeros(len(names), dtype=int)
    for g in np.argsort(-own.sum(axis=1), kind="stable"):
        # (t + c)² - t² = 2tc + c², and c² is the same for every fold.
        fold[g] = np.argmin(table @ own[g])
        table[fold[g]] += own[g]
    return fold[group]


def _dealt(groups, y, k, *, order=np.negative, cost=np.dot):
    names, sizes = np.unique(groups, return_counts=True)
    table, fold = np.zeros((k, y.max() + 1)), np.zeros(len(y), dtype=int)
    for name in names[np.argsort(order(sizes), kind="stable")]:
        own = np.bincount(y[groups == name], minlength=y.max() + 1)
        fold[groups == name] = chosen = np.argmin(cost(table, own))
        table[chosen] += own
    return fold


MISDEALT = {
    "This evens out the folds' sizes, but not their classes.": (
        partial(_dealt, cost=lambda table, own: table.sum(axis=1))
    ),
    "This takes the smallest group first. Start with the largest.": (
        partial(_dealt, order=np.positive)
    ),
    "This takes the groups in the order of their names. Go by size, largest first.": (
        partial(_dealt, order=np.zeros_like)
    ),
    "This compares the folds' own sums of squares. Compare how much each would rise.": (
        partial(_dealt, cost=lambda table, own: np.sum((table + own) ** 2, axis=1))
    ),
}


def small_grid(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    k, n = 2 + size % 2, size + 6
    X = rng.normal(size=(n, 2))
    y = 5 + 2 * np.sin(X[:, 0]) + X[:, 1] + rng.normal(0, 0.3, n)
    gammas, lams = np.array([0.1, 0.7]), np.array([0.05, 0.4, 2])
    return (X * [1, 30] + [0, 100]).round(2), y.round(2), rng.permutation(n) % k, gammas, lams


def grid_errors(X, y, fold, gammas, lams):
    errors = np.empty((len(gammas), len(lams), fold.max() + 1))
    for f in range(fold.max() + 1):
        train, held = fold != f, fold == f
        Z, mean = X / X[train].std(axis=0), y[train].mean()
        squared = np.sum((Z[:, None] - Z[train]) ** 2, axis=2)
        for i, gamma in enumerate(gammas):
            K = np.exp(-gamma * squared)
            d, V = np.linalg.eigh(K[train])  # One decomposition serves every λ.
            alphas = (V.T @ (y[train] - mean) / np.add.outer(lams, d)) @ V.T
            errors[i, :, f] = np.mean((alphas @ K[held].T + mean - y[held]) ** 2, axis=1)
    return errors


def _on_training(values, train):
    return values[train]


def _grid(X, y, fold, gammas, lams, *, scale_on=_on_training, centre_on=_on_training):
    errors = []
    for f in range(fold.max() + 1):
        train, held = fold != f, fold == f
        Z, mean = X / np.std(scale_on(X, train), axis=0), np.mean(centre_on(y, train))
        K = np.exp(-gammas[:, None, None, None] * np.sum((Z[:, None] - Z[train]) ** 2, axis=2))
        ridge = K[:, :, train] + lams[:, None, None] * np.eye(train.sum())
        fitted = K[:, :, held] @ np.linalg.inv(ridge) @ (y[train] - mean) + mean
        errors.append(np.mean((fitted - y[held]) ** 2, axis=2))
    return np.stack(errors, axis=2)


def _tied_errors(rng: np.random.Generator) -> Any:
    """The cell to choose has a mean of exactly the limit, which is the least mean plus 1/8.

    Every step is exact in binary. A last digit lost in the standard error is lost again in the sum.
    """
    eighths = [[[5, 7, 5, 7], [1, 1, 1, 1]], [[-1, -1, -1, 3], [4, 2, 4, 2]]]
    return rng.integers(5, 7) + np.array(eighths) / 8


def error_table(rng: np.random.Generator, size: int, *, rising: bool) -> tuple[Any, ...]:
    gammas, lams = 2.0 ** np.arange(-3, size // 2 - 1), 3.0 ** np.arange(size // 3 + 2) / 10
    if rising and size == 1:
        return _tied_errors(rng), gammas, lams
    errors = rng.uniform(4, 5, (len(gammas), len(lams), 1))
    errors = errors + rng.normal(0, 0.6, (len(gammas), len(lams), 3 + size % 3))
    if not rising:
        gammas, lams = gammas[::-1].copy(), np.roll(lams, 1)
    return errors, gammas, lams


def cautious_cell(errors, gammas, lams):
    means = errors.mean(axis=2)
    best = errors[np.unravel_index(means.argmin(), means.shape)]
    limit = best.mean() + best.std(ddof=1) / np.sqrt(len(best))
    good = means <= limit
    row = np.where(good.any(axis=1), gammas, np.inf).argmin()
    return gammas[row], lams[good[row]].max(), limit


def _most_regularised(gamma, lam, mean):
    return gamma, -lam


def _cell(errors, gammas, lams, *, ddof=1, root=0.5, within=np.less_equal, key=_most_regularised):
    means = errors.mean(axis=2)
    best = errors.reshape(means.size, -1)[means.argmin()]
    limit = best.mean() + best.std(ddof=ddof) / len(best) ** root
    good = [(gammas[i], lams[j], means[i, j]) for i, j in np.argwhere(within(means, limit))]
    return *min(good, key=lambda cell: key(*cell))[:2], limit


MISCHOSEN = {
    "This is the best cell. Choose the most regularised one within the limit.": (
        partial(_cell, key=lambda gamma, lam, mean: mean)
    ),
    "A larger λ regularises more, so take the largest that is within the limit.": (
        partial(_cell, key=lambda gamma, lam, mean: (gamma, lam))
    ),
    "This settles λ first. Take the smallest γ, and then the largest λ in its row.": (
        partial(_cell, key=lambda gamma, lam, mean: (-lam, gamma))
    ),
    "The limit adds a standard deviation. Divide it by √k to get a standard error.": (
        partial(_cell, root=0)
    ),
    "NumPy's std divides by k unless it is given ddof=1.": partial(_cell, ddof=0),
}
AT_THE_LIMIT = "A cell whose mean equals the limit is within it. Compare with <=, not <."


def rare_class(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    n = 2 * size + 5
    y = rng.permutation(np.where(np.arange(n) < size // 3 + 2, 1, -1))
    return Gaussian(1.0)(rng.normal(size=(n, 2))), y, 3 + size % 2, 2 + size % 3


def oversampled_scores(K, y, k, copies):
    fold, scores = np.arange(len(y)) % k, np.empty(len(y))
    for f in range(k):
        train, held = np.flatnonzero(fold != f), fold == f
        train = np.repeat(train, np.where(y[train] == 1, copies, 1))
        alpha = np.linalg.solve(K[np.ix_(train, train)] + np.eye(len(train)), y[train])
        scores[held] = K[np.ix_(held, train)] @ alpha
    return scores


def _copied_first(K, y, k, copies, *, never_held=False):
    rows = np.concatenate([np.arange(len(y)), *[np.flatnonzero(y == 1)] * (copies - 1)])
    fold, scores = np.arange(len(rows)) % k, np.empty(len(rows))
    if never_held:
        fold[len(y) :] = -1
    for f in range(k):
        train, held = rows[fold != f], rows[fold == f]
        alpha = np.linalg.solve(K[np.ix_(train, train)] + np.eye(len(train)), y[train])
        scores[fold == f] = K[np.ix_(held, train)] @ alpha
    return scores[: len(y)]


EXERCISES = [
    Code(
        "tuning/oversampling",
        "Find the bug: a rare disease, found in noise",
        oversampled_scores,
        difficulty=2,
        cases={"a rare class": rare_class},
        forbids=(),
        bug=_copied_first,
        mistakes={
            "The leak has gone, but so has the oversampling. Copy the rare training rows.": (
                lambda K, y, k, copies: oversampled_scores(K, y, k, 1)
            ),
            "Each rare row should occur `copies` times in all, counting the original.": (
                lambda K, y, k, copies: oversampled_scores(K, y, k, copies + 1)
            ),
            "The copies are never held out now, so those of a held-out row are always in the "
            "training set.": partial(_copied_first, never_held=True),
        },
        hints=[
            "A rare row is held out. Where are its copies?",
            "Make the copies inside each round, or give each copy the fold of its original.",
        ],
        explanation="""
            The copies were dealt into folds as if they were new patients. So a held-out rare row
            usually had exact copies in the training set, labels and all, and the kernel had only to
            recognise it. Oversampling is a step of fitting, and belongs inside each round. Keeping
            a row and its copies in one fold, as a group, comes to the same thing.
        """,
    ),
    Code(
        "tuning/balanced-folds",
        "Build a search that you can trust, part 1: the folds",
        balanced_folds,
        difficulty=2,
        cases={
            name: separating(
                partial(groups_of_rows, mixed=mixed), balanced_folds, *MISDEALT.values()
            )
            for name, mixed in {"groups of one class": False, "groups of mixed class": True}.items()
        },
        forbids=READY_MADE,
        mistakes=MISDEALT,
        hints=[
            "First count each group's rows of each class. `np.bincount` takes a `minlength`.",
            "For each fold, find the sum of squares of its counts with the group and without it.",
            "`np.argmin` returns the first of tied entries, which is the tie-break that you need.",
        ],
        explanation=r"""
            Each class has a fixed number of rows, and the sum of the squares of its shares is least
            when they are equal. Adding a group with the counts $c$ to a fold with the counts $t$
            raises the sum by $2\, t \cdot c + c \cdot c$. So the group goes where its own classes
            are scarcest. Large groups go first, which leaves the small ones to even things out.
            The rule is greedy, and need not find the most even folds of all.
        """,
    ),
    Code(
        "tuning/grid-errors",
        "Build a search that you can trust, part 2: the table",
        grid_errors,
        difficulty=2,
        cases={"features in different units": small_grid},
        forbids=READY_MADE,
        mistakes={
            "The features are scaled by all the rows. Use each round's training rows alone.": (
                partial(_grid, scale_on=lambda X, train: X)
            ),
            "The features are not standardised.": (
                partial(_grid, scale_on=lambda X, train: [-1, 1])
            ),
            "The mean of y is taken over all the rows, so held-out targets leak into the fit.": (
                partial(_grid, centre_on=lambda y, train: y)
            ),
            "Subtract the training rows' mean from y before the fit, and add it to the "
            "predictions.": partial(_grid, centre_on=lambda y, train: 0),
            "The kernel is exp(−γ‖x − z‖²), with no 2 under the γ.": (
                lambda X, y, fold, gammas, lams: _grid(X, y, fold, gammas / 2, lams)
            ),
        },
        hints=[
            "Make the loop over the folds the outer one, and standardise at the top of it.",
            "`kb.Gaussian.from_gamma(gamma)(A, B)` gives the kernel between two sets of rows.",
        ],
        explanation=r"""
            Three things are learnt from data here: the features' scales, the mean of $y$, and
            $\alpha$. All three are found inside the loop, from the training rows. The features'
            means cancel in $x - z$, so this solution skips them. It also writes
            $K = V \operatorname{diag}(d)\, V^\top$ once for each $\gamma$, after which another
            $\lambda$ only changes $d + \lambda$. A call to `solve` for each cell is just as right.
        """,
    ),
    Code(
        "tuning/cautious-cell",
        "Build a search that you can trust, part 3: the choice",
        cautious_cell,
        difficulty=2,
        cases={
            name: separating(
                partial(error_table, rising=rising), cautious_cell, *MISCHOSEN.values()
            )
            for name, rising in {"a rising grid": True, "a grid in another order": False}.items()
        },
        forbids=(),
        mistakes={**MISCHOSEN, AT_THE_LIMIT: partial(_cell, within=np.less)},
        hints=[
            "`np.unravel_index` turns the result of `argmin` into a row and a column.",
            "List the cells within the limit, and sort them by $(\\gamma, -\\lambda)$.",
        ],
        explanation=r"""
            The limit comes from the best cell's own errors. The two hyperparameters cannot be
            chosen separately, since the smallest acceptable $\gamma$ and the largest acceptable
            $\lambda$ may meet in a cell that is far over the limit. The rounds share training rows,
            so this standard error is only a rough guide. The rule states a preference for smooth
            fits, and is no test of significance.
        """,
    ),
]
