"""Forecast one block of a series: series.py PEER TABLE TRAINING_ROWS FOLDER.

The time is the first column and the target the last. A block is a twentieth of the rows, or 12.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.tsa.exponential_smoothing.ets import ETSModel

from exchange import Array, write_matrix

LEVELS = [(2 * step + 1) / 20 for step in range(10)]
# Older rows no longer reach the smoothed state, and only cost time.
HISTORY = 1500
PATHS = 2000


def season(times: pd.Series) -> int:
    days = pd.to_datetime(times).diff().median() / pd.Timedelta(days=1)
    return 24 if days < 1 else 7 if days < 28 else 12


def smoothing(past: pd.DataFrame, horizon: int) -> Array:
    """An additive season. AICc chooses the kind of error, and a damped trend or none."""
    y = past.iloc[-HISTORY:, -1].reset_index(drop=True).astype(float)
    seasonal = {"seasonal": "add", "seasonal_periods": season(past.iloc[:, 0])}
    fits = [
        ETSModel(y, error, trend, damped_trend=trend is not None, **seasonal).fit(disp=False)
        for error in (["add", "mul"] if y.min() > 0 else ["add"])
        for trend in (None, "add")
    ]
    best = min(fits, key=lambda fit: fit.aicc)
    paths = best.simulate(horizon, anchor="end", repetitions=PATHS, rng=np.random.default_rng(0))
    return np.asarray(np.quantile(paths, LEVELS, axis=1).T)


def main(peer: str, path: str, training_rows: str, folder: str) -> None:
    table = pd.read_csv(path)
    predictions = globals()[peer](table[: int(training_rows)], max(12, len(table) // 20))
    write_matrix(Path(folder) / "predictions.f64", predictions)
    (Path(folder) / "figures.json").write_text(json.dumps({}))


if __name__ == "__main__":
    main(*sys.argv[1:])
