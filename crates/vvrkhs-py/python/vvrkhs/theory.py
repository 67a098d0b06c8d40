"""Error bounds, and the spectrum of a fitted model.

Each bound is a dict with its `value`, the `trivial` bound that it has to beat, whether it is
`vacuous`, and its `kind`: a "guarantee" if every constant was fixed before the sample was seen, and
otherwise an "estimate". `delta` is the probability with which a bound may fail.
"""

import json
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _bridge, _native
from ._base import Estimator
from ._native import Bennett
from ._report import Report
from .kernels import Kernel, Mercer, OperatorKernel, from_dict

__all__ = [
    "Bennett",
    "LearningRate",
    "Report",
    "bounds",
    "certify",
    "fitted_bound",
    "sharp_bound",
    "spectrum",
]

_Norm = Literal["l2", "rkhs"]


def _report(figures: str, text: str) -> Report:
    """With the keys of `vvrkhs bound --json`."""
    return Report(json.loads(figures), text)


def bounds(
    estimator: Estimator,
    X: ArrayLike,
    y: ArrayLike,
    *,
    output_bound: float | None = None,
    norm_bound: float | None = None,
    noise: float | None = None,
    delta: float = 0.05,
) -> Report:
    """The bounds of a fitted estimator, given the unweighted rows that it was fitted to.

    A ridge gets estimated learning rates and, given `norm_bound` and `noise`, its `fitted_bound`.
    A classifier or a quantile model of one stage gets bounds on its risk; the latter needs
    `output_bound`, a known limit on |y|, for a guarantee. Any other model gets `no_theorem`.
    """
    if (norm_bound is None) != (noise is None):
        raise ValueError("the fitted bound needs both norm_bound and noise")
    known = None if norm_bound is None or noise is None else (norm_bound, noise)
    rows = _bridge.Rows(estimator._inputs(X), None if y is None else estimator._targets(y))
    model, resources = estimator._fitted, estimator._resources()
    return _report(*_native.model_bounds(model, rows, output_bound, known, delta, resources))


def fitted_bound(
    kernel: Kernel | OperatorKernel,
    X: ArrayLike,
    *,
    norm_bound: float,
    noise: float,
    lam: float | None = None,
    at: ArrayLike | None = None,
    delta: float = 0.05,
) -> dict[str, Any]:
    """A bound on the root mean square error of the plain ridge with this kernel on the inputs `X`.

    The true function's norm is at most `norm_bound`, and the noise is sub-Gaussian with the
    parameter `noise`. The bound is at `X`, or `at` other inputs; and at `lam`, or at the `lambda`
    that makes it least. Its `band` bounds the error at each of those inputs, all at once.
    """
    assumptions = _bridge.to_json({"norm_bound": norm_bound, "noise": noise, "delta": delta})
    x, inputs = _bridge.matrix(X, "X"), None if at is None else _bridge.matrix(at, "at")
    resources = _bridge.Resources(_bridge.threads())
    found = _native.fitted_bound(assumptions, _bridge.to_json(kernel), x, inputs, lam, resources)
    return dict(json.loads(found))


def spectrum(
    estimator: Estimator,
    X: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    leading: int | None = None,
) -> Mercer:
    """The Mercer decomposition on `X` of a fitted estimator's kernel, on the scale of its λ."""
    kernel = from_dict(json.loads(estimator._fitted.effective_kernel()))
    return Mercer(kernel, estimator._inputs(X), sample_weight=sample_weight, leading=leading)


def certify(losses: ArrayLike, loss_bound: float, *, delta: float = 0.05) -> Report:
    """A bound on any model's expected loss, from its losses in [0, `loss_bound`] on new rows."""
    return _report(*_native.certify(_bridge.vector(losses, "losses"), loss_bound, delta))


class LearningRate:
    """Gui and Zhang's results for the multi-task ridge, under assumptions fixed beforehand.

    `kappa` is at least the square root of every entry of K(x, x), and `output_bound` at least every
    |y|. The regression function is L_K^r g, where r is `smoothness`, in (½, 1], and ‖g‖ is at most
    `source_norm`.
    """

    def __init__(
        self,
        *,
        samples: int,
        tasks: int,
        kappa: float,
        output_bound: float,
        smoothness: float,
        source_norm: float,
        delta: float = 0.05,
    ) -> None:
        assumptions = {name: value for name, value in locals().items() if name != "self"}
        self._rate = _native.LearningRate(_bridge.to_json(assumptions))

    def report(self) -> Report:
        """Theorem 4.9: its `lambda`, and the `rkhs_bound` and `l2_bound` on the error there."""
        return _report(*self._rate.report())

    def errors(self, lam: float, norm: _Norm = "l2") -> dict[str, Any]:
        """The `total` error at any λ, and its `approximation` and `sampling` parts."""
        return dict(json.loads(self._rate.errors(lam, json.dumps(norm))))

    def samples_needed(self, error: float, norm: _Norm = "l2") -> int | None:
        """The fewest samples that bring the bound down to `error`; `None` past 2⁵³."""
        return self._rate.samples_needed(error, json.dumps(norm))

    def tasks_carried(
        self, error: float, norm: _Norm = "l2", growth: Literal["fixed", "root_of_tasks"] = "fixed"
    ) -> int | None:
        """The most tasks that keep the bound within `error`, as `source_norm` grows with them."""
        return self._rate.tasks_carried(error, json.dumps(norm), json.dumps(growth))


def sharp_bound(
    *,
    samples: int,
    operator_norm: float,
    frobenius_norm: float,
    noise_bound: float,
    noise_variance: float,
    smoothness: float,
    source_norm: float,
    eigenvalues: ArrayLike,
    remaining_trace: float = 0.0,
    function_bound: float | None = None,
    delta: float = 0.05,
    lam: float | None = None,
) -> dict[str, Any]:
    """The effective-dimension bound on the ridge's L² error, at `lam` or at the best λ.

    The norms bound those of K(x, x), and the eigenvalues are those of L_K. Any `smoothness` above 0
    will do. Below ½ the truth is rougher than the kernel, and the bound needs `function_bound`: at
    least the Euclidean norm of the regression function at any input.
    """
    assumptions = _bridge.to_json(locals() | {"lam": None})
    return dict(json.loads(_native.sharp_bound(assumptions, lam)))
