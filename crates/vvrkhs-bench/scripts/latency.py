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
    """A row for arrays and one for frames: LightGBM first, and then our four estimators."""
    y, names = problem.y[:, 0], [f"input {j}" for j in range(problem.x.shape[1])]
    found = []
    for table in (np.asarray, lambda x: pd.DataFrame(x, columns=names)):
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
