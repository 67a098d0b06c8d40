"""Pick each next experiment by expected improvement, from the ridge's posterior."""

import numpy as np
from numpy.typing import NDArray

import vvrkhs


def run(settings: NDArray[np.float64]) -> NDArray[np.float64]:
    """A yield with a broad false peak, and a higher one at (0.75, 0.3)."""
    false = np.exp(-8 * ((settings - [0.2, 0.7]) ** 2).sum(axis=1))
    true = np.exp(-15 * ((settings - [0.75, 0.3]) ** 2).sum(axis=1))
    return np.asarray(0.6 * false + true)


random = np.random.default_rng(0)
tried = random.uniform(size=(12, 2))
yields = run(tried)
for step in range(10):
    model = vvrkhs.MultiTaskRidge(validation="loo").fit(tried, yields)
    candidates = random.uniform(size=(300, 2))
    draws = model.sample(candidates, n_samples=200, random_state=step)
    improvement = np.maximum(draws - yields.max(), 0).mean(axis=1)
    tried = np.vstack([tried, candidates[improvement.argmax()]])
    yields = np.append(yields, run(tried[-1:]))

best = tried[[yields.argmax()]]
print(f"best of {len(tried)} experiments: {yields.max():.2f} at {best[0].round(2)}")
print(f"the slope that is left there: {model.predict_gradient(best)[0].round(2)}")
