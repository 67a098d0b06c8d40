# Written by `cargo xtask codegen`.
from os import PathLike
from typing import Any, Final, SupportsFloat, SupportsIndex, final

from _typeshed import Incomplete, SupportsGetItem

from vvrkhs._bridge import Array, Query, Resources, Rows

__all__ = [
    "VERSION",
    "Bennett",
    "Column",
    "Explainer",
    "LearningRate",
    "Mercer",
    "Model",
    "Schema",
    "answer",
    "certify",
    "construct",
    "describe",
    "fit",
    "fit_loss",
    "fit_sharded",
    "fitted_bound",
    "gram",
    "is_operator",
    "merge",
    "model_bounds",
    "operator_gram",
    "read_events",
    "representation",
    "sharp_bound",
    "survey",
]

VERSION: Final[str]

@final
class Bennett:
    """
    How far the mean of independent copies of ξ can lie from Eξ, given ‖ξ‖ ≤ `norm_bound` and
    E‖ξ‖² ≤ `second_moment`.
    """
    def __getnewargs__(self, /) -> tuple[float, float]: ...
    def __new__(
        cls,
        /,
        norm_bound: SupportsFloat | SupportsIndex,
        second_moment: SupportsFloat | SupportsIndex,
    ) -> Bennett: ...
    def deviation(self, /, samples: SupportsIndex, delta: SupportsFloat | SupportsIndex) -> float:
        """
        The deviation whose tail is `delta`.
        """
    def samples_needed(
        self, /, deviation: SupportsFloat | SupportsIndex, delta: SupportsFloat | SupportsIndex
    ) -> int | None:
        """
        The fewest samples whose tail at `deviation` is at most `delta`; `None` past 2⁵³.
        """
    def tail(self, /, samples: SupportsIndex, deviation: SupportsFloat | SupportsIndex) -> float:
        """
        A bound on the probability that the mean of `samples` copies is off by `deviation` or more.
        """

@final
class Column:
    @property
    def is_numeric(self, /) -> bool:
        """
        Whether its cells are numbers or flags by their type.
        """
    @staticmethod
    def of_categories(
        names: SupportsGetItem[int, str], codes: Incomplete, is_ordered: bool
    ) -> Column:
        """
        A negative code is a gap.
        """
    @staticmethod
    def of_flags(flags: Incomplete, gaps: Incomplete) -> Column: ...
    @staticmethod
    def of_frame(frame: Any) -> list[tuple[str, Column]]:
        """
        The name and the column of each field of an Arrow stream.
        """
    @staticmethod
    def of_stream(cells: Any) -> Column:
        """
        The Arrow stream of one column.
        """
    @staticmethod
    def of_texts(texts: SupportsGetItem[int, str]) -> Column: ...
    @staticmethod
    def of_words(arrow_type: str, words: Incomplete, gaps: Incomplete | None) -> Column:
        """
        The bits of an Arrow type that has 64 of them, such as `Float64` or `Duration(ns)`.
        """
    @property
    def rows(self, /) -> int: ...

@final
class Explainer:
    def __new__(cls, /, model: Model, rows: Array) -> Explainer: ...
    def contributions(self, /, query: Query | None, x: Array, resources: Resources) -> Array:
        """
        For each row and answer, each input's part and last the base.
        """
    def effect(
        self,
        /,
        query: Query | None,
        input: SupportsIndex,
        answer: SupportsIndex,
        resources: Resources,
    ) -> str: ...
    def importance(self, /, query: Query | None, resources: Resources) -> list[float]: ...
    @property
    def names(self, /) -> list[str]: ...
    def spread_importance(self, /, resources: Resources) -> list[float] | None: ...
    @property
    def typical_row(self, /) -> list[float]: ...

@final
class LearningRate:
    """
    Arguments that are enums come as JSON.
    """
    def __getnewargs__(self, /) -> tuple[str]: ...
    def __new__(cls, /, assumptions: str) -> LearningRate: ...
    def errors(self, /, lam: SupportsFloat | SupportsIndex, norm: str) -> str: ...
    def report(self, /) -> tuple[str, str]: ...
    def samples_needed(self, /, error: SupportsFloat | SupportsIndex, norm: str) -> int | None: ...
    def tasks_carried(
        self, /, error: SupportsFloat | SupportsIndex, norm: str, growth: str
    ) -> int | None: ...

