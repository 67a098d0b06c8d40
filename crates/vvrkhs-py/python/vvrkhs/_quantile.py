"""Regression of every quantile."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags, column_or_1d

from . import _bridge, _frames, _labels
from ._base import rust_names
from ._bridge import Array, Query
from ._future import Forecaster
from ._infinite import ConformalEstimator
from ._scores import Regressor


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteQuantileRegressor(Regressor, Forecaster, ConformalEstimator):
    """Every conditional quantile from one fit, none crossing. Whatever is not set is tuned.

    A Gaussian process first fits the centre, and a second stage the shape of the distribution about
    it. Setting a kernel, λ, anchors or the like gives that stage the paper's pinball loss.

    With a column of `y` for each of several targets, in which NaN is a gap, the mean is shared and
    draws are joint. Every answer then has one more axis, the last, for the targets.

    Parameters
    ----------
    kernel, length_scale
        The kernel on the inputs: a family's name with any length scales, or a whole `Kernel`.
    lam, lambdas
        λ, or the values among which cross-validation chooses it.
    lower_bound, upper_bound : float
        No quantile goes past these, and no target may.
    monotonic_cst : array-like or dict
        For each column, or by name: 1 if no answer may fall with it, -1 if none may rise, else 0.
        It needs the default model.
    discrete : bool
        True moves quantiles to the nearest value that the target took. False turns off point
        masses, whole numbers and learned bounds.
    residual_stage : bool
        Whether there are two stages. There are unless the fit is plain or given centres.
    mean : dict
        The first stage's "kernel", "length_scale", "lam", "rank", "neighbours" and "warp".
    anchors : int, array-like or Anchors
        The measure on the levels θ: a number of quadrature nodes, or exactly these.
    theta_kernel, theta_length_scale
        The kernel on θ, or the length scale of a Gaussian one.
    bias_kernel, bias_lambda
        The kernel and penalty of the part that depends on θ alone.
    crossing_penalty, hard_non_crossing
        A penalty on, or a constraint against, a raw h that falls with θ.
    regulariser : {"squared", "unsquared"}
    smoothing : float
        The width of the Huber smoothing of the loss.
    plain : bool
        The textbook problem on the numbers as given, whose quantiles may cross.
    route, rank, centres
        The features: "cholesky" (exact), "nystrom", "fourier" or "fourier_sobol"; at most how many;
        or the Nyström centres themselves.
    tol, max_evaluations, folds
        The solver's limits, and the number of cross-validation folds.
    time : str or int
        The column of dates or numbers by which later rows are predicted from earlier ones.
        Validation then goes forward, and each series has a drift of its own.
    exposure : str or int
        The column of time, money or population over which `y` is a count or a total. The mean is
        proportional to it, and answers are in the units of `y`. It needs the default model.
    weight_kind : {"counts", "precisions", "survey"}
        What `sample_weight` stands for.
    keep_rows : bool
        Whether the model stores its training rows, and not blends of them, which may be a little
        more accurate. One with a stated kernel always does.
    learn_kernel : bool
        Whether to learn the scales, variances and periods of the `kernel` that is given.
    validation : str or dict
        In place of `folds`: "loo", {"kfold": k}, {"grouped": k} or {"forward": k}.
    random_state, n_jobs, max_memory, verbose
        The seed (`None` is 0), the threads (`None` is all), the working memory in bytes (2 GB), and
        whether to show progress.

    Attributes
    ----------
    report_ : dict
        It prints as a summary of the fit. Its keys are the `report` of `vvrkhs inspect --json`.
    kernel_, lam_
        The kernel on the inputs (the mean's, if there are two stages) and λ.
    theta_kernel_, bias_kernel_, anchors_
        Those of a model of one stage, else `None`.
    calibration_rows_ : float or None
        The number of rows given to `calibrate`.
    correlations_ : ndarray
        Those of the targets' normal scores, given the inputs.
    """

    _task = "quantile"

    monotonic_cst: ArrayLike | Mapping[str, int] | None = None
    exposure: str | int | None = None
    lower_bound: float | None = None
    upper_bound: float | None = None
    discrete: bool | None = None
    residual_stage: bool | None = None
    mean: Mapping[str, Any] | None = None

    def predict(self, X: ArrayLike, quantiles: ArrayLike | None = None) -> Array:
        """A column for each of a list of `quantiles`. One level, or the median, is a vector."""
        return self._ask_at(X, "quantiles", 0.5 if quantiles is None else quantiles)

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> Array:
        """The two ends of the central interval that holds this share of the distribution."""
        return self._by_target(self._ask(X, Query("interval", [coverage])))

    def predict_mean(self, X: ArrayLike) -> Array:
        """The mean of each row's distribution."""
        return self._by_target(self._ask(X, Query("mean")))[:, 0]

    def predict_total(
        self,
        X: ArrayLike,
        quantiles: ArrayLike | None = None,
        by: str | int | ArrayLike | None = None,
    ) -> Array:
        """The `quantiles` of the sum over the rows of X, from 2,000 joint draws.

        With `by`, the name or place of a column or else a label for each row, there is a row of
        answers for each distinct value, in sorted order. With several targets the sum is over
        those too, but without `by` each row of X then keeps its own total.
        """
        levels, X = 0.5 if quantiles is None else quantiles, _frames.readable_twice(X)
        x, numbers = self._inputs(X), _bridge.numbers(levels, "quantiles")
        if by is None and self._fitted.outputs > 1:
            answer = self._answer(x, Query("total", numbers))
        elif by is None:
            answer = self._answer(x, Query("total_over_rows", numbers, [0] * len(x)))
            answer = answer[0] if len(x) else np.zeros(len(numbers))
        else:
            labels = _frames.values(X, by) if isinstance(by, str | Integral) else by
            places = _labels.positions(labels, _labels.distinct(labels, "by").tolist(), "by")
            answer = self._answer(x, Query("total_over_rows", numbers, places.tolist()))
        return answer if np.ndim(levels) else np.take(answer, 0, axis=-1)

    @property
    def spread_importances_(self) -> Array:
        """As `feature_importances_`, for the distance between levels 0.1 and 0.9."""
        return self._spread_importances()

    def explain(self, X: ArrayLike, quantile: float | Literal["mean"] | None = None) -> Array:
        """What each column of X adds to this `quantile` or to the "mean", and last the base.

        By default it is the median. But it is the mean if there is an exposure, or if the target
        mostly takes one value, such as 0, which the median would then keep whatever the inputs.
        """
        query = Query("mean") if quantile == "mean" else self._query_at(quantile)
        return self._contributions(X, query)

    def cdf(self, X: ArrayLike, y: ArrayLike) -> Array:
        """The probability of a target of at most `y`: one number, or one for each row."""
        return self._ask_with_targets(X, "cdf", y)

    def crps(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Each row's continuous ranked probability score. Lower is better."""
        return self._ask_with_targets(X, "crps", y)

    def sample(
        self,
        X: ArrayLike,
        n_samples: int = 1,
        random_state: int | np.random.RandomState | None = None,
    ) -> Array:
        """`n_samples` draws of all rows together, a column each; new ones each time unless seeded.

        The rows share what is unknown of the function and, in time, each series' drift.
        """
        return self._by_target(self._ask(X, _bridge.draws("sample", n_samples, random_state)))

    def _ask_with_targets(self, X: ArrayLike, name: str, y: ArrayLike) -> Array:
        x = self._inputs(X)
        shape = (len(x), self._fitted.outputs)
        if shape[1] > 1 and np.shape(y) not in ((), shape):
            raise ValueError(f"y has the shape {np.shape(y)}, but it must be a number or {shape}")
        values = np.full(shape, y).ravel() if shape[1] > 1 or np.isscalar(y) else y
        return self._by_target(self._answer(x, Query(name, _bridge.numbers(values, "y"))))[:, 0]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _settings(self) -> dict[str, Any]:
        mean = rust_names(self.mean) if isinstance(self.mean, Mapping) else self.mean
        return super()._settings() | {"mean": mean}

    def _targets(self, y: ArrayLike) -> Array:
        if self._outputs(y) > 1:
            return super()._targets(y)
        return super()._targets(column_or_1d(_bridge.unmasked(y), warn=True))

    def _describe(self, facts: dict[str, Any]) -> None:
        super()._describe(facts)
        self.calibration_rows_: float | None = facts["calibration_rows"]
        self.correlations_ = _bridge.floats(facts.get("correlations", [[1.0]]))
