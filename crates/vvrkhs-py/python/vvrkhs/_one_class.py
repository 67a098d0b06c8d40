"""Density level sets for every share of outliers."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import joblib
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OutlierMixin
from sklearn.utils.validation import check_is_fitted

from . import _frames, _native
from ._bridge import Array, Query, Resources, Rows
from ._infinite import InfiniteEstimator

if TYPE_CHECKING:
    from typing import Self


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteOneClassSVM(OutlierMixin, InfiniteEstimator):
    """A one-class support vector machine for every `nu` at once. Whatever is not set is tuned.

    Parameters
    ----------
    nu : float
        The share of rows that `predict` flags, in [0, 1]. Changing it needs no new fit. At 0 only
        rows that are more isolated than any in training are flagged.
    contaminated : bool
        Whether the training rows hold outliers, which must then not hide each other. `fit_predict`
        takes them to, unless this is set.
    cross_calibrate : bool
        Whether a share `nu` of new rows is flagged, and not of the training rows. It is on unless
        the fit is plain or contaminated.
    kernel, length_scale
        The kernel on the inputs: a family's name with any length scales, or a whole `Kernel`.
        Without one, or a setting of the solver, rows are ranked by their nearest neighbours.
    lam, bias_kernel
        The penalty on the thresholds, and their kernel.
    anchors, theta_kernel, theta_length_scale, smoothing, plain, route, rank, centres, tol, \
max_evaluations, folds, validation, keep_rows, random_state, n_jobs, max_memory, verbose
        As in `InfiniteQuantileRegressor`, with θ for `nu`.

    Attributes
    ----------
    report_ : dict
        It prints as a summary of the fit. Its keys are the `report` of `vvrkhs inspect --json`.
    kernel_, lam_, theta_kernel_, bias_kernel_, anchors_
        Those that were used.
    calibrated_ : bool
        Whether levels are calibrated for new rows.
    least_level_ : float
        Below it a row is flagged whatever `nu` is.
    offset_ : float
        `decision_function` is `score_samples` less this.
    """

    _task = "density"

    nu: float = 0.1
    cross_calibrate: bool | None = None
    contaminated: bool | None = None

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit every level set at once. `y` is ignored.

        A weight of 2 is the row twice. Validation keeps the rows of a group together.
        """
        return self._fit(X, None, sample_weight, groups)

    def fit_predict(self, X: ArrayLike, y: object = None, **arguments: Any) -> NDArray[np.int64]:
        """Fit, and flag the outliers among these very rows.

        scikit-learn requires that `fit` and `predict` then repeat this answer. So the estimator
        goes on taking these rows, and no others, for contaminated.
        """
        table, stated = _frames.taken(X), self.contaminated
        self.contaminated = True if stated is None else stated
        try:
            self.fit(table, y, **arguments)
        finally:
            self.contaminated = stated
        self._screened: str = joblib.hash(self._inputs(table))
        return self.predict(table)

    def predict(self, X: ArrayLike, nu: ArrayLike | None = None) -> NDArray[np.int64]:
        """−1 for an outlier and 1 for an inlier, with a column for each `nu` of a list."""
        flagged = self._ask_at(X, "outliers", self._checked_nu() if nu is None else nu)
        return np.where(flagged, -1, 1)

    def predict_level(self, X: ArrayLike) -> Array:
        """For each row, the `nu` above which it is an outlier."""
        return self._ask(X, Query("level"))[:, 0]

    def score_samples(self, X: ArrayLike) -> Array:
        """Higher for more ordinary rows: the level, or a plain model's raw margin at `nu`."""
        return self.predict_raw(X, self._checked_nu()) if self._is_raw() else self.predict_level(X)

    def decision_function(self, X: ArrayLike) -> Array:
        """Negative for the rows that `predict` flags."""
        return self.score_samples(X) - self.offset_

    @property
    def offset_(self) -> float:
        return 0.0 if self._is_raw() else max(self._checked_nu(), getattr(self, "least_level_", 0))

    def calibrate(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Relabel the sets in place, so that a share `nu` of these held-out rows is flagged."""
        return self._calibrate(X, None, sample_weight)

    def _fit_rows(self, rows: Rows, outputs: int, resources: Resources) -> _native.Model:
        fitter = copy.copy(self)
        if self.contaminated is None and hasattr(self, "_screened"):
            fitter.contaminated = self._screened == joblib.hash(rows.x) or None
        return InfiniteEstimator._fit_rows(fitter, rows, outputs, resources)

    def _is_raw(self) -> bool:
        check_is_fitted(self)
        return self.report_["plain"] and not self.calibrated_

    def _checked_nu(self) -> float:
        if not 0 <= self.nu <= 1:
            raise ValueError(f"nu is {self.nu}, but it must be from 0 to 1")
        return float(self.nu)

    def _settings(self) -> dict[str, Any]:
        self._checked_nu()
        return super()._settings() | {"nu": None}

    def _describe(self, facts: dict[str, Any]) -> None:
        super()._describe(facts)
        self.calibrated_: bool = facts["calibrated"]
        self.least_level_: float = facts["least_level"]
