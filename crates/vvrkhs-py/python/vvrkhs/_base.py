"""What the four estimators share."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _bridge, _labels, _native
from ._bridge import Array, Printer, Query, Resources, Rows
from .kernels import Kernel, OperatorKernel, from_dict

if TYPE_CHECKING:
    from typing_extensions import Self

_RUST_NAMES = {"lam": "lambda", "tol": "tolerance"}


def rust_names(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {_RUST_NAMES.get(name, name): value for name, value in settings.items()}


@dataclass(kw_only=True, repr=False, eq=False)
class Estimator(BaseEstimator):
    """Parameters are settings of the Rust estimator, where `None` leaves the choice to it."""

    _task: ClassVar[str]

    kernel: str | Kernel | OperatorKernel | None = None
    length_scale: ArrayLike | None = None
    lam: float | str | None = None
    validation: str | Mapping[str, int] | None = None
    plain: bool = False
    route: str | None = None
    rank: int | None = None
    centres: ArrayLike | None = None
    tol: float | None = None
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None
    max_memory: int | None = None
    verbose: int = 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, which `vvrkhs.load`, the program and Rust all read."""
        self._fitted.save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def _fitted(self) -> _native.Model:
        check_is_fitted(self)
        return self._model

    def _settings(self) -> dict[str, Any]:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in ("n_jobs", "max_memory", "verbose"):
            del settings[name]
        settings["seed"] = _bridge.seed(settings.pop("random_state"))
        if self.centres is not None:
            settings["centres"] = _bridge.stored_matrix(self.centres, "centres")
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
        printer = self._begin(X, y)
        self._learn_labels(y, tasks)
        rows = self._rows(self._numbers(X), y, sample_weight, groups, tasks)
        self._finish(self._solve(rows, self._resources(printer)), y, printer)
        return self

    def _begin(self, X: ArrayLike, y: ArrayLike | None) -> Printer | None:
        """Forget any earlier fit, and note the columns."""
        for name in [name for name in vars(self) if name == "_model" or name.endswith("_")]:
            delattr(self, name)
        validate_data(self, X, y, skip_check_array=True)
        return Printer(type(self).__name__) if self.verbose else None

    def _learn_labels(self, y: ArrayLike | None, tasks: ArrayLike | None) -> None:
        """Note what `_rows` needs to know of the whole table."""

    def _numbers(self, X: ArrayLike, reset: bool = True) -> Array:
        # The library's own check for NaN says where it is.
        x = validate_data(self, X, dtype=np.float64, ensure_all_finite=False, reset=reset)
        return _bridge.floats(x)

    def _rows(
        self,
        x: Array,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        tasks: ArrayLike | None = None,
    ) -> Rows:
        rows = Rows(x, None if y is None else self._targets(y))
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

    def _solve(self, rows: Rows, resources: Resources) -> _native.Model:
        return _native.fit(self._task, _bridge.to_json(self._settings()), rows, resources)

    def _finish(self, model: _native.Model, y: object, printer: Printer | None) -> None:
        self._adopt(self._named(model, y))
        status = self.report_["status"].replace("_", " ")
        if printer:
            printer.say(f"{status}: λ = {self.lam_:.3g}, kernel {self.report_['kernel']}")
        if status != "converged":
            advice = "see report_, and try a larger lam or tol"
            message = f"{type(self).__name__} did not converge ({status}): {advice}"
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _named(self, model: _native.Model, y: object) -> _native.Model:
        """The model with the names that its file should hold."""
        if not hasattr(self, "feature_names_in_"):
            return model
        targets = list(getattr(y, "columns", [getattr(y, "name", None)]))
        named = len(targets) == model.outputs and all(t and isinstance(t, str) for t in targets)
        return model.with_names(self.feature_names_in_.tolist(), targets if named else [])

    def _adopt(self, model: _native.Model) -> None:
        self._model = model
        self._describe(json.loads(model.facts()))

    def _describe(self, facts: dict[str, Any]) -> None:
        """Set the fitted attributes."""
        self.report_: dict[str, Any] = facts["report"]
        self.lam_: float = self.report_["lambda"]
        self.kernel_ = from_dict(facts["kernel"])

    def _restore(self, model: _native.Model) -> None:
        names = model.input_names
        self.n_features_in_ = len(names) or model.columns
        if names and names != placeholder_names(len(names)):
            self.feature_names_in_ = np.array(names, dtype=object)
        self._adopt(model)

    def _inputs(self, X: ArrayLike) -> Array:
        """New rows as the fitted model takes them."""
        model = self._fitted
        if not model.reads_text:
            return self._numbers(X, reset=False)
        x, remarks = model.encode(model.input_names, _labels.text_rows(X, model.input_names))
        for remark in remarks:
            warnings.warn(remark, stacklevel=4)
        return x

    def _ask(self, X: ArrayLike, query: Query) -> Array:
        return self._fitted.predict(query, self._inputs(X), self._resources())


def placeholder_names(columns: int) -> list[str]:
    """A file can name its outputs only if its inputs have names too."""
    return [f"x{column}" for column in range(columns)]
