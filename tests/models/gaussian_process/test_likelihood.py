"""Maximising the marginal likelihood."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import rosen, rosen_der
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

import kernelbook as kb
from kernelbook.models.gaussian_process.likelihood import Likelihood, hyperparameters
from kernelbook.models.ridge.problem import RidgeProblem
from kernelbook.solvers.bfgs import minimize
from kernelbook.solvers.linalg import cholesky

rng = np.random.default_rng(0)
X = rng.uniform(0, 6, (60, 2))
y = 3 * np.sin(2 * X[:, 0]) + 0.5 * rng.normal(size=60)


@pytest.mark.parametrize(
    "kernel",
    [
        2.0 * kb.Gaussian(0.7) + 0.5 * kb.Gaussian([1.0, 3.0]) * kb.Periodic(0.8, 2.5).on(0),
        (kb.Matern([1.0, 2.0], 2.5) + 0.1 * kb.Polynomial(2)).normalized() + kb.Laplacian() ** 2,
    ],
)
def test_the_gradient_is_that_of_the_fitted_likelihood(kernel):
    data = np.vstack([X, X, X[:5] + 1]), np.r_[y, y + 1, y[:5]], rng.uniform(0.5, 2, 125)
    data[0][60:110] += 0.3
    problem = RidgeProblem.of(kb.GaussianProcess(kernel), *data, False, False)
    likelihood = Likelihood(problem, None, 0.3, hyperparameters(kernel, 0.3, ()))

    def fitted(x):
        k, noise = likelihood.settings(x)
        return -kb.GaussianProcess(k, noise=noise).fit(*data).log_marginal_likelihood_

    x = likelihood.start
    value, gradient = likelihood(x)
    assert value == pytest.approx(fitted(x))
    expected = [(fitted(x + step) - fitted(x - step)) / 2e-5 for step in 1e-5 * np.eye(len(x))]
    assert_allclose(gradient, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("ours", "theirs", "columns"),
    [
        (kb.Gaussian(), sk.RBF(), 1),
        (1.0 * kb.Gaussian([1.0, 1.0]), 1.0 * sk.RBF([1.0, 1.0]), 2),
        (1.0 * kb.Matern(), 1.0 * sk.Matern(), 2),
        (1.0 * kb.Periodic(1.0, 3.0), 1.0 * sk.ExpSineSquared(1.0, 3.0), 1),
    ],
)
def test_it_reaches_scikit_learns_optimum(ours, theirs, columns):
    model = kb.GaussianProcess(ours, optimize=True, restarts=0).fit(X[:, :columns], y)
    reference = GaussianProcessRegressor(theirs + sk.WhiteKernel(0.1)).fit(X[:, :columns], y)
    assert model.log_marginal_likelihood_ > reference.log_marginal_likelihood_value_ - 1e-6
    again = kb.GaussianProcess(model.kernel_, noise=model.noise_).fit(X[:, :columns], y)
    assert again.log_marginal_likelihood_ == model.log_marginal_likelihood_
    assert (model.kernel, model.noise) == (ours, 0.1)


def test_the_answer_follows_the_units():
    model = kb.GaussianProcess(1.0 * kb.Gaussian("median"), optimize=True, restarts=1)
    expected = model.fit(X[:, :1], y).predict(X[:, :1])
    for unit in (1e-4, 1e6):
        rows = X[:, :1] * unit + 1e3 * unit
        assert_allclose(model.fit(rows, y * unit).predict(rows) / unit, expected, atol=1e-3)


def test_restarts_leave_a_local_maximum():
    stuck = kb.GaussianProcess(1.0 * kb.Gaussian(100.0), noise=5.0, optimize=True, restarts=0)
    assert stuck.fit(X[:, :1], y).noise_ > 3
    assert stuck.set_params(restarts=None).fit(X[:, :1], y).noise_ == pytest.approx(0.25, abs=0.1)


def test_what_is_fixed_or_zero_stays():
    kernel = 1.0 * kb.Periodic(1.0, 3.0).on(0) + 0.0 * kb.Linear()
    model = kb.GaussianProcess(kernel, optimize=True, fixed=["period", "noise"]).fit(X, y)
    found = model.kernel_.get_params()
    assert (found["left__base__base__period"], found["right__factor"], model.noise_) == (3, 0, 0.1)
    assert found["left__factor"] != 1
    assert kb.GaussianProcess(kb.Laplacian(), noise=0, optimize=True).fit(X, y).noise_ == 0


def test_a_string_kernel_has_its_factors_chosen():
    strings = ["".join(letters) for letters in np.random.default_rng(0).choice([*"ACGT"], (40, 9))]
    target = [s.count("G") for s in strings] + 0.1 * y[:40]
    kernel = 1.0 * kb.Spectrum(1) + 1.0 * kb.WeightedDegree(2).normalized()
    model = kb.GaussianProcess(kernel, optimize=True, restarts=0).fit(strings, target)
    assert model.kernel_.right.factor < 0.2 * model.kernel_.left.factor
    mean, std = model.predict(["GGGGGAAAA", ""], return_std=True)
    assert_allclose([*mean, std[1]], [5, 0, 0], atol=0.3)


def test_a_matrix_has_only_its_noise_to_choose():
    k = 4.0 * kb.Gaussian([0.8, 50.0])
    expected = kb.GaussianProcess(k, optimize=True, fixed=["factor", "bandwidth"]).fit(X, y).noise_
    model = kb.GaussianProcess("precomputed", optimize=True).fit(k(X), y)
    assert model.noise_ == pytest.approx(expected, rel=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("f", [np.sin, np.zeros_like, np.ones_like, np.positive])
def test_data_without_noise(f):
    rows, new = np.linspace(0, 6, 25)[:, None], X[:, :1]
    model = kb.GaussianProcess(1.0 * kb.Gaussian(), optimize=True).fit(rows, f(rows))
    assert_allclose(model.predict(new), f(new[:, 0]), atol=1e-3)


def test_a_composed_kernel_finds_the_year_at_mauna_loa():
    data = kb.datasets.mauna_loa()
    rows, level = data.X[:210], data.y[:210].mean()
    kernel = 100.0 * kb.Gaussian(30.0) + 4.0 * kb.Gaussian(50.0) * kb.Periodic(1.0, 1.01)
    model = kb.GaussianProcess(kernel, optimize=True).fit(rows, data.y[:210] - level)
    assert model.kernel_.right.right.period == pytest.approx(1, abs=0.003)
    assert_allclose(model.predict(data.X[210:222]) + level, data.y[210:222], atol=2)


def test_bfgs_on_rosenbrocks_function(monkeypatch):
    def run(upper):
        box = np.full(2, -5.0), np.array([upper, 5.0])
        return minimize(lambda x: (rosen(x), rosen_der(x)), np.array([-1.2, 1.0]), *box)[0].x

    assert_allclose([run(5.0), run(0.5)], [[1, 1], [0.5, 0.25]], atol=1e-4)
    monkeypatch.setattr("kernelbook.solvers.bfgs.MAX_STEPS", 1)
    with pytest.warns(kb.ConvergenceWarning, match="still rising"):
        kb.GaussianProcess(optimize=True).fit(X, y)


@pytest.mark.parametrize(
    "kernel",
    [
        1.0 * kb.Gaussian([1.0, 1.0]),
        1.0 * kb.Matern(),
        1.0 * kb.Gaussian(3.0).on(1) * kb.Periodic(1.0, 3.0).on(0),
        kb.Gaussian().__call__,
    ],
)
def test_the_route_for_many_rows_reaches_the_same_optimum(kernel, monkeypatch):
    data = np.vstack([X, X[:9]]), np.r_[y + np.cos(X[:, 1]), y[:9]], np.linspace(0.5, 2, 69)
    model = kb.GaussianProcess(kernel, optimize=True, restarts=0)
    expected = model.fit(*data).log_marginal_likelihood_, model.predict(X + 0.1, return_std=True)
    monkeypatch.setattr("kernelbook.models.gaussian_process.likelihood.INFORMED_ROWS", 0)
    monkeypatch.setattr("kernelbook.solvers.linalg.cholesky._MANY_ROWS", 0)
    assert model.fit(*data).log_marginal_likelihood_ == pytest.approx(expected[0], abs=1e-5)
    assert_allclose(model.predict(X + 0.1, return_std=True), expected[1], atol=1e-2)
    with pytest.raises(ValueError, match="singular"):
        kb.GaussianProcess(kb.Gaussian(100.0), noise=0).fit(X, y)


@pytest.mark.parametrize("many_rows", [0, 1000])
def test_the_estimated_inverse_tends_to_the_inverse(many_rows, monkeypatch):
    monkeypatch.setattr(cholesky, "_MANY_ROWS", many_rows)
    A = kb.Gaussian()(X) + np.eye(60)
    estimate = cholesky.estimated_inverse(np.linalg.cholesky(A), 10_000)
    assert_allclose(estimate, np.linalg.inv(A), atol=0.04)


@pytest.mark.parametrize("misleading", [False, True])
def test_a_search_on_many_rows_estimates_at_first_and_ends_exactly(misleading, monkeypatch):
    model = kb.GaussianProcess(1.0 * kb.Gaussian(0.2), optimize=True, restarts=0)
    expected, calls = model.fit(X, y).log_marginal_likelihood_, []

    def estimate(L, probes):
        calls.append("estimate")
        return cholesky.estimated_inverse(L, probes) * (100 if misleading else 1)

    def inverse(L):
        calls.append("exact")
        return cholesky.cholesky_inverse(L)

    module = "kernelbook.models.gaussian_process.likelihood"
    monkeypatch.setattr(f"{module}.INFORMED_ROWS", 0)
    monkeypatch.setattr(f"{module}.estimated_inverse", estimate)
    monkeypatch.setattr(f"{module}.cholesky_inverse", inverse)
    assert model.fit(X, y).log_marginal_likelihood_ == pytest.approx(expected, abs=1e-5)
    assert (calls[:2], calls[-1]) == (["estimate", "estimate"], "exact")
