"""Run one tree peer on one table as it comes: tables.py PEER TABLE TRAINING_ROWS ROWS FOLDER.

The target is the last column. Each peer has one thread, and its own way with categories and gaps.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from quantile_forest import RandomForestQuantileRegressor

from exchange import Array, write_matrix

LEVELS = [(2 * step + 1) / 20 for step in range(10)]
RISING = ("carat", "sqft_living", "grade")


@dataclass
class Table:
    """Training rows and test inputs."""

    x: pd.DataFrame
    target: pd.Series
    x_test: pd.DataFrame
    rising: list[int]

    @classmethod
    def read(cls, path: Path, training_rows: int, rows: int) -> "Table":
        cells = pd.read_csv(path, keep_default_na=False, na_values=[""], nrows=rows)
        inputs = {f"x{j}": typed(cells.iloc[:, j]) for j in range(cells.shape[1] - 1)}
        x = pd.DataFrame(inputs)
        rising = [int(name in RISING) for name in cells.columns[:-1]]
        return cls(x[:training_rows], cells.iloc[:training_rows, -1], x[training_rows:], rising)

    @property
    def amounts(self) -> Array:
        return np.asarray(self.target, dtype=np.float64)

    @property
    def codes(self) -> Array:
        """The labels' places in their order, which for numbers is by value."""
        return np.asarray(np.unique(self.target, return_inverse=True)[1], dtype=np.float64)


def typed(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    return column.fillna("(missing)").astype(str).astype("category")


def stop_early_and_refit(model: Any, x: pd.DataFrame, y: Array, rate: float = 0.05) -> Any:
    """Choose LightGBM's number of trees on the last fifth of the rows, then fit on all."""
    model.set_params(
        n_estimators=3000,
        learning_rate=rate,
        num_leaves=31,
        min_child_samples=min(20, len(y) // 15),
        colsample_bytree=0.8,
        n_jobs=1,
        verbose=-1,
    )
    search = len(y) * 4 // 5
    stop = lightgbm.early_stopping(30, verbose=False)
    model.fit(x[:search], y[:search], eval_X=x[search:], eval_y=y[search:], callbacks=[stop])
    model.set_params(n_estimators=max(5, model.best_iteration_))
    return model.fit(x, y)


def fit_catboost(model: Any, x: pd.DataFrame, y: Array) -> Any:
    model.set_params(thread_count=1, random_seed=0, verbose=False, allow_writing_files=False)
    return model.fit(x, y, cat_features=list(x.select_dtypes("category").columns))


def lightgbm_mean(table: Table) -> Array:
    model = stop_early_and_refit(lightgbm.LGBMRegressor(), table.x, table.amounts)
    return np.asarray(model.predict(table.x_test))


def catboost_mean(table: Table) -> Array:
    model = fit_catboost(CatBoostRegressor(), table.x, table.amounts)
    return np.asarray(model.predict(table.x_test))


def lightgbm_monotone(table: Table) -> Array:
    model = lightgbm.LGBMRegressor(monotone_constraints=table.rising)
    return np.asarray(stop_early_and_refit(model, table.x, table.amounts).predict(table.x_test))


def catboost_monotone(table: Table) -> Array:
    model = CatBoostRegressor(monotone_constraints=table.rising)
    return np.asarray(fit_catboost(model, table.x, table.amounts).predict(table.x_test))


def lightgbm_quantiles(table: Table) -> Array:
    columns = []
    for level in LEVELS:
        model = lightgbm.LGBMRegressor(objective="quantile", alpha=level)
        model = stop_early_and_refit(model, table.x, table.amounts, rate=0.08)
        columns.append(model.predict(table.x_test))
    return np.sort(np.column_stack(columns))


def catboost_quantiles(table: Table) -> Array:
    model = CatBoostRegressor(
        loss_function="MultiQuantile:alpha=" + ",".join(str(level) for level in LEVELS),
        iterations=600,
        learning_rate=0.06,
        border_count=128,
        max_ctr_complexity=1,
    )
    return np.sort(fit_catboost(model, table.x, table.amounts).predict(table.x_test))


def as_numbers(x: pd.DataFrame) -> Array:
    """Codes for categories, and gaps below every value, where one split sets them apart."""
    codes = {name: x[name].cat.codes for name in x.select_dtypes("category").columns}
    return np.asarray(x.assign(**codes).fillna(-1e9), dtype=np.float64)


def forest_quantiles(table: Table) -> Array:
    """The better of two leaf sizes, by the pinball loss out of bag."""
    x, y, levels = as_numbers(table.x), table.amounts, np.array(LEVELS)

    def grow(leaf: int) -> Any:
        forest = RandomForestQuantileRegressor(
            min_samples_leaf=leaf, max_samples_leaf=None, max_features=0.6, random_state=0
        )
        return forest.fit(x, y)

    def loss(forest: Any) -> float:
        residuals = y[:, None] - forest.predict(x, quantiles=LEVELS, oob_score=True)
        return float(np.mean(residuals * (levels - (residuals < 0))))

    best = min(grow(2), grow(12), key=loss)
    return np.sort(best.predict(as_numbers(table.x_test), quantiles=LEVELS))


def lightgbm_more_classes(table: Table) -> Array:
    model = stop_early_and_refit(lightgbm.LGBMClassifier(), table.x, table.codes)
    return np.asarray(model.predict_proba(table.x_test))


def catboost_more_classes(table: Table) -> Array:
    model = fit_catboost(CatBoostClassifier(max_ctr_complexity=2), table.x, table.codes)
    return np.asarray(model.predict_proba(table.x_test))


def lightgbm_classes(table: Table) -> Array:
    """The driver scores the probability of the first row's class."""
    return lightgbm_more_classes(table)[:, int(table.codes[0])]


def catboost_classes(table: Table) -> Array:
    return catboost_more_classes(table)[:, int(table.codes[0])]


def main(peer: str, path: str, training_rows: str, rows: str, folder: str) -> None:
    fit_and_predict: Callable[[Table], Array] = globals()[peer]
    table = Table.read(Path(path), int(training_rows), int(rows))
    start = time.process_time()
    predictions = fit_and_predict(table)
    figures = {"work_cpu_seconds": time.process_time() - start}
    write_matrix(Path(folder) / "predictions.f64", predictions)
    (Path(folder) / "figures.json").write_text(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
