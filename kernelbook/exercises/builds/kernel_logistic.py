"""Find a bug in a forecast, and build a solver for kernel logistic regression."""

from functools import partial
from typing import Any

import numpy as np

from kernelbook.exercises import Code
from kernelbook.kernels import Gaussian
from kernelbook.models import KernelLogistic

READY_MADE = ("kernelbook.models", "kernelbook.solvers", "sklearn")


def problem(rng: np.random.Generator, n: int) -> tuple[Any, Any]:
    """A well-conditioned Gram matrix, and labels of both kinds."""
    x = rng.permutation(n) + rng.uniform(-0.15, 0.15, n)
    K = np.exp(-abs(x[:, None] - x) / 2).round(2)
    return K, rng.permutation(np.append([1.0, -1.0], rng.choice([-1.0, 1.0], n - 2)))


def cost(rng: np.random.Generator) -> float:
    return float(rng.choice([0.5, 3, 5, 10]))


def signed(rng: np.random.Generator, n: int) -> Any:
    return rng.choice([-1, 1], n) * rng.integers(3, 25, n) / 10


def rare_condition(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    n = 2 * size + 4
    y = rng.permutation(np.where(np.arange(n) <= size // 3, 1, -1))
    X, X_new = rng.normal(size=(n, 2)).round(1), rng.normal(size=(size + 2, 2)).round(1)
    return X, y, X_new, float(rng.choice([0.5, 2, 3]))


def expected_cases(X, y, X_new, C):
    model = KernelLogistic(Gaussian(1.0), C=C)
    model.fit(X, y)
    return model.predict_proba(X_new)[:, 1].sum()


def _cases(X, y, X_new, C, *, class_weight=None, total=np.sum):
    model = KernelLogistic(Gaussian(1.0), C=C, class_weight=class_weight)
    return total(model.fit(X, y).predict_proba(X_new)[:, 1])


def _flagged(q):
    return np.sum(q > 0.5)


def coefficients(rng: np.random.Generator, size: int, *, extreme: bool) -> tuple[Any, ...]:
    """If `extreme`, the intercept makes every score huge, so that one class is badly wrong."""
    K, y = problem(rng, size + 1)
    b = float(signed(rng, 1)[0])
    return K, y, signed(rng, size + 1), np.sign(b) * 2000 + b if extreme else b, cost(rng)


def logistic_objective(K, y, a, b, C):
    s = K @ a + b
    return a @ K @ a / 2 + C * np.logaddexp(0, -y * s).sum()


def _objective_with(
    *, penalty=lambda K, a: a @ K @ a / 2, loss=lambda u: np.logaddexp(0, -u).sum()
):
    return lambda K, y, a, b, C: penalty(K, a) + C * loss(y * (K @ a + b))


def current_scores(rng: np.random.Generator, size: int, *, extreme: bool) -> tuple[Any, ...]:
    """If `extreme`, one row is certain and right, and another is certain and wrong."""
    K, y = problem(rng, size + 1 + extreme)
    s = signed(rng, len(y))
    if extreme:
        s[:2] = y[:2] * rng.integers(1000, 3000, 2) * [1, -1]
    return K, y, s, cost(rng)


def reweighted_step(K, y, s, C):
    n, t = len(y), (1 + y) / 2
    q = np.exp(-np.logaddexp(0, -s))
    v = q * (1 - q)
    matrix = np.zeros((n + 1, n + 1))
    matrix[:n, :n] = C * v[:, None] * K + np.eye(n)
    matrix[:n, n] = C * v
    matrix[n, :n] = 1
    solution = np.linalg.solve(matrix, np.append(C * (v * s + t - q), 0))
    return solution[:n], solution[n]


def _step_with(*, right=lambda y, s, q, v: v * s + (1 + y) / 2 - q, scale=lambda v, K: (v * K).T):
    def step(K, y, s, C):
        q = np.exp(-np.logaddexp(0, -s))
        v = q * (1 - q)
        top = np.column_stack([C * scale(v, K) + np.eye(len(y)), C * v])
        matrix = np.vstack([top, np.append(np.ones(len(y)), 0)])
        solution = np.linalg.solve(matrix, np.append(C * right(y, s, q, v), 0))
        return solution[:-1], solution[-1]

    return step


def _step_dividing(K, y, s, C):
    q = np.exp(-np.logaddexp(0, -s))
    v = q * (1 - q)
    matrix = np.pad(K + np.diag(1 / (C * v)), (0, 1), constant_values=1)
    matrix[-1, -1] = 0
    solution = np.linalg.solve(matrix, np.append(s + ((1 + y) / 2 - q) / v, 0))
    return solution[:-1], solution[-1]


def damped_newton(K, y, a, b, C, n_steps, objective, step):
    for _ in range(n_steps):
        new_a, new_b = step(K, y, K @ a + b, C)
        da, db, length = new_a - a, new_b - b, 1.0
        current = objective(K, y, a, b, C)
        while objective(K, y, a + length * da, b + length * db, C) > current:
            length /= 2
        a, b = a + length * da, b + length * db
    return a, b


def given_objective(K, y, a, b, C):
    return logistic_objective(K, y, np.asarray(a), b, C)


def given_step(K, y, s, C):
    return reweighted_step(K, y, np.asarray(s), C)


def _path(K, y, a, b, C, n_steps, objective, step, *, most=60, carry=False, stale=False):
    """The final pair, and each step's length and the change in the objective at every try."""
    length, steps, first = 1.0, [], objective(K, y, a, b, C)
    for _ in range(n_steps):
        new_a, new_b = step(K, y, K @ a + b, C)
        current, changes = first if stale else objective(K, y, a, b, C), []
        for tried in (length if carry else 1.0) * 0.5 ** np.arange(most + 1):
            length, pair = tried, (a + tried * (new_a - a), b + tried * (new_b - b))
            changes.append(objective(K, y, *pair, C) - current)
            if changes[-1] <= 0:
                break
        a, b = pair
        steps.append((length, changes))
    return (a, b), steps


def _damped_with(**slip):
    return lambda *arguments: _path(*arguments, **slip)[0]


def _giving_up(K, y, a, b, C, n_steps, objective, step):
    """It stays where it is if a quarter of the way is still too far."""
    for _ in range(n_steps):
        pair, [(_, changes)] = _path(K, y, a, b, C, 1, objective, step, most=2)
        a, b = pair if changes[-1] <= 0 else (a, b)
    return a, b


def very_far(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """One step, which is halved five or six times. No comparison of objectives is near a tie."""
    while True:
        K, y, a, *_ = start(rng, size, far=False)
        arguments = (
            K,
            y,
            a,
            float(rng.choice([-7, 7])),
            10 * cost(rng),
            1,
            given_objective,
            given_step,
        )
        [(length, changes)] = _path(*arguments)[1]
        if 1 / 64 <= length <= 1 / 32 and np.abs(changes).min() > 1e-5:
            return arguments


def start(rng: np.random.Generator, size: int, *, far: bool) -> tuple[Any, ...]:
    """No comparison of objectives is near a tie.

    From `far`, the first step is halved twice or more, and the second is longer. Taken in full,
    the first would still leave a weight above zero, so that a second could follow it. At size 6
    the second refuses a try whose objective is below the starting pair's.
    """
    if far and size == 3:
        return very_far(rng, size)
    while True:
        K, y = problem(rng, size + 2)
        a = signed(rng, len(y)) / 5
        a[-1] = -a[:-1].sum()
        b = float(rng.choice([-1, 1]) * rng.integers(35, 45) / 10 if far else signed(rng, 1)[0] / 2)
        arguments = K, y, a.round(2), b, cost(rng), 2, given_objective, given_step
        lengths, changes = zip(*_path(*arguments)[1], strict=True)
        wanted = lengths[0] < min(0.5, max(lengths)) if far else min(lengths) == 1
        if far and size == 6:
            wanted = wanted and any(0 < rise < -changes[0][-1] - 1e-5 for rise in changes[1])
        if not wanted:
            continue
        full_a, full_b = _path(*arguments[:5], 1, *arguments[6:], most=0)[0]
        moderate = abs(K @ full_a + full_b).min() < 20
        if moderate and abs(np.concatenate(changes)).min() > 1e-5:
            return arguments


EXERCISES = [
    Code(
        "kernel-logistic/expected-cases",
        "Find the bug: too many cases",
        expected_cases,
        difficulty=2,
        cases={"a rare condition": rare_condition},
        forbids=(),
        tolerance=1e-3,
        imports="from kernelbook import Gaussian, KernelLogistic",
        bug=partial(_cases, class_weight="balanced"),
        mistakes={
            "This counts the rows whose probability exceeds a half. An expected number is the sum "
            "of the probabilities.": partial(_cases, total=_flagged),
            "Summing the probabilities was right. The fault is in what they were fitted to.": (
                partial(_cases, class_weight="balanced", total=_flagged)
            ),
            "This is the expected number of negative rows. Column 1 is for the label +1.": (
                partial(_cases, total=lambda q: np.sum(1 - q))
            ),
        },
        hints=[
            "On the training rows, the probabilities should add up to the number of cases.",
            "What is the best score when one class's losses are multiplied by a weight?",
        ],
        explanation=r"""
            With a weight $r$ times as large on the positive class, the conditional risk is least
            where the odds are $r\, q^*/(1 - q^*)$. Balanced weights therefore give the
            probabilities of a world in which half the patients have the condition. The hinge
            needed them to rank a rare class. The logistic loss does not, so leave them out, and
            put any difference in costs into the threshold.
        """,
    ),
    Code(
        "kernel-logistic/objective",
        "Build a logistic solver, part 1: the objective",
        logistic_objective,
        difficulty=1,
        cases={
            "moderate scores": partial(coefficients, extreme=False),
            "scores in the thousands": partial(coefficients, extreme=True),
        },
        forbids=READY_MADE,
        mistakes={
            "exp(−ys) overflows before the logarithm can undo it. np.logaddexp avoids that.": (
                _objective_with(loss=lambda u: np.log(1 + np.exp(-u)).sum())
            ),
            "The objective has the total loss, not the mean.": (
                _objective_with(loss=lambda u: np.logaddexp(0, -u).mean())
            ),
            "The exponent is minus the functional margin: a correct row should cost little.": (
                _objective_with(loss=lambda u: np.logaddexp(0, u).sum())
            ),
            "The squared norm of w is aᵀKa, not aᵀa.": (
                _objective_with(penalty=lambda K, a: a @ a / 2)
            ),
            "The penalty is half of aᵀKa.": _objective_with(penalty=lambda K, a: a @ K @ a),
        },
        hints=[r"`np.logaddexp(0, x)` is $\log(1 + e^x)$, computed without forming $e^x$."],
        explanation=r"""
            At a functional margin of $-2000$ the loss is 2000, but $e^{2000}$ overflows.
            `np.logaddexp` uses $\log(1 + e^x) = x + \log(1 + e^{-x})$ when $x$ is positive.
        """,
    ),
    Code(
        "kernel-logistic/reweighted-step",
        "Build a logistic solver, part 2: one Newton step",
        reweighted_step,
        difficulty=3,
        cases={
            "moderate scores": partial(current_scores, extreme=False),
            "weights that round to zero": partial(current_scores, extreme=True),
        },
        forbids=READY_MADE,
        tolerance=1e-5,
        mistakes={
            "A score in the thousands has given NaN. Multiply row i's equation by Cvᵢ so that "
            "nothing is divided by vᵢ, and do not compute q as ∞/∞.": _step_dividing,
            "The residual is t − q, with outcomes of 0 and 1. This uses the labels ±1.": (
                _step_with(right=lambda y, s, q, v: v * s + y - q)
            ),
            "The working response has lost the current score: it is s + (t − q)/v.": (
                _step_with(right=lambda y, s, q, v: (1 + y) / 2 - q)
            ),
            "v * K scales the columns of K. Equation i needs row i scaled: v[:, None] * K.": (
                _step_with(scale=lambda v, K: v * K)
            ),
            "This step has λ = 1/(2C). The quadratic already has a half in it, so λ = 1/C.": (
                lambda K, y, s, C: reweighted_step(K, y, s, 2 * C)
            ),
        },
        hints=[
            "Multiply row $i$'s equation by $C v_i$, and expand $v_i z_i$.",
            r"It becomes $a_i + C v_i\, ((Ka)_i + b) = C\,(v_i s_i + t_i - q_i)$.",
            r"Stack those $n$ equations on $\sum_i a_i = 0$, and solve for $(a, b)$ at once.",
        ],
        explanation=r"""
            Multiplied by $C v_i$, row $i$'s equation is
            $a_i + C v_i\, ((Ka)_i + b) = C\,(v_i s_i + t_i - q_i)$. When $v_i = 0$ it says
            $a_i = C\,(t_i - q_i)$: nothing for a row that is certain and right, and $\pm C$ for
            one that is certain and wrong, just as in an SVM.
        """,
    ),
    Code(
        "kernel-logistic/damped-newton",
        "Build a logistic solver, part 3: halve until it helps",
        damped_newton,
        difficulty=2,
        cases={
            "starts where full steps succeed": partial(start, far=False),
            "starts where a full step overshoots": partial(start, far=True),
        },
        forbids=READY_MADE,
        may_use=(given_objective, given_step),
        mistakes={
            "This always takes the full step, even when that raises the objective.": (
                _damped_with(most=0)
            ),
            "One halving may not be enough. Go on until the objective is no higher.": (
                _damped_with(most=1)
            ),
            **{
                f"{count} halvings may not be enough. Go on until the objective is no higher.": (
                    _damped_with(most=most)
                )
                for most, count in ((2, "Two"), (3, "Three"))
            },
            "This gives up if a quarter of the way is too far. Go on halving: a short enough "
            "step lowers the objective.": _giving_up,
            "The length stays short after a halving. Begin every step with the full length.": (
                _damped_with(carry=True)
            ),
            "This compares with the starting pair's objective. Recompute it at every step.": (
                _damped_with(stale=True)
            ),
        },
        hints=[
            "`step` returns a new pair, not a change. Subtract the current pair to get the change.",
            "Inside the loop over steps, set `length = 1` and halve it in a `while` loop.",
        ],
        explanation=r"""
            Far from the optimum the weights are tiny, so the quadratic is nearly flat and its
            minimum lies much too far away. Its direction is still downhill, so a short enough
            step lowers the objective. Near the optimum the full step succeeds, and starting each
            search from it keeps the speed of Newton's method.
        """,
    ),
]
