"""Regression of every expectile."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from . import _bridge
from ._bridge import Array
from ._infinite import SupervisedEstimator
from ._scores import Regressor


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteExpectileRegressor(Regressor, SupervisedEstimator):
    """Every conditional expectile from one fit, none crossing. Whatever is not set is tuned.

    The θ-expectile is the mean under which errors above it weigh θ, and those below 1 − θ. The
    parameters and attributes are those of the same names in `InfiniteQuantileRegressor`.
    """

    _task = "expectile"

    monotonic_cst: ArrayLike | Mapping[str, int] | None = None
    residual_stage: bool | None = None

    def predict(self, X: ArrayLike, expectiles: ArrayLike | None = None) -> Array:
        """A column for each of a list of `expectiles`. One level, or the mean, is a vector."""
        return self._ask_at(X, "expectiles", 0.5 if expectiles is None else expectiles)

    @property
    def spread_importances_(self) -> Array:
        """As `feature_importances_`, for the distance between levels 0.1 and 0.9."""
        return self._spread_importances()

    def explain(self, X: ArrayLike, expectile: float = 0.5) -> Array:
        """What each column of X adds to this expectile, and in one more column the base."""
        return self._contributions(X, self._query_at(expectile))

    def _targets(self, y: ArrayLike) -> Array:
        return super()._targets(column_or_1d(_bridge.unmasked(y), warn=True))
