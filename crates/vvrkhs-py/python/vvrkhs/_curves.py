"""Regression of whole curves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin

from . import _bridge
from ._base import KernelEstimator
from ._bridge import Array, Query
from ._scores import Regressor
from .kernels import Kernel, from_dict

if TYPE_CHECKING:
    from typing import Self


@dataclass(kw_only=True, repr=False, eq=False)
class CurveRegressor(MultiOutputMixin, Regressor, KernelEstimator):
    """Curves that are observed on a grid, and predicted at any θ. Whatever is not set is tuned.

    Parameters
    ----------
    grid : array-like
        The θ of each column of `y`. By default they are 0, 1, 2 and so on.
    theta_kernel : Kernel
        The kernel on θ.
    kernel, length_scale, lam, validation, plain, rank, weight_kind, keep_rows, random_state, \
n_jobs, max_memory, verbose
        As in `MultiTaskRidge`. Its `route`, `centres` and `tol` cannot be set here.

    Attributes
    ----------
    report_ : dict
        It prints as a summary of the fit. Its keys are the `report` of `vvrkhs inspect --json`.
    grid_, kernel_, theta_kernel_, lam_
        Those that were used.
    """

    _task = "curves"

    grid: ArrayLike | None = None
    theta_kernel: Kernel | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit a curve in each row of `y`, where NaN is a point that was not observed."""
        return self._fit(X, y, sample_weight, groups)

    def predict(self, X: ArrayLike, theta: ArrayLike | None = None) -> Array:
        """A column for each point of the grid, or for each of a list of θ. One θ is a vector."""
        points = self._fitted_grid() if theta is None else theta
        answer = self._ask(X, Query("curve", _bridge.numbers(points, "theta")))
        return answer if np.ndim(points) else answer[:, 0]

    def _fitted_grid(self) -> ArrayLike:
        """A single point, as a target of one column has, gives a vector."""
        return self.grid_ if self._fitted.outputs > 1 else float(self.grid_[0])

    def _describe(self, facts: dict[str, Any]) -> None:
        super()._describe(facts)
        self.grid_ = _bridge.floats(facts["grid"])
        self.theta_kernel_ = from_dict(facts["theta_kernel"])
