"""Several targets and classes, expectiles, curves, and a loss of one's own."""

import runpy
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
from conftest import table
from numpy.testing import assert_allclose, assert_array_equal

import vvrkhs
from vvrkhs.kernels import Gaussian


def saved(estimator, folder):
    estimator.save(folder / "model.vvr")
    return vvrkhs.load(folder / "model.vvr")


def test_several_targets_are_drawn_together_at_hand_and_on_dask(tmp_path):
    X, y = table(100)
    Y = np.column_stack([y, -y])
    model = saved(vvrkhs.InfiniteQuantileRegressor().fit(X, Y), tmp_path)
    draws = model.sample(X[:4], 500, random_state=0)
    assert draws.shape == (4, 500, 2)
    assert np.corrcoef(draws[0].T)[0, 1] < -0.9
    parts = da.from_array(X, (40, 3)), da.from_array(Y, (40, 2))
    sharded = vvrkhs.dask.fit(vvrkhs.InfiniteQuantileRegressor(), *parts)
    assert_allclose(sharded.predict(X), model.predict(X), atol=1e-6)


def test_three_classes_at_hand_and_on_dask(tmp_path):
    X, _ = table(120)
    y = np.array(["low", "mid", "top"])[np.digitize(X[:, 0], [-0.7, 0.7])]
    model = saved(vvrkhs.InfiniteCostClassifier().fit(X, y), tmp_path)
    assert model.score(X, y) > 0.95
    assert set(model.predict(X, costs=[[0, 1, 0], [1, 0, 0], [9, 9, 0]])) == {"top"}
    assert (
        model.calibrate(X, y)
        .predict_set(X)[np.arange(120), np.searchsorted(model.classes_, y)]
        .mean()
        >= 0.9
    )
    parts = da.from_array(X, (50, 3)), da.from_array(y, 50)
    sharded = vvrkhs.dask.fit(vvrkhs.InfiniteCostClassifier(), *parts)
    assert_allclose(sharded.predict_proba(X), model.predict_proba(X), atol=1e-6)


def test_a_ridges_posterior():
    X, y = table(100)
    model = vvrkhs.MultiTaskRidge().fit(X, y)
    deviations = np.sqrt(np.diag(model.predict_cov(X[:5], noise=True)))
    assert_allclose(deviations, model.predict_std(X[:5]), rtol=0.02)
    assert_allclose(np.cov(model.sample(X[:3], 20_000, 0)), model.predict_cov(X[:3]), atol=1e-3)
    assert_allclose(model.predict_gradient(X).mean(axis=0)[1:], [0.5, 0], atol=0.1)


def test_expectiles_and_curves(tmp_path):
    X, y = table(200)
    model = saved(vvrkhs.InfiniteExpectileRegressor().fit(X, y), tmp_path)
    found = model.predict(X, expectiles=[0.1, 0.5, 0.9])
    assert_allclose(np.diff(found).mean(axis=0), 0.2 * 0.862, rtol=0.3)
    grid = np.linspace(0, 3, 10)
    model = saved(vvrkhs.CurveRegressor(grid=grid).fit(X[:60], np.sin(X[:60, :1] + grid)), tmp_path)
    assert_allclose(model.predict(X[60:], 1.5), np.sin(X[60:, 0] + 1.5), atol=0.05)


def test_a_loss_in_numpy_gives_the_shipped_losss_fit_in_few_calls(tmp_path):
    X, y = table(150)
    sizes = []

    def expectile(theta, y, u):
        sizes.append(u.size)
        weight = np.where(y > u, theta, 1 - theta)
        return weight * (u - y) ** 2, 2 * weight * (u - y)

    kernel, on_theta, levels = Gaussian(1.0), Gaussian(0.3), np.array([0.2, 0.7])
    settings = {
        "kernel": kernel,
        "theta_kernel": on_theta,
        "lam": 1e-3,
        "plain": True,
        "anchors": 8,
    }
    own = saved(vvrkhs.InfiniteTaskRegressor(loss=expectile, **settings).fit(X, y), tmp_path)
    shipped = vvrkhs.InfiniteExpectileRegressor(**settings).fit(X, y)
    assert_allclose(own.predict(X, levels), shipped.predict(X, levels), atol=2e-3)
    assert min(sizes) >= 150
    by_hand = kernel(X, own.centres_) @ own.coefficients_ @ on_theta(own.anchors_.points, levels)
    assert_allclose(by_hand, own.predict(X, levels), atol=1e-6)


@pytest.mark.parametrize(
    ("loss", "error", "message"),
    [
        (lambda theta, y, u: 1 / 0, ZeroDivisionError, "division"),
        (lambda theta, y, u: u, TypeError, "two arrays"),
        (lambda theta, y, u: (y, y), ValueError, "shapes"),
        (lambda theta, y, u: (u * np.nan, u), ValueError, "the loss"),
    ],
)
def test_a_faulty_loss_raises(loss, error, message):
    with pytest.raises(error, match=message):
        vvrkhs.InfiniteTaskRegressor(loss=loss).fit(*table(20))


def test_the_fitted_bound_is_the_same_from_a_kernel_and_from_a_model():
    X, y = table(80)
    found = vvrkhs.theory.fitted_bound(Gaussian(1.0), X, norm_bound=5, noise=0.2)
    model = vvrkhs.MultiTaskRidge(kernel=Gaussian(1.0), lam=found["lambda"], plain=True).fit(X, y)
    report = vvrkhs.theory.bounds(model, X, y, norm_bound=5, noise=0.2)
    assert_allclose(report["fitted_bound"]["value"], found["value"])
    assert_array_equal(np.shape(found["band"]), [80])


@pytest.mark.parametrize("name", ["own_loss", "experiments"])
def test_an_example_runs(name, capsys):
    runpy.run_path(Path(__file__).parents[1] / "examples" / f"{name}.py")
    assert capsys.readouterr().out
