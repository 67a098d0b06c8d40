"""Kernels and the theory, against NumPy and scikit-learn."""

import numpy as np
import pytest
from conftest import table
from numpy.testing import assert_allclose
from sklearn.gaussian_process import kernels as gp
from sklearn.metrics.pairwise import chi2_kernel, polynomial_kernel

from vvrkhs import InfiniteCostClassifier, MultiTaskRidge, theory
from vvrkhs import kernels as k

X, y = table(30)
X = X + 2
GRAM = gp.RBF()(X)


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        (k.Gaussian(np.array([1, 2, 3])), gp.RBF([1, 2, 3])(X)),
        (k.Laplace(2), gp.Matern(2, nu=0.5)(X)),
        (k.Matern32(2), gp.Matern(2, nu=1.5)(X)),
        (k.Matern52(2), gp.Matern(2, nu=2.5)(X)),
        (k.RationalQuadratic(2, alpha=3), gp.RationalQuadratic(2, alpha=3)(X)),
        (k.Periodic(1, period=np.pi).on_columns([1]), gp.ExpSineSquared(2, np.pi)(X[:, 1:2])),
        (k.Polynomial(2, 0.5, 3), polynomial_kernel(X, degree=2, gamma=0.5, coef0=3)),
        (k.ChiSquared(0.5), chi2_kernel(X, gamma=0.5)),
        (k.Brownian(), np.minimum(X[:, None], X).prod(axis=2)),
        (2 * k.Gaussian() * k.Linear() + 1, 2 * GRAM * (X @ X.T) + 1),
        (k.Separable(k.Gaussian(), [[2, 1], [1, 3]]), np.kron(GRAM, [[2, 1], [1, 3]])),
        (
            k.Diagonal([k.Gaussian(), k.Constant(0)]) + k.DotProduct(2, mu=1),
            np.kron(GRAM, [[1, 0], [0, 0]]) + np.kron(X @ X.T, np.ones((2, 2))),
        ),
    ],
)
def test_gram_matrices(ours, expected):
    assert_allclose(ours(X), expected, atol=1e-7)
    assert_allclose(k.from_dict(ours.to_dict())(X), expected, atol=1e-7)


def test_fields_add_up_to_the_laplacian():
    assert_allclose((k.CurlFree(3) + k.DivergenceFree(3))(X[:1]), 3 * np.eye(3))


def test_task_matrices_and_anchors():
    assert_allclose(k.graph_coupling([[0, 1], [1, 0]], 1), np.linalg.inv([[2, -1], [-1, 2]]))
    assert_allclose(k.low_rank_coupling([[1], [2]], [3, 4]), [[4, 2], [2, 8]])
    rule = k.Anchors.gauss_legendre(5, -1, 1)
    assert_allclose([rule.points, 2 * rule.weights], np.polynomial.legendre.leggauss(5), atol=1e-12)
    assert_allclose(k.Anchors.midpoints(2).points, [0.25, 0.75])
    assert_allclose(k.Anchors.tails(2).points, np.sin([np.pi / 8, 3 * np.pi / 8]) ** 2)
    assert sorted((4 * k.Anchors.sobol(4).points).astype(int)) == [0, 1, 2, 3]


def test_a_fitted_kernel_can_be_used_again():
    tuned = MultiTaskRidge().fit(X, y)
    again = MultiTaskRidge(kernel=tuned.kernel_, lam=tuned.lam_).fit(X, y)
    # The default also lets the noise vary, which a kernel and a λ do not hold.
    assert_allclose(again.predict(X), tuned.predict(X), atol=0.08)


def test_the_mercer_decomposition():
    expected = np.linalg.eigvalsh(GRAM / 30)[::-1]
    mercer = k.Mercer(k.Gaussian(), X)
    assert_allclose(mercer.eigenvalues, expected)
    assert_allclose(mercer.truncation_error(3), expected[3:].sum())
    assert_allclose(mercer.effective_dimension(0.1), np.sum(expected / (expected + 0.1)))
    assert_allclose(mercer.expansion(X[0], X[1], 30), GRAM[0, 1], atol=1e-9)
    assert_allclose(mercer.power(1, y)[:, 0], GRAM @ y / 30)
    assert_allclose(mercer.rkhs_norm(y) ** 2, y @ np.linalg.solve(GRAM, y))
    assert_allclose(mercer.project(y, 1), mercer.coefficients(y)[0] * mercer.eigenfunction(0, X))
    model = MultiTaskRidge(kernel=k.Gaussian(), lam=0.1, plain=True).fit(X, y)
    assert_allclose(theory.spectrum(model, X, leading=3).eigenvalues, expected[:3])


def test_the_learning_rate():
    known = {"tasks": 2, "kappa": 1, "output_bound": 3, "smoothness": 1, "source_norm": 2}
    rate = theory.LearningRate(samples=1000, **known)
    report = rate.report()
    assert_allclose(report["lambda"], (3 * 2 * 3 / 2) ** (2 / 3) * 1000 ** (-1 / 3))
    assert "guarantee" in str(report)
    assert rate.samples_needed(report["l2_bound"] * (1 + 1e-9)) == 1000
    assert rate.tasks_carried(report["rkhs_bound"] * (1 + 1e-9), "rkhs") == 2
    assert rate.errors(report["lambda"])["total"]["value"] <= report["l2_bound"]
    with pytest.raises(ValueError, match="smoothness"):
        theory.LearningRate(samples=1000, **known | {"smoothness": 0.5})


def test_the_other_bounds():
    bennett = theory.Bennett(2, 1)
    assert_allclose(bennett.tail(100, bennett.deviation(100, 0.05)), 0.05)
    certificate = theory.certify(np.zeros(101), loss_bound=1)
    assert_allclose(certificate["risk"]["value"], 7 * np.log(2 / 0.05) / 300)
    ones = ["operator_norm", "frobenius_norm", "noise_bound", "noise_variance", "source_norm"]
    sharp = theory.sharp_bound(
        samples=10**6, smoothness=1, eigenvalues=[0.6, 0.4], lam=0.4, **dict.fromkeys(ones, 1)
    )
    assert_allclose([sharp["effective_dimension"], sharp["approximation"]], [1.1, 0.4])
    rough = {"samples": 10**6, "smoothness": 0.3, "eigenvalues": [0.6], **dict.fromkeys(ones, 1)}
    assert not theory.sharp_bound(**rough, function_bound=2)["l2"]["vacuous"]
    with pytest.raises(ValueError, match="function_bound"):
        theory.sharp_bound(**rough)


def test_bounds_of_fitted_models_say_what_they_rest_on():
    ridge = MultiTaskRidge(kernel=k.Gaussian(), lam="theory").fit(X, y)
    assert_allclose(theory.bounds(ridge, X, y)["lambda"], ridge.lam_, rtol=0.02)
    for plain, kind in [(True, "guarantee"), (False, "estimate")]:
        model = InfiniteCostClassifier(kernel=k.Gaussian(), lam=0.1, plain=plain).fit(X, y > 0)
        assert theory.bounds(model, X, y > 0)["fitted_norm"]["risk"]["kind"] == kind
