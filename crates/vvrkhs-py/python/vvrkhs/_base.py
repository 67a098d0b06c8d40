"""What the estimators share."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _bridge, _encoder, _frames, _labels, _native, _parameters
from ._bridge import Array, Printer, Query, Resources, Rows
from ._encoder import Encoder
from ._explained import Explained
from ._report import Report
from .kernels import Kernel, OperatorKernel, from_dict

if TYPE_CHECKING:
    from typing import Self

_FITTED = ("_model", "_encoder", "_finds_columns", "_loaded_order")
# Parameters that describe the table, or the running of a fit.
_NO_SETTINGS = (
    "time",
    "exposure",
    "monotonic_cst",
    "weight_kind",
    "n_jobs",
    "max_memory",
    "verbose",
)
_RUST_NAMES = {"lam": "lambda", "tol": "tolerance"}


def rust_names(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {_RUST_NAMES.get(name, name): value for name, value in settings.items()}


@dataclass(kw_only=True, repr=False, eq=False)
class Estimator(Explained, BaseEstimator):
    """Parameters are settings of the Rust estimator, where `None` leaves the choice to it."""

    _task: ClassVar[str]

    validation: str | Mapping[str, int] | None = None
    weight_kind: str = "counts"
    keep_rows: bool = False
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None
    max_memory: int | None = None
    verbose: int = 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, which `vvrkhs.load`, the program and Rust all read."""
        parameters = _parameters.stored(self.get_params(deep=False))
        columns = self._encoder.columns if hasattr(self, "_encoder") else None
        self._fitted.save(path, json.dumps({"parameters": parameters, "columns": columns}))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An older pickle lacks the parameters that came later.
        super().__setstate__({field.name: field.default for field in fields(self)} | state)
        # 0.1.0 pickled no encoder.
        if "_model" in state and "_encoder" not in state:
            self._restore_columns(self._model, None)
        if type(state.get("report_")) is dict:
            self.report_ = Report(state["report_"], json.loads(self._model.facts())["summary"])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def _fitted(self) -> _native.Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    def _settings(self) -> dict[str, Any]:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in _NO_SETTINGS:
            settings.pop(name, None)
        settings["seed"] = _bridge.seed(settings.pop("random_state"))
        return rust_names(settings)

    def _resources(self, printer: Printer | None = None) -> Resources:
        budget = self.max_memory
        if isinstance(budget, float) and budget.is_integer():
            budget = int(budget)
        memory = None if budget is None else _bridge.count(budget, "max_memory")
        return Resources(_bridge.threads(self.n_jobs), memory, printer)

    def _fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
        tasks: ArrayLike | None = None,
    ) -> Self:
        X = _frames.taken(X)
        printer = self._begin(X, y)
        table, representation = self._table(X, reset=True), self._representation()
        self._learn_labels(y, tasks)
        rows = self._rows(np.empty((len(table), 0)), y, sample_weight, groups, tasks)
        # If no row counts, the fit will say why.
        weights = counts if (counts := counted(rows)).any() else None
        survey = _encoder.survey(table, self._roles(), weights, representation)
        self._learn_columns([survey], representation)
        x, remarks = self._encoder.encode(table, self._resources())
        _encoder.warn(remarks)
        rows = rows._replace(x=x, schema=self._encoder.schema)
        self._finish(self._fit_rows(rows, self._outputs(y), self._resources(printer)), y, printer)
        return self

    def _representation(self) -> str:
        return _native.representation(self._task, _bridge.to_json(self._settings()))

    def _all_settings(self) -> str:
        """With those that name columns, once it is known which are inputs."""
        return _bridge.to_json(
            self._settings() | self._encoder.directions(getattr(self, "monotonic_cst", None))
        )

    def _fit_rows(self, rows: Rows, outputs: int, resources: Resources) -> _native.Model:
        return _native.fit(self._task, self._all_settings(), outputs, rows, resources)

    def _begin(self, X: Any, y: ArrayLike | None) -> Printer | None:
        """Forget any earlier fit, and note the columns."""
        for name in [name for name in vars(self) if name in _FITTED or name.endswith("_")]:
            delattr(self, name)
        validate_data(self, X, y, skip_check_array=True)
        if names := _frames.names(X):
            self.feature_names_in_ = np.array(names, dtype=object)
        return Printer(type(self).__name__) if self.verbose else None

    def _columns(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", _frames.placeholders(self.n_features_in_)))

    def _roles(self) -> _encoder.Roles:
        time, exposure = self._column("time"), self._column("exposure")
        return _encoder.Roles(self._columns(), time, exposure, str(self.weight_kind))

    def _column(self, role: str) -> str | None:
        """The name of the column that this parameter gives."""
        columns, given = self._columns(), getattr(self, role, None)
        if isinstance(given, Integral) and -len(columns) <= int(given) < len(columns):
            return columns[int(given)]
        if not isinstance(given, str | None):
            raise ValueError(
                f"{role} is {given!r}, but it must be the name or place of a column of X"
            )
        return given

    def _learn_columns(self, surveys: list[bytes], representation: str) -> None:
        schema, remarks = _native.Schema.learn(surveys, representation)
        _encoder.warn(remarks)
        self._encoder = Encoder(schema, self._columns(), hasattr(self, "feature_names_in_"))

    def _learn_labels(self, y: ArrayLike | None, tasks: ArrayLike | None) -> None:
        """Note what `_rows` needs to know of the whole table."""

    def _outputs(self, y: Any) -> int:
        """The number of targets or classes."""
        shape = np.shape(y) if hasattr(y, "shape") else np.asarray(y).shape
        return shape[1] if len(shape) == 2 else 1

    def _is_ready(self, X: Any) -> bool:
        """Whether X would pass scikit-learn's checks, which take longer than a row's answer."""
        if _frames.is_frame(X):
            return _frames.names(X) == list(getattr(self, "feature_names_in_", ()))
        is_numbers = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and len(X) > 0
        is_unnamed = not hasattr(self, "feature_names_in_")
        return bool(is_numbers and is_unnamed and X.shape[1] == self.n_features_in_)

    def _table(self, X: Any, reset: bool) -> Any:
        """A frame as it is, and anything else as an array, once scikit-learn's rules are met."""
        X = _frames.taken(X)
        if not reset and self._is_ready(X):
            return X
        if _frames.is_frame(X):
            if not reset and _frames.is_pandas(X) and not hasattr(self, "_finds_columns"):
                validate_data(self, X, skip_check_array=True, reset=False)
            return X
        # A model of 0.2.0 took an array of times for its ticks.
        if _frames.holds_times(X) and (reset or self._knows_times()):
            return _bridge.unmasked(X)
        if not reset and hasattr(self, "_encoder") and not self._encoder.schema.is_numeric:
            cells = np.asarray(X, dtype=object)
            if cells.ndim == 2:
                return cells
        # The library's own check for infinity says where it is.
        numbers = _bridge.unmasked(X)
        return validate_data(self, numbers, dtype=np.float64, ensure_all_finite=False, reset=reset)

    def _knows_times(self) -> bool:
        return hasattr(self, "_encoder") and not self._encoder.schema.predates_arrow

    def _rows(
        self,
        x: Array,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        tasks: ArrayLike | None = None,
    ) -> Rows:
        schema = self._encoder.schema if hasattr(self, "_encoder") else None
        rows = Rows(x, None if y is None else self._targets(y), schema=schema)
        if sample_weight is not None:
            each = np.full(len(x), sample_weight) if np.isscalar(sample_weight) else sample_weight
            rows = rows._replace(weights=_bridge.vector(each, "sample_weight"))
        if groups is not None:
            known = _labels.distinct(groups, "groups").tolist()
            rows = rows._replace(groups=_labels.positions(groups, known, "groups"))
        if tasks is not None:
            rows = rows._replace(tasks=_labels.positions(tasks, self._task_labels(), "tasks"))
        return rows

    def _targets(self, y: ArrayLike) -> Array:
        return _bridge.matrix(y, "y")

    def _task_labels(self) -> list[Any]:
        raise ValueError("only MultiTaskRidge takes a task for each row")

    def _finish(self, model: _native.Model, y: object, printer: Printer | None) -> None:
        self._adopt(self._named(model, y))
        status = self.report_["status"].replace("_", " ")
        if printer:
            printer.say(f"{status}: λ = {self.lam_:.3g}, kernel {self.report_['kernel']}")
        _encoder.warn(model.warnings)
        if status != "converged":
            advice = "see report_, and try a larger lam or tol"
            message = f"{type(self).__name__} did not converge ({status}): {advice}"
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _named(self, model: _native.Model, y: object) -> _native.Model:
        """The model with the names that its file should hold."""
        targets = list(getattr(y, "columns", [getattr(y, "name", None)]))
        named = len(targets) == model.outputs and all(t and isinstance(t, str) for t in targets)
        return model.with_schema(self._encoder.schema, targets if named else [])

    def _adopt(self, model: _native.Model) -> None:
        self._model = model
        self._describe(json.loads(model.facts()))

    def _describe(self, facts: dict[str, Any]) -> None:
        """Set the fitted attributes."""
        self.report_ = Report(facts["report"], facts["summary"])
        if column := facts["dates_validated_at_random"]:
            advice = f"which is optimistic for forecasts: for those, set time={column!r}"
            self.report_["note"] = f"validated at random, {advice}"
        self.lam_: float = self.report_["lambda"]
        self.kernel_ = from_dict(facts["kernel"])

    def _restore(self, model: _native.Model) -> None:
        saved = json.loads(model.parameters or "{}")
        parameters = _parameters.restored(saved.get("parameters", {"table": {}}))
        for field in fields(self):
            setattr(self, field.name, parameters.get(field.name, field.default))
        self._restore_columns(model, saved.get("columns"))
        self._adopt(model)

    def _restore_columns(self, model: _native.Model, columns: list[str] | None) -> None:
        schema = model.schema
        if schema is None:
            self.n_features_in_ = model.columns
            return
        if columns is None:
            # The training table may have had more columns, so any others are passed over.
            columns, self._finds_columns = schema.names, True
        self.n_features_in_ = len(columns)
        self._encoder = Encoder(schema, columns, columns != _frames.placeholders(len(columns)))
        if self._encoder.by_name:
            self.feature_names_in_ = np.array(columns, dtype=object)

    def _inputs(self, X: ArrayLike) -> Array:
        """New rows as the fitted model takes them."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        table = self._table(X, reset=False)
        if not hasattr(self, "_encoder"):
            return _bridge.matrix(table, "X")
        x, remarks = self._encoder.encode(table, self._resources())
        _encoder.warn(remarks)
        return x

    def _ask(self, X: ArrayLike, query: Query) -> Array:
        return self._answer(self._inputs(X), query)

    def _answer(self, x: Array, query: Query) -> Array:
        # To find far rows is what an outlier detector is for.
        if hasattr(self, "_encoder") and self._task != "density":
            _encoder.warn(self._encoder.schema.far_rows(x))
        return self._fitted.predict(query, x, self._resources())


@dataclass(kw_only=True, repr=False, eq=False)
class KernelEstimator(Estimator):
    """One whose kernel and solver may be stated."""

    kernel: str | Kernel | OperatorKernel | None = None
    length_scale: ArrayLike | None = None
    lam: float | str | None = None
    plain: bool = False
    route: str | None = None
    rank: int | None = None
    centres: ArrayLike | None = None
    tol: float | None = None

    @property
    def centres_(self) -> Array:
        """The encoded rows at which the kernel is expanded."""
        return self._expansion()[0]

    @property
    def coefficients_(self) -> Array:
        """A row for each centre, and a column for each task or anchor."""
        return self._expansion()[1]

    def _expansion(self) -> tuple[Array, Array, list[float], float]:
        if found := self._fitted.expansion():
            return found
        raise AttributeError(
            "this model is no single kernel expansion: fit one with plain=True, or set a kernel"
        )

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self.centres is not None:
            settings["centres"] = _bridge.stored_matrix(self.centres, "centres")
        return settings


def counted(rows: Rows) -> Array:
    """How much each row counts. The fit itself refuses weights and targets that are wrong."""
    weights = np.ones(len(rows.x))
    if rows.weights is not None and len(rows.weights) == len(weights):
        weights = np.where(np.isfinite(rows.weights) & (rows.weights > 0), rows.weights, 0.0)
    if rows.y is not None and len(rows.y) == len(weights):
        weights[np.isnan(rows.y).all(axis=1)] = 0.0
    return weights
