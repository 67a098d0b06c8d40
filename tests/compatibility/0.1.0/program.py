"""A program written against this release."""

from pathlib import Path

import numpy as np

import vvrkhs
from vvrkhs import kernels, theory

SAVED = Path(__file__).with_name("saved")
RUNNING = {"random_state": 0, "n_jobs": 1, "max_memory": 10**9, "verbose": 0}

X = np.linspace(0, 6, 80)[:, None]
wobble = np.sin(999 * X[:, 0] ** 2)
y = np.sin(X[:, 0]) + 0.2 * wobble

coupled = kernels.Separable(kernels.Matern32(1.0), kernels.mixed_effect(2, 0.5))
ridge = vvrkhs.MultiTaskRidge(kernel=coupled, lam=1e-3, **RUNNING).fit(X, np.c_[y, -y])
assert ridge.predict(X).shape == ridge.predict_std(X).shape == (80, 2)
assert ridge.report_["status"] == "converged"
assert ridge.lam_ == 1e-3
assert len(theory.spectrum(ridge, X, leading=3).eigenvalues) == 3

quantiles = vvrkhs.InfiniteQuantileRegressor(lower_bound=-2, mean={"kernel": "gaussian"}, **RUNNING)
quantiles.fit(X, y, sample_weight=np.ones(80))
assert (np.diff(quantiles.predict(X, quantiles=[0.1, 0.5, 0.9])) > 0).all()
assert quantiles.predict(X).shape == quantiles.predict_mean(X).shape == (80,)
assert quantiles.cdf(X, y).shape == quantiles.crps(X, y).shape == (80,)
assert quantiles.sample(X, n_samples=3, random_state=0).shape == (80, 3)
assert quantiles.calibrate(X, y).predict_interval(X, coverage=0.8).shape == (80, 2)

labels = np.where(X[:, 0] + wobble > 3, "high", "low")
classes = vvrkhs.InfiniteCostClassifier(kernel="gaussian", length_scale=2.0, tol=1e-4, **RUNNING)
assert list(classes.fit(X, labels).classes_) == ["high", "low"]
assert classes.predict_proba(X).shape == (80, 2)
assert classes.predict(X, theta=classes.theta_for_sensitivity(0.9)).shape == (80,)

sets = vvrkhs.InfiniteOneClassSVM(nu=0.1, anchors=20, **RUNNING).fit(X)
assert list(sets.predict([[3.0], [50.0]])) == [1, -1]
assert sets.predict_level(X).shape == sets.score_samples(X).shape == (80,)

assert 0 < theory.Bennett(1.0, 0.1).tail(100, 0.1) < 1

new = np.loadtxt(SAVED.parent / "new.csv", delimiter=",", skiprows=1, usecols=0, ndmin=2)
saved = np.loadtxt(SAVED / "plain.csv", delimiter=",", skiprows=1)
found = vvrkhs.load(SAVED / "plain.vvr").predict(new, quantiles=[0.3, 0.7])
np.testing.assert_allclose(found, saved, rtol=1e-9)
