"""Price motor policies from their claims, with a premium that never falls as power rises."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vvrkhs import InfiniteQuantileRegressor

random, rows = np.random.default_rng(0), 12_000
policies = pd.DataFrame(
    {
        "age": random.integers(18, 80, rows),
        "power": random.integers(40, 200, rows),
        "zone": random.choice(["city", "town", "country"], rows),
        "years": random.uniform(0.1, 1, rows),
    }
)
by_zone = policies["zone"].map({"city": 1.5, "town": 1.0, "country": 0.7})
rate = 0.2 * by_zone * (1 + 2 * np.exp((18 - policies["age"]) / 8)) * policies["power"] / 120
claims = random.gamma(2 * random.poisson(rate * policies["years"]), 600)

model = InfiniteQuantileRegressor(exposure="years", monotonic_cst={"power": 1})
model.fit(policies, claims)
print(f"premiums over claims: {model.predict_mean(policies).sum() / claims.sum():.3f}")

quote = pd.DataFrame({"age": [22], "power": [150], "zone": ["city"], "years": [1.0]})
print(f"a year's pure premium: {model.predict_mean(quote)[0]:.0f}")
print(f"the chance of no claim: {model.cdf(quote, [0])[0]:.2f}")
print(f"one year in a hundred costs over {model.predict(quote, 0.99)[0]:.0f}")

figure, panels = plt.subplots(1, 3, sharey=True, figsize=(9, 3), layout="constrained")
for axes, column in zip(panels, ["age", "power", "zone"], strict=True):
    tariff = model.effect(column)
    axes.plot(tariff["values"], tariff["factors"], "o" if column == "zone" else "-")
    axes.set_xlabel(column)
panels[0].set_ylabel("factor on the premium")
plt.show()
