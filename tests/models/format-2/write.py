"""How models.pickle was written, by the second release. Never write it again."""

import pickle
from pathlib import Path

import numpy as np

import kernelbook as kb

METHODS = ["predict", "decision_function", "predict_proba", "transform"]
ATTRIBUTES = ["alpha_", "coef_", "intercept_", "support_", "classes_", "solver_", "n_iter_"]


def cases():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(24, 3)) * [1, 5, 0.2] + 2, rng.normal(size=(6, 3)) + 2
    y = np.sin(X[:, 0]) + X[:, 2] + 0.2 * rng.normal(size=24)
    two, three = np.where(y > np.median(y), "yes", "no"), np.argsort(np.argsort(y)) // 8
    words = ["".join(rng.choice(list("acgt"), 8)) for _ in range(30)]
    table = [[x, "abc"[k]] for x, k in zip(X[:, 0].tolist(), three, strict=True)]
    return [
        (kb.SVC(C=3.0, standardize=True), X, two, new),
        (kb.SVC(kb.Laplacian(2.0) + 0.5 * kb.Linear() ** 2), X, three, new),
        (kb.SVC(kb.Spectrum(2) + kb.WeightedDegree(3)), words[:24], two, words[24:]),
        (kb.SVR(kb.Linear(), standardize=True), X, y, new),
        (kb.OneClassSVM(), X, None, new),
        (kb.Ridge(fit_intercept=True), X, y, new),
        (kb.KernelRidge(kb.Gaussian(2.0) * kb.Polynomial(2)), X, y, new),
        (kb.KernelRidgeCV(), X, y, new),
        (kb.KernelLogistic(), X, two, new),
        (kb.GaussianProcess(kb.Matern() + kb.Periodic(), noise=0.1), X[:, :1], y, new[:, :1]),
        (kb.KernelPCA(n_components=3), X, None, new),
        (kb.Eigenbasis(n_components=3), X, None, new),
        (kb.Nystroem(n_components=5), X, None, new),
        (kb.RandomFourier(n_components=6), X, None, new),
        (kb.TableEncoder(), table, None, table[:6]),
        (kb.GridSearch(kb.SVC(), {"C": [1, 10]}, cv=3), X, two, new),
        (kb.RFE(kb.SVC(kb.Linear()), cv=3), X, two, new),
        *(
            (kb.Calibrated(kb.SVC(), method=method, cv=3), X, two, new)
            for method in ("platt", "isotonic", kb.HistogramBinning(3))
        ),
    ]


if __name__ == "__main__":
    saved = []
    for model, rows, target, at in cases():
        model.fit(rows, target)
        stored = pickle.dumps(model)
        calls = {name: getattr(model, name)(at) for name in METHODS if hasattr(model, name)}
        values = {name: getattr(model, name) for name in ATTRIBUTES if hasattr(model, name)}
        saved.append((stored, repr(model), (rows, target), at, calls, values))
    with Path(__file__).with_name("models.pickle").open("xb") as file:
        pickle.dump(saved, file)
