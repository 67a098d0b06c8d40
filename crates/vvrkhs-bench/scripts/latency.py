"""The time of one row's answer from Python."""

import time
from typing import Any

import lightgbm
import numpy as np
import pandas as pd

import vvrkhs
from exchange import Array, Problem


def median_seconds(model: Any, rows: list[Any]) -> float:
    seconds = []
    for row in rows:
        start = time.perf_counter()
        model.predict(row)
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def one_row(problem: Problem) -> Array:
    """A row for arrays, frames and mixed frames: LightGBM first, and then our four estimators."""
    y, names = problem.y[:, 0], [f"input {j}" for j in range(problem.x.shape[1])]

    def frame(x: Array) -> Any:
        return pd.DataFrame(x, columns=names)

    def mixed(x: Array) -> Any:
        """With whole numbers, flags and categories, which LightGBM takes too."""
        bands = pd.Categorical.from_codes(np.digitize(x[:, 2], [-0.5, 0.5]), ["a", "b", "c"])
        typed = [np.round(10 * x[:, 0]).astype(int), x[:, 1] > 0, bands]
        return frame(x).assign(**dict(zip(names, typed, strict=False)))

    found = []
    for table in (np.asarray, frame, mixed):
        x, rows = table(problem.x), [table(problem.x_test[i : i + 1]) for i in range(300)]
        models = [
            lightgbm.LGBMRegressor(n_estimators=300, verbose=-1).fit(x, y),
            vvrkhs.MultiTaskRidge().fit(x, y),
            vvrkhs.InfiniteQuantileRegressor().fit(x, y),
            vvrkhs.InfiniteCostClassifier().fit(x, y > 0),
            vvrkhs.InfiniteOneClassSVM().fit(x),
        ]
        found.append([median_seconds(model, rows) for model in models])
    return np.array(found)
