"""The peer of a batch of answers."""

import lightgbm

from exchange import Array, Problem


def lightgbm_batch(problem: Problem) -> Array:
    """One regressor of 300 trees, on one thread."""
    model = lightgbm.LGBMRegressor(n_estimators=300, n_jobs=1, verbose=-1)
    with problem.timed("fit"):
        booster = model.fit(problem.x, problem.y[:, 0]).booster_
    with problem.timed("predict"):
        return booster.predict(problem.x_test, num_threads=1)
