"""Nested regions that leave out any share of the data."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_moons

from vvrkhs import InfiniteOneClassSVM

X, _ = make_moons(400, noise=0.12, random_state=0)
X_new, _ = make_moons(200, noise=0.12, random_state=1)

model = InfiniteOneClassSVM(nu=0.05).fit(X)

u, v = np.meshgrid(np.linspace(-1.6, 2.6, 150), np.linspace(-1.1, 1.6, 150))
levels = model.predict_level(np.column_stack([u.ravel(), v.ravel()])).reshape(u.shape)
plt.contourf(u, v, levels, [0.05, 0.25, 0.5, 0.75, 1], cmap="Blues")
plt.colorbar(label="the nu above which a point is an outlier")
flagged = model.predict(X_new) == -1
plt.scatter(*X_new[~flagged].T, s=4, color="black", label="new rows")
plt.scatter(*X_new[flagged].T, color="red", marker="x", label="flagged at nu = 0.05")
plt.title("Density level sets from one fit")
plt.legend()
plt.show()
