"""Huber quantiles: a loss that vvrkhs does not ship, and the representer theorem for its fit."""

import numpy as np
from numpy.typing import NDArray

import vvrkhs
from vvrkhs.kernels import Gaussian

Array = NDArray[np.float64]


def huber_quantile(theta: Array, y: Array, u: Array) -> tuple[Array, Array]:
    """Squared within 0.2 of the target and straight beyond, with weight θ below it."""
    error, weight = u - y, np.where(u < y, theta, 1 - theta)
    slope = np.clip(error / 0.2, -1, 1)
    return weight * slope * (error - 0.1 * slope), weight * slope


random = np.random.default_rng(0)
X = random.uniform(0, 6, (200, 1))
y = np.sin(X[:, 0]) + 0.3 * random.standard_t(3, 200)

kernel, theta_kernel = Gaussian(1.0), Gaussian(0.3)
model = vvrkhs.InfiniteTaskRegressor(
    loss=huber_quantile, kernel=kernel, theta_kernel=theta_kernel, lam=1e-3, plain=True
).fit(X, y)
new, levels = np.array([[1.5], [4.5]]), np.array([0.1, 0.5, 0.9])
print(model.predict(new, levels).round(2))

by_hand = kernel(new, model.centres_) @ model.coefficients_
by_hand = by_hand @ theta_kernel(np.reshape(model.anchors_.points, (-1, 1)), levels[:, None])
print("the expansion is off by", np.abs(by_hand - model.predict(new, levels)).max())
