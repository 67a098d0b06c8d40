"""The boundary moves with the costs, without a new fit."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_moons

from vvrkhs import InfiniteCostClassifier

X, y = make_moons(400, noise=0.3, random_state=0)

model = InfiniteCostClassifier().fit(X, y)

u, v = np.meshgrid(np.linspace(-1.8, 2.8, 200), np.linspace(-2, 1.9, 200))
grid = np.column_stack([u.ravel(), v.ravel()])
for label, name in enumerate(["negative", "positive"]):
    plt.scatter(*X[y == label].T, s=8, label=name)
for miss, alarm, style in [(1, 9, "dotted"), (1, 1, "solid"), (9, 1, "dashed")]:
    decisions = model.predict(grid, theta=model.theta_for_costs(miss, alarm))
    plt.contour(u, v, decisions.reshape(u.shape), [0.5], colors="black", linestyles=style)
    plt.plot([], color="black", linestyle=style, label=f"miss costs {miss}, false alarm {alarm}")
plt.title("Decisions for three ratios of costs from one fit")
plt.legend(loc="lower center", ncols=2, fontsize="small")
plt.show()
