"""The columns of frames and arrays as Arrow's, whose types the library alone interprets."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._labels import gaps
from ._native import Column

_WORDS = {"f": ("Float64", np.float64), "i": ("Int64", np.int64), "u": ("UInt64", np.uint64)}
_TIMES = {"M": "Timestamp", "m": "Duration"}


@dataclass
class Frame:
    """Rows whose columns are found by name, and are converted only if they are needed."""

    names: list[str]
    shape: tuple[int, int]
    column: Callable[[int], Column]

    def __len__(self) -> int:
        return self.shape[0]


def taken(table: Any) -> Any:
    """Any frame but pandas' as a `Frame`. A lazy one is computed, and a stream is read."""
    kind = type(table)
    if kind is np.ndarray or is_pandas(table):
        return table
    if hasattr(kind, "to_dask_array") and table.ndim == 2:
        return by_name(table.compute())
    if hasattr(kind, "collect_schema") and hasattr(kind, "collect"):
        table = table.collect()
    if _is_polars(table):
        return Frame(table.columns, table.shape, lambda place: _from_polars(table.to_series(place)))
    if hasattr(type(table), "__arrow_c_stream__") and not hasattr(kind, "dtype"):
        found = Column.of_frame(table)
        shape = (found[0][1].rows if found else 0, len(found))
        return Frame([name for name, _ in found], shape, lambda place: found[place][1])
    return table


def readable_twice(table: Any) -> Any:
    """A frame whose columns' values can be looked up. A lazy one is computed."""
    if hasattr(type(table), "collect_schema") and hasattr(table, "collect"):
        return table.collect()
    return table.compute() if hasattr(type(table), "to_dask_array") else table


def values(table: Any, column: Any) -> Any:
    """The cells of the column that has this name or place."""
    called = list(getattr(table, "column_names", None) or getattr(table, "columns", ()))
    if isinstance(column, str):
        if column not in called:
            raise ValueError(f"by is {column!r}, which is no column of X")
        cells = table[column]
    elif not -np.shape(table)[1] <= column < np.shape(table)[1]:
        raise ValueError(f"by is {column}, but X has {np.shape(table)[1]} columns")
    else:
        cells = table[called[column]] if called else np.asarray(table)[:, column]
    cells = np.asarray(cells)
    # As Python's objects, times of nanoseconds would be bare numbers, and gaps None.
    return cells.astype("M8[us]") if cells.dtype.kind == "M" else cells


def by_name(table: Any) -> Any:
    """A pandas frame as one whose columns may come in any order, which scikit-learn forbids."""
    if is_pandas(table) and (called := names(table)):
        return Frame(called, table.shape, lambda place: _from_pandas(table.iloc[:, place]))
    return table


