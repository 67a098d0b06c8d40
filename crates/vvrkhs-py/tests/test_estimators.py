"""What each estimator offers beyond `fit` and `predict`."""

import numpy as np
import pytest
from conftest import table
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

from vvrkhs import (
    InfiniteCostClassifier,
    InfiniteOneClassSVM,
    InfiniteQuantileRegressor,
    MultiTaskRidge,
)
from vvrkhs.kernels import Anchors, Gaussian, mixed_effect

X, y = table(200)
X_NEW, y_new = table(1000, seed=1)
FIXED = {"kernel": Gaussian(), "lam": 1e-3}


def test_a_task_in_each_row_is_a_table_with_gaps():
    tasks = np.array(["b", "a"] * 100)
    wide = np.where(tasks[:, None] == ["a", "b"], y[:, None], np.nan)
    expected = MultiTaskRidge(**FIXED, coupling=mixed_effect(2, 0.7)).fit(X, wide).predict(X)
    model = MultiTaskRidge(**FIXED, coupling=0.7).fit(X, y, tasks=tasks)
    assert model.tasks_ == ["a", "b"]
    assert_allclose(model.task_correlations_, [[1, 0.7], [0.7, 1]])
    assert_allclose(model.predict(X), expected, atol=1e-9)
    assert_allclose(model.predict(X, tasks=tasks), expected[~np.isnan(wide)], atol=1e-9)
    with pytest.raises(ValueError, match="'c' at row 1"):
        model.predict(X[:2], tasks=["a", "c"])


def test_leave_one_out_is_a_refit_and_deviations_cover():
    model = MultiTaskRidge(**FIXED, plain=True).fit(X, y)
    rest = MultiTaskRidge(kernel=Gaussian(), lam=1e-3 * 200 / 199, plain=True).fit(X[1:], y[1:])
    assert_allclose(model.leave_one_out(X, y)[0], y[0] - rest.predict(X[:1])[0])
    inside = np.abs(y_new - model.predict(X_NEW)) < 1.645 * model.predict_std(X_NEW)
    assert 0.8 < inside.mean() < 0.97


def test_partial_fits_add_up_to_one():
    settings = {**FIXED, "centres": X[:30], "updatable": True}
    model = MultiTaskRidge(**settings).partial_fit(X[:70], y[:70]).partial_fit(X[70:], y[70:])
    assert_allclose(model.predict(X), MultiTaskRidge(**settings).fit(X, y).predict(X), atol=1e-6)
    assert not hasattr(MultiTaskRidge(), "partial_fit")


def test_groups_reach_validation():
    model = MultiTaskRidge(kernel=Gaussian()).fit(X, y, groups=list("abcde") * 40)
    assert model.report_["validation"] == {"grouped": 5}


def test_the_conditional_distribution_is_one_distribution():
    model = InfiniteQuantileRegressor().fit(X, y)
    rows, levels = X_NEW[:5], (np.arange(2000) + 0.5) / 2000
    curves = model.predict(rows, quantiles=levels)
    assert curves.shape == (5, 2000)
    assert_array_equal(model.predict(rows), model.predict(rows, [0.5])[:, 0])
    assert_allclose(model.predict_interval(rows, 0.8), model.predict(rows, [0.1, 0.9]))
    assert_allclose(model.cdf(rows, model.predict(rows, 0.3)), 0.3, atol=1e-6)
    assert_allclose(model.cdf(rows, 0.1), (curves <= 0.1).mean(axis=1), atol=1e-3)
    assert_allclose(model.predict_mean(rows), curves.mean(axis=1), atol=0.01)
    errors = y_new[:5, None] - curves
    pinball = np.maximum(levels * errors, (levels - 1) * errors).mean(axis=1)
    assert_allclose(model.crps(rows, y_new[:5]), 2 * pinball, atol=0.01)
    draws = model.sample(rows, 4000, random_state=0)
    assert_allclose(np.median(draws, axis=1), model.predict(rows), atol=0.03)
    assert not np.array_equal(model.sample(rows), model.sample(rows))
    width = np.diff(model.predict_interval(X_NEW)).mean()
    assert width == pytest.approx(2 * 0.2 * norm.ppf(0.95), rel=0.4)


def test_calibration_mends_the_coverage_of_noisier_rows():
    model = InfiniteQuantileRegressor(**FIXED, mean=FIXED).fit(X, y)
    noisier = y_new + np.random.default_rng(0).normal(0, 1, len(y_new))

    def coverage():
        low, high = model.predict_interval(X_NEW[500:]).T
        return np.mean((low <= noisier[500:]) & (noisier[500:] <= high))

    assert coverage() < 0.7
    assert model.calibrate(X_NEW[:500], noisier[:500]).calibration_rows_ == 500
    assert coverage() == pytest.approx(0.9, abs=0.05)


def test_anchors_and_bounds_reach_the_fit():
    anchors = Anchors([0.2, 0.8], weights=[1, 3])
    model = InfiniteQuantileRegressor(**FIXED, anchors=anchors, residual_stage=False, lower_bound=0)
    model.fit(X, np.maximum(y, 0))
    assert_allclose(model.anchors_.weights, [0.25, 0.75])
    assert model.predict(X_NEW, 0.01).min() == 0


@pytest.mark.parametrize("positive", ["ill", "well"])
def test_costs_are_about_the_positive_class(positive):
    labels, labels_new = (np.where(target > 0, "ill", "well") for target in (y, y_new))
    model = InfiniteCostClassifier(**FIXED, pos_label=positive).fit(X, labels)
    assert model.score(X_NEW, labels_new) > 0.8
    likelier = model.classes_[model.predict_proba(X_NEW).argmax(axis=1)]
    assert_array_equal(likelier, model.predict(X_NEW))
    assert_array_equal(model.decision_function(X_NEW) > 0, likelier == "well")
    thetas = [model.theta_for_costs(1, 9), model.theta_for_costs(9, 1)]
    wary, eager = (model.predict(X_NEW, theta=thetas) == positive).mean(axis=0)
    assert wary + 0.1 < eager

    model.calibrate(X_NEW, labels_new)
    ones, others = X_NEW[labels_new == positive], X_NEW[labels_new != positive]
    found = model.predict(ones, model.theta_for_sensitivity(0.8)) == positive
    kept = model.predict(others, model.theta_for_specificity(0.7)) != positive
    assert_allclose([found.mean(), kept.mean()], [0.8, 0.7], atol=0.01)


def test_every_share_of_outliers_comes_from_one_fit():
    model = InfiniteOneClassSVM().fit(X)
    flags = model.predict(X_NEW, nu=[0.1, 0.5])
    assert_allclose((flags == -1).mean(axis=0), [0.1, 0.5], atol=0.1)
    assert_array_equal(model.set_params(nu=0.5).predict(X_NEW), flags[:, 1])
    assert_array_equal(model.predict_level(X_NEW) < 0.5, flags[:, 1] == -1)
    assert np.mean(model.calibrate(X_NEW / 2).predict(X_NEW / 2) == -1) == pytest.approx(
        0.5, abs=0.01
    )
