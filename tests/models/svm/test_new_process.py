"""The routes of a process that has not imported Numba, which are also those of the browser.

Collecting the other tests imports it, after which fits of 50 rows or more take compiled routes.
"""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel

import kernelbook as kb
from kernelbook.solvers.large import compiled

pytestmark = pytest.mark.filterwarnings("error")
GAUSSIAN = kb.Gaussian.from_gamma(0.5)


@pytest.fixture(autouse=True)
def imports(monkeypatch):
    """Route as a new process does. The list gains an item whenever that would import Numba."""
    imports, available = [], compiled.available
    monkeypatch.setattr(compiled, "_entries", 0)
    monkeypatch.setattr(compiled, "loaded", lambda: bool(imports))
    monkeypatch.setattr(compiled, "available", lambda: imports.append("numba") or available())
    return imports


def data(n, p=3):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, p))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + 0.5 * rng.normal(size=n), rng.uniform(0.5, 2.0, n)


def check_bounds(model, primal, dual, n):
    """The certificate has these bounds, and they meet: to rounding, if the fit is polished."""
    proof = model.certificate_
    assert proof.converged
    assert (proof.primal, proof.dual) == pytest.approx((primal, dual), rel=1e-7)
    assert primal == pytest.approx(dual, rel=1e-7 if n <= 1000 else 1e-3)


def check_classifier(model, X, signs, cost):
    c, K = model.alpha_ * signs, rbf_kernel(X, gamma=0.5)
    slack = np.maximum(1 - signs * (K @ c + model.intercept_), 0)
    assert (model.alpha_ <= cost).all()
    assert abs(c.sum()) <= 1e-9 * model.alpha_.sum()
    norm = c @ K @ c
    check_bounds(model, norm / 2 + cost @ slack, model.alpha_.sum() - norm / 2, len(X))


def tolerance(n):
    """LIBSVM keeps K in single precision, and above 1,000 rows we stop at ``tol``."""
    return 1e-3 if n <= 1000 else 5e-3


@pytest.mark.parametrize(
    ("n", "p", "C", "solver"),
    [
        (60, 3, 1.0, "smo"),
        (60, 3, 50.0, "interior-point"),  # on K itself
        (200, 2, 50.0, "interior-point"),  # on a factor of K
        (400, 3, 1.0, "smo"),
        (400, 2, 100.0, "interior-point"),  # once SMO has spent its steps
        (1100, 3, 1.0, "smo"),  # unpolished
    ],
)
class TestMachines:
    def test_svc(self, n, p, C, solver, imports):
        X, y, weights = data(n, p)
        signs = np.where(y > 0, 1.0, -1.0)
        model = kb.SVC(GAUSSIAN, C=C).fit(X, signs, weights)
        theirs = svm.SVC(gamma=0.5, C=C, tol=1e-6).fit(X, signs, weights)
        assert_allclose(model.decision_function(X), theirs.decision_function(X), atol=tolerance(n))
        check_classifier(model, X, signs, C * weights)
        assert (model.solver_, imports) == (solver, [])

    def test_svr(self, n, p, C, solver, imports):
        X, y, weights = data(n, p)
        model = kb.SVR(GAUSSIAN, C=C, epsilon=0.3).fit(X, y, weights)
        theirs = svm.SVR(gamma=0.5, C=C, epsilon=0.3, tol=1e-6).fit(X, y, weights)
        assert_allclose(model.predict(X), theirs.predict(X), atol=tolerance(n))
        c, K = model.alpha_, rbf_kernel(X, gamma=0.5)
        slack = np.maximum(np.abs(y - K @ c - model.intercept_) - 0.3, 0)
        assert (np.abs(c) <= C * weights).all()
        assert abs(c.sum()) <= 1e-9 * np.abs(c).sum()
        norm = c @ K @ c
        dual = y @ c - 0.3 * np.abs(c).sum() - norm / 2
        check_bounds(model, norm / 2 + C * weights @ slack, dual, n)
        assert (model.solver_, imports) == (solver, [])


@pytest.mark.parametrize("n", [60, 400, 1100])
def test_one_class(n, imports):
    X, _, weights = data(n)
    model = kb.OneClassSVM(GAUSSIAN, nu=0.2).fit(X, None, weights)
    theirs = svm.OneClassSVM(gamma=0.5, nu=0.2, tol=1e-6).fit(X, None, weights)
    assert_allclose(model.decision_function(X), theirs.decision_function(X), atol=tolerance(n))
    alpha, total = model.alpha_, 0.2 * weights.sum()
    f = rbf_kernel(X, gamma=0.5) @ alpha
    assert ((alpha >= 0) & (alpha <= weights)).all()
    assert alpha.sum() == pytest.approx(total)
    primal = alpha @ f / 2 + weights @ np.maximum(model.offset_ - f, 0) - total * model.offset_
    assert primal == pytest.approx(-alpha @ f / 2, rel=1e-7 if n <= 1000 else 1e-3)
    assert model.certificate_.dual == pytest.approx(-alpha @ f / 2)
    assert (model.certificate_.converged, model.solver_, imports) == (True, "smo", [])


@pytest.mark.parametrize(("n", "C"), [(150, 50.0), (600, 1.0), (1600, 1.0)])
def test_three_classes(n, C, imports):
    X, y, weights = data(n)
    y = np.digitize(y, [-0.6, 0.6])
    model = kb.SVC(GAUSSIAN, C=C).fit(X, y, weights)
    theirs = svm.SVC(gamma=0.5, C=C, tol=1e-6, decision_function_shape="ovo").fit(X, y, weights)
    pairs = zip(model.estimators_.items(), theirs.decision_function(X).T, strict=True)
    for ((_, second), pair), scores in pairs:
        rows = pair.rows_
        assert_allclose(pair.decision_function(X), -scores, atol=tolerance(len(rows)))
        check_classifier(pair, X[rows], np.where(y[rows] == second, 1.0, -1.0), C * weights[rows])
    assert not imports


@pytest.mark.parametrize("n", [120, 400])
def test_a_hard_margin_is_met_or_shown_not_to_exist(n, imports):
    X = data(n)[0]
    y = X[:, 0] > X[:, 1] ** 2 - 1
    model = kb.SVC(GAUSSIAN, C=math.inf).fit(X, y)
    theirs = svm.SVC(gamma=0.5, C=1e9, tol=1e-6).fit(X, y)
    assert_allclose(model.decision_function(X), theirs.decision_function(X), atol=1e-3)
    assert model.certificate_.converged
    X[0], y[0] = X[1], not y[1]
    with pytest.raises(kb.NotSeparableError):
        model.fit(X, y)
    assert not imports


def test_a_loop_of_fits_imports_numba_once_that_is_repaid(monkeypatch):
    monkeypatch.setattr(compiled, "LOADING_ENTRIES", 2.5 * 400**2)
    X, y, _ = data(400)
    solvers = [kb.SVC(GAUSSIAN).fit(X[:n], y[:n] > 0).solver_ for n in [400, 300, 400, 400, 60]]
    assert solvers == ["smo", "smo", "smo", "block-smo", "block-smo"]
