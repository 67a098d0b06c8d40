"""What the estimators of infinitely many tasks share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _bridge, _encoder
from ._base import KernelEstimator
from ._bridge import Array, Query, Rows
from .kernels import Anchors, Kernel, from_dict

if TYPE_CHECKING:
    from typing import Self

_LEVELS = "the list of levels"


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteEstimator(KernelEstimator):
    anchors: ArrayLike | Anchors | None = None
    theta_kernel: Kernel | None = None
    theta_length_scale: float | None = None
    bias_kernel: Kernel | None = None
    smoothing: float | None = None
    max_evaluations: int | None = None
    folds: int | None = None

    def predict_raw(self, X: ArrayLike, theta: ArrayLike) -> Array:
        """h(x)(θ) before rearrangement and calibration, with a column for each θ of a list."""
        return self._ask_at(X, "raw", theta)

    @property
    def bias_coefficients_(self) -> Array:
        """One for each anchor, or none if there is no bias."""
        return _bridge.floats(self._expansion()[2])

    @property
    def intercept_(self) -> float:
        """The constant that h adds to both expansions."""
        return self._expansion()[3]

    def _ask_at(self, X: ArrayLike, name: str, theta: ArrayLike) -> Array:
        answer = self._by_target(self._ask(X, Query(name, _bridge.numbers(theta, _LEVELS))))
        return answer if np.ndim(theta) else answer[:, 0]

    def _by_target(self, answer: Array) -> Array:
        """With a last axis for the targets, if there are several."""
        targets = self._fitted.outputs
        shape = (len(answer), answer.shape[1] // max(targets, 1), targets)
        return answer.reshape(shape) if targets > 1 else answer

    def _calibrate(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None,
        by: str | int | None = None,
    ) -> Self:
        rows = self._rows(self._inputs(X), y, sample_weight)
        within = None if by is None else self._encoder.schema.only_place(self._column_name(by))
        self._adopt(self._fitted.calibrate(rows, within, self._resources()))
        return self

    def _describe(self, facts: dict[str, Any]) -> None:
        super()._describe(facts)
        theta, bias, anchors = map(facts.get, ("theta_kernel", "bias_kernel", "anchors"))
        self.theta_kernel_ = from_dict(theta) if theta else None
        self.bias_kernel_ = from_dict(bias) if bias else None
        self.anchors_ = Anchors.from_dict(anchors) if anchors else None


@dataclass(kw_only=True, repr=False, eq=False)
class SupervisedEstimator(InfiniteEstimator):
    time: str | int | None = None
    learn_kernel: bool | None = None
    lambdas: ArrayLike | None = None
    bias_lambda: float | None = None
    crossing_penalty: float | None = None
    hard_non_crossing: bool | None = None
    regulariser: str | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit every θ at once.

        A weight of 2 is the row twice. Validation keeps the rows of a group together.
        """
        return self._fit(X, y, sample_weight, groups)

    def _rows(
        self,
        x: Array,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        tasks: ArrayLike | None = None,
    ) -> Rows:
        """A row without a target gets no weight, and keeps its place for messages."""
        rows = super()._rows(x, y, sample_weight, groups, tasks)
        if rows.y is None or not (gaps := np.asarray(np.isnan(rows.y).all(axis=1))).any():
            return rows
        weights = np.ones(len(gaps)) if rows.weights is None else rows.weights
        if len(weights) != len(gaps):
            return rows
        _encoder.warn([f"y has no value in {gaps.sum()} of {len(gaps)} rows, which are left out"])
        return rows._replace(
            y=np.where(gaps[:, None], 0.0, rows.y), weights=np.where(gaps, 0.0, weights)
        )


@dataclass(kw_only=True, repr=False, eq=False)
class ConformalEstimator(SupervisedEstimator):
    def calibrate(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        by: str | int | None = None,
    ) -> Self:
        """Calibrate in place, on rows that the fit never saw.

        Intervals, and the sets of three or more classes, become split-conformal. With `by`, the
        name or place of a column, that guarantee holds within each of its values. Two classes get
        corrected probabilities.
        """
        return self._calibrate(X, y, sample_weight, by)
