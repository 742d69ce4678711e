"""Exercises for the chapter on generalisation."""

import itertools
from typing import Any

import numpy as np

from kernelbook.exercises import Code, MultipleChoice, Number, Widget
from kernelbook.explorers.gallery import many_fits
from kernelbook.kernels import Gaussian


def candidates(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """Each has at least 2 errors. Two of them agree on every row, and still count as two."""
    m, n = size + 3, 30 + 5 * size
    y = rng.choice([-1, 1], n)
    errors = 2 + rng.permutation(m + 3)[:m]
    signs = np.array([np.where(rng.permutation(n) < each, -1, 1) for each in errors])
    signs[np.argsort(errors)[-2]] = signs[errors.argmax()]
    return signs * y * rng.integers(1, 30, (m, n)) / 10, y, float(rng.choice([0.01, 0.05, 0.1]))


def on_the_boundary(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """One of the winner's errors is a score of exactly zero."""
    scores, y, delta = candidates(rng, size)
    wrong = y * scores < 0
    winner = wrong.sum(axis=1).argmin()
    scores[winner, wrong[winner].argmax()] = 0
    return scores, y, delta


def winners_bound(scores, y, delta):
    errors = np.mean(y * scores <= 0, axis=1)
    m, n = scores.shape
    return errors.min() + np.sqrt(np.log(m / delta) / (2 * n))


def _shortlisted_bound(scores, y, delta):
    errors = np.mean(y * scores <= 0, axis=1)
    return winners_bound(scores[errors <= np.median(errors)], y, delta)


def _forgiving_zero(bound):
    return lambda scores, y, delta: bound(np.where(scores == 0, y, scores), y, delta)


def _counting(count):
    """The bound with `count(m, n)` in place of the number of candidates."""

    def bound(scores, y, delta):
        best = np.mean(y * scores <= 0, axis=1).min()
        return best + np.sqrt(np.log(count(*scores.shape) / delta) / (2 * len(y)))

    return bound


def noisy_rows(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """The true values are far from zero, and the rows' variances all differ."""
    n, kernel = size + 2, Gaussian(1.0)
    x, new = rng.uniform(0, 3, (n, 1)).round(1), rng.uniform(0, 4, (size + 1, 1)).round(1)
    f, f_new = ((3 + np.sin(2 * each[:, 0])).round(2) for each in (x, new))
    noise = (2 + rng.permutation(7 + n)[:n]) / 20
    return kernel(x), kernel(new, x), f, f_new, noise, float(rng.choice([0.3, 0.5, 2]))


def centred_parts(K, K_new, f, f_new, noise, lam):
    n = len(f)
    plain = np.linalg.solve(K + lam * np.eye(n), K_new.T).T
    weights = plain + (1 - plain.sum(axis=1, keepdims=True)) / n
    return weights @ f - f_new, weights**2 @ noise


def _plain_parts(K, K_new, f, f_new, noise, lam):
    weights = np.linalg.solve(K + lam * np.eye(len(f)), K_new.T).T
    return weights @ f - f_new, weights**2 @ noise


def _with_bias(change):
    def parts(*arguments):
        bias, variance = centred_parts(*arguments)
        return change(bias), variance

    return parts


def _with_noise(change):
    return lambda K, K_new, f, f_new, noise, lam: centred_parts(
        K, K_new, f, f_new, change(noise), lam
    )


TARGET = 0.041
VARIANCE = "The sum is above 0.041, and at least three quarters of it is variance."
BIAS = "The sum is above 0.041, and more than a quarter of it is squared bias."


def least_error(lam, h):
    bias, variance = many_fits.error_parts(many_fits.weights(Gaussian(h), lam))
    if round(bias + variance, 4) <= TARGET:
        return None
    advice = "If no λ is good enough at this bandwidth, try another."
    return f"{VARIANCE if variance >= 3 * bias else BIAS} {advice}"


def whole_gram(rng: np.random.Generator, n: int) -> Any:
    """A positive definite matrix of whole numbers, so that no comparison hangs on rounding."""
    X = rng.integers(-2, 3, (n, 2))
    X[:2, 0] = 1, 2
    X[0, 1] = 0
    return (X @ X.T + np.diag(rng.integers(1, 3, n))).astype(float)


def small_ball(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    return whole_gram(rng, size + 1), float(rng.choice([0.5, 2, 3]))


def exact_rademacher(K, B):
    n = len(K)
    signs = np.array(list(itertools.product([-1, 1], repeat=n)))
    lengths = np.sqrt(np.sum(signs @ K * signs, axis=1))
    return B * lengths.mean() / n


def rows_to_learn(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """Whole numbers throughout, so that rows often land exactly on the threshold."""
    n = size + 2
    K, y = whole_gram(rng, n), rng.permutation(np.resize([1, -1, 1], n))
    return K, y, float(rng.integers(2, 9)), int(rng.integers(2, 5))


def margin_perceptron(K, y, threshold, passes):
    a, b = np.zeros(len(y)), 0.0
    for _ in range(passes):
        for i in range(len(y)):
            if y[i] * (K[i] @ a + b) <= threshold:
                a[i] += y[i]
                b += y[i]
    return a, b


def _without_intercept(K, y, threshold, passes):
    return margin_perceptron(K - 1, y, threshold, passes)


def _unsigned(K, y, threshold, passes):
    a, b = margin_perceptron(K, y, threshold, passes)
    return a * y, b


def _all_at_once(K, y, threshold, passes):
    a = np.zeros(len(y))
    for _ in range(passes):
        a += y * (y * ((K + 1) @ a) <= threshold)
    return a, a.sum()


def any_score(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """The first row is misclassified, and the intercept is not the sum of the coefficients."""
    n = size + 2
    K, y = whole_gram(rng, n), rng.permutation(np.resize([1, -1], n))
    a, b = (y * rng.integers(1, 4, n)).astype(float), float(rng.choice([-2.5, 1.5, 3.5]))
    y[0] = -np.sign(K[0] @ a + b)
    return K, y, a, b


def unit_margins(K, y, a, b):
    return y * (K @ a + b) / np.sqrt(a @ K @ a + b**2)


def many_margins(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    """At size 1 there are too few rows for any guarantee. The best B is above 20 at size 3.

    There the bound at B = 1 is above 1. At size 6 that bound is the best. At size 4 the bounds
    start below 1, rise, and then fall below the first.

    No B above √n / 2 can win, so the best is never above 31. To put it above 100 would take more
    than 40,000 rows, on which a right but plain search would run out of time or memory.
    """
    if size == 4:
        narrow = rng.normal(0.075, 0.001, 2000).round(3)
        return rng.permutation(np.append(narrow, np.ones(2000))), 0.5, 0.05
    if size == 3:
        return rng.normal(0.04, 0.002, 4000).round(3), 0.5, 0.05
    if size == 6:
        return rng.uniform(0.97, 1, 500).round(3), 1.0, 0.05
    n, R = 6 if size == 1 else 500 * size, float(rng.choice([0.5, 1, 1.2]))
    margins = rng.normal(rng.uniform(0.2, 0.3), 0.15, n).clip(-1, 1).round(3)
    return margins, R, float(rng.choice([0.01, 0.05, 0.1]))


def risk_certificate(margins, R, delta):
    n, best, B = len(margins), 1.0, 1
    while (complexity := 2 * B * np.sqrt((R**2 + 1) / n)) < best:
        ramp = np.clip(1 - B * margins, 0, 1).mean()
        confidence = np.sqrt(np.log(B * (B + 1) / delta) / (2 * n))
        best = min(best, ramp + complexity + confidence)
        B += 1
    return best


def _before_a_rise(bounds):
    return bounds[np.argmax(np.diff(bounds, append=np.inf) > 0)]


def _certificate(
    *, loss=None, constant=1, factor=2, shared=True, most=1.0, largest=50, pick=np.min
):
    """`risk_certificate` with one of its ingredients changed."""

    def certificate(margins, R, delta):
        n, B = len(margins), np.arange(1, largest + 1)
        scaled = np.outer(B, margins)
        losses = loss(scaled) if loss else np.clip(1 - scaled, 0, 1)
        confidence = np.sqrt(np.log((B * (B + 1) if shared else 1) / delta) / (2 * n))
        bounds = losses.mean(axis=1) + factor * B * np.sqrt((R**2 + constant) / n) + confidence
        return min(most, pick(bounds))

    return certificate


EXERCISES = [
    Number(
        "generalisation/rows-needed",
        "How large a test set?",
        3745,
        difficulty=1,
        reason="n must be at least ln(20)/(2 × 0.02²), which is 3744.7.",
        mistakes={
            "That is 3744.7 rounded down, and leaves the allowance just above 0.02.": 3744,
            "The 2 in the denominator is missing.": 7490,
            "The allowance is a square root, so 0.02 must be squared.": 75,
            "The logarithm is the natural one, not that to base 10.": 1627,
            "That guards against both directions, with ln(2/δ). We need only an upper limit.": 4612,
        },
        hints=[r"Set $\sqrt{\ln(1/\delta)/(2n)} \le 0.02$, with $\delta = 0.05$, and square."],
        explanation=r"""
            We need $n \ge \ln 20 / (2 \times 0.02^2) = 3744.7$, so 3745 rows. Halving the
            allowance takes four times as many. Confidence is cheaper: squaring $\delta$, from
            0.05 to 0.0025, only doubles them.
        """,
    ),
    Code(
        "generalisation/winners-bound",
        "Find the bug: a guarantee for the winner",
        winners_bound,
        difficulty=2,
        cases={
            "candidates of unequal quality": candidates,
            "a score of exactly zero": on_the_boundary,
        },
        bug=_shortlisted_bound,
        forbids=(),
        mistakes={
            "This treats the winner as if it had been the only candidate. It was chosen with "
            "these same rows.": _counting(lambda m, n: 1),
            "This counts the rows in place of the candidates. scores has one row a candidate.": (
                _counting(lambda m, n: n)
            ),
            "This guards against both directions, with ln(2m/δ). We need only an upper limit.": (
                _counting(lambda m, n: 2 * m)
            ),
            "Classifiers that agree on these rows may differ on others. The list was fixed before "
            "the rows were seen, so count them all.": _counting(lambda m, n: m - 1),
            "A score of exactly zero counts as an error, so the starter's <= was right.": (
                _forgiving_zero(winners_bound)
            ),
            "The bug is still there. The starter's <= was right: a score of exactly zero counts "
            "as an error.": _forgiving_zero(_shortlisted_bound),
            "The allowance is right, but it belongs to the winner's own error, not the mean.": (
                lambda scores, y, delta: (
                    winners_bound(scores, y, delta)
                    + np.mean(y * scores <= 0)
                    - np.mean(y * scores <= 0, axis=1).min()
                )
            ),
        },
        hints=[
            "Which list of classifiers was fixed before the validation rows were seen?",
            "Suppose that the shortlist kept only the winner. Would the guarantee improve?",
        ],
        explanation=r"""
            The union bound needs a list that does not depend on the validation rows. The shortlist
            does: a candidate gets on it partly by luck. So $m$ counts all that were tried,
            including those thrown away. Otherwise we could shortlist the winner alone, and claim
            that there had been no choice.
        """,
    ),
    Widget(
        "generalisation/least-error",
        "The best balance",
        many_fits.EXPLORER,
        difficulty=1,
        caption="Watch the lowest point of the solid curve as the bandwidth changes.",
        judge=least_error,
        answer={"lam": 0.01, "h": 0.2},
        mistakes={VARIANCE: {"lam": 0.01, "h": 0.05}, BIAS: {"lam": 10, "h": 0.1}},
        hints=[
            r"Each bandwidth has its own best $\lambda$, and not every one can reach 0.041.",
            r"A wider kernel smooths by itself, and so wants a smaller $\lambda$.",
        ],
        explanation=r"""
            One answer is $h = 0.2$ with $\lambda = 0.01$. A wide kernel smooths by itself, so
            it needs less help from $\lambda$. Notice that the best fit does not make the
            squared bias equal to the variance. It makes their *slopes* cancel, and here nine
            tenths of what is left is variance.
        """,
    ),
    Code(
        "generalisation/centred-parts",
        "Bias and variance with a centred target",
        centred_parts,
        difficulty=2,
        cases={"rows with unequal noise": noisy_rows},
        forbids=(),
        mistakes={
            "This is the fit without centring. Subtract the mean target, and add it back.": (
                _plain_parts
            ),
            "The bias is right, but the mean of the targets is noisy too. It changes the weights, "
            "and so the variance.": lambda *given: (
                centred_parts(*given)[0],
                _plain_parts(*given)[1],
            ),
            "Return the bias itself, with its sign, and not its square.": _with_bias(np.square),
            "The bias is the mean score minus the truth. This has the opposite sign.": (
                _with_bias(np.negative)
            ),
            "noise already holds variances, so do not square it.": _with_noise(np.square),
            "Each row has its own variance, which goes with that row's squared weight.": (
                _with_noise(lambda noise: np.full(len(noise), noise.mean()))
            ),
        },
        hints=[
            r"The score is $\bar y + \sum_i g_i (y_i - \bar y)$. Collect the terms in each $y_i$.",
            r"The weight of $y_i$ is $g_i + (1 - \sum_j g_j)/n$.",
            "With the weights as the rows of `W`, the variances are `W**2 @ noise`.",
        ],
        explanation=r"""
            The score $\bar y + \sum_i g_i (y_i - \bar y)$ is still a weighted sum of the targets,
            with the weights $g_i + (1 - \sum_j g_j)/n$. Apply them to the true values for the mean
            score, and their squares to the rows' variances for its variance. These weights add up
            to 1, so a constant $f$ has no bias at any $\lambda$.
        """,
    ),
    MultipleChoice(
        "generalisation/ten-supports",
        "What ten support vectors prove",
        "c",
        difficulty=2,
        reasons={
            "a": "An unlucky training set can have few support vectors and a large risk. The "
            "theorem is about an average over training sets.",
            "b": "The theorem has no confidence level in it. It compares two expectations.",
            "c": "Only a support vector can be a leave-one-out error, and that holds for each "
            "training set.",
            "d": "That needs the mean number of support vectors over all sets of 200 rows. Ten is "
            "one draw of that number, and the mean may be larger.",
        },
        hints=["One step of the argument holds for every training set. Which?"],
        explanation=r"""
            At most 10 of the 200 rows are leave-one-out errors: that is certain. The step from
            there to the risk takes an expectation on both sides. So 5% is an unbiased *estimate*
            of an upper bound on the mean risk of fits to 199 rows, and guarantees neither that
            mean nor the risk of this fit.
        """,
    ),
    Number(
        "generalisation/update-limit",
        "A mistake bound with an intercept",
        175.5,
        within=0.55,
        difficulty=2,
        reason="The squared radius is 26 and the squared norm 6.75, which gives 175.5.",
        mistakes={
            "The least functional margin is 2. Scale the separator so that it is 1.": 702,
            "Halving w and b divides the squared norm by 4, not by 2.": 351,
            "The constant feature lengthens every row: the squared radius is 25 + 1.": 168.75,
            "The intercept is a weight like the others now, and counts in the norm.": 12.75,
        },
        hints=[
            r"Append a 1 to each row, and $b$ to $w$.",
            "Find the three functional margins. The theorem needs the least to be 1.",
        ],
        explanation=r"""
            The functional margins are 2, 2 and 4, so halve the separator, to
            $u = (0.5, 0.5, -2.5)$, with $\|u\|^2 = 6.75$. The longest row is $(3, 4, 1)$, of
            squared length 26. The bound is $26 \times 6.75 = 175.5$, so there are at most 175
            updates. Nearly all of it is due to the intercept.
        """,
    ),
    Code(
        "generalisation/exact-rademacher",
        "Every way to toss the coins",
        exact_rademacher,
        difficulty=2,
        imports="import itertools\n\nimport numpy as np",
        cases={"a few rows": small_ball},
        forbids=(),
        mistakes={
            "This is the upper bound, B√(tr K)/n. Take the square root before the mean.": (
                lambda K, B: B * np.sqrt(np.trace(K)) / len(K)
            ),
            "The square root is missing: τᵀKτ is a squared length.": (
                lambda K, B: B * np.trace(K) / len(K)
            ),
            "The factor 1/n is missing.": lambda K, B: len(K) * exact_rademacher(K, B),
            "B is unused. The best w has the length B.": lambda K, B: exact_rademacher(K, 1),
            "This takes the length of Kτ. The length of ΣτᵢΦ(xᵢ) is √(τᵀKτ).": (
                lambda K, B: exact_rademacher(K @ K, B)
            ),
        },
        hints=[
            "`itertools.product([-1, 1], repeat=n)` lists the vectors of signs.",
            r"For each, the best $w$ earns $B \sqrt{\tau^\top K \tau} / n$.",
        ],
        explanation=r"""
            Average $B \sqrt{\tau^\top K \tau}/n$ over all $2^n$ vectors. The result equals the
            upper bound only if $\tau^\top K \tau$ is the same for them all, which means that $K$
            is diagonal: no row resembles another, and each label can be fitted by itself.
        """,
    ),
    Code(
        "generalisation/margin-perceptron",
        "Build a certified classifier, part 1: a perceptron with a margin",
        margin_perceptron,
        difficulty=2,
        cases={"a few rows": rows_to_learn},
        forbids=("sklearn.linear_model",),
        mistakes={
            "The threshold is unused. A correct row is updated too, if its margin is small.": (
                lambda K, y, threshold, passes: margin_perceptron(K, y, 0, passes)
            ),
            "A row exactly at the threshold must be updated too: use <=.": (
                lambda K, y, threshold, passes: margin_perceptron(K, y, threshold - 0.5, passes)
            ),
            "The intercept is missing from the score that decides on an update.": (
                _without_intercept
            ),
            "These are the counts of updates. The coefficients a carry the labels' signs.": (
                _unsigned
            ),
            "The scores are stale. Each update must take effect before the next row is seen.": (
                _all_at_once
            ),
            "This makes only one pass.": (
                lambda K, y, threshold, passes: margin_perceptron(K, y, threshold, 1)
            ),
        },
        hints=[
            "Use two loops, over the passes and over the rows.",
            "Row `i` has the score `K[i] @ a + b`, with the latest `a` and `b`.",
        ],
        explanation=r"""
            An update adds $y_i (\Phi(x_i), 1)$ to $(w, b)$, which adds $y_i$ to $a_i$ and to $b$.
            The plain perceptron stops as soon as every row is on its own side, however narrowly.
            The threshold keeps it going until there is a margin.
        """,
    ),
    Code(
        "generalisation/unit-margins",
        "Build a certified classifier, part 2: margins at unit norm",
        unit_margins,
        difficulty=1,
        cases={"any score": any_score},
        forbids=(),
        mistakes={
            "The intercept is missing from the norm, which is √(‖w‖² + b²).": (
                lambda K, y, a, b: y * (K @ a + b) / np.sqrt(a @ K @ a)
            ),
            "This divides by the squared norm.": (
                lambda K, y, a, b: y * (K @ a + b) / (a @ K @ a + b**2)
            ),
            "‖w‖² is aᵀKa. The sum of the squared coefficients is another number.": (
                lambda K, y, a, b: y * (K @ a + b) / np.sqrt(a @ a + b**2)
            ),
            "These are scores. Multiply each by its label.": (
                lambda K, y, a, b: y * unit_margins(K, y, a, b)
            ),
            "The coefficients a already carry their signs. Do not multiply them by y.": (
                lambda K, y, a, b: unit_margins(K, y, a * y, b)
            ),
            "b is unused. It need not be the sum of a, as it was for the perceptron.": (
                lambda K, y, a, b: unit_margins(K, y, a, a.sum())
            ),
        },
        hints=[r"$\|w\|^2 = a^\top K a$. Dividing $w$ and $b$ by a number divides every score."],
        explanation=r"""
            Divide the functional margins by $\sqrt{a^\top K a + b^2}$. The results are the rows'
            signed distances from the decision boundary, in the feature space that has the constant
            feature. They do not change if the score is multiplied by a positive number.
        """,
    ),
    Code(
        "generalisation/risk-certificate",
        "Build a certified classifier, part 3: the best bound",
        risk_certificate,
        difficulty=3,
        cases={"few rows and many": many_margins},
        forbids=(),
        mistakes={
            "B is chosen from the data, so each B gets only δ/(B(B + 1)) of δ.": (
                _certificate(shared=False)
            ),
            "This uses the hinge loss. The ramp loss is never above 1.": (
                _certificate(loss=lambda m: np.maximum(0, 1 - m))
            ),
            "This counts training errors. The bound needs the mean ramp loss.": (
                _certificate(loss=lambda m: m <= 0)
            ),
            "The margins are not rescaled. At norm B they are B times as large.": (
                _certificate(largest=1)
            ),
            "The constant feature is missing from the radius, which is √(R² + 1).": (
                _certificate(constant=0)
            ),
            "The factor 2 on the complexity is missing.": _certificate(factor=1),
            "When every bound is above 1, return 1.": _certificate(most=np.inf),
            "The search stops at the first rise, but the bounds can rise and then fall again. "
            "Stop only when no larger B can win.": _certificate(pick=_before_a_rise),
            **{
                f"The search stops at B = {last}. With many rows and narrow margins, the best B "
                "is larger.": _certificate(largest=last)
                for last in (10, 20)
            },
        },
        hints=[
            "At norm $B$ the functional margins are `B * margins`.",
            "The ramp loss is `np.clip(1 - B * margins, 0, 1)`.",
            "The middle term grows with $B$. Once it alone is above your best bound, stop.",
        ],
        explanation=r"""
            A larger $B$ lowers the ramp loss and raises the other two terms. No term is negative,
            so the search can stop once the complexity term alone is no better than the best total.
            Taking the least is honest because the bounds for all $B$ hold at once, with
            probability at least $1 - \delta$.
        """,
    ),
]