@final
class Mercer:
    def __new__(
        cls,
        /,
        kernel: str,
        x: Array,
        weights: Array | None,
        leading: SupportsIndex | None,
        resources: Resources,
    ) -> Mercer: ...
    def coefficients(self, /, f: Array) -> list[float]: ...
    def effective_dimension(self, /, lam: SupportsFloat | SupportsIndex) -> float: ...
    def eigenfunction(self, /, j: SupportsIndex, x: Array, resources: Resources) -> Array: ...
    @property
    def eigenvalues(self, /) -> list[float]: ...
    def expansion(
        self,
        /,
        x: SupportsGetItem[int, SupportsFloat | SupportsIndex],
        z: SupportsGetItem[int, SupportsFloat | SupportsIndex],
        terms: SupportsIndex,
    ) -> Array: ...
    def power(self, /, r: SupportsFloat | SupportsIndex, f: Array) -> Array: ...
    def project(self, /, f: Array, terms: SupportsIndex) -> Array: ...
    @property
    def residual(self, /) -> float: ...
    def rkhs_norm(self, /, f: Array) -> float: ...
    @property
    def trace(self, /) -> float: ...
    def truncation_error(self, /, terms: SupportsIndex) -> float: ...

@final
class Model:
    def __getnewargs__(self, /) -> tuple[bytes]:
        """
        A pickle holds the model file.
        """
    def __new__(cls, /, bytes: bytes) -> Model: ...
    def calibrate(
        self, /, rows: Rows, within: SupportsIndex | None, resources: Resources
    ) -> Model: ...
    @property
    def classes(self, /) -> list[bool | int | float | str]: ...
    @property
    def columns(self, /) -> int: ...
    def effective_kernel(self, /) -> str: ...
    def expansion(self, /) -> tuple[Array, Array, list[float], float] | None:
        """
        The centres, coefficients, bias and intercept, if the model is a kernel expansion.
        """
    def facts(self, /) -> str:
        """
        The report, the kernels and whatever else the model can tell without inputs.
        """
    def future(self, /, horizon: SupportsIndex) -> list[tuple[str, list[str]]]:
        """
        The name and the cells of each column of a forecast's rows.
        """
    @property
    def importance(self, /) -> list[float] | None:
        """
        Each input's share, if the fit measured it.
        """
    def leave_one_out(self, /, rows: Rows, resources: Resources) -> Array: ...
    @staticmethod
    def load(path: str | PathLike[str]) -> Model: ...
    @property
    def output_names(self, /) -> list[str]: ...
    @property
    def outputs(self, /) -> int: ...
    @property
    def parameters(self, /) -> str | None: ...
    def predict(self, /, query: Query, x: Array, resources: Resources) -> Array: ...
    @property
    def reference(self, /) -> Array | None: ...
    def save(self, /, path: str | PathLike[str], parameters: str) -> None: ...
    @property
    def schema(self, /) -> Schema | None: ...
    def survival_curves(
        self,
        /,
        rows: Rows,
        groups: SupportsIndex,
        horizon: SupportsFloat | SupportsIndex,
        times: SupportsGetItem[int, SupportsFloat | SupportsIndex],
        resources: Resources,
    ) -> str: ...
    def survival_score(
        self,
        /,
        rows: Rows,
        horizons: SupportsGetItem[int, SupportsFloat | SupportsIndex],
        resources: Resources,
    ) -> str: ...
    @property
    def task(self, /) -> str: ...
    @staticmethod
    def theta_for_costs(
        false_negative: SupportsFloat | SupportsIndex, false_positive: SupportsFloat | SupportsIndex
    ) -> float: ...
    def theta_for_sensitivity(self, /, sensitivity: SupportsFloat | SupportsIndex) -> float: ...
    def theta_for_specificity(self, /, specificity: SupportsFloat | SupportsIndex) -> float: ...
    def update(self, /, rows: Rows, resources: Resources) -> Model: ...
    @property
    def warnings(self, /) -> list[str]:
        """
        What the fit has left out of the data.
        """
    def with_classes(
        self, /, labels: SupportsGetItem[int, bool | SupportsIndex | SupportsFloat | str]
    ) -> Model: ...
    def with_schema(self, /, schema: Schema, outputs: SupportsGetItem[int, str]) -> Model: ...

