"""The partial eigensolver against the whole decomposition, on spectra that trouble Lanczos."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kernelbook as kb
from kernelbook.models.spectral import components
from kernelbook.solvers.large.compiled.matrix import compile_gram
from kernelbook.solvers.linalg import eigen
from kernelbook.solvers.linalg.lanczos import block_lanczos
from kernelbook.solvers.linalg.strips import held_product

pytestmark = pytest.mark.filterwarnings("error")

N = 400
X = np.random.default_rng(0).normal(size=(N, 3))
ANGLES = np.linspace(0, 2 * np.pi, N, endpoint=False)
MATRICES = {
    "ordinary": kb.Gaussian()(X),
    "tiny": 1e-30 * kb.Gaussian()(X),
    "low rank": X @ X.T,
    "zero": np.zeros((N, N)),
    "identity": np.eye(N),
    "nearly the identity": kb.Gaussian(0.01)(X),
    "pairs": kb.Gaussian(0.3)(np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])),
    "eight copies": np.kron(np.eye(8), kb.Gaussian()(X[:50])),
    "evenly spaced": np.diag(np.linspace(1, 2, N)),
    "indefinite": kb.Sigmoid()(X),
}


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize("count", [1, 10])
def test_leading_eigenpairs(name, count, monkeypatch):
    monkeypatch.setattr(eigen, "DENSE_ROWS", 100)
    A = MATRICES[name]
    d, V, _ = eigen.leading(A.copy(), np.ones(N), False, count)
    expected = np.linalg.eigvalsh(A)[::-1]
    assert_allclose(d[:count], expected[:count], atol=1e-12 * expected[0])
    assert_allclose(A @ V, V * d, atol=1e-12 * expected[0])
    assert_allclose(V.T @ V, np.eye(len(d)), atol=1e-12)


@pytest.mark.parametrize("kernel", [kb.Gaussian(), np.inner])
def test_a_model_does_not_depend_on_the_route(kernel, monkeypatch):
    model = kb.KernelPCA(kernel, n_components=6)
    expected = model.fit_transform(X)
    monkeypatch.setattr(eigen, "DENSE_ROWS", 100)
    assert_allclose(model.fit_transform(X), expected, atol=1e-9)


@pytest.mark.parametrize("Model", [kb.KernelPCA, kb.Eigenbasis])
@pytest.mark.parametrize("kernel", [kb.Gaussian(), 1e200 * kb.Matern(), kb.Laplacian(0.3)], ids=str)
def test_half_of_the_matrix_gives_the_same_components(Model, kernel, monkeypatch):
    model, rows = Model(kernel, n_components=4), np.vstack([X, X[:50]])
    expected = model.fit_transform(rows)
    monkeypatch.setattr(eigen, "DENSE_ROWS", 100)
    monkeypatch.setattr(components, "COMPILED_ROWS", 100)
    assert_allclose(model.fit_transform(rows), expected, atol=1e-9 * np.abs(expected).max())


@pytest.mark.parametrize("name", ["ordinary", "low rank", "identity", "pairs", "eight copies"])
def test_lanczos_needs_no_fallback(name):
    A = MATRICES[name]
    d, _ = block_lanczos(lambda V: V @ A, N, 9, eigen.entry_noise(A, np.ones(N)))
    assert_allclose(d, np.linalg.eigvalsh(A)[::-1][:9], atol=1e-12 * d[0])


@pytest.mark.parametrize("spread", [0.0, 1e-12, 1e-9, 1e-4])
@pytest.mark.parametrize("copies", [12, 17, 25])
def test_lanczos_finds_more_copies_than_its_block_has_vectors(copies, spread):
    # What lies just below the copies converges before rounding can bring in the hidden ones.
    top = np.r_[1.1, 1 + spread * np.linspace(1, 0, copies), np.linspace(0.99, 0.9, 20)]
    spectrum = np.r_[top, np.linspace(0.1, 0, 1000 - len(top))]
    d, V = block_lanczos(lambda V: V * spectrum, 1000, 30, 0.0)
    assert_allclose(d, spectrum[:30], rtol=1e-12)
    assert_allclose(V.T * spectrum, (V * d).T, atol=1e-12)
    assert_allclose(V.T @ V, np.eye(30), atol=1e-12)


@pytest.mark.parametrize(
    "spectrum",
    [np.arange(1.0, 1501) ** -0.1, 0.5 ** np.arange(1500), np.r_[1:0:-0.05, np.zeros(1480)]],
    ids=["slow", "fast", "low rank"],
)
def test_lanczos_finds_many_pairs_with_a_narrow_block(spectrum):
    d, V = block_lanczos(lambda V: V * spectrum, 1500, 40, 0.0)
    assert_allclose(d, spectrum[:40], atol=1e-13)
    assert_allclose(V.T * spectrum, (V * d).T, atol=1e-12)
    assert_allclose(V.T @ V, np.eye(40), atol=1e-12)


@pytest.mark.parametrize(("n", "vectors"), [(3, 1), (512, 16), (514, 17), (1101, 35)])
def test_the_compiled_product_is_numpys(n, vectors):
    rng, kernel = np.random.default_rng(0), kb.Gaussian() + kb.Linear()
    rows, V = rng.normal(size=(n, 3)), rng.normal(size=(vectors, n))
    assert_allclose(held_product(compile_gram(kernel, rows))(V), V @ kernel(rows), atol=1e-11)
