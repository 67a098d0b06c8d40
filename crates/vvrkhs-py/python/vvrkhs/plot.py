"""Figures on Matplotlib axes. Each function draws on `ax`, or on new axes, and returns them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

try:
    from matplotlib import pyplot as plt
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.dates import ConciseDateFormatter
    from matplotlib.ticker import EngFormatter, ScalarFormatter
except ImportError as error:
    raise ImportError("vvrkhs.plot needs Matplotlib: install vvrkhs's `plot` extra") from error

from . import _bridge
from ._base import Estimator
from ._bridge import Array, Query
from ._survival import SurvivalRegressor

__all__ = ["calibration", "effects", "fan", "importance", "survival", "survival_calibration"]

_BLUE, _ORANGE, _GREY = "#0064a5", "#d55e00", "#6e7680"


def fan(
    estimator: Estimator,
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    along: str | int | None = None,
    levels: Sequence[float] = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95),
    output: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Quantiles or expectiles along one column, by default the time or the most important.

    Other columns are at their typical values, so for one series of a panel pass its rows alone.
    Levels are shaded in pairs from the outside in.
    """
    if estimator._task not in ("quantile", "expectile"):
        raise ValueError(f"a fan is of quantiles or expectiles, not of {type(estimator).__name__}")
    x, amounts = estimator._inputs(X), estimator._encoder.places("number", "date")
    time = estimator._column("time")
    along = time if along is None else along
    if along is None:
        shares = dict(zip(estimator._columns(), estimator.feature_importances_, strict=True))
        along = max(amounts, key=shares.__getitem__, default="")
    if (name := estimator._column_name(along)) not in amounts:
        raise ValueError(f"along is {along!r}, but it must be one of {list(amounts)}")
    values, levels = x[:, amounts[name]], sorted(levels)
    grid = np.tile(estimator._explainer(x).typical_row, (200, 1))
    grid[:, amounts[name]] = np.linspace(np.nanmin(values), np.nanmax(values), len(grid))
    found = estimator._answer(grid, Query(f"{estimator._task}s", levels))
    curves = found.reshape(len(grid), len(levels), -1)[..., output].T
    places, values = (_shown(estimator, name, v) for v in (grid[:, amounts[name]], values))
    ax = ax or plt.subplots()[1]
    for k in range(len(levels) // 2):
        label, shade = f"{levels[k]:g} to {levels[-1 - k]:g}", 0.15 + 0.1 * k
        ax.fill_between(
            places, curves[k], curves[-1 - k], color=_BLUE, alpha=shade, lw=0, label=label
        )
    if y is not None:
        ax.scatter(values, _bridge.matrix(y, "y")[:, output], s=6, color="k", alpha=0.3, lw=0)
    if len(levels) % 2:
        middle = len(levels) // 2
        ax.plot(places, curves[middle], color=_ORANGE, label=f"{levels[middle]:g}")
    ax.set(
        xlabel=_text(name),
        ylabel=_text((estimator._fitted.output_names or ["y"] * (output + 1))[output]),
    )
    _shorten(ax.xaxis, ax.yaxis)
    if name in estimator._encoder.places("date"):
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))  # type: ignore[no-untyped-call]
    ax.legend(title="other columns held typical" if x.shape[1] > 1 else None)
    return ax


