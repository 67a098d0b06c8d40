"""The peer of `bench level-sets`. Its whole process is timed, so it imports only what it needs."""

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

from exchange import Array, Problem


def percentile_svms(problem: Problem) -> Array:
    """1 where a test row is an outlier, for each of 99 values of nu."""
    with problem.timed("fit"):
        svms = [OneClassSVM(gamma=0.2, nu=nu).fit(problem.x) for nu in np.arange(1, 100) / 100]
    # The same decisions as `predict`, from one Gram matrix instead of 99.
    weights = np.zeros((len(problem.x), len(svms)))
    for column, svm in enumerate(svms):
        weights[svm.support_, column] = svm.dual_coef_[0]
    margins = rbf_kernel(problem.x_test, problem.x, gamma=0.2) @ weights
    return margins < np.concatenate([svm.offset_ for svm in svms])
