"""The time to an event."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _bridge, _native
from ._base import Estimator
from ._bridge import Array, Query

if TYPE_CHECKING:
    from typing import Self


@dataclass(kw_only=True, repr=False, eq=False)
class SurvivalRegressor(Estimator):
    """The chance of lasting past every time, from rows of which many are not over yet.

    Hazards need not be proportional. Whatever lies past the follow-up is NaN. An answer
    may be given that rows have `lasted` so long already, which is one time or one for each row.
    Times always count from 0.

    Parameters
    ----------
    event_label : optional
        The value of `event` that marks one, if events are not 1, true or yes. Others are censored.
    monotonic_cst : array or dict, optional
        For each column, 1 if no chance of lasting may fall with it, and -1 if none may rise.
    validation, weight_kind, keep_rows, random_state, n_jobs, max_memory, verbose
        As in `InfiniteQuantileRegressor`.

    Attributes
    ----------
    follow_up_ : float
        The longest time for which any training row was followed.
    report_ : dict
        It prints as a summary of the fit. Its `held_out` has the Brier `score`, Kaplan-Meier's as
        the `baseline`, and the `concordance`.
    """

    _task = "survival"
    # Whether rows have an entry, and whether the start of an interval.
    _optional = (False, False)

    event_label: str | int | None = None
    monotonic_cst: ArrayLike | Mapping[str, int] | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        event: ArrayLike | None = None,
        entry: ArrayLike | None = None,
        since: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit the times `y`, at which each row had its `event` or was last seen without it.

        `y` may hold both, as scikit-survival's structured arrays do. A row that came under
        observation late has that time as its `entry`. An event that is known only to lie between
        two times has the earlier one in `since`, where others have NaN.
        """
        self._expect(entry, since)
        return self._fit(X, self._outcomes(y, event, entry, since), sample_weight, groups)

    def predict(
        self, X: ArrayLike, horizon: ArrayLike | None = None, *, lasted: ArrayLike | None = None
    ) -> Array:
        """The mean time, counted up to a `horizon`: by default the end of the follow-up."""
        horizon = json.loads(self._fitted.facts())["follow_up"] if horizon is None else horizon
        return self._ask_at(X, "mean_time", horizon, lasted)

    def predict_survival(
        self, X: ArrayLike, times: ArrayLike, *, lasted: ArrayLike | None = None
    ) -> Array:
        """The chance of lasting past each of `times`, with a column for each of a list."""
        return self._ask_at(X, "survival", times, lasted)

    def predict_hazard(self, X: ArrayLike, times: ArrayLike) -> Array:
        """The rate of events around each of `times`, among rows that have lasted until then."""
        return self._ask_at(X, "hazard", times, None)

    def predict_quantiles(
        self, X: ArrayLike, quantiles: ArrayLike = 0.5, *, lasted: ArrayLike | None = None
    ) -> Array:
        """The time by which this share has ended, or NaN if fewer do within the follow-up."""
        return self._ask_at(X, "time_quantiles", quantiles, lasted)

    def explain(self, X: ArrayLike, time: float | None = None) -> Array:
        """What each column of X adds to the chance of lasting past `time`, and then the base.

        Without a time, the parts are those of `predict`.
        """
        return self._contributions(X, self._query_at(time))

    def evaluate(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        times: ArrayLike = (),
        **outcome: Any,
    ) -> dict[str, Any]:
        """The `brier` score weighted for censoring, that of `kaplan_meier`, and the `concordance`.

        `outcome` has the `event`, and any `entry` or `since`, as in `fit`. The `horizons` of the
        result are the `times`, by default the deciles of the training events.
        """
        rows = self._observed(X, y, sample_weight, **outcome)
        horizons = _bridge.numbers(times, "times")
        found: dict[str, Any] = json.loads(
            self._fitted.survival_score(rows, horizons, self._resources())
        )
        return found

    def score(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, **outcome: Any
    ) -> float:
        """The concordance, as in scikit-survival. `evaluate` takes the same, and says more."""
        concordance = self.evaluate(X, y, sample_weight, **outcome)["concordance"]
        return np.nan if concordance is None else float(concordance)

    def _ask_at(self, X: ArrayLike, name: str, at: ArrayLike, lasted: ArrayLike | None) -> Array:
        points = _bridge.numbers(at, "the list of times or levels")
        so_far = [] if lasted is None else _bridge.numbers(lasted, "lasted")
        answer = self._ask(X, Query(name, points + so_far, [len(points)]))
        return answer if np.ndim(at) else answer[:, 0]

    def _curves(
        self,
        X: ArrayLike,
        y: ArrayLike,
        outcome: dict[str, Any],
        groups: int,
        horizon: float,
        times: ArrayLike,
    ) -> tuple[Array, Array]:
        """For each group by risk and each time: the predicted survival, and Kaplan-Meier's."""
        rows, points = self._observed(X, y, None, **outcome), _bridge.numbers(times, "times")
        count = _bridge.count(groups, "groups")
        found = json.loads(
            self._fitted.survival_curves(rows, count, horizon, points, self._resources())
        )
        return np.array(found["predicted"], float), np.array(found["observed"], float)

    def _expect(self, entry: object, since: object) -> None:
        self._optional = (entry is not None, since is not None)

    def _observed(
        self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None, **outcome: Any
    ) -> _bridge.Rows:
        """New rows, with the columns that the training rows had."""
        x = self._inputs(X)
        for name, was_fitted in zip(("entry", "since"), self._optional, strict=True):
            if outcome.get(name) is not None and not was_fitted:
                raise ValueError(f"{name} is given, but the model was fitted without it")
            if outcome.get(name) is None and was_fitted:
                outcome[name] = np.full(len(x), np.nan)
        return self._rows(x, self._outcomes(y, **outcome), weights)

    def _outcomes(self, y: Any, event: Any = None, entry: Any = None, since: Any = None) -> Array:
        """The columns that the library takes."""
        if event is None:
            fields = getattr(getattr(y, "dtype", None), "names", None) or ()
            if len(fields) != 2:
                raise ValueError(
                    "say which times ended in their event: pass event=, or as y a structured array"
                    " of events and times"
                )
            flag, time = sorted(fields, key=lambda field: y.dtype[field].kind != "b")
            y, event = y[time], y[flag]
        columns = {"y": _times(y, "y"), "event": self._events(event)}
        optional = {"entry": entry, "since": since}
        columns |= {name: _times(v, name) for name, v in optional.items() if v is not None}
        for name, column in columns.items():
            if len(column) != len(columns["y"]):
                raise ValueError(f"{name} has {len(column)} rows, but y has {len(columns['y'])}")
        return np.column_stack(list(columns.values()))

    def _events(self, event: ArrayLike) -> Array:
        cells = np.asarray(_bridge.unmasked(event))
        if cells.ndim != 1:
            raise ValueError(f"event has the shape {cells.shape}, but it must have one dimension")
        words, places = np.unique(cells.astype(str), return_inverse=True)
        label = None if self.event_label is None else str(self.event_label)
        read = _native.read_events(words.tolist(), label)
        if None in read:
            row = int(np.argmax(places == read.index(None)))
            raise ValueError(
                f"event has {words[places[row]]} at row {row}, which is not 0 or 1, true or false,"
                " or yes or no: name the value that marks an event with event_label"
            )
        return _bridge.floats(np.array(read)[places])

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        del settings["event_label"]
        return settings | dict(zip(("late_entry", "intervals"), self._optional, strict=True))

    def _named(self, model: _native.Model, y: object) -> _native.Model:
        return model.with_schema(self._encoder.schema, [])

    def _describe(self, facts: dict[str, Any]) -> None:
        super()._describe(facts)
        self.follow_up_: float = facts["follow_up"]
        late_entry, intervals = facts["optional_columns"]
        self._optional = (late_entry, intervals)


def _times(values: ArrayLike, name: str) -> Array:
    if np.asarray(values).dtype.kind in "mM":
        raise ValueError(f"{name} must hold numbers: divide durations by a unit, such as a day")
    return _bridge.vector(values, name)