def calibration(
    estimator: Estimator,
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    output: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Observed against nominal shares, with the range that chance allows a calibrated model.

    They are of rows below each quantile, of rows flagged, or of classes by their probability.
    """
    x, nominal = estimator._inputs(X), np.linspace(0.02, 0.98, 49)
    counts = np.full(len(nominal), len(x))
    if estimator._task == "density":
        observed = estimator._answer(x, Query("outliers", nominal.tolist())).mean(axis=0)
        labels = ("θ", "share of rows flagged")
    elif y is None or estimator._task not in ("quantile", "classify"):
        raise ValueError("calibration is of level sets or, with y, of quantiles or a classifier")
    elif estimator._task == "quantile":
        target = estimator._targets(y)[:, output]
        found = estimator._answer(x, Query("quantiles", nominal.tolist()))
        quantiles = found.reshape(len(x), len(nominal), -1)[..., output]
        misses = (target[:, None] - quantiles)[~np.isnan(target)]
        # At a point mass, any level between the shares without and with it is right.
        observed = nominal.clip((misses < 0).mean(axis=0), (misses <= 0).mean(axis=0))
        labels = ("level θ", "share of rows below the quantile")
    else:
        nominal, observed, counts = _reliability(estimator, x, y)
        labels = ("predicted probability", "observed share")
    ax, margin = ax or plt.subplots()[1], 1.96 * np.sqrt(nominal * (1 - nominal) / counts)
    band = (nominal - margin, nominal + margin)
    ax.fill_between(nominal, *band, color=_GREY, alpha=0.2, lw=0, label="95% range if calibrated")
    ax.plot([0, 1], [0, 1], "--", color=_GREY, lw=1)
    ax.plot(nominal, observed, ".-", color=_BLUE, label="observed")
    ax.set(xlabel=labels[0], ylabel=labels[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.legend()
    return ax


def effects(
    estimator: Estimator,
    column: str | int | None = None,
    *,
    output: int = 0,
    at: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The effect of one column, by default the most important, with two standard errors."""
    column = int(np.argmax(estimator.importance(at))) if column is None else column
    found, ax = estimator.effect(column, output, at=at), ax or plt.subplots()[1]
    values, effect, margin = found["values"], found["effects"], 2 * found["deviations"]
    if values.dtype.kind == "U":
        ax.bar(range(len(values)), effect, yerr=margin, color=_BLUE, alpha=0.6)
        ax.set_xticks(range(len(values)), [_text(name) for name in values], rotation=45, ha="right")
    else:
        ax.fill_between(values, effect - margin, effect + margin, color=_BLUE, alpha=0.2, lw=0)
        ax.plot(values, effect, color=_BLUE)
    ax.axhline(0, color=_GREY, lw=1, ls="--")
    ax.set(xlabel=_text(estimator._column_name(column)), ylabel="effect, ± 2 standard errors")
    _shorten(ax.xaxis, ax.yaxis)
    return ax


def importance(estimator: Estimator, *, most: int = 15, ax: Axes | None = None) -> Axes:
    """A bar for each of the `most` important columns, and for quantiles one more for the spread."""
    shares, spread = estimator.feature_importances_, getattr(estimator, "spread_importances_", None)
    order, ax = np.argsort(shares, kind="stable")[-most:], ax or plt.subplots()[1]
    places = np.arange(len(order))
    if spread is None:
        ax.barh(places, shares[order], color=_BLUE)
    else:
        ax.barh(places + 0.2, shares[order], 0.4, color=_BLUE, label="to the mean")
        ax.barh(places - 0.2, spread[order], 0.4, color=_ORANGE, label="to the spread")
        ax.legend()
    ax.set_yticks(places, [_text(estimator._columns()[column]) for column in order])
    ax.set(xlabel="share of the importance")
    return ax


def survival(
    estimator: SurvivalRegressor,
    X: ArrayLike,
    y: ArrayLike,
    *,
    groups: int = 4,
    ax: Axes | None = None,
    **outcome: Any,
) -> Axes:
    """The mean curves of so many `groups` of rows by risk, each beside its Kaplan-Meier curve.

    `outcome` has the `event`, and any `entry` or `since`, as in `fit`.
    """
    times = np.linspace(0, estimator.follow_up_, 300)
    horizon = json.loads(estimator._fitted.facts())["median_event"]
    predicted, observed = estimator._curves(X, y, outcome, groups, horizon, times)
    ax = ax or plt.subplots()[1]
    for k, (curve, steps) in enumerate(zip(predicted, observed, strict=True)):
        (line,) = ax.plot(times, curve, label=f"risk group {k + 1}")
        ax.step(times, steps, "--", where="post", color=line.get_color(), lw=1)
    ax.plot([], [], "--", color=_GREY, lw=1, label="Kaplan-Meier")
    ax.set(xlabel="time", ylabel="share that lasts", ylim=(-0.02, 1.02))
    _shorten(ax.xaxis)
    ax.legend()
    return ax


def survival_calibration(
    estimator: SurvivalRegressor,
    X: ArrayLike,
    y: ArrayLike,
    time: float,
    *,
    groups: int = 8,
    ax: Axes | None = None,
    **outcome: Any,
) -> Axes:
    """Kaplan-Meier's chance of lasting past `time` against the predicted, in groups by risk."""
    predicted, observed = estimator._curves(X, y, outcome, groups, time, [time])
    ax = ax or plt.subplots()[1]
    ax.plot([0, 1], [0, 1], "--", color=_GREY, lw=1)
    ax.plot(predicted[:, 0], observed[:, 0], "o-", color=_BLUE)
    ax.set(xlabel=f"predicted chance of lasting past {time:g}", ylabel="Kaplan-Meier")
    return ax


def _reliability(estimator: Estimator, x: Array, y: ArrayLike) -> tuple[Any, Any, Any]:
    """By tenths of the probability of the positive class, or of the likeliest of more."""
    probabilities, classes = (
        estimator._answer(x, Query("probabilities")),
        estimator._targets(y)[:, 0],
    )
    chosen = probabilities.argmax(axis=1) if probabilities.shape[1] > 2 else np.ones(len(x), int)
    rows = np.flatnonzero(~np.isnan(classes))
    predicted, is_right = probabilities[rows, chosen[rows]], (classes == chosen)[rows]
    bins = np.array_split(np.argsort(predicted), min(10, len(rows)))
    means = [np.array([values[rows].mean() for rows in bins]) for values in (predicted, is_right)]
    return means[0], means[1], np.array([len(rows) for rows in bins])


def _shown(estimator: Estimator, name: str, values: Array) -> Any:
    is_date = name in estimator._encoder.places("date")
    return np.round(values * 86_400).astype("datetime64[s]") if is_date else values


class _Letters(EngFormatter):
    """Writes 2.5M and 3B, as the program's plots do."""

    def format_eng(self, num: float) -> str:
        return super().format_eng(num).replace("G", "B")


def _shorten(*axes: Axis) -> None:
    """Only large numbers that differ in their first digits, so neither dates nor postcodes."""
    for axis in axes:
        low, high = axis.get_data_interval()
        size = max(abs(low), abs(high))
        if isinstance(axis.get_major_formatter(), ScalarFormatter) and 1e4 <= size < 20 * (
            high - low
        ):
            axis.set_major_formatter(_Letters(sep=""))


def _text(name: str) -> str:
    """Matplotlib would read what stands between dollar signs as a formula."""
    return name.replace("$", r"\$")
