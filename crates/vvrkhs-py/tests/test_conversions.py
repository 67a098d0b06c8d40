"""The conversions that docs/python.md gives, with scikit-learn's solvers as oracles."""

import numpy as np
import pytest
from conftest import table
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC, OneClassSVM

from vvrkhs import InfiniteCostClassifier, InfiniteOneClassSVM, MultiTaskRidge
from vvrkhs.kernels import Constant, Gaussian

GAMMA = 0.3
KERNEL = Gaussian((2 * GAMMA) ** -0.5)
X, y = table(80)
X_NEW, _ = table(50, seed=1)
WEIGHTS = np.random.default_rng(0).uniform(0.5, 3, len(X))


def test_alpha_is_lambda_times_the_total_weight():
    alpha, Y = 0.4, np.column_stack([y, y**2])
    ours = MultiTaskRidge(kernel=KERNEL, lam=alpha / WEIGHTS.sum(), plain=True)
    theirs = KernelRidge(kernel="rbf", gamma=GAMMA, alpha=alpha)
    expected = theirs.fit(X, Y, WEIGHTS).predict(X_NEW)
    assert_allclose(ours.fit(X, Y, WEIGHTS).predict(X_NEW), expected, atol=1e-9)


@pytest.mark.parametrize("theta", [0.0, 0.6])
def test_c_is_one_over_four_n_lambda(theta):
    C = 2.0
    ours = InfiniteCostClassifier(
        kernel=KERNEL,
        lam=1 / (4 * len(X) * C),
        anchors=[theta],
        bias_kernel=Constant(),
        bias_lambda=1e-7,
        smoothing=1e-4,
        plain=True,
    )
    theirs = SVC(C=C, gamma=GAMMA, class_weight={True: 1 + theta, False: 1 - theta}, tol=1e-8)
    expected = theirs.fit(X, y > 0).decision_function(X_NEW)
    assert_allclose(ours.fit(X, y > 0).predict_raw(X_NEW, theta), expected, atol=0.01)


@pytest.mark.parametrize("nu", [0.1, 0.5])
def test_nu_is_theta(nu):
    ours = InfiniteOneClassSVM(
        nu=nu, kernel=KERNEL, anchors=[nu], lam=1e-7, smoothing=1e-5, plain=True
    )
    expected = OneClassSVM(nu=nu, gamma=GAMMA, tol=1e-8).fit(X).decision_function(X_NEW)
    assert_allclose(ours.fit(X).decision_function(X_NEW), expected / (nu * len(X)), atol=1e-3)
    assert np.array_equal(ours.predict(X_NEW) == -1, ours.decision_function(X_NEW) < 0)
