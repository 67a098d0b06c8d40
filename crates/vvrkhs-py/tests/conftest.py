import os
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import is_classifier

import vvrkhs

# Child processes must import the package that is being tested.
os.environ["PYTHONPATH"] = str(Path(vvrkhs.__file__).parents[1])

ESTIMATORS = [
    vvrkhs.MultiTaskRidge,
    vvrkhs.InfiniteQuantileRegressor,
    vvrkhs.InfiniteCostClassifier,
    vvrkhs.InfiniteOneClassSVM,
]


def table(rows, seed=0):
    """Three inputs, of which the last is idle, and a target with noise of deviation 0.2."""
    random = np.random.default_rng(seed)
    X = random.uniform(-2, 2, (rows, 3))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] / 2 + random.normal(0, 0.2, rows)


def table_for(estimator, rows, seed=0):
    X, y = table(rows, seed)
    return X, np.where(y > 0, "high", "low") if is_classifier(estimator) else y


def scores(estimator, X):
    """The finest output that an estimator has."""
    return getattr(estimator, "decision_function", estimator.predict)(X)


@pytest.fixture(params=ESTIMATORS)
def estimator(request):
    """Each of the four, with nothing left to tune."""
    return request.param(kernel="gaussian", length_scale=1.0, lam=1e-3)
