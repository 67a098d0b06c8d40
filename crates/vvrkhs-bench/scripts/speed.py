"""The peers of `cargo xtask bench`. The data come standardised; each peer uses both cores."""

import time
from collections.abc import Iterable

import lightgbm
import numpy as np
from himalaya.kernel_ridge import KernelRidgeCV
from joblib import Parallel, delayed
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from accuracy import THETAS, boosting_settings
from exchange import THREADS, Array, Problem

PERCENTILES = np.arange(1, 100) / 100


def in_threads(calls: Iterable) -> list:
    """Share independent fits between the cores; libsvm and LightGBM release the GIL."""
    return Parallel(THREADS, prefer="threads")(calls)


def matrix_product(_: Problem) -> Array:
    """The best rate, in operations a second, of ten products of 2,500 × 2,500 matrices."""
    left, right, out = np.random.default_rng(0).normal(size=(3, 2500, 2500))
    rates = []
    for _ in range(10):
        start = time.perf_counter()
        np.matmul(left, right, out=out)
        rates.append(2 * len(out) ** 3 / (time.perf_counter() - start))
    return np.array([max(rates)])


def gram(problem: Problem) -> Array:
    rbf_kernel(problem.x[:100])  # The first call also loads and starts things.
    with problem.timed("fit"):
        matrix = rbf_kernel(problem.x, gamma=0.05)
    return matrix[::50]


def himalaya_path(problem: Problem) -> Array:
    model = KernelRidgeCV(np.logspace(-4, 2, 20), kernel="rbf", kernel_params={"gamma": 0.02})
    with problem.timed("fit"):
        model.fit(problem.x, problem.y)
    return model.predict(problem.x_test)


def nystroem_ridge(problem: Problem) -> Array:
    features = Nystroem(gamma=0.05, n_components=2000, random_state=0)
    with problem.timed("fit"):
        model = make_pipeline(features, Ridge(0.01, copy_X=False)).fit(problem.x, problem.y)
    return model.predict(problem.x_test)


def cost_svms(problem: Problem) -> Array:
    svms = [SVC(C=2, gamma=0.2, class_weight={1: c, 0: 1 - c}) for c in (THETAS + 1) / 2]
    with problem.timed("fit"):
        in_threads(delayed(svm.fit)(problem.x, problem.y[:, 0]) for svm in svms)
    return np.column_stack(in_threads(delayed(svm.predict)(problem.x_test) for svm in svms))


def lightgbm_percentiles(problem: Problem) -> Array:
    def boost(levels: Array) -> list[lightgbm.Booster]:
        rows = lightgbm.Dataset(problem.x, problem.y[:, 0])
        return [lightgbm.train(boosting_settings(level), rows, 300) for level in levels]

    with problem.timed("fit"):
        shares = in_threads(delayed(boost)(PERCENTILES[i::THREADS]) for i in range(THREADS))
    with problem.timed("predict"):
        columns = in_threads(
            delayed(model.predict)(problem.x_test, num_threads=1)
            for share in shares
            for model in share
        )
        return np.sort(np.column_stack(columns), axis=1)
