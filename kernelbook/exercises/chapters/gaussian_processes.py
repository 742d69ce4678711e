"""Exercises for the chapter on Gaussian processes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from kernelbook.exercises import Code, MultipleChoice, Number, Widget
from kernelbook.exercises.code import Trial
from kernelbook.exercises.compare import agrees
from kernelbook.explorers.gallery import posterior_draws
from kernelbook.kernels import Gaussian, Laplacian, Linear
from kernelbook.models import GaussianProcess

READY_MADE = ("kernelbook.models", "sklearn.kernel_ridge", "sklearn.gaussian_process")
NEAR = math.exp(-1 / 8)


def rows(rng: np.random.Generator, n: int) -> Any:
    return rng.uniform(-1, 1, (n, 2)).round(2)


def targets(rng: np.random.Generator, n: int) -> Any:
    return rng.choice([-1, 1], n) * rng.integers(12, 30, n) / 10


def distinct_variances(rng: np.random.Generator, n: int) -> Any:
    """None is 1, which is its own square and its own root."""
    return rng.permutation(np.resize(rng.permutation([0.2, 0.3, 0.5, 1.6, 2.5]), n))


def some_kernel(rng: np.random.Generator, size: int) -> Any:
    """A kernel whose k(x, x) is not 1, and for every fourth size varies with x."""
    h = float(rng.choice([1, 2]))
    return 3 * Gaussian(h) if size % 4 else 2 * Laplacian(h) + 0.5 * Linear()


def laboratory(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    n, noise = size + 1, float(rng.choice([0.3, 0.5, 2]))
    return some_kernel(rng, size), rows(rng, n), targets(rng, n), noise, rows(rng, size + 2)


def uneven_readings(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    n = size + 1
    X, X_new = rows(rng, n), rows(rng, size + 2)
    if size % 3 == 0:
        X[-1] = X_new[0] = X[0]
    return some_kernel(rng, size), X, targets(rng, n), distinct_variances(rng, n), X_new


def evidence_inputs(rng: np.random.Generator, size: int, *, extreme: bool) -> tuple[Any, ...]:
    """In the large units, even the determinant's square root is above 10³⁶⁰.

    At size 3 the units are small instead, so that any fixed jitter swamps the variances.
    """
    n, unit = size + 1, 1.0
    if extreme:
        n, unit = (n, 1e-8) if size == 3 else (size + 19, 1e20)
    K = some_kernel(rng, size)(rows(rng, n))
    return unit**2 * K, unit * targets(rng, n), unit**2 * distinct_variances(rng, n)


def grouped(rng: np.random.Generator, size: int, *, empty: bool) -> tuple[Any, ...]:
    n, m = size + 3, 2 + size % 2
    group = rng.permutation(np.arange(n) % m)
    K = some_kernel(rng, size)(rows(rng, n))
    return K, targets(rng, n), group, distinct_variances(rng, m + empty)


TOO_MANY = "There are more than six readings. Remove some."
TOO_FEW = "You can afford six readings. Use them all."
AT_AN_END = "The band is too wide at an end of the range, where it has readings on one side only."
IN_A_GAP = "The band is too wide between two readings. Bring those closer together."


def plan_six_readings(points, kernel, h, sigma, show):
    if len(points.X) != 6:
        return TOO_MANY if len(points.X) > 6 else TOO_FEW
    model = posterior_draws.fit(points, kernel, h, sigma)
    if posterior_draws.largest_std(model) <= 0.56:
        return None
    grid, x = posterior_draws.FINE, points.X[:, 0]
    widest = grid[model.predict(grid[:, None], return_std=True)[1].argmax()]
    return IN_A_GAP if x.min() < widest < x.max() else AT_AN_END


def _plan(low: float, high: float, n: int = 6) -> dict[str, Any]:
    return {"points": [[round(x, 2), 0] for x in np.linspace(low, high, n).tolist()]}


def reading_limits(k, X, y, noise, X_new):
    model = GaussianProcess(k, noise=noise).fit(X, y)
    mean, std = model.predict(X_new, return_std=True)
    reach = 1.96 * np.sqrt(std**2 + noise)
    return mean - reach, mean + reach


def _limits_from(deviation):
    def limits(k, X, y, noise, X_new):
        mean, covariance = uneven_posterior(k, X, y, np.full(len(y), noise), X_new)
        reach = 1.96 * deviation(np.sqrt(covariance.diagonal()), noise)
        return mean - reach, mean + reach

    return limits


def uneven_posterior(k, X, y, noises, X_new):
    across = k(X, X_new)
    c = np.linalg.solve(k(X, X) + np.diag(noises), across)
    return c.T @ y, k(X_new, X_new) - c.T @ across


def _with_noises(change):
    return lambda k, X, y, noises, X_new: uneven_posterior(k, X, y, change(noises), X_new)


def _with_covariance(change):
    def posterior(k, X, y, noises, X_new):
        mean, covariance = uneven_posterior(k, X, y, noises, X_new)
        return mean, change(covariance, k(X_new, X_new))

    return posterior


def log_evidence(K, y, noises):
    K_y = K + np.diag(noises)
    log_det = np.linalg.slogdet(K_y)[1]
    return -(y @ np.linalg.solve(K_y, y) + log_det + len(y) * np.log(2 * np.pi)) / 2


def _with_log_det(factor):
    def evidence(K, y, noises):
        return log_evidence(K, y, noises) + factor * np.linalg.slogdet(K + np.diag(noises))[1]

    return evidence


def _by_determinant(K, y, noises):
    with np.errstate(over="ignore"):
        overflows = np.isinf(np.linalg.det(K + np.diag(noises)))
    return -np.inf if overflows else log_evidence(K, y, noises)


JITTER = (
    "This goes wrong when the variances are tiny. Does it add a fixed jitter, such as 1e-8, to "
    "the diagonal? No fixed amount is small in all units, and the noise already makes the matrix "
    "invertible."
)


class AnyUnits(Code):
    """A jitter may be of any size, so it is known by being far out in the small units alone."""

    def _recognise(self, trials: Sequence[Trial]) -> str:
        def like_a_jitter(trial: Trial) -> bool:
            tiny = bool(trial.input.arguments[2].max() < 1e-12)
            return agrees(trial.input.output_of(self.reference), trial.output, 1e-3) != tiny

        return super()._recognise(trials) or JITTER * all(map(like_a_jitter, trials))


def noise_slopes(K, y, group, variances):
    inverse = np.linalg.inv(K + np.diag(variances[group]))
    each = ((inverse @ y) ** 2 - np.diag(inverse)) / 2
    return variances * np.bincount(group, each, minlength=len(variances))


def _slopes_from(term):
    def slopes(K, y, group, variances):
        K_y = K + np.diag(variances[group])
        inverse = np.linalg.inv(K_y)
        each = term(inverse @ y, inverse.diagonal(), K_y.diagonal()) / 2
        return variances * np.bincount(group, each, minlength=len(variances))

    return slopes


EXERCISES = [
    Number(
        "gaussian-processes/typical-change",
        "A typical change",
        math.sqrt(18 * (1 - NEAR)),
        difficulty=1,
        within=0.011,
        reason="The variance of the difference is 9 + 9 − 2 × 7.942 = 2.115.",
        mistakes={
            "That is the variance. Take its square root.": 18 * (1 - NEAR),
            "That treats the two values as independent. Subtract twice their covariance.": 18**0.5,
            "The covariance enters twice: var(a − b) = var a + var b − 2 cov(a, b).": (
                math.sqrt(18 - 9 * NEAR)
            ),
            "The factor 9 multiplies variances, so it multiplies a standard deviation by 3.": (
                9 * math.sqrt(2 - 2 * NEAR)
            ),
            "That is the spread of f(1) once f(0) is known. Here both are random.": (
                3 * math.sqrt(1 - NEAR**2)
            ),
        },
        hints=[r"The variance of $a^\top f$ is $a^\top K a$. Here $a = (-1, 1)$."],
        explanation=r"""
            The variance is $k(0, 0) - 2\, k(0, 1) + k(1, 1) = 18\, (1 - e^{-1/8}) = 2.115$, whose
            square root is $1.45$. This is the distance between the two inputs in feature space.
            Each value strays by about 3, but they mostly stray together.
        """,
    ),
    Number(
        "gaussian-processes/one-reading",
        "After one reading",
        math.sqrt(2.5),
        difficulty=1,
        within=0.011,
        reason="The variance is 4 − 3²/(4 + 2) = 2.5.",
        mistakes={
            "That is the variance. Take its square root.": 2.5,
            "That takes the reading to be exact. Its variance is k(z, z) + σ².": 1.75**0.5,
            "That is for a new reading at x. The value f(x) has no noise of its own.": 4.5**0.5,
            "The covariance k(x, z) stands on both sides of the inverse, so square it.": 3.5**0.5,
            "The noise's variance is 2 already. Do not square it again.": 2.875**0.5,
        },
        hints=[r"With one reading, $K + \sigma^2 I$ and $k_x$ are just numbers."],
        explanation=r"""
            The reading has the variance $4 + 2 = 6$, and its covariance with $f(x)$ is 3. So the
            posterior variance is $4 - 9/6 = 2.5$, and the standard deviation has fallen from 2 to
            $1.58$. We did not need to know what the reading was.
        """,
    ),
    Widget(
        "gaussian-processes/plan-six-readings",
        "Plan six readings",
        posterior_draws.EXPLORER,
        difficulty=2,
        caption="Add two readings, move all six, and watch the largest standard deviation.",
        start={"show": []},
        only=["points"],
        judge=plan_six_readings,
        answer=_plan(0.5, 9.5),
        mistakes={
            TOO_MANY: _plan(0, 10, 8),
            TOO_FEW: _plan(1, 9, 5),
            AT_AN_END: _plan(1, 9),
            IN_A_GAP: _plan(0, 10),
        },
        hints=[
            "The heights make no difference. Level them, and the widest place is easier to see.",
            "A reading at the very end of the range wastes half of its reach.",
        ],
        explanation=r"""
            Put them $1.8$ apart, from $0.5$ to $9.5$, at any heights. Six readings from 0 to 10
            leave the gaps too wide. But the ends cannot be left as far from a reading as the
            middle of a gap is, since they are informed from one side only. The whole plan can be
            made before anything is measured.
        """,
    ),
    Code(
        "gaussian-processes/reading-limits",
        "Find the bug: an alarm that rings too often",
        reading_limits,
        difficulty=2,
        cases={"noisy readings": laboratory},
        forbids=(),
        tolerance=1e-4,
        imports="import numpy as np\nfrom kernelbook import GaussianProcess",
        bug=_limits_from(lambda std, noise: std),
        mistakes={
            "Independent errors add in their variances, not in their standard deviations.": (
                _limits_from(lambda std, noise: std + np.sqrt(noise))
            ),
            "This adds a variance to a standard deviation. Add it to std², and take the root.": (
                _limits_from(lambda std, noise: std + noise)
            ),
            "The argument noise is a variance already. Do not square it.": (
                _limits_from(lambda std, noise: np.hypot(std, noise))
            ),
            "This allows for the noise alone. The doubt about f counts too.": (
                _limits_from(lambda std, noise: np.sqrt(noise))
            ),
            "std² + noise is the variance of a new reading. Take its square root.": (
                _limits_from(lambda std, noise: std**2 + noise)
            ),
        },
        hints=[
            "Of what is `std` the standard deviation? What happens to it as the data grow?",
            "A new reading is $f(x)$ plus noise that is independent of it.",
        ],
        explanation=r"""
            The starter's limits are for $f(x)$. They close in as the data grow, while readings go
            on scattering by $\sigma$, so ever more fall outside. A new reading has the variance
            $v(x, x) + \sigma^2$.
        """,
    ),
    MultipleChoice(
        "gaussian-processes/band-promise",
        "Sixty out of a hundred",
        "b",
        difficulty=2,
        reasons={
            "a": "That would be so for 100 independent tests. These readings share nearly the same "
            "unknown value of f.",
            "b": "If f is near the edge of its band there, many of the readings fall outside at "
            "once. This is closer to one test than to 100.",
            "c": "Under the right model the intervals have 95% coverage at every input, near the "
            "data or far from it.",
            "d": "Far from the data the band is at its widest, since the posterior there is the "
            "prior.",
        },
        hints=["How much does $f$ differ between inputs that lie close together?"],
        explanation=r"""
            Each interval holds its reading with probability $0.95$, so the expected count is 95.
            But far from the data the error is mostly in $f$, and it is nearly the same for all
            100. When the noise is small, the count is usually 100, and about one time in twenty it
            is far lower. To measure coverage, spread the tests out, or repeat the whole experiment.
        """,
    ),
    Code(
        "gaussian-processes/uneven-posterior",
        "Build a Gaussian process with uneven noise, part 1: the posterior",
        uneven_posterior,
        difficulty=2,
        cases={"readings with uneven noise": uneven_readings},
        forbids=READY_MADE,
        tolerance=1e-4,
        mistakes={
            "The noises are variances already. Do not square them.": _with_noises(np.square),
            "This gives every reading the mean of the noises. Each has its own.": (
                _with_noises(lambda noises: np.full(len(noises), noises.mean()))
            ),
            "This is the covariance that the readings explain. Subtract it from the prior's.": (
                _with_covariance(lambda posterior, prior: prior - posterior)
            ),
            "The readings lower the covariance. Subtract their term, and do not add it.": (
                _with_covariance(lambda posterior, prior: 2 * prior - posterior)
            ),
            "These are only the variances. Return the whole covariance matrix.": (
                _with_covariance(lambda posterior, prior: posterior.diagonal())
            ),
        },
        hints=[
            "`np.diag(noises)` is the matrix to add. `K + noises` would add to every row.",
            "Solve for all the columns of `k(X, X_new)` at once, and use the result twice.",
        ],
        explanation=r"""
            Only $K_y$ changes. A reading with a large variance gets a small weight in the mean,
            and takes little off the covariance. Two readings at one input are no trouble, since
            the noise keeps $K_y$ invertible.
        """,
    ),
    AnyUnits(
        "gaussian-processes/log-evidence",
        "Build a Gaussian process with uneven noise, part 2: the marginal likelihood",
        log_evidence,
        difficulty=2,
        cases={
            "a few readings": lambda rng, size: evidence_inputs(rng, size, extreme=False),
            "very large or very small numbers": (
                lambda rng, size: evidence_inputs(rng, size, extreme=True)
            ),
        },
        forbids=READY_MADE,
        mistakes={
            "The determinant overflows. Find its logarithm directly, as np.linalg.slogdet does.": (
                _by_determinant
            ),
            JITTER: lambda K, y, noises: log_evidence(K, y, noises + 1e-10),
            "The constant −(n/2) log 2π is missing.": (
                lambda K, y, noises: log_evidence(K, y, noises) + len(y) * np.log(2 * np.pi) / 2
            ),
            "This is −log p(y). Change its sign.": lambda K, y, noises: -log_evidence(K, y, noises),
            "The term in log det has lost its ½.": _with_log_det(-0.5),
            "This has −¼ log det. The logarithms of a Cholesky factor's diagonal add up to half of "
            "log det already.": _with_log_det(0.25),
        },
        hints=[
            "There are three terms, and both matrices in them include the noise.",
            "`np.linalg.slogdet` returns a sign and a logarithm.",
        ],
        explanation=r"""
            A determinant is a product of $n$ eigenvalues, so it soon leaves the range of floating
            point, at one end or the other. Its logarithm is a harmless sum. Libraries find the
            triangular *Cholesky factor* $R$, with $RR^\top = K_y$, use it to solve for $\alpha$,
            and get $\log \det K_y = 2 \sum_i \log R_{ii}$ for nothing.
        """,
    ),
    Code(
        "gaussian-processes/noise-slopes",
        "Build a Gaussian process with uneven noise, part 3: the gradient",
        noise_slopes,
        difficulty=3,
        cases={
            "readings in every group": lambda rng, size: grouped(rng, size, empty=False),
            "an empty group": lambda rng, size: grouped(rng, size, empty=True),
        },
        forbids=READY_MADE,
        tolerance=1e-3,
        mistakes={
            "This is the slope in the variance. For its logarithm, multiply by the variance.": (
                lambda K, y, group, variances: noise_slopes(K, y, group, variances) / variances
            ),
            "This is twice too large. Both terms have a ½, and the logarithm is that of σ².": (
                _slopes_from(lambda alpha, inverse, direct: 2 * (alpha**2 - inverse))
            ),
            "The sign is reversed. These are the slopes of −log p(y).": (
                _slopes_from(lambda alpha, inverse, direct: inverse - alpha**2)
            ),
            "The trace is missing. Without it, more noise would always look better.": (
                _slopes_from(lambda alpha, inverse, direct: alpha**2)
            ),
            "The diagonal of the inverse is not one over the diagonal.": (
                _slopes_from(lambda alpha, inverse, direct: alpha**2 - 1 / direct)
            ),
            "The last group has no readings, and has been left out. Its slope is 0.": (
                lambda K, y, group, variances: noise_slopes(
                    K, y, group, variances[: max(group) + 1]
                )
            ),
        },
        hints=[
            r"With $\theta = \log \sigma_j^2$, which entries of $K_y$ move, and how fast?",
            r"$K_y'$ is diagonal, with $\sigma_j^2$ for the readings of group $j$ and 0 elsewhere.",
            r"Add up $\alpha_i^2 - (K_y^{-1})_{ii}$ over each group.",
        ],
        explanation=r"""
            Since $\sigma_j^2 = e^\theta$, the matrix $K_y'$ has $\sigma_j^2$ on the diagonal for
            the readings of group $j$, and zeros elsewhere. The slope is then
            $\tfrac12 \sigma_j^2 \sum_i \bigl(\alpha_i^2 - (K_y^{-1})_{ii}\bigr)$, over that group.
            A term is positive just when its reading's leave-one-out error exceeds its predicted
            standard deviation. So the noise rises where the model is surprised too often.
        """,
    ),
]
