"""An infinite task under a loss of the user's own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from . import _bridge, _native
from ._bridge import Array, Query, Resources, Rows
from ._infinite import SupervisedEstimator
from ._scores import Regressor


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteTaskRegressor(Regressor, SupervisedEstimator):
    """One fit for a whole family of tasks, given by a loss. Whatever is not set is tuned.

    Parameters
    ----------
    loss : callable
        `loss(theta, y, u)` returns the loss of predicting `u` for `y`, and its derivative in `u`.
        It is called for a batch at a time: `u` has the shape (rows, anchors), `y` (rows, 1), and
        `theta` (anchors,) or, if a θ is several numbers, (anchors, numbers). It must be convex in
        `u`, and converges best with its corners rounded. A model file does not keep it.
    anchors : int, array-like or Anchors
        The measure on θ, by default uniform on (0, 1).
    kernel, lam, plain and the others
        As in `InfiniteQuantileRegressor`.

    Attributes
    ----------
    report_, kernel_, lam_, theta_kernel_, bias_kernel_, anchors_
        As in `InfiniteQuantileRegressor`.
    centres_, coefficients_, bias_coefficients_, intercept_
        h(x)(θ) is Σᵢⱼ aᵢⱼ k(x, zᵢ) k_Θ(θ, θⱼ) + Σⱼ bⱼ k_b(θ, θⱼ) + c, with these z, a, b and c.
    """

    _task = "custom"

    loss: Callable[[Array, Array, Array], tuple[ArrayLike, ArrayLike]] | None = None

    def predict(self, X: ArrayLike, theta: ArrayLike | None = None) -> Array:
        """A column for each θ of a list, or for each row of a table. By default, h's mean."""
        if theta is None:
            return self._ask(X, Query("mean"))[:, 0]
        return self._ask_at(X, "raw", np.ravel(theta) if np.ndim(theta) == 2 else theta)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"loss": None}

    def _representation(self) -> str:
        # The classifier has just the settings that all infinite tasks share.
        return _native.representation("classify", _bridge.to_json(self._settings()))

    def _targets(self, y: ArrayLike) -> Array:
        return super()._targets(column_or_1d(_bridge.unmasked(y), warn=True))

    def _fit_rows(self, rows: Rows, outputs: int, resources: Resources) -> _native.Model:
        loss = self.loss
        if not callable(loss):
            raise ValueError(f"loss is {loss!r}, but it must be a function of theta, y and u")

        def by_anchor(theta: Array, y: Array, u: Array) -> tuple[Array, ...]:
            found = loss(theta[:, 0] if theta.shape[1] == 1 else theta, y, u.T)
            if not isinstance(found, tuple | list) or len(found) != 2:
                raise TypeError("the loss must return two arrays: its values, and their slopes")
            shapes = [np.shape(part) for part in found]
            if shapes != [u.T.shape] * 2:
                raise ValueError(f"the loss returned the shapes {shapes}, but u has {u.T.shape}")
            return tuple(_bridge.floats(np.transpose(part)) for part in found)

        return _native.fit_loss(by_anchor, self._all_settings(), rows, resources)
