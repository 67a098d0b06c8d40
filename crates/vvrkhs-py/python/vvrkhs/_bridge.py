"""Python's values in the forms that the native module takes."""

import json
import math
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array, check_random_state

if TYPE_CHECKING:
    from ._native import Schema

Array = NDArray[np.float64]

# Counting reads several files, which would double the time of a small prediction.
_cores = cache(cpu_count)


class Rows(NamedTuple):
    x: Array
    y: Array | None = None
    weights: Array | None = None
    groups: NDArray[np.uintp] | None = None
    tasks: NDArray[np.uintp] | None = None
    schema: "Schema | None" = None


class Query(NamedTuple):
    name: str
    numbers: Sequence[float] = ()
    integers: Sequence[int] = ()


class Resources(NamedTuple):
    threads: int
    memory: int | None = None
    progress: Callable[[str, int, int | None], None] | None = None


def floats(values: ArrayLike) -> Array:
    """Aligned, row-major doubles; a copy only if need be."""
    return np.require(values, np.float64, ["C", "A", "E"])


def unmasked(values: Any) -> Any:
    """With NaN wherever a mask, or a frame's own mark, says that a number is missing."""
    if _kind(values) in "mM":
        return np.ma.filled(values, "NaT") if np.ma.isMaskedArray(values) else np.asarray(values)
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(
            values.astype(np.float64 if values.dtype.kind in "biuf" else object), np.nan
        )
    if hasattr(values, "isna") and np.asarray(values.isna()).any():
        return np.where(values.isna(), np.nan, values.to_numpy(object))
    return values


def _kind(values: Any) -> str:
    """NumPy's letter for the type of an array, a series or a frame."""
    return np.asarray(values).dtype.kind if hasattr(values, "__array__") else "O"


def _amounts(values: Any) -> Any:
    """As a table reads them: durations in seconds, and dates in days since 1970. NaT is a gap."""
    values = unmasked(values)
    if (kind := _kind(values)) == "M":
        return (values - np.datetime64(0, "s")) / np.timedelta64(1, "D")
    return values / np.timedelta64(1, "s") if kind == "m" else values


def matrix(values: ArrayLike, name: str) -> Array:
    """A matrix, with a vector taken as one column. The library validates the entries."""
    array = check_array(
        _amounts(values),
        dtype=np.float64,
        ensure_2d=False,
        ensure_all_finite=False,
        input_name=name,
    )
    return floats(array.reshape(len(array), -1))


def vector(values: ArrayLike, name: str) -> Array:
    array = np.asarray(_amounts(values))
    if array.ndim != 1:
        raise ValueError(f"{name} has the shape {array.shape}, but it must have one dimension")
    return floats(array)


def numbers(values: ArrayLike, name: str) -> list[float]:
    """A number or a list of them, as a list."""
    listed: list[float] = vector(np.atleast_1d(values), name).tolist()
    return listed


def count(value: object, name: str) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) <= sys.maxsize:
        raise ValueError(f"{name} is {value!r}, but it must be a whole number from 0 up")
    return int(value)


def seed(random_state: int | np.random.RandomState | None) -> int:
    """`None` is seed 0, so that a fit can be repeated unless asked otherwise."""
    if random_state is None or isinstance(random_state, Integral):
        return count(random_state or 0, "random_state")
    return int(check_random_state(random_state).randint(2**31 - 1))


def draws(name: str, n_samples: int, random_state: int | np.random.RandomState | None) -> Query:
    """New draws each time, unless they are seeded."""
    state = np.random.RandomState() if random_state is None else random_state
    return Query(name, integers=[count(n_samples, "n_samples"), seed(state)])


def threads(n_jobs: int | None = None) -> int:
    """joblib and Dask set OMP_NUM_THREADS in their workers, so that they share the cores."""
    if n_jobs is None:
        limit = "" if _is_limit_left_over() else os.environ.get("OMP_NUM_THREADS", "")
        n_jobs = int(limit) if limit.isdecimal() and int(limit) > 0 else -1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs is {n_jobs!r}, but it must be a whole number other than 0")
    return int(n_jobs if n_jobs > 0 else max(1, _cores() + 1 + n_jobs))


def _is_limit_left_over() -> bool:
    """A local Dask cluster sets its workers' limit in this process too, and never unsets it."""
    nanny = sys.modules.get("distributed.nanny")
    if nanny is None or multiprocessing.parent_process() is not None:
        return False
    settings = nanny.dask.config.get("distributed.nanny.pre-spawn-environ", {})
    return all(
        os.environ.get(name) == str(value) for name, value in settings.items() if "THREADS" in name
    )


def stored_matrix(values: ArrayLike, name: str) -> dict[str, Any]:
    array = matrix(values, name)
    return {"rows": array.shape[0], "cols": array.shape[1], "data": array.ravel()}


def to_json(value: object, name: str = "the argument") -> str:
    return json.dumps(_plain(value, name))


def _plain(value: Any, name: str) -> Any:
    """`value` in JSON's types, where a key set to `None` is left out."""
    if hasattr(value, "to_dict") and not hasattr(value, "__array__"):
        value = value.to_dict()
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item, key) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [_plain(item, name) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{name} has the value {value}, but it must be finite")
    if not isinstance(value, str | int | float | None):
        raise TypeError(f"{name} cannot be a {type(value).__name__}")
    return value


class Printer:
    """Shows progress on standard error: each new stage, and otherwise a line a second."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._start = self._shown = time.monotonic()
        self._stages: set[str] = set()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if stage not in self._stages or time.monotonic() - self._shown >= 1:
            self._stages.add(stage)
            self.say(stage + (f" {done}/{total}" if total else f" {done}" if done else ""))

    def say(self, text: str) -> None:
        self._shown = time.monotonic()
        print(f"[{self._title} {self._shown - self._start:.1f} s] {text}", file=sys.stderr)
