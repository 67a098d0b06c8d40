"""What 0.2.0 added to the Python package, as a user would write it."""

import numpy as np

import vvrkhs

x = np.linspace(0, 3, 60)[:, None]
y = x[:, 0] + 0.2 * np.sin(999 * x[:, 0] ** 2)

ridge = vvrkhs.MultiTaskRidge(monotonic_cst=[1]).fit(x, y)
assert ridge.predict_cov(x[:2]).shape == (2, 2)
assert ridge.sample(x[:2], 3).shape == (2, 3)
assert ridge.predict_gradient(x).min() >= 0
assert np.allclose(ridge.explain(x).sum(axis=1), ridge.predict(x))
assert ridge.feature_importances_.tolist() == [1]
assert set(ridge.effect(0)) == {"values", "effects", "deviations"}

expectiles = vvrkhs.InfiniteExpectileRegressor().fit(x, y)
assert expectiles.predict(x, expectiles=[0.1, 0.9]).shape == (60, 2)
curves = vvrkhs.CurveRegressor(grid=[0, 1, 2]).fit(x, np.sin(x + np.arange(3)))
assert curves.predict(x, theta=[0.5]).shape == (60, 1)
assert vvrkhs.InfiniteOneClassSVM(contaminated=True, nu=0).fit_predict(x).min() == 1

own = vvrkhs.InfiniteTaskRegressor(
    loss=lambda theta, y, u: ((u - theta * y) ** 2, 2 * (u - theta * y)),
    kernel=vvrkhs.kernels.Gaussian(1.0),
    lam=1e-4,
).fit(x, y)
assert own.coefficients_.shape == (len(own.centres_), 32)
