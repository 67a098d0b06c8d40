"""The peer of a batch of answers or explanations."""

import lightgbm

from exchange import Array, Problem


def lightgbm_batch(problem: Problem) -> Array:
    """One regressor of 300 trees, on one thread."""
    model = lightgbm.LGBMRegressor(n_estimators=300, n_jobs=1, verbose=-1)
    with problem.timed("fit"):
        booster = model.fit(problem.x, problem.y[:, 0]).booster_
    with problem.timed("predict"):
        return booster.predict(problem.x_test, num_threads=1)


def lightgbm_contributions(problem: Problem) -> Array:
    """The same regressor's Shapley values."""
    model = lightgbm.LGBMRegressor(n_estimators=300, n_jobs=1, verbose=-1)
    booster = model.fit(problem.x, problem.y[:, 0]).booster_
    with problem.timed("predict"):
        return booster.predict(problem.x_test, num_threads=1, pred_contrib=True)
