"""Survival curves that cross, from patients of whom many are still alive."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vvrkhs import SurvivalRegressor, plot

random = np.random.default_rng(0)
X = pd.DataFrame({"age": random.uniform(40, 80, 3000), "surgery": random.random(3000) < 0.5})
# Surgery is dangerous at first, and helps those who get through it.
life = 8 * np.exp((60 - X.age) / 40) * random.weibull(np.where(X.surgery, 0.7, 2.0))
followed = random.uniform(2, 15, 3000)
years, died = np.minimum(life, followed), life <= followed

model = SurvivalRegressor().fit(X[:2000], years[:2000], event=died[:2000])

_, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5))
grid, patients = np.linspace(0, 14, 200), pd.DataFrame({"age": 60.0, "surgery": [False, True]})
left.plot(grid, model.predict_survival(patients, grid).T, label=["no surgery", "surgery"])
left.set(title="A patient of 60", xlabel="years", ylabel="chance of being alive")
left.legend()
plot.survival(model, X[2000:], years[2000:], event=died[2000:], ax=right)
right.set(title="New patients, by risk", xlabel="years")
plt.show()
