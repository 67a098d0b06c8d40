"""Classification for every ratio of costs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _bridge, _labels, _native
from ._bridge import Array, Query
from ._infinite import SupervisedEstimator

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteCostClassifier(ClassifierMixin, SupervisedEstimator):
    """A support vector machine of two classes for every cost at once. What is not set is tuned.

    At θ in [−1, 1], missing a positive costs c = (θ + 1)/2 and a false alarm 1 − c.

    Parameters
    ----------
    pos_label
        The positive class. By default it is the one that sorts last.
    kernel, length_scale
        The kernel on the inputs: a family's name with any length scales, or a whole `Kernel`.
    lam, lambdas
        λ, or the values among which cross-validation chooses it. At θ = 0, `SVC`'s `C` is 1/(4nλ).
    anchors, theta_kernel, theta_length_scale, bias_kernel, bias_lambda, crossing_penalty, \
hard_non_crossing, regulariser, smoothing, plain, route, rank, centres, tol, max_evaluations, \
folds, validation, time, weight_kind, random_state, n_jobs, max_memory, verbose
        As in `InfiniteQuantileRegressor`.

    Attributes
    ----------
    classes_ : ndarray
        The two labels, sorted.
    pos_label_
        The positive one.
    report_ : dict
        What was chosen and how the fit went, as `vvrkhs inspect --json` has it.
    kernel_, lam_, theta_kernel_, bias_kernel_, anchors_
        Those that were used.
    """

    _task = "classify"

    pos_label: Any = None

    def predict(self, X: ArrayLike, theta: ArrayLike | None = None) -> NDArray[Any]:
        """The likelier label, or the cheaper one at `theta`, with a column for each θ of a list."""
        if theta is None:
            positive = self._ask(X, Query("labels"))[:, 0]
        else:
            positive = self._ask_at(X, "decisions", theta)
        labels: NDArray[Any] = self.classes_[self._negative_first][positive.astype(np.intp)]
        return labels

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each of `classes_`: the share of θ at which it is chosen."""
        positive = self._ask(X, Query("probability"))
        return np.hstack([1 - positive, positive])[:, self._negative_first]

    def decision_function(self, X: ArrayLike) -> Array:
        """The probability of `classes_[1]` less that of `classes_[0]`."""
        return np.diff(self.predict_proba(X))[:, 0]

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

    def calibrate(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Correct the probabilities on these held-out rows, and judge sensitivity on them."""
        return self._calibrate(X, y, sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    @property
    def _negative_first(self) -> slice:
        return slice(None, None, 1 if self.pos_label_ == self.classes_[1] else -1)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"pos_label": None}

    def _learn_labels(self, y: ArrayLike | None, tasks: ArrayLike | None) -> None:
        labels, _ = _labels.observed(y)
        classes = _labels.distinct(labels, "y")
        check_classification_targets(labels)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(classes)} classes: wrap the "
                "estimator in sklearn.multiclass.OneVsRestClassifier"
            )
        if len(classes) < 2:
            raise ValueError(f"y has {len(classes)} class, but classification needs two")
        known = classes.tolist()
        if self.pos_label is not None and self.pos_label not in known:
            raise ValueError(f"pos_label is {self.pos_label!r}, but the classes are {known}")
        self.classes_ = classes
        self.pos_label_ = classes[1 if self.pos_label is None else known.index(self.pos_label)]

    def _targets(self, y: ArrayLike) -> Array:
        known = self.classes_[self._negative_first].tolist()
        labels, is_there = _labels.observed(
            column_or_1d(np.asarray(_bridge.unmasked(y)), warn=True)
        )
        cells = np.full(len(is_there), known[0], dtype=object)
        cells[is_there] = labels
        return _bridge.matrix(np.where(is_there, _labels.positions(cells, known, "y"), np.nan), "y")

    def _named(self, model: _native.Model, y: object) -> _native.Model:
        negative, positive = (
            label if isinstance(label, bool | int | float) else str(label)
            for label in self.classes_[self._negative_first].tolist()
        )
        return super()._named(model.with_classes(negative, positive), y)

    def _restore(self, model: _native.Model) -> None:
        labels = np.array(model.classes)
        self.classes_, self.pos_label_ = np.sort(labels), labels[1]
        super()._restore(model)
