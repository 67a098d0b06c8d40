"""Importance, effects and contributions, for every estimator."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._bridge import Array, Query, Resources

if TYPE_CHECKING:
    from ._encoder import Encoder


@lru_cache(maxsize=4)
def _explainer(model: _native.Model) -> _native.Explainer | None:
    """Cached outside the estimator, whose attributes scikit-learn forbids `predict` to change."""
    reference = model.reference
    return None if reference is None else _native.Explainer(model, reference)


class Explained:
    """All of it is relative to the reference rows that the model keeps."""

    if TYPE_CHECKING:
        _task: ClassVar[str]
        _encoder: Encoder
        n_features_in_: int

        @property
        def _fitted(self) -> _native.Model: ...
        def _inputs(self, X: ArrayLike) -> Array: ...
        def _resources(self) -> Resources: ...
        def _columns(self) -> list[str]: ...

    @property
    def feature_importances_(self) -> Array:
        """Each column's share in how much the answer changes when its values are shuffled."""
        return self.importance()

    def importance(self, at: float | None = None) -> Array:
        """`feature_importances_`, or the same for the answer `at` one level or time."""
        explainer, query = self._explainer(), self._query_at(at)
        stored = self._fitted.importance if query is None else None
        found = stored or explainer.importance(query, self._resources())
        return self._by_column(np.array(found), explainer)

    def explain(self, X: ArrayLike) -> Array:
        """What each column of X adds to each row's answer, and in one more column the base.

        Along the last axis they sum to the mean, the probability of the positive class or the
        level. Several targets, or more than two classes, add an axis before it.
        """
        return self._contributions(X, None)

    def effect(
        self, column: str | int, output: int = 0, *, at: float | None = None
    ) -> dict[str, Any]:
        """How the mean answer changes as this column alone does.

        It has the `values` tried, the `effects` there and their standard errors, `deviations`.
        Answers that are never negative also have `factors`: each mean over the usual one.
        For categories the values are names. `output` is the place of a target or class, and `at`
        a quantile's or expectile's level, or a time to last past.
        """
        explainer, name = self._explainer(), self._column_name(column)
        if name not in (names := self._input_names(explainer)):
            raise ValueError(f"{column!r} is none of the model's inputs {names}")
        query, resources = self._query_at(at), self._resources()
        found = json.loads(explainer.effect(query, names.index(name), output, resources))
        found["values"] = found.pop("categories", found["values"])
        effect = {key: np.array(values) for key, values in found.items()}
        if hasattr(self, "_encoder") and name in self._encoder.places("date"):
            effect["values"] = np.round(effect["values"] * 86_400).astype("datetime64[s]")
        return effect

    def _column_name(self, column: str | int) -> str:
        return column if isinstance(column, str) else self._columns()[column]

    def _input_names(self, explainer: _native.Explainer) -> list[str]:
        return self._encoder.names if hasattr(self, "_encoder") else explainer.names

    def _explainer(self, x: Array | None = None) -> _native.Explainer:
        if explainer := _explainer(self._fitted):
            return explainer
        if x is None:
            raise AttributeError("this model was saved without reference rows: fit it again")
        return _native.Explainer(self._fitted, x)

    def _query_at(self, at: float | None) -> Query | None:
        """`None` is the model's main answer."""
        if at is None:
            return None
        if self._task in ("quantile", "expectile"):
            return Query(f"{self._task}s", [at])
        if self._task == "survival":
            return Query("survival", [at], [1])
        raise ValueError(f"at is for quantiles, expectiles and survival, not {type(self).__name__}")

    def _spread_importances(self) -> Array:
        explainer = self._explainer()
        return self._by_column(np.array(explainer.spread_importance(self._resources())), explainer)

    def _contributions(self, X: ArrayLike, query: Query | None) -> Array:
        x = self._inputs(X)
        explainer = self._explainer(x)
        parts = explainer.contributions(query, x, self._resources())
        parts = np.hstack([self._by_column(parts[:, :-1], explainer), parts[:, -1:]])
        return parts if len(parts) == len(x) else parts.reshape(len(x), -1, parts.shape[1])

    def _by_column(self, of_inputs: Array, explainer: _native.Explainer) -> Array:
        """With 0 for each column that the model left out."""
        spread = np.zeros((*of_inputs.shape[:-1], self.n_features_in_))
        places = {name: place for place, name in enumerate(self._columns())}
        spread[..., [places[name] for name in self._input_names(explainer)]] = of_inputs
        return spread
