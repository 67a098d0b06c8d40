"""Kernel ridge regression of several outputs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from . import _bridge, _labels, _native
from ._base import KernelEstimator
from ._bridge import Array, Query
from ._future import Forecaster
from ._scores import r2

if TYPE_CHECKING:
    from typing import Self


@dataclass(kw_only=True, repr=False, eq=False)
class MultiTaskRidge(MultiOutputMixin, Forecaster, RegressorMixin, KernelEstimator):
    """Kernel ridge regression of several outputs at once. Whatever is not set is tuned.

    NaN in `y` marks an output that was not observed.

    Parameters
    ----------
    kernel : str, Kernel or OperatorKernel
        A family such as "gaussian" or "matern32", whose length scales are tuned, or a whole kernel.
    length_scale : float or array-like
        The family's, or one for each column, in the data's units. `gamma` is 1/(2ℓ²).
    lam : float or "theory"
        λ. `KernelRidge`'s `alpha` is nλ. "theory" takes the λ of the learning-rate theorem.
    lambdas, task_lambdas : array-like
        In place of `lam`: the values among which validation chooses, or a λ for each task.
    lambda_per_task : bool
        Whether to learn a noise level, and so a λ, for each task.
    coupling : float, array-like, "full" or {"low_rank": r}
        How tasks are related: the ω of a mixed effect (0 for independent tasks), a task matrix, or
        the form of the matrix to learn.
    monotonic_cst : array-like or dict
        For each column, or by name: 1 if no answer may fall with it, -1 if none may rise, else 0.
        It needs the default model.
    time : str or int
        The column of dates or numbers by which later rows are predicted from earlier ones.
        Validation then goes forward, and the level may drift.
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
        "holdout", "loo", "gcv", {"kfold": k}, {"grouped": k} or {"forward": k}.
    intercept : bool
        Whether each task has an unpenalised intercept. It does unless the fit is plain.
    plain : bool
        The textbook problem on the numbers as given: no scaling, intercept or approximation.
    route : str
        "kronecker", "cholesky", "conjugate_gradients", "nystrom", "fourier" or "fourier_sobol".
    rank : int
        The number of centres or Fourier features. It selects a low-rank route.
    centres : array-like
        The Nyström centres, one a row.
    updatable : bool
        Keeps the sums that `partial_fit` needs. It selects a low-rank route.
    tol : float
        The relative residual at which iterative routes stop.
    random_state, n_jobs, max_memory, verbose
        The seed (`None` is 0), the threads (`None` is all), the working memory in bytes (2 GB), and
        whether to show progress.

    Attributes
    ----------
    report_ : dict
        It prints as a summary of the fit. Its keys are the `report` of `vvrkhs inspect --json`.
    kernel_, lam_
        The kernel, in the data's units, and λ.
    tasks_ : list
        The label or position of each task.
    intercept_, task_lambdas_, noise_levels_ : ndarray
        For each task.
    task_correlations_ : ndarray or None
        Those of the fitted functions, or of the task matrix of a separable kernel that was set.
    noise_correlations_ : ndarray
        Those of the tasks' noise in one row.
    """

    _task = "ridge"

    monotonic_cst: ArrayLike | Mapping[str, int] | None = None
    time: str | int | None = None
    exposure: str | int | None = None
    learn_kernel: bool | None = None
    coupling: ArrayLike | Mapping[str, Any] | None = None
    lambdas: ArrayLike | None = None
    task_lambdas: ArrayLike | None = None
    lambda_per_task: bool | None = None
    intercept: bool | None = None
    updatable: bool = False

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        tasks: ArrayLike | None = None,
    ) -> Self:
        """Fit a column of `y` for each task or, given `tasks`, one labelled task in each row.

        A weight of 2 is the row twice. Validation keeps the rows of a group together.
        """
        return self._fit(X, y, sample_weight, groups, tasks)

    @available_if(lambda self: self.updatable)
    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        tasks: ArrayLike | None = None,
    ) -> Self:
        """Take more rows. The first call settles the kernel, the features and λ."""
        if not self.__sklearn_is_fitted__():
            return self._fit(X, y, sample_weight, None, tasks)
        rows = self._rows(self._inputs(X), y, sample_weight, tasks=tasks)
        self._adopt(self._fitted.update(rows, self._resources()))
        return self

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> Array:
        """A column for each task or, given `tasks`, that task's value in each row."""
        return self._by_task(X, "outputs" if tasks is None else "tasks", tasks)

    def predict_std(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> Array:
        """The standard deviation of a new observation, noise included, shaped as `predict` is."""
        return self._by_task(X, "deviations" if tasks is None else "task_deviations", tasks)

    def predict_cov(self, X: ArrayLike, *, noise: bool = False) -> Array:
        """The posterior covariances of the function or, with `noise`, of new observations.

        They have the shape (rows, rows), or for several tasks (rows, tasks, rows, tasks).
        """
        found = self._ask(X, Query("covariance", integers=[int(bool(noise))]))
        cells = (len(found) // self._fitted.outputs, self._fitted.outputs)
        return found if self._returns_vector else found.reshape(*cells, *cells)

    def sample(
        self,
        X: ArrayLike,
        n_samples: int = 1,
        random_state: int | np.random.RandomState | None = None,
        *,
        noise: bool = False,
    ) -> Array:
        """Draws at all rows together, as (rows, draws) or (rows, draws, tasks).

        They are of the function or, with `noise`, of new observations; new ones unless seeded.
        """
        query = _bridge.draws("sample" if noise else "functions", n_samples, random_state)
        found = self._ask(X, query)
        shape = (len(found), n_samples, self._fitted.outputs)
        return found if self._returns_vector else found.reshape(shape)

    def predict_gradient(self, X: ArrayLike) -> Array:
        """The slopes in the columns of X, as (rows, columns) or (rows, tasks, columns).

        That in a date is per day. It is 0 in a category, a gap or a column that was left out.
        """
        found = self._ask(X, Query("gradient")).reshape(
            -1, self._fitted.outputs, self._fitted.columns
        )
        slopes = np.zeros((*found.shape[:2], self.n_features_in_))
        for column, place in self._amounts():
            slopes[..., column] = found[..., place]
        return slopes[:, 0] if self._returns_vector else slopes

    def leave_one_out(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        tasks: ArrayLike | None = None,
    ) -> Array:
        """Each row's targets less the predictions of a fit to the other rows, without refitting."""
        rows = self._rows(self._inputs(X), y, sample_weight, tasks=tasks)
        residuals = self._fitted.leave_one_out(rows, self._resources())
        return residuals.reshape(np.asarray(y).shape)

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        tasks: ArrayLike | None = None,
    ) -> float:
        """The mean over the columns of `y` of R² on their observed entries."""
        return r2(y, self.predict(X, tasks=tasks), sample_weight)

    def _amounts(self) -> list[tuple[int, int]]:
        """For each number or date that the model reads, its places in X and among the inputs."""
        if not hasattr(self, "_encoder"):
            return [(column, column) for column in range(self.n_features_in_)]
        columns, amounts = self._encoder.columns, self._encoder.places("number", "date")
        return [(columns.index(name), place) for name, place in amounts.items()]

    def _by_task(self, X: ArrayLike, query: str, tasks: ArrayLike | None) -> Array:
        if tasks is None:
            return self._shaped(self._ask(X, Query(query)))
        wanted = _labels.positions(tasks, self._task_labels(), "tasks").tolist()
        return self._ask(X, Query(query, integers=wanted))[:, 0]

    def _shaped(self, outputs: Array) -> Array:
        return outputs[:, 0] if self._returns_vector else outputs

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if isinstance(self.coupling, Real):
            settings["coupling"] = {"mixed_effect": self.coupling}
        elif not isinstance(self.coupling, str | Mapping | None):
            settings["coupling"] = {"matrix": self.coupling}
        return settings

    def _learn_labels(self, y: ArrayLike | None, tasks: ArrayLike | None) -> None:
        self._returns_vector = tasks is None and np.asarray(y).ndim == 1
        if tasks is not None:
            self.tasks_: list[Any] = _labels.distinct(tasks, "tasks").tolist()

    def _task_labels(self) -> list[Any]:
        return self.tasks_ if hasattr(self, "tasks_") else list(range(self._fitted.outputs))

    def _named(self, model: _native.Model, y: object) -> _native.Model:
        if len(getattr(self, "tasks_", ())) != model.outputs:
            return super()._named(model, y)
        return model.with_schema(self._encoder.schema, [str(task) for task in self.tasks_])

    def _describe(self, facts: dict[str, Any]) -> None:
        super()._describe(facts)
        tasks, correlations = self._model.outputs, facts["task_correlations"]
        if not hasattr(self, "tasks_"):
            self.tasks_ = self._model.output_names or list(range(tasks))
        self.intercept_ = _bridge.floats(facts["intercept"])
        self.task_lambdas_ = _bridge.floats(facts["task_lambdas"])
        self.noise_levels_ = _bridge.floats(facts["noise_levels"])
        self.noise_correlations_ = np.reshape(facts["noise_correlations"], (tasks, tasks))
        self.task_correlations_ = np.reshape(correlations, (tasks, tasks)) if correlations else None

    def _restore(self, model: _native.Model) -> None:
        self._returns_vector = model.outputs == 1
        super()._restore(model)
