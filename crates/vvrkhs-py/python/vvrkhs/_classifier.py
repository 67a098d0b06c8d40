"""Classification for every ratio of costs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _bridge, _labels, _native
from ._bridge import Array, Query
from ._infinite import ConformalEstimator


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteCostClassifier(ClassifierMixin, ConformalEstimator):
    """A classifier for every cost at once. What is not set is tuned.

    With two classes, missing a positive costs c = (θ + 1)/2 at θ in [−1, 1], and a false alarm
    1 − c. With more there is no θ, and no parameter that concerns it: `predict` takes `costs`.

    By default a Gaussian process gives the probability. With two classes, a kernel, `lam`,
    `anchors` or another parameter of the infinite task selects the support vector machine.

    Parameters
    ----------
    pos_label
        Of two classes, the positive one. By default it is the one that sorts last.
    monotonic_cst : array-like or dict
        For each column, or by name: 1 if the probability of `pos_label` may not fall with it,
        -1 if it may not rise, else 0. It needs the default model.
    kernel, length_scale
        The kernel on the inputs: a family's name with any length scales, or a whole `Kernel`.
    lam, lambdas
        λ, or the values among which cross-validation chooses it. At θ = 0, `SVC`'s `C` is 1/(4nλ).
    anchors, theta_kernel, theta_length_scale, bias_kernel, bias_lambda, crossing_penalty, \
hard_non_crossing, regulariser, smoothing, plain, route, rank, centres, tol, max_evaluations, \
folds, validation, time, weight_kind, keep_rows, random_state, n_jobs, max_memory, verbose
        As in `InfiniteQuantileRegressor`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    pos_label_
        The positive one of two, else `None`.
    report_ : dict
        It prints as a summary of the fit. Its keys are the `report` of `vvrkhs inspect --json`.
    kernel_, lam_, theta_kernel_, bias_kernel_, anchors_
        Those that were used.
    """

    _task = "classify"

    pos_label: Any = None
    monotonic_cst: ArrayLike | Mapping[str, int] | None = None

    def predict(
        self, X: ArrayLike, theta: ArrayLike | None = None, *, costs: ArrayLike | None = None
    ) -> NDArray[Any]:
        """The likeliest label, or the cheapest at `theta`, with a column for each θ of a list.

        Or the cheapest under `costs`, where `costs[a][b]` is that of deciding `classes_[b]` when
        the class is `classes_[a]`.
        """
        if costs is not None:
            decided = self._ask(X, self._cheapest(costs, theta))[:, 0]
        elif theta is not None:
            decided = self._ask_at(X, "decisions", theta)
        else:
            decided = self._ask(X, Query("labels"))[:, 0]
        labels: NDArray[Any] = self.classes_[self._model_order][decided.astype(np.intp)]
        return labels

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each of `classes_`."""
        return self._ask(X, Query("probabilities"))[:, np.argsort(self._model_order)]

    def predict_set(self, X: ArrayLike, coverage: float = 0.9) -> NDArray[np.bool_]:
        """Whether each of `classes_` is in a set that holds the true one with this probability.

        It is for three or more classes, after `calibrate`.
        """
        return self._ask(X, Query("sets", [coverage]))[:, np.argsort(self._model_order)].astype(
            bool
        )

    def decision_function(self, X: ArrayLike) -> Array:
        """The probability of `classes_[1]` less that of `classes_[0]`, or each of more classes'."""
        probabilities = self.predict_proba(X)
        return np.diff(probabilities)[:, 0] if len(self.classes_) == 2 else probabilities

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows with a label whose label is predicted."""
        predicted, (labels, is_there) = self.predict(X), _labels.observed(y)
        check_consistent_length(predicted, is_there, sample_weight)
        _labels.unseen(labels, self.classes_.tolist())
        weights = None if sample_weight is None else np.asarray(sample_weight)[is_there]
        return float(accuracy_score(labels, predicted[is_there], sample_weight=weights))

    @staticmethod
    def theta_for_costs(false_negative: float, false_positive: float) -> float:
        """The θ for these costs of missing a positive and of a false alarm."""
        return _native.Model.theta_for_costs(false_negative, false_positive)

    def theta_for_sensitivity(self, sensitivity: float) -> float:
        """The least θ at which this share of the positives is found.

        It is judged on the rows of `calibrate`, else on cross-validation, else on training rows.
        """
        return self._fitted.theta_for_sensitivity(sensitivity)

    def theta_for_specificity(self, specificity: float) -> float:
        """The largest θ at which this share of the negatives is kept, judged on the same rows."""
        return self._fitted.theta_for_specificity(specificity)

    @property
    def _model_order(self) -> NDArray[np.intp]:
        """Where each of the model's classes is in `classes_`. Of two, the negative comes first."""
        if hasattr(self, "_loaded_order"):
            return self._loaded_order
        return np.arange(len(self.classes_))[:: -1 if self.pos_label_ == self.classes_[0] else 1]

    def _cheapest(self, costs: ArrayLike, theta: object) -> Query:
        matrix, shape = _bridge.matrix(costs, "costs"), (len(self._fitted.classes),) * 2
        if theta is not None:
            raise ValueError("give only one of theta and costs")
        if matrix.shape != shape:
            raise ValueError(f"costs has the shape {matrix.shape}, but it must be {shape}")
        order = self._model_order
        return Query("cheapest", matrix[np.ix_(order, order)].ravel().tolist())

    def _outputs(self, y: Any) -> int:
        return len(self.classes_)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"pos_label": None}

    def _learn_labels(self, y: ArrayLike | None, tasks: ArrayLike | None) -> None:
        labels, _ = _labels.observed(y)
        classes = _labels.distinct(labels, "y")
        check_classification_targets(labels)
        if len(classes) > 2 and self.pos_label is not None:
            raise ValueError(f"pos_label is for two classes, and y has {len(classes)}")
        if len(classes) < 2:
            raise ValueError(f"y has {len(classes)} class, but classification needs two")
        known = classes.tolist()
        if self.pos_label is not None and self.pos_label not in known:
            raise ValueError(f"pos_label is {self.pos_label!r}, but the classes are {known}")
        self.classes_ = classes
        positive = 1 if self.pos_label is None else known.index(self.pos_label)
        self.pos_label_ = classes[positive] if len(classes) == 2 else None

    def _targets(self, y: ArrayLike) -> Array:
        known = self.classes_[self._model_order].tolist()
        labels, is_there = _labels.observed(
            column_or_1d(np.asarray(_bridge.unmasked(y)), warn=True)
        )
        cells = np.full(len(is_there), known[0], dtype=object)
        cells[is_there] = labels
        return _bridge.matrix(np.where(is_there, _labels.class_numbers(cells, known), np.nan), "y")

    def _named(self, model: _native.Model, y: object) -> _native.Model:
        labels = [
            label if isinstance(label, bool | int | float) else str(label)
            for label in self.classes_[self._model_order].tolist()
        ]
        return super()._named(model.with_classes(labels), y)

    def _restore(self, model: _native.Model) -> None:
        labels = np.array(model.classes)
        self.classes_ = np.sort(labels)
        self._loaded_order: NDArray[np.intp] = np.searchsorted(self.classes_, labels)
        self.pos_label_ = labels[1] if len(labels) == 2 else None
        super()._restore(model)
