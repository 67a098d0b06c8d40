"""scikit-learn's scores, on the rows that have a target."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from . import _bridge
from ._bridge import Array


class Regressor(RegressorMixin):
    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The mean over the columns of `y` of R² on their observed entries."""
        return r2(y, self.predict(X), sample_weight)


def r2(y: ArrayLike, predictions: Array, sample_weight: ArrayLike | None) -> float:
    actual, predicted = _bridge.matrix(y, "y"), _bridge.matrix(predictions, "the predictions")
    if actual.shape != predicted.shape:
        raise ValueError(f"y has the shape {actual.shape}, but predictions {predicted.shape}")
    weights = np.ones(len(actual)) if sample_weight is None else np.asarray(sample_weight)
    scores = [
        r2_score(actual[seen, j], predicted[seen, j], sample_weight=weights[seen])
        for j, seen in enumerate(~np.isnan(actual.T))
        if seen.any()
    ]
    if not scores:
        raise ValueError("y has only NaN, but a score needs an observed target")
    return float(np.mean(scores))
