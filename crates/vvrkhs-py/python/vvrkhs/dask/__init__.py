"""Fit and predict on Dask arrays and frames.

Each pass of a low-rank fit sends a request to the partitions and gets back a sum. A sample comes
back once: as many rows as `max_memory` holds for a default ridge, quantile model or classifier,
and otherwise at most about 50,000. Passes run on the current `distributed.Client`,
or without one on Dask's local scheduler, and are logged to "vvrkhs.dask" at the DEBUG level.
"""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from sklearn.base import is_classifier, is_outlier_detector

try:
    import dask.array as da
except ImportError as error:
    raise ImportError("vvrkhs.dask needs Dask: install vvrkhs with its `dask` extra") from error

from .. import _frames, _native
from .._base import Estimator
from .._survival import SurvivalRegressor
from . import _table
from ._partitions import Partitions
from ._predict import predict

__all__ = ["fit", "predict"]

_E = TypeVar("_E", bound=Estimator)


def fit(
    estimator: _E,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    groups: Any = None,
    tasks: Any = None,
    **outcome: Any,
) -> _E:
    """Fit `estimator` in place, as its own `fit` would on all the rows at once, and return it.

    The arguments are Dask arrays, frames or series with the same rows in the same order. They need
    not be partitioned alike. A `SurvivalRegressor` also takes its `event`, `entry` and `since`.
    """
    if not isinstance(estimator, Estimator):
        raise TypeError(f"{type(estimator).__name__} is not one of vvrkhs's estimators")
    if estimator._task in ("curves", "custom"):
        raise ValueError(f"{type(estimator).__name__} needs all the rows in memory")
    if is_outlier_detector(estimator):
        y = None
    parts = _table.aligned(X, y, sample_weight, groups, tasks)
    if isinstance(estimator, SurvivalRegressor):
        estimator._expect(outcome.get("entry"), outcome.get("since"))
        parts = _table.with_outcomes(parts, X, outcome, estimator)
    elif outcome:
        raise TypeError(f"{type(estimator).__name__} takes no {', '.join(outcome)}")
    printer = estimator._begin(_header(X), _header(y))
    representation = estimator._representation()
    estimator._learn_labels(
        _table.distinct([part.y for part in parts]) if is_classifier(estimator) else _header(y),
        None if tasks is None else _table.distinct([part.tasks for part in parts]),
    )
    estimator._learn_columns(_table.surveys(parts, estimator, representation), representation)
    resources, rows = estimator._resources(printer), sum(part.rows for part in parts)
    partitions = Partitions(_table.encoded(parts, estimator), resources)
    task, outputs = estimator._task, estimator._outputs(_header(y))
    settings, table = estimator._all_settings(), (rows, estimator._encoder.schema)
    model = _native.fit_sharded(task, settings, outputs, table, partitions.ask, resources)
    estimator._finish(model, _header(y), printer)
    return estimator


def _header(collection: Any) -> Any:
    """Something in memory with the same columns, for scikit-learn to read their names from."""
    if isinstance(collection, da.Array):
        return np.empty((0, *collection.shape[1:]))
    return _frames.taken(getattr(collection, "_meta", collection))
