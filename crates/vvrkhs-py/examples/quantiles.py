"""Bands of every width from one fit."""

import matplotlib.pyplot as plt
import numpy as np

from vvrkhs import InfiniteQuantileRegressor

random = np.random.default_rng(0)
x = random.uniform(0, 10, 500)
y = x * np.sin(x) + random.normal(0, 0.3 + x / 4)

model = InfiniteQuantileRegressor().fit(x[:, None], y)

grid = np.linspace(0, 10, 300)
for coverage, shade in [(0.98, 0.15), (0.8, 0.35), (0.5, 0.55)]:
    low, high = model.predict_interval(grid[:, None], coverage).T
    plt.fill_between(grid, low, high, color=plt.cm.Blues(shade), label=f"{coverage:.0%}")
plt.plot(grid, model.predict(grid[:, None]), color="navy", label="median")
plt.scatter(x, y, s=4, color="black")
plt.title("Conditional quantiles from one fit")
plt.xlabel("x")
plt.ylabel("y")
plt.legend()
plt.show()