@final
class Schema:
    def __getnewargs__(self, /) -> tuple[bytes]: ...
    def __new__(cls, /, bytes: bytes) -> Schema: ...
    @property
    def are_ordered(self, /) -> list[bool]:
        """
        Whether each input's values have an order.
        """
    def encode(
        self,
        /,
        columns: SupportsGetItem[int, tuple[str, Column]],
        first_row: SupportsIndex,
        resources: Resources,
    ) -> tuple[Array, list[str]]:
        """
        The inputs that these columns stand for, and any warnings.
        """
    def far_rows(self, /, x: Array) -> list[str]:
        """
        Any warning of encoded rows that lie far outside the training data.
        """
    @property
    def is_numeric(self, /) -> bool:
        """
        Whether finite numbers are encoded as themselves.
        """
    @property
    def kinds(self, /) -> list[str]:
        """
        Whether each input is a "number", a "date" or "labels".
        """
    @staticmethod
    def learn(
        surveys: SupportsGetItem[int, bytes | bytearray], representation: str
    ) -> tuple[Schema, list[str]]:
        """
        The schema of a table whose parts have these surveys, and any warnings.
        """
    @property
    def names(self, /) -> list[str]: ...
    def only_place(self, /, name: str) -> int:
        """
        The one encoded column that stands for this input.
        """
    @property
    def places(self, /) -> list[int]:
        """
        Where each input starts among the encoded ones.
        """
    def positions(self, /, names: SupportsGetItem[int, str]) -> list[int]:
        """
        Where each input stands among columns of these names.
        """
    @property
    def predates_arrow(self, /) -> bool: ...

def answer(request: bytes, rows: Rows, first_row: SupportsIndex, resources: Resources) -> bytes: ...
def certify(
    losses: Array, loss_bound: SupportsFloat | SupportsIndex, delta: SupportsFloat | SupportsIndex
) -> tuple[str, str]: ...
def construct(recipe: str) -> str:
    """
    The serde form of what a [`Recipe`] makes.
    """

def describe(kernel: str) -> str:
    """
    A kernel in words.
    """

def fit(
    task: str, settings: str, outputs: SupportsIndex, rows: Rows, resources: Resources
) -> Model: ...
def fit_loss(loss: Any, settings: str, rows: Rows, resources: Resources) -> Model: ...
def fit_sharded(
    task: str,
    settings: str,
    outputs: SupportsIndex,
    table: tuple[SupportsIndex, Schema],
    ask: Any,
    resources: Resources,
) -> Model:
    """
    `ask` has every shard [`answer`] a request, and returns the [`merge`] of their answers.
    The `table` is the number of all their rows, and their schema.
    """

def fitted_bound(
    assumptions: str,
    kernel: str,
    x: Array,
    inputs: Array | None,
    lam: SupportsFloat | SupportsIndex | None,
    resources: Resources,
) -> str:
    """
    The fitted bound and the band at the training inputs or `inputs`, at `lam` or the best λ.
    """

def gram(kernel: str, x: Array, z: Array, resources: Resources) -> Array: ...
def is_operator(kernel: str) -> bool: ...
def merge(answers: SupportsGetItem[int, bytes | bytearray]) -> bytes: ...
def model_bounds(
    model: Model,
    rows: Rows,
    output_bound: SupportsFloat | SupportsIndex | None,
    norm_and_noise: tuple[SupportsFloat | SupportsIndex, SupportsFloat | SupportsIndex] | None,
    delta: SupportsFloat | SupportsIndex,
    resources: Resources,
) -> tuple[str, str]: ...
def operator_gram(kernel: str, x: Array, resources: Resources) -> Array: ...
def read_events(words: SupportsGetItem[int, str], label: str | None) -> list[float | None]:
    """
    For each word: 1 for an event, 0 if censored, NaN for a gap, and none if it is unknown.
    """

def representation(task: str, settings: str) -> str:
    """
    How these settings need categories and gaps: as "codes", or as plain numbers of some kind.
    """

def sharp_bound(assumptions: str, lam: SupportsFloat | SupportsIndex | None) -> str: ...
def survey(
    columns: SupportsGetItem[int, tuple[str, Column]],
    weights: Array | None,
    numeric: SupportsGetItem[int, str],
    time: str | None,
    exposure: str | None,
    weight_kind: str,
    first_row: SupportsIndex,
) -> bytes:
    """
    What learning a schema needs to know of some rows.
    The columns named in `numeric` stay inputs, whatever they hold.
    """
