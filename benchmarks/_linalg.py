"""Work that is linear algebra: Gaussian processes, kernel ridge on many rows, and kernel PCA."""

from collections.abc import Callable
from typing import Any

import _data
import numpy as np
from _measure import OURS, SKLEARN, Timing, apart, figure, table, timed

import kernelbook as kb

_PEER_ROWS = 12_000  # scikit-learn holds K, which would take 20 GB at 50,000


def gaussian_process(library: str, p: int) -> Timing:
    """Both start from the same hyperparameters. The answer is the log likelihood reached."""
    X, y = _data.surface(2000, p)
    if library == OURS:
        model = kb.GaussianProcess(1.0 * kb.Gaussian(1.0), noise=0.1, optimize=True)
        kb.GaussianProcess().fit(X[:1100], y[:1100])
        return timed(lambda: model.fit(X, y).log_marginal_likelihood_)
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    model = GaussianProcessRegressor(1.0 * kernels.RBF(1.0) + kernels.WhiteKernel(0.1), alpha=0)
    GaussianProcessRegressor(optimizer=None).fit(X[:50], y[:50])
    return timed(lambda: model.fit(X, y).log_marginal_likelihood_value_)


def _ridge(library: str, n: int) -> tuple[Timing, Any]:
    """Return the timing, whose answer is some predictions, and any certificate."""
    X, y = _data.surface(n)
    if library == OURS:
        model = kb.KernelRidge(kb.Gaussian.from_gamma(0.1))
    else:
        from sklearn.kernel_ridge import KernelRidge

        model = KernelRidge(kernel="rbf", gamma=0.1)
    model.fit(X[:4100], y[:4100])
    timing = timed(lambda: model.fit(X, y))
    predicted = model.predict(X[:1000] + 0.1)
    if library == OURS:  # check the certificate with NumPy's kernel, on some of the rows
        residual = y[:200] - model.kernel_(X[:200], X) @ model.alpha_ - model.alpha_[:200]
        assert model.certificate_.converged
        assert np.linalg.norm(residual) <= model.tol * np.linalg.norm(y)
    return Timing(timing.seconds, timing.megabytes, predicted), getattr(model, "certificate_", None)


def large_ridge(compare: Callable[..., str]) -> None:
    lines = []
    for n in (_PEER_ROWS, 50_000):
        name, (ours, certificate) = f"{n:,} × 10", apart(1, _ridge, OURS, n)
        peer = apart(1, _ridge, SKLEARN, n)[0] if n <= _PEER_ROWS else None
        lines.append(
            [
                name,
                figure(ours.seconds),
                figure(peer and peer.seconds),
                figure(peer and peer.seconds / ours.seconds, "×"),
                f"{figure(ours.megabytes)} / {figure(peer and peer.megabytes)}",
                str(certificate.steps),
                f"{certificate.residual:.0e}",
                compare(name, ours.answer, peer and peer.answer, 1e-4),
            ]
        )
    header = ["rows", "kernelbook, s", "scikit-learn, s", "ratio", "MB", "steps", "residual"]
    table("Kernel ridge on many rows, one thread", [*header, "predictions differ by"], lines)


def _components(library: str, count: int) -> Timing:
    X = _data.surface(5000)[0]
    if library == OURS:
        model = kb.KernelPCA(kb.Gaussian.from_gamma(0.1), n_components=5)
    else:
        from sklearn.decomposition import KernelPCA

        model = KernelPCA(5, kernel="rbf", gamma=0.1, random_state=0)
    model.fit(X[:4100]).set_params(n_components=count)
    return timed(lambda: model.fit(X).eigenvalues_)


def many_components(compare: Callable[..., str]) -> None:
    ours, peer = (apart(1, _components, library, 200) for library in (OURS, SKLEARN))
    name, ratio = "200 of 5,000 rows", figure(peer.seconds / ours.seconds, "×")
    differ = compare(name, ours.answer, peer.answer, 1e-8)
    table(
        "Many kernel components, one thread",
        ["components", "kernelbook, s", "scikit-learn, s", "ratio", "eigenvalues differ by"],
        [[name, figure(ours.seconds), figure(peer.seconds), ratio, differ]],
    )


PARTS = {"large-ridge": large_ridge, "many-components": many_components}