def is_pandas(table: object) -> bool:
    return isinstance(table, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def _is_polars(table: object) -> bool:
    return isinstance(table, getattr(sys.modules.get("polars"), "DataFrame", ()))


def is_frame(table: object) -> bool:
    return isinstance(table, Frame) or is_pandas(table)


def holds_times(table: object) -> bool:
    return isinstance(table, np.ndarray) and table.ndim == 2 and table.dtype.kind in _TIMES


def names(table: Any) -> list[str] | None:
    """As in scikit-learn, columns have names only if all are strings."""
    if not is_pandas(table):
        return table.names if isinstance(table, Frame) else None
    found: list[Any] = table.columns.tolist()
    return found if all(isinstance(name, str) for name in found) else None


def placeholders(count: int) -> list[str]:
    return [f"x{column}" for column in range(count)]


def columns(table: Any, called: Sequence[str], places: Sequence[int]) -> list[tuple[str, Column]]:
    """The columns at these places, where `called` has a name for each column of the table."""
    # Making a series of each column takes pandas as long as a row's answer takes us.
    if is_pandas(table) and all(kind == np.float64 for kind in table.dtypes.tolist()):
        table = table.to_numpy()
    series = [column for _, column in table.items()] if is_pandas(table) else None

    def column(place: int) -> Column:
        try:
            if series is not None:
                return _from_pandas(series[place])
            return table.column(place) if is_frame(table) else _from_array(table[:, place])
        except _Unreadable as error:
            advice = "but a model reads numbers, dates, categories and text"
            raise ValueError(f"column `{called[place]}` holds {error}, {advice}") from None

    return [(called[place], column(place)) for place in places]


class _Unreadable(Exception):
    """What a column holds that Arrow has no type for."""


def _from_polars(series: Any) -> Column:
    """Polars exports a few types in forms of its own."""
    import polars as pl

    if series.dtype == pl.Object:
        return _from_array(series.to_numpy())
    if series.dtype == pl.Null:
        series = series.cast(pl.Float64)
    elif str(series.dtype) in ("Int128", "UInt128"):
        series = series.cast(pl.String)
    return Column.of_stream(series)


def _from_pandas(series: Any) -> Column:
    """pandas needs PyArrow to export a column, so those that NumPy holds go by their buffers."""
    import pandas as pd

    kind = series.dtype
    if isinstance(kind, np.dtype) and kind.kind in "fiumM":
        return _from_array(series.to_numpy())
    if isinstance(series.array, pd.arrays.ArrowExtensionArray):
        return Column.of_stream(series.array.__arrow_array__())
    if isinstance(kind, pd.CategoricalDtype):
        labels = [_label(label) for label in kind.categories.tolist()]
        return Column.of_categories(labels, _packed(series.array.codes, np.int64), kind.ordered)
    if isinstance(kind, pd.PeriodDtype):
        return _from_pandas(series.dt.to_timestamp())
    held, missing = pd.api.types.infer_dtype(series), _packed(pd.isna(series.array), bool)
    if held in ("date", "datetime", "datetime64"):
        return _from_moments(series, missing)
    if held in ("timedelta", "timedelta64"):
        return _from_pandas(pd.to_timedelta(series))
    if held == "boolean":
        return Column.of_flags(_packed(series.to_numpy(bool, na_value=False), bool), missing)
    if kind.kind in _WORDS:
        return _from_numbers(series.to_numpy(_WORDS[kind.kind][1], na_value=0), missing)
    if held in ("floating", "mixed-integer-float", "decimal", "empty"):
        return _from_numbers(np.where(missing, 0, series.to_numpy(object)).astype(float), missing)
    return _from_objects(series.to_numpy(object), missing)


def _from_moments(series: Any, missing: Any) -> Column:
    """Arrow knows a zone by its name. Other times with an offset go as text, which keeps that."""
    import pandas as pd

    zone = getattr(series.dtype, "tz", None)
    if zone is not None and re.fullmatch(r"[\w/+-]+", str(zone)):
        return _from_array(series.dt.tz_convert(None).to_numpy(), f', "{zone}"')
    if any(getattr(cell, "tzinfo", None) for cell in series.tolist()):
        return _from_objects(series.to_numpy(object), missing)
    return _from_pandas(pd.to_datetime(series))


def _from_array(cells: Any, zone: str = "") -> Column:
    if cells.dtype.kind in _WORDS:
        return _from_numbers(cells, None)
    if cells.dtype.kind not in _TIMES:
        return _from_objects(cells, gaps(cells))
    unit = np.datetime_data(cells.dtype)[0]
    unit = unit if unit in ("ms", "us", "ns") else "s"
    ticks = _packed(cells, f"{cells.dtype.kind}8[{unit}]")
    arrow_type = f"{_TIMES[cells.dtype.kind]}({unit}{zone})"
    return Column.of_words(arrow_type, ticks.view(np.int64), np.isnat(ticks))


def _from_numbers(cells: Any, missing: Any) -> Column:
    arrow_type, widest = _WORDS[cells.dtype.kind]
    return Column.of_words(arrow_type, _packed(cells, widest).view(np.int64), missing)


def _from_objects(cells: Any, missing: Any) -> Column:
    pairs = zip(cells.tolist(), missing.tolist(), strict=True)
    return Column.of_texts(["" if gap else _label(cell) for cell, gap in pairs])


def _packed(cells: Any, dtype: Any) -> Any:
    return np.require(np.asarray(cells), dtype, ["C", "A"])


def _label(value: object) -> str:
    """A gap turns a column of integers into floats, which must name the same categories."""
    if type(value) is str:
        return value
    if isinstance(value, list | dict | set | np.ndarray):
        raise _Unreadable("lists or records")
    if isinstance(value, complex):
        raise _Unreadable("complex numbers")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
